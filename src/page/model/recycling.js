// A ref into a row that has come to stand for another record must go stale. identity.js says when it has.
import { activeElement } from '../dom/flat_tree.js';
import { retireId } from '../dom/ids.js';
import { wordsOf } from '../dom/strings.js';
import { isSameRecord, shapeOf } from './identity.js';
import { everyNode } from './node.js';
import { holdersOf } from './order.js';
import { FIELD_ROLES } from './roles.js';
import { valueOf } from './values.js';

/** @typedef {import('./node.js').TreeNode} TreeNode */
/** @typedef {{ before: TreeNode, entry: import('./entries.js').Entry, siblingsBefore: (TreeNode | null)[] }} RowChange */

const TICKING =
  /\d+(:\d\d)+|\d+([.,]\d+)?\s?(%|ms|s|secs?|seconds?|m|mins?|minutes?|h|hours?|days?|[kmg]b)(?![\p{L}\d])/giu;

/** @type {WeakRef<Element> | null} */
let lastTarget = null;
/** @type {(element: Element) => void} */
export const noteTarget = element => void (lastTarget = new WeakRef(element));

/** @type {(node: TreeNode) => string} */
const controlKey = node => `control ${node.role} ${shapeOf(node.name)}`;

/** The texts that say what a row is about. A button's own label does only when there is no other. @type {(row: TreeNode) => string[]} */
function textsOf(row) {
  const named = everyNode(row.children).filter(
    node => node.name && !node.element?.matches('select, option') && (node.element || node.role === 'text'),
  );
  const telling = named.filter(node => node.role !== 'button' && !FIELD_ROLES.has(node.role));
  return (telling.length ? telling : named).map(node => node.name.replace(TICKING, 'a while'));
}

/** How many rows of a list hold each text and each control. @type {(siblings: (TreeNode | null)[]) => Map<string, number>} */
function censusOf(siblings) {
  const counts = new Map();
  for (const row of siblings.filter(each => each !== null)) {
    const controls = everyNode([row]).flatMap(node => (node.id ? controlKey(node) : []));
    for (const key of new Set([...textsOf(row), ...controls])) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

/** The common case, settled without counting the whole list: the first text is unchanged, and not the neighbours'. @type {(title: string, entry: import('./entries.js').Entry) => boolean} */
function isUniqueTitle(title, entry) {
  const kids = entry.parent?.kids ?? [];
  const at = kids.indexOf(entry);
  const neighbours = kids.slice(Math.max(0, at - 10), at + 10);
  return (
    /\p{L}/u.test(title) && neighbours.every(kid => kid === entry || !kid.node || !textsOf(kid.node).includes(title))
  );
}

/** Under the mouse, a row may show one of its details in place of another. @type {(row: Element, now: string[]) => (text: string) => boolean} */
function hiddenIn(row, now) {
  const hidden = [...row.querySelectorAll('*')].filter(each => !each.checkVisibility({ visibilityProperty: true }));
  const held = new Set(hidden.flatMap(each => wordsOf(each.textContent ?? '')));
  const shown = new Set(now.flatMap(wordsOf));
  return text => {
    const missing = wordsOf(text).filter(word => !shown.has(word));
    return missing.length > 0 && missing.every(word => held.has(word));
  };
}

/** Retires the ids in rows that now stand for something else, and returns those rows. @type {(changes: RowChange[]) => Element[]} */
export function retireRecycled(changes) {
  /** @type {Map<unknown, Map<string, number>[]>} */
  const censuses = new Map();
  const recycled = [];
  const focused = activeElement();
  const editors = focused?.matches(':read-write') ? holdersOf(focused) : [];
  for (const { before, entry, siblingsBefore } of changes) {
    if (!entry.node || !entry.parent) continue;
    const [was, now] = [textsOf(before), textsOf(entry.node)];
    if (was.every(text => now.includes(text)) || (was[0] === now[0] && isUniqueTitle(was[0], entry))) continue;
    const both = censuses.get(siblingsBefore) ?? [
      censusOf(siblingsBefore),
      censusOf(entry.parent.kids.map(kid => kid.node)),
    ];
    censuses.set(siblingsBefore, both);
    /** @type {(key: string) => boolean} */
    const isShared = key => both.some(counts => (counts.get(key) ?? 0) > 1);
    const controls = everyNode([before]).filter(node => node.id);
    // A cell that is being edited shows its text as the value of a field.
    const typed = editors.includes(entry.element) && focused ? [valueOf(focused, 'textbox') ?? ''] : [];
    const edited = controls.filter(node => !node.element?.isConnected && node.value).map(node => node.value ?? '');
    const isHidden = hiddenIn(entry.element, now);
    const isKept = (/** @type {string} */ text) => typed.includes(text) || isHidden(text);
    if (isSameRecord([...edited.filter(text => now.includes(text)), ...was], now, isShared, isKept)) continue;

    const actedHere = controls.some(node => node.element === lastTarget?.deref());
    // A button that relabels itself, such as "Follow", is the same button.
    if (actedHere && everyNode(before.children).every(node => node.role === 'button' || !node.name)) continue;
    const isLoneRow = before.role !== 'item' && !actedHere;
    const doubtful = controls.filter(node => isShared(controlKey(node)) || (isLoneRow && !FIELD_ROLES.has(node.role)));
    for (const { element } of doubtful) if (element) retireId(element);
    if (doubtful.length) recycled.push(entry.element);
  }
  return recycled;
}
