// The page as a tree of nodes, kept up to date by reading again only the elements that changed.
import { watchEverything } from '../dom/busy_regions.js';
import { allRoots, parentOf } from '../dom/flat_tree.js';
import { selectorOfGenerators } from '../dom/generated.js';
import { forgetMemos } from '../dom/memo.js';
import { restylings, takeTouched } from '../dom/mutations.js';
import { standInNode } from './build.js';
import { toNodes } from './content.js';
import { DEEP, SHALLOW, entries, isListed, rootEntry } from './entries.js';
import { splitRows } from './order.js';
import { changedRows, dependents, isPlainlyVisible, visitAll } from './reading.js';
import { retireRecycled } from './recycling.js';
import { roleOf } from './roles.js';

/** @typedef {import('./entries.js').Entry} Entry */
/** @typedef {import('./node.js').TreeNode} TreeNode */
/**
 * How much to read again. Each includes those before it: what mutations touched; what the sweep finds, in the
 * parts of long lists that a caller has in mind, or everywhere; what style sheets may have given text; all.
 * @typedef {'mutated' | 'nearby' | 'changed' | 'restyled' | 'everything'} Extent
 */

/** About as many rows as a snapshot shows, and as a screen does. */
const FIRST_ROWS = 200;
const ROWS_IN_VIEW = 50;

let restylingsSwept = 0;
/** The parts of split rows at the last reading. @type {Node[]} */
let lastSplit = [];

/** The element's node in the last reading, or one made for the occasion. @type {(element: Element) => TreeNode} */
export function describe(element) {
  const entry = entries.get(element);
  return entry?.node?.id && isListed(entry) ? entry.node : standInNode(element, roleOf(element));
}

/** Marks a node, all that hold it, and all that take their names from those. @type {(node: Node, deep: boolean, marked: Set<Node>) => void} */
function markDirty(node, deep, marked) {
  const own = entries.get(node);
  if (own && deep) own.dirt = DEEP;
  /** @type {Node | null} */
  let each = node instanceof ShadowRoot ? node.host : node;
  for (; each && !marked.has(each); each = parentOf(each)) {
    marked.add(each);
    const entry = entries.get(each);
    if (entry) entry.dirt ||= SHALLOW;
    for (const dependent of dependents.get(each) ?? []) markDirty(dependent, false, marked);
    if (each instanceof HTMLLabelElement && each.control) markDirty(each.control, false, marked);
    // A host's children are drawn in its slots, which no mutation names.
    if (entry && each === node && !deep) markSlots(entry, marked);
  }
}

/** @type {(host: Entry, marked: Set<Node>) => void} */
function markSlots({ element, kids }, marked) {
  const root = kids[0]?.element.parentNode;
  if (!(root instanceof ShadowRoot) || root.host !== element) return;
  for (const slot of root.querySelectorAll('slot')) markDirty(slot, false, marked);
}

/**
 * Mutations miss much: values, validity, :hover, :checked, new style rules, popovers. Asking each element whether it
 * is visible, and each field for its value, finds those at a small part of the cost of reading.
 * @type {(entry: Entry, marked: Set<Node>, staysNearby: boolean) => void}
 */
function sweep(entry, marked, staysNearby) {
  const { element, probe, kids } = entry;
  if (entry.dirt === DEEP) return;
  // Whatever hides an element hides its children too, so one visible child answers for it.
  const isAnsweredFor = entry.isPlain && kids.length > 0 && kids[0].isPlain;
  if (!isAnsweredFor && isPlainlyVisible(element) !== entry.isPlain) return markDirty(element, true, marked);
  if (probe && probe() !== entry.probed) markDirty(element, kids.length > 0, marked);
  if (staysNearby && kids.length > FIRST_ROWS + 2 * ROWS_IN_VIEW) {
    const markedBefore = marked.size;
    for (const kid of new Set([...nearbyOf(kids), ...entry.probing])) sweep(kid, marked, true);
    // What has happened to some of a list may have happened to any.
    if (marked.size === markedBefore) return;
  }
  for (let at = 0; at < kids.length; at++) sweep(kids[at], marked, staysNearby);
}

/** The first of a long list, and those around the top of the screen. @type {(kids: Entry[]) => Entry[]} */
function nearbyOf(kids) {
  let [low, high] = [0, kids.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (kids[middle].element.getBoundingClientRect().bottom < 0) low = middle + 1;
    else high = middle;
  }
  return [...kids.slice(0, FIRST_ROWS), ...kids.slice(Math.max(0, low - ROWS_IN_VIEW), low + ROWS_IN_VIEW)];
}

/** Brings the tree up to date, and returns its top nodes. @type {(what: Extent) => TreeNode[]} */
export function refresh(what) {
  watchEverything();
  forgetMemos();
  const touched = takeTouched();
  if (!document.documentElement) return [];
  const marked = new Set();
  const root = rootEntry();
  const generators = what === 'restyled' ? selectorOfGenerators(document) : '';
  const readsAll =
    what === 'everything' || !touched || generators === null || (what === 'restyled' && allRoots().length > 1);
  if (!readsAll) {
    for (const element of generators ? document.querySelectorAll(generators) : []) markDirty(element, false, marked);
    for (const [node, deep] of touched) markDirty(node, deep, marked);
    if (root && what !== 'mutated') sweep(root, marked, what === 'nearby' && restylingsSwept === restylings);
  }
  if (readsAll || marked.size) {
    // A change to one part of a row is a change to the part that stands for it.
    const split = [...splitRows().keys()];
    for (const part of [...lastSplit, ...split]) markDirty(part, false, marked);
    lastSplit = split;
  }
  if (what !== 'mutated') restylingsSwept = restylings;
  let top = visitAll(document.documentElement, null, readsAll);
  if (changedRows.length) {
    marked.clear();
    for (const row of retireRecycled(changedRows)) markDirty(row, true, marked);
    top = visitAll(document.documentElement, null, false);
    changedRows.length = 0;
  }
  return toNodes(top.pieces);
}
