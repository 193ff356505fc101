// Collects what mutations have touched since the tree was last brought up to date.

/** Past this, reading everything again is simpler than remembering, and an idle page cannot grow the list. */
const MOST_TOUCHED = 5000;
const OPTIONS = { subtree: true, childList: true, attributes: true, characterData: true };

/** Each touched node, and whether all that it holds must be read again. @type {Map<Node, boolean> | null} */
let touched = null;
/** @type {Set<(records: MutationRecord[]) => void>} */
export const mutationListeners = new Set();
/** When each element's inline style last changed: the sign of an animation run by a script. @type {WeakMap<Node, number>} */
export const restyledAt = new WeakMap();

/** Grows with each change that may have restyled much of the page. */
export let restylings = 0;
/** A style rule may ask what is checked or chosen. */
export const watchChoices = () => addEventListener('change', () => restylings++, true);

/** Grows with each batch of mutations. */
export let mutations = 0;

/** @type {MutationObserver | undefined} */
let made;
const observer = () => (made ??= new MutationObserver(noteMutations));

/** @type {(root: Node) => void} */
export const observe = root => observer().observe(root, OPTIONS);
/** @type {(node: Node) => void} */
export const observeShallowly = node => observer().observe(node, { ...OPTIONS, subtree: false });

/** @type {(node: Node) => void} */
export const observeComings = node => observer().observe(node, { subtree: true, childList: true });

export function stopObserving() {
  const unseen = observer().takeRecords();
  observer().disconnect();
  noteTouches(unseen);
}

/** @type {(node: Node, deep: boolean) => void} */
export function touch(node, deep) {
  if (touched && !touched.get(node)) touched.set(node, deep);
  if (touched && touched.size > MOST_TOUCHED) touched = null;
}

/** @param {MutationRecord[]} records */
function noteTouches(records) {
  for (const { target, attributeName, addedNodes } of records) {
    if (attributeName === 'style') restyledAt.set(target, performance.now());
    // Scripts set these on <body> and other large elements all the time. What they hide, the sweep finds.
    const isStyling = attributeName === 'style' || attributeName === 'class';
    const restylesMuch = isStyling && isLarge(/** @type {Element} */ (target));
    if (restylesMuch || target.parentElement?.localName === 'head' || target.nodeName === 'HEAD') restylings++;
    touch(target, attributeName !== null && !restylesMuch);
    if (touched) for (const node of addedNodes) if (node instanceof Element) touch(node, true);
  }
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  noteTouches(records);
  if (!records.length) return;
  mutations++;
  for (const listener of mutationListeners) listener(records);
}

/** @type {(element: Element) => boolean} */
const isLarge = element => element.firstElementChild !== null && element.getElementsByTagName('*').item(200) !== null;

/** Null means that anything may have changed. Watching starts with the first call, so that loading pays nothing. */
export function takeTouched() {
  noteMutations(observer().takeRecords());
  const taken = touched;
  if (!taken) observe(document);
  touched = new Map();
  return taken;
}
