// Whether the target of an action still is what the caller took it for.
import { Failure } from '../dom/failure.js';
import { activeElement, isInside, selfAndAncestors } from '../dom/flat_tree.js';
import { elementOf, noteAim } from '../dom/ids.js';
import { nodesOf } from '../model/entries.js';
import { shapeOf } from '../model/identity.js';
import { everyNode } from '../model/node.js';
import { areAlike } from '../model/order.js';
import { noteTarget } from '../model/recycling.js';
import { FIELD_ROLES, roleOf } from '../model/roles.js';
import { describe, refresh } from '../model/tree.js';
import { listsOf } from '../widgets/choice_lists.js';
import { notePlace } from './successors.js';

/** Each control's name when it was last shown. @type {WeakMap<Element, string>} */
const seenNames = new WeakMap();

/** @typedef {import('../model/node.js').TreeNode} TreeNode */

/** @type {WeakRef<Element> | undefined} */
let lastUsed;

/**
 * The focus that the last action left behind must not stand in the way of the next: a field may show a tooltip until it
 * is left, or enable a button only then. An option is the exception, since its list would close.
 * @param {Element} target
 */
export function releaseFocus(target) {
  const [focused, last] = [activeElement(), lastUsed?.deref()];
  if (
    !(focused instanceof HTMLElement) ||
    !last ||
    !isInside(focused, last) ||
    isInside(target, last) ||
    isInside(last, target)
  )
    return;
  const lists = listsOf(last);
  if (!selfAndAncestors(target).some(each => lists.includes(each) || /listbox|menu/.test(roleOf(each)))) focused.blur();
}

/** @param {TreeNode[]} nodes */
export function noteSeen(nodes) {
  for (const { id, element, name, children } of nodes) {
    if (id && element) seenNames.set(element, name);
    noteSeen(children);
  }
}

/**
 * The element that an action is for, provided that it still is what the caller took it for.
 * @param {{ id: number, found?: boolean }} target One that was just `found` by a locator has no past to compare with.
 */
export function targetOf({ id, found }) {
  refresh('mutated');
  const element = elementOf(id);
  const was = seenNames.get(element);
  const node = describe(element);
  if (
    !found &&
    was !== undefined &&
    was !== node.name &&
    !FIELD_ROLES.has(node.role) &&
    hasNewMeaning(was, node, element)
  ) {
    noteSeen([node]);
    throw new Failure('stale', 'it has changed since it was last shown, and is now', { subject: node });
  }
  return { element, node };
}

/** Once an action is under way, what it does to its own target is no surprise. @param {Element} element */
export function commitTo(element) {
  lastUsed = new WeakRef(element);
  seenNames.delete(element);
  noteTarget(element);
  noteAim(element);
  notePlace(element);
}

/** Digits tick, unless they are what tells the element from its neighbours. @type {(was: string, node: TreeNode, element: Element) => boolean} */
function hasNewMeaning(was, node, element) {
  if (shapeOf(was) !== shapeOf(node.name)) return true;
  const neighbours = [element.previousElementSibling, element.nextElementSibling].filter(other =>
    areAlike(element, other),
  );
  return neighbours.some(other => everyNode(nodesOf(other)).some(({ name }) => shapeOf(name) === shapeOf(was)));
}
