// The flat tree: the DOM as it is drawn, with shadow roots entered and slots filled.
import { observe, touch } from './mutations.js';

/** @type {WeakMap<Element, ShadowRoot>} */
const rootOfHost = new WeakMap();
/** @type {Set<WeakRef<ShadowRoot>>} */
const knownRoots = new Set();
const forgetRoot = new FinalizationRegistry((/** @type {WeakRef<ShadowRoot>} */ reference) =>
  knownRoots.delete(reference),
);

/** @param {ShadowRoot} root */
export function noteRoot(root) {
  if (rootOfHost.has(root.host)) return;
  const reference = new WeakRef(root);
  rootOfHost.set(root.host, root);
  knownRoots.add(reference);
  forgetRoot.register(root, reference);
  observe(root);
  touch(root.host, true);
}

/** @type {(element: Element) => ShadowRoot | undefined} */
export function shadowOf(element) {
  const open = element.shadowRoot;
  if (open) noteRoot(open);
  return open ?? rootOfHost.get(element);
}

/** @returns {(Document | ShadowRoot)[]} */
export function allRoots() {
  const shadows = [...knownRoots].flatMap(reference => reference.deref() ?? []);
  return [document, ...shadows.filter(root => root.isConnected)];
}

/** The driver compares this with the browser's own count, to learn whether some closed root is unknown here. */
export const countRootChildren = () =>
  allRoots().reduce((sum, root) => sum + root.childElementCount, -document.childElementCount);

/** @type {(selector: string) => Element[]} */
export const queryAll = selector => allRoots().flatMap(root => [...root.querySelectorAll(selector)]);

/** @type {(element: Element) => Node[]} */
export function childrenOf(element) {
  const tag = element.localName;
  if (tag === 'slot') {
    const assigned = /** @type {HTMLSlotElement} */ (element).assignedNodes();
    if (assigned.length) return assigned;
  }
  const children = [];
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) {
    children.push(child);
  }
  // The browser hides the rest of a closed <details>, its text included, through a slot that cannot be seen.
  const isFolded = tag === 'details' && !element.hasAttribute('open');
  return isFolded ? children.filter(child => child.nodeName === 'SUMMARY') : children;
}

/** @type {(node: Node) => Element | null} */
export function parentOf(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const root = rootOfHost.get(parent);
  if (!root) return parent;
  // `assignedSlot` is null for a closed root.
  const slot = /** @type {Element} */ (node).assignedSlot;
  return slot ?? [...root.querySelectorAll('slot')].find(each => each.assignedNodes().includes(node)) ?? parent;
}

/** The element, then its ancestors. @type {(element: Element | null) => Element[]} */
export function selfAndAncestors(element) {
  const line = [];
  for (; element; element = parentOf(element)) line.push(element);
  return line;
}

/** @type {(inner: Element | null, outer: Element) => boolean} */
export function isInside(inner, outer) {
  while (inner && inner !== outer) inner = parentOf(inner);
  return inner !== null;
}

/** @type {(x: number, y: number) => Element | null} */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (
    let inner;
    element && (inner = shadowOf(element)?.elementFromPoint(x, y)) && inner !== element;
    element = inner
  ) {
    if (inner.getRootNode() !== shadowOf(element)) break;
  }
  return element;
}

/** @returns {Element | null} */
export function activeElement() {
  let element = document.activeElement;
  for (let inner; element && (inner = shadowOf(element)?.activeElement);) element = inner;
  return element;
}
