// A widget that is drawn beside a hidden field, which keeps the label and the form's value: a searchable list beside a
// <select>, a box of tokens or a rich editor beside a <textarea>, a date picker beside a hidden <input>.
import { labelsOf } from '../dom/attributes.js';
import { selfAndAncestors } from '../dom/flat_tree.js';
import { squeeze } from '../dom/strings.js';
import { textInField } from '../model/text.js';
import { TRANSPARENT, isDrawn, isSeen, isUsable, ownVisibility } from '../model/visibility.js';
import { WIDGET_DEPTH } from './choice_lists.js';
import { surfaceOf } from './editors.js';

const BACKING = 'select, textarea, input:not([type=checkbox], [type=radio], [type=file], [type=button], [type=submit])';
const FRONT = `${BACKING}, [role=combobox], [role=textbox], [aria-haspopup=listbox], [contenteditable=true]`;

/** @type {(field: Element) => boolean} */
const isHiddenField = field =>
  field.matches(BACKING) && ownVisibility(field, getComputedStyle(field)) >= TRANSPARENT && !surfaceOf(field);

/** The one field in a widget that people can use. @type {(widget: Element | null) => Element | undefined} */
function frontIn(widget) {
  const fields = (widget ? [widget, ...widget.querySelectorAll(FRONT)] : []).filter(
    each =>
      (each.matches(FRONT) || isDrawnList(each)) &&
      isUsable(each) &&
      (!isHiddenField(each) || each.matches('[role=combobox]')),
  );
  const outermost = fields.filter(field => !fields.some(other => other !== field && other.contains(field)));
  return outermost.length === 1 && !labelsOf(outermost[0]).some(isSeen) ? outermost[0] : undefined;
}

/** A box with no role that follows a hidden <select>, and shows its choice. @type {(element: Element) => boolean} */
function isDrawnList(element) {
  const select = element.previousElementSibling;
  if (
    !(select instanceof HTMLSelectElement) ||
    select.checkVisibility() ||
    element.querySelector('[role=combobox], [aria-haspopup]')
  )
    return false;
  const choice = textInField(select);
  return (
    element.childElementCount > 0 && choice !== '' && squeeze(element.firstElementChild?.textContent ?? '') === choice
  );
}

/** @type {(field: Element) => Element | null} */
function standInOf(field) {
  if (!isHiddenField(field) || !labelsOf(field).some(isDrawn)) return null;
  const around = field.parentElement?.closest('[role=combobox]');
  const [before, after] = [field.previousElementSibling, field.nextElementSibling];
  // What stands between a label and its field is nearer to both than what follows the field.
  const isBetween = before && labelsOf(field).some(label => label.nextElementSibling === before);
  return around ?? frontIn(isBetween ? before : after) ?? frontIn(isBetween ? after : before) ?? null;
}

/** @type {import('../model/adapters.js').Adapter} */
export const STAND_INS = {
  standInOf,
  backingOf: front =>
    labelsOf(front).some(isSeen)
      ? null
      : (selfAndAncestors(front)
          .slice(0, WIDGET_DEPTH)
          .flatMap(each => [each.previousElementSibling, each.nextElementSibling])
          .concat(front.querySelector('select'))
          .find(field => field && standInOf(field) === front) ?? null),
  roleOf: element => (isDrawnList(element) ? 'combobox' : undefined),
};
