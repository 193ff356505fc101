// Gets a field ready for real keys, and reads back what they made of it.
import { controlOf } from '../dom/attributes.js';
import { Failure } from '../dom/failure.js';
import { activeElement, isInside, selfAndAncestors, shadowOf } from '../dom/flat_tree.js';
import { elementOf, idOf, lastKnown } from '../dom/ids.js';
import { squeeze } from '../dom/strings.js';
import { until } from '../dom/waiting.js';
import { askWidgets } from '../model/adapters.js';
import { encodeTarget } from '../model/context.js';
import { hasEditContext, isEditingHost, roleOf } from '../model/roles.js';
import { conceal, isSecret } from '../model/secrets.js';
import { isReadOnly } from '../model/states.js';
import { describe } from '../model/tree.js';
import { rawValueOf } from '../model/values.js';
import { FOR_READERS, SHOWN, isUsable, ownVisibility, visibilityOf } from '../model/visibility.js';
import { isTerminal, surfaceOf } from '../widgets/editors.js';
import { beginAction } from './action.js';
import { awaitCorrection, noteFilled } from './corrections.js';
import { fieldsTypedFor, guardKeys, hasTheFocus, isCodeBox, resumeIn } from './keyguard.js';
import { reachWhenStill, requireUsable } from './point.js';
import { commitTo, targetOf } from './target.js';

/** Inputs whose keys depend on the locale, or that take none, with the form of their value. */
const ASSIGNED = new Map(
  Object.entries({
    date: 'YYYY-MM-DD',
    time: 'HH:MM',
    'datetime-local': 'YYYY-MM-DDTHH:MM',
    month: 'YYYY-MM',
    week: 'YYYY-Www',
    color: '#rrggbb',
    range: 'a number',
  }),
);
const EDITABLE =
  'input:not([type=hidden], [type=checkbox], [type=radio], [type=button], [type=submit], [type=reset], [type=image], [type=file]), textarea, [contenteditable]:not([contenteditable=false])';

/** @type {(element: Element) => boolean} */
const isEditable = element => element.matches(EDITABLE) || hasEditContext(element);

/** The element itself, or the one field that it labels or wraps. @type {(element: HTMLElement) => HTMLElement} */
function editorOf(element) {
  const control = /** @type {HTMLElement} */ (askWidgets('standInOf', controlOf(element)) ?? controlOf(element));
  if (isEditable(control) || control.isContentEditable || /slider|spinbutton/.test(roleOf(control))) return control;
  const inner = [control, shadowOf(control) ?? []]
    .flat()
    .flatMap(root => [...root.querySelectorAll(`${EDITABLE}, [role=textbox]`)])
    .filter(each => isEditable(each) && isUsable(each) && each.getAttribute('aria-hidden') !== 'true');
  if (inner.length === 1 && inner[0] instanceof HTMLElement) return inner[0];
  if (control.querySelectorAll('[role=spinbutton]').length > 1)
    throw new Failure('invalid', 'it has several parts; fill each spinbutton in it');
  if (control.localName === 'select' || roleOf(control) === 'combobox')
    throw new Failure('invalid', 'it is a dropdown; use select_option');
  throw new Failure(
    'invalid',
    control.matches('[type=file]') ? 'it takes files; use upload_file' : 'it does not take text',
  );
}

/** The day, month or hour of a date field. Its keys replace it, and selecting all would select the whole date. @param {HTMLElement} field */
const isSection = field => field.isContentEditable && roleOf(field) === 'spinbutton';

/** @param {HTMLElement} field */
export function announceChange(field) {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

/** @type {import('runtime').Methods['assignValue']} */
export function assignValue({ id, text }) {
  const input = /** @type {HTMLInputElement} */ (elementOf(id));
  const wanted = input.type === 'datetime-local' ? text.trim().replace(' ', 'T') : text.trim();
  const before = input.value;
  input.value = wanted;
  const isTaken =
    input.type === 'range'
      ? wanted !== '' && Number(input.value) === Number(wanted)
      : input.type === 'color'
        ? input.value === wanted.toLowerCase()
        : input.value !== '' || wanted === '';
  if (!isTaken) {
    input.value = before;
    const bounds =
      input.type === 'range' ? ` from ${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}` : '';
    throw new Failure('invalid', `it takes ${ASSIGNED.get(input.type)}${bounds}`);
  }
  const assigned = input.value;
  announceChange(input);
  return assigned;
}

/** The id 0 is the body, of a document that is edited as a whole. @param {{ id: number, found?: boolean }} target */
function usableField(target) {
  const field = editorOf(target.id ? targetOf(target).element : document.body);
  requireUsable(field);
  if (isReadOnly(field)) throw new Failure('disabled', 'it is read-only', { temporary: true });
  return field;
}

/** For a field in a frame, which the driver must first see is not covered from outside. @param {{ id: number, found?: boolean }} target */
export const aimAtField = async target => (await reachWhenStill(usableField(target))).point;

/**
 * How the driver gets text into it: by assignValue ("assigned"); over the selection of a line ("keys"), of several
 * ("lines") or of a row of "boxes"; key by key ("section"); after selecting all ("editor", "proxy"); as it comes
 * ("terminal"); or by arrows ("slider"). Null for what takes none.
 * @type {(field: Element) => import('runtime').EntryMethod | null}
 */
function entryMethodOf(field) {
  if (!(field instanceof HTMLElement)) return null;
  if (surfaceOf(field)) return isTerminal(field) ? 'terminal' : 'proxy';
  if (field instanceof HTMLTextAreaElement) return 'lines';
  // A library that draws its own thumb around a slider commits the value only when a key or the mouse is let go.
  if (
    field.matches('input[type=range]') &&
    selfAndAncestors(field)
      .slice(0, 2)
      .some(each => ownVisibility(each, getComputedStyle(each)) === FOR_READERS)
  )
    return 'slider';
  if (field instanceof HTMLInputElement && field.matches(EDITABLE))
    return ASSIGNED.has(field.type) ? 'assigned' : isCodeBox(field) ? 'boxes' : 'keys';
  if (isSection(field)) return 'section';
  if (field.isContentEditable || hasEditContext(field)) return 'editor';
  return /slider|spinbutton/.test(roleOf(field)) ? 'slider' : null;
}

/** @type {(field: HTMLElement) => string | null} */
function heldBy(field) {
  if (isSection(field)) return squeeze(field.textContent ?? '');
  const isByArrows = entryMethodOf(field) === 'slider';
  return (isByArrows ? field.getAttribute('aria-valuenow') : null) ?? rawValueOf(field, roleOf(field));
}

/** @type {import('runtime').Methods['prepareField']} */
export async function prepareField(target) {
  let field = usableField(target);
  await reachWhenStill(field);
  // Selecting all in a part of an editor selects all of the editor.
  if (field.isContentEditable && !field.hasAttribute('contenteditable') && !isEditingHost(field))
    throw new Failure('invalid', 'it is a part of an editor; fill the editor, or use select_text and type_text');
  commitTo(field);
  beginAction();
  if (target.secret) conceal(field);
  const before = activeElement();
  if (field === document.body) window.focus();
  field.focus({ preventScroll: true });
  await awaitCorrection();
  // Some widgets pass the focus to an inner or a new field.
  const focused = activeElement();
  const hasHandedOn = !field.isConnected || (!hasTheFocus(focused, field) && visibilityOf(field) !== SHOWN);
  if (hasHandedOn && focused instanceof HTMLElement && focused !== before && isEditable(focused)) field = focused;
  if (!hasTheFocus(focused, field))
    throw new Failure('covered', 'the page keeps the focus from it', { temporary: true });

  const method = entryMethodOf(field) ?? 'slider';
  if (method === 'keys' || method === 'lines' || method === 'boxes') /** @type {HTMLInputElement} */ (field).select();
  guardKeys(field);
  const node = encodeTarget(describe(field));
  return { id: idOf(field), method, before: heldBy(field) ?? '', node, isSecret: isSecret(field) };
}

/** @type {import('runtime').Methods['returnToField']} */
export function returnToField({ id }) {
  const first = lastKnown(id);
  if (!fieldsTypedFor(first).at(-1)?.isConnected) return false;
  beginAction();
  const field = resumeIn(first);
  if (!field) return false;
  guardKeys(field);
  return hasTheFocus(activeElement(), field);
}

/** @type {import('runtime').Methods['fieldOutcome']} */
export function fieldOutcome({ id, wasFilled }) {
  const fields = fieldsTypedFor(lastKnown(id));
  if (wasFilled && fields.length === 1 && fields[0].isConnected) noteFilled(fields[0]);
  const values = fields.map(field => (field.isConnected ? heldBy(field) : null));
  const limits = fields.map(field => /** @type {HTMLInputElement} */ (field).maxLength ?? -1);
  return {
    value: values.includes(null) ? null : values.join(''),
    isSecret: fields.some(isSecret),
    maxLength: limits.includes(-1) ? -1 : limits.reduce((sum, limit) => sum + limit),
  };
}

const SLIDER_DELAY_MS = 1000;
const SLIDER_QUIET_MS = 250;

/** A slider's value, once it has followed the keys. @type {import('runtime').Methods['sliderValue']} */
export async function sliderValue({ id, from, wanted }) {
  const slider = elementOf(id);
  const value = () => parseFloat(heldBy(slider) ?? '');
  let last = from;
  for (let ms = SLIDER_DELAY_MS; last !== wanted && (await until(() => value() !== last, ms)); ms = SLIDER_QUIET_MS) {
    last = value();
    if (Number.isNaN(last)) return null;
  }
  return last;
}

/** Begins an action at the element that keys go to, which may be a frame. A target is focused first. @type {import('runtime').Methods['prepareKeys']} */
export async function prepareKeys({ id, found, secret, guards, isRaw }) {
  const target = id ? targetOf({ id, found }).element : null;
  if (target) requireUsable(target);
  beginAction();
  if (target) {
    if (!isInside(activeElement(), target)) target.focus();
    await awaitCorrection();
    if (!isInside(activeElement(), target)) throw new Failure('invalid', 'it cannot take the focus');
  }
  const element = activeElement();
  if (!element || (element === document.body && !document.body.isContentEditable)) return null;
  if (secret) conceal(element);
  // Keys for anything but text, such as a grid or a date's parts, are meant to move the focus.
  const entered = entryMethodOf(element);
  const method = entered && !/assigned|section|slider/.test(entered) ? entered : null;
  if (guards && method) guardKeys(/** @type {HTMLElement} */ (element), isRaw);
  const value = (method && heldBy(/** @type {HTMLElement} */ (element))) || '';
  const { selectionStart, selectionEnd } = /** @type {HTMLInputElement} */ (element);
  const [beforeCaret, afterCaret] = [
    value.slice(0, selectionStart ?? value.length),
    value.slice(selectionEnd ?? value.length),
  ];
  const isField = !!entered || element instanceof HTMLSelectElement;
  return {
    ref: idOf(element),
    id: idOf(element),
    method,
    isField,
    isSecret: isSecret(element),
    value,
    beforeCaret,
    afterCaret,
  };
}
