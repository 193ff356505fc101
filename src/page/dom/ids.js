// Element ids, which the driver turns into refs. An id is never given to a second element.
import { Failure } from './failure.js';

/** @type {WeakMap<Element, number>} */
const ids = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const elements = new Map();
/** @type {WeakSet<Element>} */
const retiredSinceAim = new WeakSet();
let last = 0;
let sweepAt = 1000;

export const lastId = () => last;

/** @type {(element: Element) => number} */
export function idOf(element) {
  let id = ids.get(element);
  if (id === undefined) {
    id = ++last;
    ids.set(element, id);
    elements.set(id, new WeakRef(element));
    if (elements.size > sweepAt) forgetCollected();
  }
  return id;
}

function forgetCollected() {
  for (const [id, reference] of elements) if (!reference.deref()) elements.delete(id);
  sweepAt = 2 * elements.size + 1000;
}

/** The element now stands for something else: its id goes stale, and it will get another. @param {Element} element */
export function retireId(element) {
  retiredSinceAim.add(element);
  return ids.delete(element);
}

/** @param {Element} element */
export const noteAim = element => void retiredSinceAim.delete(element);

/** Whether a target still stands for what it did when it was aimed at. @param {Element} element */
export const isCurrent = element => !retiredSinceAim.has(element);

/** The element, though it may have left the page. @type {(id: number) => HTMLElement} */
export const lastKnown = id => /** @type {HTMLElement | undefined} */ (elements.get(id)?.deref()) ?? elementOf(id);

/** @type {(id: number) => HTMLElement} */
export function elementOf(id) {
  const element = elements.get(id)?.deref();
  if (!element?.isConnected) throw new Failure('stale', 'it has left the page');
  if (ids.get(element) !== id) throw new Failure('stale', 'its row now shows something else');
  return /** @type {HTMLElement} */ (element);
}
