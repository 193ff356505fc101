// What is remembered about each element between readings.
import { toNodes } from './content.js';

/** @typedef {import('./node.js').TreeNode} TreeNode */
/** @typedef {import('./content.js').Piece} Piece */
/**
 * @typedef {object} Entry
 * @property {Element} element
 * @property {Entry | null} parent
 * @property {Entry[]} kids
 * @property {Piece[]} pieces What it adds to its parent's content.
 * @property {TreeNode | null} node
 * @property {boolean} isPlain The browser's quick answer to whether it is visible, which the sweep asks again.
 * @property {number} visibility The worst of its own reason and its ancestors'.
 * @property {(() => string) | null} probe Reads what can change without a mutation.
 * @property {string} probed
 * @property {Entry[]} probing Its kids that have a probe, or hold one that has.
 * @property {number} dirt
 */

export const CLEAN = 0;
/** The element must be read again, but its children only if they are dirty too. */
export const SHALLOW = 1;
export const DEEP = 2;

/** @type {WeakMap<Node, Entry>} */
export const entries = new WeakMap();

/** @type {(element: Element) => Entry | undefined} */
export const entryOf = element => entries.get(element);

export const rootEntry = () => entries.get(document.documentElement);

/** An entry outlives its place in the tree when an ancestor is hidden or removed. @type {(entry: Entry) => boolean} */
export function isListed(entry) {
  for (; entry.parent; entry = entry.parent) if (!entry.parent.kids.includes(entry)) return false;
  return entry.element === document.documentElement;
}

/** What the snapshot lists for an element. @type {(element: Element | null | undefined) => TreeNode[]} */
export const nodesOf = element => toNodes((element && entries.get(element)?.pieces) ?? []);
