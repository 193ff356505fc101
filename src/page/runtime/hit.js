// Whether a click on one element counts as a click on another, and what is in the way when it does not.
import { controlsIn, toNodes } from './content.js';
import { isInside, lineOf, parentOf, referencedBy } from './dom.js';
import { surfaceOf } from './editors.js';
import { selectorOf } from './hints.js';
import { openModal } from './modal.js';
import { labelsOf } from './names.js';
import { makeNode } from './node.js';
import { Failure } from './obstacle.js';
import { CONTROL_ROLES, DIALOG_ROLES, TEXT_ENTRY_ROLES, TOGGLE_ROLES, roleOf } from './roles.js';
import { entryOf, refresh } from './tree.js';

/** @type {(element: Element) => boolean} */
const isControl = element => CONTROL_ROLES.has(roleOf(element));

/** A control inside `holder` that would take the click for itself. @type {(hit: Element, holder: Element) => boolean} */
export function isInNestedControl(hit, holder) {
  const line = lineOf(hit);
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
  const wrapper = lineOf(field)
    .slice(1, 5)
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

/** @type {(hit: Element | null, target: Element) => Failure} */
export function coveredBy(hit, target) {
  refresh('changed');
  const modal = openModal()?.element;
  const line = lineOf(hit).filter(each => !isInside(target, each));
  const cover =
    (modal && !isInside(target, modal) ? modal : null) ??
    line.find(each => DIALOG_ROLES.has(roleOf(each))) ??
    line.findLast(each => /fixed|absolute|sticky/.test(getComputedStyle(each).position)) ??
    line[0];
  if (!cover) {
    const isInert =
      getComputedStyle(target).pointerEvents === 'none' || lineOf(target).some(each => each.hasAttribute('inert'));
    return new Failure(
      'covered',
      isInert
        ? 'it takes no clicks (it is inert, or has pointer-events: none)'
        : 'no part of it can be brought into view',
      { temporary: true },
    );
  }
  const entry = entryOf(cover);
  const nodes = toNodes(entry?.pieces ?? []);
  const own = entry?.node ?? (nodes.length === 1 && DIALOG_ROLES.has(nodes[0].role) ? nodes[0] : null);
  const subject = own?.name
    ? own
    : {
        ...makeNode(
          own?.role ?? 'element',
          (cover instanceof HTMLElement ? cover.innerText : '').trim().split('\n')[0].slice(0, 60),
        ),
        hint: selectorOf(cover),
      };
  const cause = isOfDropdown(cover) ? 'a dropdown is open (try Escape), and ' : '';
  return new Failure('covered', `${cause}it is covered by`, {
    temporary: true,
    subject,
    related: controlsIn(own?.id ? own.children : nodes).slice(0, 5),
  });
}
