// Tells the driver what a person does in the page, as operations with targets that will last. For `tiller record`.
import { controlOf } from '../dom/attributes.js';
import { selfAndAncestors } from '../dom/flat_tree.js';
import { tellDriver } from '../dom/link.js';
import { forgetMemos } from '../dom/memo.js';
import { squeeze } from '../dom/strings.js';
import { encodeTarget } from '../model/context.js';
import { entryOf } from '../model/entries.js';
import { inPageOrder } from '../model/order.js';
import { FIELD_ROLES, TOGGLE_ROLES, roleOf } from '../model/roles.js';
import { isSecret } from '../model/secrets.js';
import { checkedState } from '../model/states.js';
import { plainTextOf, textOf } from '../model/text.js';
import { describe } from '../model/tree.js';
import { rawValueOf } from '../model/values.js';
import { currentView } from '../model/view.js';
import { matchesOf } from '../query/find.js';
import { swallow } from '../input/guard.js';

/** @typedef {Record<string, unknown>} Fields */

const NATIVE_CHOICES =
  'select, option, input:is([type=checkbox], [type=radio], [type=file], [type=range], [type=color])';
const TOLD_KEYS = ['Enter', 'Escape', 'ArrowDown', 'ArrowUp'];

/** The field whose typing was the last step, with its target from before the page answered. @type {{ field: Element, target: Fields } | null} */
let typing = null;
/** The targets of the last two presses, while they are the last steps. @type {Fields[]} */
let presses = [];

/** `replaces` is how many of the last steps it stands for. @type {(operation: Fields, more?: { replaces?: number, isPassword?: boolean }) => void} */
function tell(operation, more) {
  [typing, presses] = [null, []];
  tellDriver('recorded', { operation, ...more });
}

/** The plainest target that finds this element and no other. @type {(element: Element) => Fields} */
function lastingTargetOf(element) {
  forgetMemos();
  const view = currentView('changed');
  const node = describe(element);
  const isListed = Boolean(entryOf(element)?.node?.id) && node.role !== 'item';
  const isField = FIELD_ROLES.has(node.role);
  const loose = element.matches('select')
    ? 'dropdown'
    : isField
      ? 'field'
      : node.role === 'clickable'
        ? 'control'
        : node.role;
  const role = !isListed ? 'control' : node.role === 'checkbox' || node.role === 'switch' ? 'toggle' : loose;
  const name = node.name || (isListed ? node.hint : '');
  const scope = /** @type {string[]} */ (encodeTarget(node))[7];
  /** @type {(query: Partial<import('runtime').Query>) => Element[]} */
  const found = query =>
    matchesOf(
      {
        by: 'role',
        value: role,
        name: null,
        within: '',
        matching: 'lenient',
        flags: null,
        withHidden: false,
        ...query,
      },
      view,
      true,
      null,
    ).elements;
  /** @type {(elements: Element[]) => boolean} */
  const isOnly = elements => elements.length === 1 && elements[0] === element;
  const named = { by: 'role', value: `${role} ${JSON.stringify(name)}` };
  // The only "Delete" today may be in another row tomorrow.
  const isInRow = node.role === 'button' && element.closest('tr, li, [role=row]') !== null;
  for (const within of !name ? [] : isInRow ? [scope, ''] : ['', scope])
    if (isOnly(found({ name, within }))) return within ? { ...named, within } : named;
  for (const [by, attribute] of /** @type {const} */ ([
    ['testid', 'data-testid'],
    ['name', 'name'],
    ['id', 'id'],
  ])) {
    const value = element.getAttribute(attribute);
    if (value && !/\d{2}|:/.test(value) && isOnly(found({ by, value }))) return { by, value };
  }
  const place = name ? inPageOrder(found({ name })).indexOf(element) : -1;
  if (place >= 0) return { ...named, nth: place + 1 };
  const tag = element.localName;
  return { by: 'tag', value: tag, nth: inPageOrder(found({ by: 'tag', value: tag })).indexOf(element) + 1 };
}

/** @type {(event: Event) => Element | undefined} */
const elementIn = event => event.composedPath().find(each => each instanceof Element);

/** The control that a press is for, or else the words under it. @type {(hit: Element) => Element | undefined} */
function pressedAt(hit) {
  currentView('changed');
  const line = selfAndAncestors(hit);
  const label = line.find(each => each instanceof HTMLLabelElement && each.control);
  const control = line.find(each => entryOf(each)?.node?.id) ?? (label && controlOf(label));
  if (label && (!control || control.contains(label) || control === label)) return controlOf(label);
  return control ?? ([...hit.childNodes].some(node => node instanceof Text && node.data.trim()) ? hit : undefined);
}

/** What a person who points at an element wants to stay true of it. @param {Element} element */
function tellOfCheck(element) {
  const role = roleOf(element);
  const value = FIELD_ROLES.has(role) && !isSecret(element) ? rawValueOf(element, role) : null;
  const [line] = textOf(element).written.split('\n');
  const state = TOGGLE_ROLES.has(role) && (checkedState(element) === 'true' ? 'checked' : 'unchecked');
  if (state) tell({ type: 'expect', ...lastingTargetOf(element), state });
  else if (value !== null) tell({ type: 'expect', ...lastingTargetOf(element), hasValue: value });
  else if (line && !FIELD_ROLES.has(role)) tell({ type: 'expect', text: squeeze(line) });
  else tell({ type: 'expect', ...lastingTargetOf(element), state: 'visible' });
  element.animate({ outline: ['3px solid limegreen', '3px solid transparent'] }, 800);
}

/** At the press, since a page may act on it and be gone by the click. @param {PointerEvent} event */
function notePress(event) {
  const hit = elementIn(event);
  const element = hit && pressedAt(hit);
  if (!hit || !element) return;
  if (event.altKey) return tellOfCheck(element.matches('input, select, textarea') || !plainTextOf(hit) ? element : hit);
  if (element.matches(NATIVE_CHOICES) || (element.matches(':read-write') && roleOf(element) !== 'combobox')) return;
  const modifiers = ['Control', 'Shift', 'Meta'].filter(key => event.getModifierState(key));
  const target = { ...lastingTargetOf(element), ...(modifiers.length && { modifiers }) };
  const before = presses.slice(-1);
  tell({ type: event.button === 2 ? 'right_click' : 'click_element', ...target });
  presses = [...before, target];
}

/** Two quick presses of a button are two clicks. @param {Event} event */
function noteDoubleClick(event) {
  const isPair = presses.length === 2 && JSON.stringify(presses[0]) === JSON.stringify(presses[1]);
  if (isPair && !elementIn(event)?.closest('button, a, [role=button]'))
    tell({ type: 'double_click', ...presses[0] }, { replaces: 2 });
}

/** @param {Event} event */
function noteInput(event) {
  const field = elementIn(event);
  if (!field) return;
  if (field instanceof HTMLSelectElement) {
    const texts = [...field.selectedOptions].map(option => squeeze(option.label));
    return tell({ type: 'select_option', ...lastingTargetOf(field), text: texts.length === 1 ? texts[0] : texts });
  }
  if (field instanceof HTMLInputElement && field.type === 'file') {
    const names = [...(field.files ?? [])].map(file => file.name);
    return tell({ type: 'upload_file', ...lastingTargetOf(field), filePath: names.length === 1 ? names[0] : names });
  }
  if (field instanceof HTMLInputElement && (field.type === 'checkbox' || field.type === 'radio'))
    return tell({ type: 'set_checked', ...lastingTargetOf(field), checked: field.checked });
  const goesOn = typing?.field === field;
  const target = goesOn && typing ? typing.target : lastingTargetOf(field);
  const text = rawValueOf(field, roleOf(field)) ?? '';
  tell({ type: 'send_keys', ...target, text }, { replaces: Number(goesOn), isPassword: isSecret(field) });
  typing = { field, target };
}

/** @param {KeyboardEvent} event */
function noteKey(event) {
  const focused = elementIn(event);
  if (!focused || event.isComposing || focused.matches('select, [type=radio], [type=range]')) return;
  const isButton = /^(button|link)$/.test(roleOf(focused));
  const isInText = focused.matches('textarea, [contenteditable]:read-write');
  if (isButton && (event.key === 'Enter' || (event.key === ' ' && roleOf(focused) === 'button')))
    tell({ type: 'click_element', ...lastingTargetOf(focused) });
  else if (TOLD_KEYS.includes(event.key) && (!isInText || event.key === 'Escape'))
    tell({ type: 'press_key', key: event.key });
}

/** An address that was typed, a reload or a step in history, which no press in a page has caused. */
function noteArrival() {
  const [{ type } = { type: '' }] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType('navigation')
  );
  if (window !== top || !location.protocol.startsWith('http')) return;
  if (type === 'reload') tell({ type: 'reload' });
  else if (type === 'back_forward' || !document.referrer) tell({ type: 'navigate', url: location.href });
}

export function recordInput() {
  /** @type {(type: string, listener: (event: any) => void) => void} */
  const on = (type, listener) => addEventListener(type, event => event.isTrusted && listener(event), true);
  on('pointerdown', notePress);
  on('dblclick', noteDoubleClick);
  on('input', noteInput);
  on('keydown', noteKey);
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
    on(type, event => event.altKey && swallow(event));
  addEventListener('DOMContentLoaded', noteArrival);
}
