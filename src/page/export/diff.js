// The difference between two trees, as the smallest runs of nodes that were replaced.
import { NO_CHILDREN, encodeAll, sameHead, sameNode } from '../model/node.js';
import { CELL_ROLES, ROW_ROLES } from '../model/roles.js';

/** @typedef {import('../model/node.js').TreeNode} TreeNode */
/** @typedef {{ context: TreeNode | null, before: TreeNode[], after: TreeNode[], isBackground?: boolean }} Delta */

/** A row changes as a whole, so that the reader sees which row it is. @type {(node: TreeNode, budget?: { left: number }) => boolean} */
function isSmall(node, budget = { left: 40 }) {
  return --budget.left >= 0 && node.children.every(child => isSmall(child, budget));
}

/** The places in `values` of a longest rising run. @type {(values: number[]) => Set<number>} */
function longestRisingRun(values) {
  /** @type {number[]} */
  const ends = [];
  const previous = values.map(() => -1);
  values.forEach((value, at) => {
    if (value < 0) return;
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (values[ends[middle]] < value) low = middle + 1;
      else high = middle;
    }
    previous[at] = ends[low - 1] ?? -1;
    ends[low] = at;
  });
  const run = new Set();
  for (let at = ends.at(-1) ?? -1; at >= 0; at = previous[at]) run.add(at);
  return run;
}

/** For each node of `after`, the place in `before` of the same element, or else of one like it, or -1. @type {(before: TreeNode[], after: TreeNode[]) => number[]} */
function pair(before, after) {
  const kept = new Set(after.map(node => node.element));
  const had = new Set(before.map(node => node.element));
  /** @type {(node: TreeNode) => unknown} */
  const keyOf = node =>
    node.element && kept.has(node.element) && had.has(node.element)
      ? node.element
      : `${node.role} ${node.id} ${node.name}`;
  /** @type {Map<unknown, number[]>} */
  const places = new Map();
  for (let at = before.length - 1; at >= 0; at--) {
    const key = keyOf(before[at]);
    if (!places.get(key)?.push(at)) places.set(key, [at]);
  }
  return after.map(node => places.get(keyOf(node))?.pop() ?? -1);
}

/** @type {(before: TreeNode[], after: TreeNode[], context: TreeNode | null, into: Delta[]) => void} */
export function diffLists(before, after, context, into) {
  let start = 0;
  let end = 0;
  const shorter = Math.min(before.length, after.length);
  while (start < shorter && sameNode(before[start], after[start])) start++;
  while (end < shorter - start && sameNode(before[before.length - 1 - end], after[after.length - 1 - end])) end++;
  const was = before.slice(start, before.length - end);
  const now = after.slice(start, after.length - end);

  const partners = pair(was, now);
  const inOrder = longestRisingRun(partners);
  let [nextWas, nextNow] = [0, 0];
  /** @type {(wasEnd: number, nowEnd: number) => void} */
  const replaceUpTo = (wasEnd, nowEnd) => {
    if (wasEnd > nextWas || nowEnd > nextNow)
      into.push({ context, before: was.slice(nextWas, wasEnd), after: now.slice(nextNow, nowEnd) });
    [nextWas, nextNow] = [wasEnd + 1, nowEnd + 1];
  };
  now.forEach((node, at) => {
    if (!inOrder.has(at)) return;
    replaceUpTo(partners[at], at);
    diffNodes(was[partners[at]], node, context, into);
  });
  replaceUpTo(was.length, now.length);
}

/** @type {(before: TreeNode, after: TreeNode, context: TreeNode | null, into: Delta[]) => void} */
function diffNodes(before, after, context, into) {
  if (sameNode(before, after)) return;
  const isWhole =
    (ROW_ROLES.has(after.role) || CELL_ROLES.has(after.role) || after.role === 'alert' || after.role === 'status') &&
    isSmall(before) &&
    isSmall(after);
  if (isWhole) return void into.push({ context, before: [before], after: [after] });
  if (!sameHead(before, after))
    into.push({
      context,
      before: [{ ...before, children: NO_CHILDREN }],
      after: [{ ...after, children: NO_CHILDREN }],
    });
  diffLists(before.children, after.children, after.name ? after : context, into);
}

/** @type {(delta: Delta) => import('runtime').Delta} */
export const encodeDelta = ({ context, before, after, isBackground = false }) => ({
  isBackground,
  context: context && encodeAll([{ ...context, children: NO_CHILDREN }])[0],
  before: encodeAll(before),
  after: encodeAll(after),
});
