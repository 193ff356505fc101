// Virtual lists, and lists keyed by position, keep a row's elements and change what they stand for. A ref into such a
// row must go stale, or "Delete" would delete somebody else. A counter or a status that changes must not do that.
import { retireId } from './ids.js';
import { everyNode } from './node.js';
import { FIELD_ROLES } from './roles.js';

/** @typedef {import('./node.js').TreeNode} TreeNode */
/** @typedef {{ before: TreeNode, entry: import('./tree.js').Entry, siblingsBefore: (TreeNode | null)[] }} RowChange */
/** How many rows of a list hold each text, each shape of text, and each control. @typedef {{ count: (key: string) => number, rows: number }} Census */

const TICKING =
  /\d+(:\d\d)+|\d+([.,]\d+)?\s?(%|ms|s|secs?|seconds?|m|mins?|minutes?|h|hours?|days?|[kmg]b)(?![\p{L}\d])/giu;

/** @type {WeakRef<Element> | null} */
let lastTarget = null;
/** @type {(element: Element) => void} */
export const noteTarget = element => void (lastTarget = new WeakRef(element));

/** @type {(text: string) => string} */
export const shapeOf = text => text.replace(/\d+([.,]\d+)*/g, '#');

/** @type {(node: TreeNode) => string} */
const controlKey = node => `control ${node.role} ${shapeOf(node.name)}`;

/** The texts that say what a row is about. A button's own label does only when there is no other. @type {(row: TreeNode) => string[]} */
function textsOf(row) {
  const named = everyNode(row.children).filter(
    node => node.name && node.element?.localName !== 'select' && (node.element || node.role === 'text'),
  );
  const telling = named.filter(node => node.role !== 'button');
  return (telling.length ? telling : named).map(node => node.name.replace(TICKING, 'a while'));
}

/** @type {(siblings: (TreeNode | null)[]) => Census} */
function censusOf(siblings) {
  const counts = new Map();
  const rows = siblings.filter(row => row !== null);
  for (const row of rows) {
    const texts = textsOf(row);
    const controls = everyNode([row])
      .filter(node => node.id)
      .map(controlKey);
    for (const key of new Set([
      ...texts.map(text => `text ${text}`),
      ...texts.map(text => `shape ${shapeOf(text)}`),
      ...controls,
    ])) {
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  return { count: key => counts.get(key) ?? 0, rows: rows.length };
}

/** @type {(was: string[], now: string[], most: (key: string) => number) => boolean} */
function standsForSomethingElse(was, now, most) {
  const kept = was.map(text => now.includes(text));
  /** An unchanged text that no other row has says that this is still the same row. @type {(text: string, at: number) => boolean} */
  const anchors = (text, at) => kept[at] && most(`text ${text}`) === 1 && /\p{L}/u.test(text);
  const anchor = was.findIndex(anchors);
  return was.some((text, at) => {
    if (kept[at] || (anchor >= 0 && anchor < at)) return false;
    const onlyDigitsChanged = now.some(other => shapeOf(other) === shapeOf(text));
    if (onlyDigitsChanged) return anchor < 0 && most(`shape ${shapeOf(text)}`) > 1;
    const isStatus = most(`text ${text}`) > 1 || most(`text ${now[at]}`) > 1;
    return !(anchor >= 0 && isStatus);
  });
}

/** Retires the ids in rows that now stand for something else, and returns those rows. @type {(changes: RowChange[]) => Element[]} */
export function retireRecycled(changes) {
  /** @type {Map<unknown, Census[]>} */
  const censuses = new Map();
  const recycled = [];
  for (const { before, entry, siblingsBefore } of changes) {
    if (!entry.node || !entry.parent) continue;
    const [was, now] = [textsOf(before), textsOf(entry.node)];
    if (was.every(text => now.includes(text)) || (was[0] === now[0] && isUniqueTitle(was[0], entry))) continue;
    const both = censuses.get(siblingsBefore) ?? [
      censusOf(siblingsBefore),
      censusOf(entry.parent.kids.map(kid => kid.node)),
    ];
    censuses.set(siblingsBefore, both);
    /** @type {(key: string) => number} */
    const most = key => Math.max(both[0].count(key), both[1].count(key));
    if (!standsForSomethingElse(was, now, most)) continue;

    const controls = everyNode([before]).filter(node => node.id);
    const actedHere = controls.some(node => node.element === lastTarget?.deref());
    // A button that relabels itself, such as "Follow", is the same button.
    if (actedHere && everyNode(before.children).every(node => node.role === 'button' || !node.name)) continue;
    const isLoneRow = before.role !== 'item' && !actedHere;
    const doubtful = controls.filter(node => most(controlKey(node)) > 1 || (isLoneRow && !FIELD_ROLES.has(node.role)));
    for (const { element } of doubtful) if (element) retireId(element);
    if (doubtful.length) recycled.push(entry.element);
  }
  return recycled;
}

/** The common case, settled without counting the whole list: the first text is unchanged, and not the neighbours'. @type {(title: string, entry: import('./tree.js').Entry) => boolean} */
function isUniqueTitle(title, entry) {
  const kids = entry.parent?.kids ?? [];
  const at = kids.indexOf(entry);
  const neighbours = kids.slice(Math.max(0, at - 10), at + 10);
  return (
    /\p{L}/u.test(title) && neighbours.every(kid => kid === entry || !kid.node || !textsOf(kid.node).includes(title))
  );
}
