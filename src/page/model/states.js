// The states of controls, as words.
import { parentOf, selfAndAncestors } from '../dom/flat_tree.js';
import { setOf } from '../dom/strings.js';
import { askWidgets } from './adapters.js';
import { CONTROL_ROLES, TOGGLE_ROLES, roleOf } from './roles.js';

const MAY_HAVE_STATES =
  'input, summary, :disabled, [aria-disabled], [aria-disabled] *, [aria-pressed], [aria-checked], [aria-selected], [aria-expanded], [aria-current], [aria-sort], [aria-busy]';
const FORMATTED_INPUTS = setOf('date time datetime-local month week color file password');

/** @type {(element: Element) => boolean} */
const isDisabled = element => element.matches(':disabled') || element.closest('[aria-disabled=true]') !== null;

/** A link has no `disabled`, so pages make it take no clicks. @param {Element} element */
const refusesClicks = element =>
  element.matches('a, button') &&
  getComputedStyle(element).pointerEvents === 'none' &&
  getComputedStyle(parentOf(element) ?? element).pointerEvents !== 'none';

/** As a menu's item may be, around its button. @param {Element} element */
const onlyWrapsDisabled = element =>
  element.childElementCount === 1 &&
  element.children[0].textContent?.trim() === element.textContent?.trim() &&
  isDisabled(element.children[0]);

/** As above, and by style and through shadow roots, at a price that only an action should pay. @type {(element: Element) => boolean} */
export const isDisabledDeep = element =>
  isDisabled(element) ||
  refusesClicks(element) ||
  (CONTROL_ROLES.has(roleOf(element)) && onlyWrapsDisabled(element)) ||
  selfAndAncestors(element).some(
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
  if (written === 'true' || written === 'false' || written === 'mixed') return written;
  // By ARIA, a checkbox that does not say is not ticked.
  const isChecked = askWidgets('isChecked', element) ?? (TOGGLE_ROLES.has(roleOf(element)) ? false : null);
  return isChecked === null ? null : isChecked ? 'true' : 'false';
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
  if (checked === 'true') states.push(TOGGLE_ROLES.has(role) || role === 'clickable' ? 'checked' : 'pressed');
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
    if (role === 'textbox' && askWidgets('isPartlyDrawn', element)) states.push('partly-shown');
    if (isInvalid(element)) states.push('invalid');
  }
  if (has('aria-busy')) states.push('busy');
  if (isDisabled(element)) states.push('disabled');
  return states.join(' ');
}
