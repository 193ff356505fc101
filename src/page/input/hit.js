// Whether a click on one element counts as a click on another, and what is in the way when it does not.
import { labelsOf, referencedBy } from '../dom/attributes.js';
import { Failure } from '../dom/failure.js';
import { elementAt, isInside, parentOf, selfAndAncestors } from '../dom/flat_tree.js';
import { controlsIn } from '../model/content.js';
import { entryOf, nodesOf } from '../model/entries.js';
import { selectorOf } from '../model/hints.js';
import { makeNode } from '../model/node.js';
import { CONTROL_ROLES, DIALOG_ROLES, TEXT_ENTRY_ROLES, TOGGLE_ROLES, roleOf } from '../model/roles.js';
import { textOf } from '../model/text.js';
import { refresh } from '../model/tree.js';
import { openModal } from '../model/view.js';
import { WIDGET_DEPTH } from '../widgets/choice_lists.js';
import { surfaceOf } from '../widgets/editors.js';
import { releaseFocus } from './target.js';

/** @type {(element: Element) => boolean} */
const isControl = element => CONTROL_ROLES.has(roleOf(element));

/** A control inside `holder` that would take the click for itself. @type {(hit: Element, holder: Element) => boolean} */
export function isInNestedControl(hit, holder) {
  const line = selfAndAncestors(hit);
  return line.slice(0, Math.max(line.indexOf(holder), 0)).some(isControl);
}

/**
 * Component libraries draw a field's label, value or tick over the field itself, all within one small wrapper that
 * takes the click.
 * @type {(hit: Element, field: Element) => boolean}
 */
function isPartOfWidget(hit, field) {
  const role = roleOf(field);
  if (!TEXT_ENTRY_ROLES.has(role) && !TOGGLE_ROLES.has(role) && role !== 'slider') return false;
  const wrapper = selfAndAncestors(field)
    .slice(1, WIDGET_DEPTH)
    .find(each => isInside(hit, each));
  if (!wrapper || wrapper === document.body || isInNestedControl(hit, wrapper)) return false;
  const fields = wrapper.querySelectorAll(
    'input:not([type=hidden], [aria-hidden=true]), select, textarea:not([aria-hidden=true]), button:not([tabindex="-1"])',
  );
  const room = Math.max(field.getBoundingClientRect().height, 24) + 48;
  return (
    fields.length <= 1 && wrapper.getBoundingClientRect().height <= room && hit.getBoundingClientRect().height <= room
  );
}

/** @type {(hit: Element | null, target: Element) => boolean} */
export function reaches(hit, target) {
  if (!hit) return false;
  if (isInside(hit, surfaceOf(target) ?? target)) return true;
  // Text that is slotted into a control is reported as a hit on the control's host.
  if (
    target.getRootNode() instanceof ShadowRoot &&
    hit === /** @type {ShadowRoot} */ (target.getRootNode()).host &&
    target.querySelector('slot')
  )
    return true;
  const label = [
    ...labelsOf(target),
    ...(roleOf(target) === 'combobox' ? referencedBy(target, 'aria-labelledby') : []),
  ].find(each => isInside(hit, each));
  if (label) return !isInNestedControl(hit, label);
  const passesClicksUp = getComputedStyle(target).pointerEvents === 'none' && !isControl(target);
  return (
    (passesClicksUp && isInside(target, hit) && (isControl(hit) || hit === parentOf(target))) ||
    isPartOfWidget(hit, target)
  );
}

/** The list of an open dropdown, or the blank backdrop behind one. @type {(cover: Element) => boolean} */
function isOfDropdown(cover) {
  const lists = '[role=listbox], [role=menu]';
  const isOpen = document.querySelector('[aria-expanded=true]:is([aria-haspopup], [role=combobox])') !== null;
  if (!isOpen || DIALOG_ROLES.has(roleOf(cover))) return false;
  return cover.matches(lists) || cover.querySelector(lists) !== null || !cover.textContent?.trim();
}

/** A point just outside a cover that the mouse is resting on, since a toast or a menu may stay for as long as it does. @param {Element} cover */
function wayOff(cover) {
  if (window !== top || !cover.matches(':hover')) return undefined;
  const { x, y, width, height } = cover.getBoundingClientRect();
  const sides = [
    { x: x - 8, y: y + height / 2 },
    { x: x + width + 8, y: y + height / 2 },
    { x: x + width / 2, y: y - 8 },
    { x: x + width / 2, y: y + height + 8 },
  ];
  return sides.find(point => elementAt(point.x, point.y) && !isInside(elementAt(point.x, point.y), cover));
}

/** @type {(hit: Element | null, target: Element) => Failure} */
export function coveredBy(hit, target) {
  refresh('changed');
  const modal = openModal()?.element;
  const line = selfAndAncestors(hit).filter(each => !isInside(target, each));
  const cover =
    (modal && !isInside(target, modal) ? modal : null) ??
    line.find(each => DIALOG_ROLES.has(roleOf(each))) ??
    line.findLast(each => /fixed|absolute|sticky/.test(getComputedStyle(each).position)) ??
    line[0];
  if (!cover) {
    const isInert =
      getComputedStyle(target).pointerEvents === 'none' ||
      selfAndAncestors(target).some(each => each.hasAttribute('inert'));
    return new Failure(
      'covered',
      isInert
        ? 'it takes no clicks (it is inert, or has pointer-events: none)'
        : 'no part of it can be brought into view',
      { temporary: true },
    );
  }
  const [entry, nodes] = [entryOf(cover), nodesOf(cover)];
  const own = entry?.node ?? (nodes.length === 1 && DIALOG_ROLES.has(nodes[0].role) ? nodes[0] : null);
  const subject = own?.name
    ? own
    : {
        ...makeNode(own?.role ?? 'element', textOf(cover).written.split('\n')[0].slice(0, 60)),
        hint: selectorOf(cover),
      };
  const cause = isOfDropdown(cover) ? 'a dropdown is open (try Escape), and ' : '';
  const isOwnDoing = cover !== modal && !DIALOG_ROLES.has(roleOf(cover));
  if (isOwnDoing) releaseFocus(target);
  return new Failure('covered', `${cause}it is covered by`, {
    retreat: isOwnDoing ? wayOff(cover) : undefined,
    temporary: true,
    subject,
    related: controlsIn(own?.id ? own.children : nodes).slice(0, 5),
  });
}
