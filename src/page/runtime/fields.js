// Gets a field ready for real keys, and reads back what they made of it.
import { activeElement, isInside, parentOf, shadowOf, squeeze } from './dom.js';
import { elementOf, idOf } from './ids.js';
import { Failure } from './obstacle.js';
import { reachWhenStill, requireUsable } from './point.js';
import { roleOf } from './roles.js';
import { beginAction } from './settle.js';
import { concealed, isReadOnly, isSecret, rawValueOf } from './states.js';
import { describe } from './tree.js';
import { commitTo, targetOf } from './view.js';
import { isVisible } from './visibility.js';
import { encodeTarget } from './within.js';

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

/** The element itself, or the one field that it labels or wraps. @type {(element: HTMLElement) => HTMLElement} */
function editorOf(element) {
  const control = (element instanceof HTMLLabelElement && element.control) || element;
  if (control.matches(EDITABLE) || control.isContentEditable || /slider|spinbutton/.test(roleOf(control)))
    return control;
  const inner = [
    ...control.querySelectorAll(EDITABLE),
    ...(shadowOf(control)?.querySelectorAll(EDITABLE) ?? []),
  ].filter(isVisible);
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
  announceChange(input);
}

/** @param {{ id: number, found?: boolean }} target */
function usableField(target) {
  const field = editorOf(targetOf(target).element);
  requireUsable(field);
  if (isReadOnly(field)) throw new Failure('disabled', 'it is read-only', { temporary: true });
  return field;
}

/** For a field in a frame, which the driver must first see is not covered from outside. @param {{ id: number, found?: boolean }} target */
export const aimAtField = async target => (await reachWhenStill(usableField(target))).point;

/**
 * `method` says what the driver does next: call assignValue ("assigned"), type over the selection ("keys"), select all and
 * type ("editor"), type key by key ("boxes", "section"), or press arrows ("slider").
 * @param {{ id: number, found?: boolean, length: number, secret: boolean }} target `length` is that of the text.
 */
export async function prepareField(target) {
  const field = usableField(target);
  await reachWhenStill(field);
  commitTo(field);
  beginAction();
  if (target.secret) concealed.add(field);
  field.focus({ preventScroll: true });
  // Some widgets pass the focus to an inner or a new field.
  const focused = activeElement();
  const isFocused =
    focused instanceof HTMLElement &&
    (isInside(focused, field) ||
      (focused.isContentEditable && isInside(field, focused)) ||
      (!field.isConnected && focused.matches(EDITABLE)));
  if (!isFocused) throw new Failure('covered', 'the page keeps the focus from it', { temporary: true });
  const editor = field.isConnected ? field : focused;

  /** @type {import('runtime').EntryMethod} */
  let method = isSection(editor) ? 'section' : editor.isContentEditable ? 'editor' : 'slider';
  const before = rawValueOf(editor, roleOf(editor)) ?? '';
  if (editor instanceof HTMLInputElement && ASSIGNED.has(editor.type)) {
    method = 'assigned';
  } else if (editor instanceof HTMLInputElement || editor instanceof HTMLTextAreaElement) {
    editor.select();
    const isOneOfSeveral = (parentOf(parentOf(editor) ?? editor)?.querySelectorAll('input').length ?? 0) > 1;
    method =
      isOneOfSeveral && editor.maxLength > 0 && editor.maxLength <= 6 && target.length > editor.maxLength
        ? 'boxes'
        : 'keys';
  }
  return {
    id: idOf(editor),
    method,
    before,
    node: encodeTarget(describe(editor)),
    isSecret: isSecret(editor),
    isMultiline: editor.localName !== 'input',
  };
}

/** @param {{ id: number }} target */
export function retypeField({ id }) {
  beginAction();
  elementOf(id).focus({ preventScroll: true });
}

/** @param {{ id: number }} target */
export function fieldOutcome({ id }) {
  const field = elementOf(id);
  const role = roleOf(field);
  const focused = activeElement();
  if (isSection(field)) return { value: squeeze(field.textContent ?? ''), passedOn: false, maxLength: -1 };
  return {
    value: (role === 'slider' ? field.getAttribute('aria-valuenow') : null) ?? rawValueOf(field, role) ?? '',
    passedOn: focused !== null && !isInside(focused, field) && focused.matches(EDITABLE),
    maxLength: /** @type {HTMLInputElement} */ (field).maxLength ?? -1,
  };
}

/** Null when the element has to be clicked to open a file chooser. @param {{ id: number, found?: boolean }} target */
export function fileInputFor(target) {
  const { element, node } = targetOf(target);
  const inner = element.querySelectorAll('input[type=file]');
  const input = (element instanceof HTMLLabelElement && element.control) || (inner.length === 1 ? inner[0] : element);
  if (!(input instanceof HTMLInputElement) || input.type !== 'file') return null;
  if (input.matches(':disabled')) throw new Failure('disabled', 'it is disabled', { temporary: true });
  beginAction();
  return { id: idOf(input), multiple: input.multiple, node: encodeTarget(node) };
}
