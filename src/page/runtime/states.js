// States and values. They come from the DOM: Chromium's accessibility tree rounds long numbers.
import { lineOf, squeeze } from './dom.js';
import { drawnText, editedText, hasEditContext, isPartlyDrawn, isTerminal, surfaceOf } from './editors.js';
import { blurIfFilmed } from './filming.js';
import { TOGGLE_ROLES, isEditingHost, setOf } from './roles.js';

const MASK = '***';
const MAY_HAVE_STATES =
  'input, summary, :disabled, [aria-disabled], [aria-disabled] *, [aria-pressed], [aria-checked], [aria-selected], [aria-expanded], [aria-current], [aria-sort], [aria-busy]';
const VALUED_BY_ARIA = setOf('slider spinbutton progressbar meter');
const FORMATTED_INPUTS = setOf('date time datetime-local month week color file password');

/** Fields that were given a secret, or once were password fields: "show password" must not reveal them. */
const concealed = /** @type {WeakSet<Element>} */ (new WeakSet());

/** @param {Element} field */
export function conceal(field) {
  blurIfFilmed(field);
  concealed.add(field);
}

/** @type {(element: Element) => boolean} */
export function isSecret(element) {
  if (element instanceof HTMLInputElement && element.type === 'password') conceal(element);
  return concealed.has(element);
}

/** @type {(element: Element) => boolean} */
const isDisabled = element => element.matches(':disabled') || element.closest('[aria-disabled=true]') !== null;

/** As above, and through shadow roots, at a price that only an action should pay. @type {(element: Element) => boolean} */
export const isDisabledDeep = element =>
  isDisabled(element) ||
  lineOf(element).some(
    each =>
      each.getAttribute('aria-disabled') === 'true' ||
      (each.localName !== 'fieldset' && each.matches(':disabled')) ||
      (each === element && each.localName.includes('-') && each.matches('[disabled]:not([disabled=false])')),
  );

/** @type {(element: Element) => boolean} */
export const isReadOnly = element =>
  /** @type {HTMLInputElement} */ (element).readOnly === true || element.getAttribute('aria-readonly') === 'true';

/** Native boxes whose `aria-checked` the page keeps up, and may keep in place of `checked`. On others it may be stale. */
const ruledByAria = /** @type {WeakSet<Element>} */ (new WeakSet());

/** @type {(element: Element) => 'true' | 'false' | 'mixed' | null} */
export function checkedState(element) {
  const written = element.getAttribute('aria-checked') ?? element.getAttribute('aria-pressed');
  if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')) {
    if (element.indeterminate) return 'mixed';
    if (element.getAttribute('role') === 'switch' && written === String(!element.defaultChecked))
      ruledByAria.add(element);
    if (!written || !ruledByAria.has(element)) return element.checked ? 'true' : 'false';
  }
  return written === 'true' || written === 'false' || written === 'mixed' ? written : null;
}

/** The value as it is, secret or not. @type {(element: Element, role: string) => string | null} */
export function rawValueOf(element, role) {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map(option => squeeze(option.label)).join(', ');
  const surface = surfaceOf(element);
  if (surface) return isTerminal(element) ? null : drawnText(surface);
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return [...(element.files ?? [])].map(file => file.name).join(', ');
    return role === 'button' || TOGGLE_ROLES.has(role) ? null : element.value;
  }
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  if (VALUED_BY_ARIA.has(role)) return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow');
  if (isEditingHost(element) || hasEditContext(element)) return editedText(element);
  const showsItsValue = role === 'textbox' || role === 'searchbox' || role === 'combobox';
  return showsItsValue && element instanceof HTMLElement
    ? element.innerText
        .replace(/[\u200b\ufeff]/g, '')
        .replace(/\u00a0/g, ' ')
        .trim()
    : null;
}

/** @type {(element: Element, role: string) => string | null} */
export function valueOf(element, role) {
  if ((role === 'link' || role === 'button') && element.localName !== 'input') return null;
  const value = rawValueOf(element, role);
  return isSecret(element) && value ? MASK : value;
}

/** @type {(element: Element) => boolean} */
function isInvalid(element) {
  const written = element.getAttribute('aria-invalid');
  if (written && written !== 'false') return true;
  const field = /** @type {HTMLInputElement} */ (element);
  // A required field that nobody has touched is not yet wrong.
  return (
    field.willValidate &&
    !field.validity.valid &&
    (!field.validity.valueMissing || element.matches(':is(:user-invalid)'))
  );
}

/** @type {(element: Element, role: string) => string} */
export function statesOf(element, role) {
  // Most controls are plain links and buttons, which one question clears.
  if ((role === 'link' || role === 'button') && !element.matches(MAY_HAVE_STATES)) return '';
  const states = [];
  /** @type {(name: string) => boolean} */
  const has = name => element.getAttribute(name) === 'true';
  if (element instanceof HTMLInputElement && FORMATTED_INPUTS.has(element.type)) states.push(element.type);
  const checked = checkedState(element);
  if (checked === 'mixed') states.push('mixed');
  if (checked === 'true') states.push(TOGGLE_ROLES.has(role) ? 'checked' : 'pressed');
  if (has('aria-selected')) states.push('selected');
  const expanded =
    element.localName === 'summary'
      ? String(element.parentElement?.hasAttribute('open'))
      : element.getAttribute('aria-expanded');
  if (expanded === 'true') states.push('expanded');
  if (expanded === 'false' && role !== 'combobox') states.push('collapsed');
  if (!/^(false)?$/.test(element.getAttribute('aria-current') ?? '')) states.push('current');
  const sorted = element.getAttribute('aria-sort');
  if (sorted === 'ascending' || sorted === 'descending') states.push(sorted);
  if (role !== 'link' && role !== 'button') {
    if (element.hasAttribute('required') || has('aria-required')) states.push('required');
    if (isReadOnly(element)) states.push('readonly');
    if (role === 'textbox' && isPartlyDrawn(element)) states.push('partly-shown');
    if (isInvalid(element)) states.push('invalid');
  }
  if (has('aria-busy')) states.push('busy');
  if (isDisabled(element)) states.push('disabled');
  return states.join(' ');
}
