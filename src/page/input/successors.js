// A page may answer input by drawing its target again. What is read back then is the target's successor: a new element
// that is the same thing to a person, with the same role and name, in the same row.
import { isInside, queryAll, selfAndAncestors } from '../dom/flat_tree.js';
import { idOf, lastId } from '../dom/ids.js';
import { encodeTarget } from '../model/context.js';
import { conceal, isSecret } from '../model/secrets.js';
import { describe, refresh } from '../model/tree.js';

/** @type {WeakMap<Element, { identity: string, ancestors: Element[], lastId: number }>} */
const places = new WeakMap();

/** @type {(element: Element) => string} */
function identityOf(element) {
  const [role, , name, , , , , within] = encodeTarget(describe(element));
  return JSON.stringify([element.localName, element.getAttribute('name'), role, name, within]);
}

/** Call before input goes to it. @param {Element} target */
export function notePlace(target) {
  places.set(target, { identity: identityOf(target), ancestors: selfAndAncestors(target), lastId: lastId() });
}

/** @type {(candidate: Element, target: Element) => boolean} */
export function isSuccessor(candidate, target) {
  const place = places.get(target);
  const holder = place?.ancestors.find(each => each.isConnected);
  if (!place || !holder || target.isConnected || candidate.localName !== target.localName) return false;
  return isInside(candidate, holder) && idOf(candidate) > place.lastId && identityOf(candidate) === place.identity;
}

/** The target itself while it is on the page, else its one successor, if any. @type {(target: Element) => HTMLElement | null} */
export function successorOf(target) {
  if (target.isConnected) return /** @type {HTMLElement} */ (target);
  refresh('mutated');
  const found = queryAll(target.localName).filter(each => isSuccessor(each, target));
  if (found.length !== 1) return null;
  if (isSecret(target)) conceal(found[0]);
  return /** @type {HTMLElement} */ (found[0]);
}
