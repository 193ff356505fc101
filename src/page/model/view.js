// With a modal open, only the modal and what lies above it can be used, so only they are listed.
import { elementAt, isInside, selfAndAncestors } from '../dom/flat_tree.js';
import { hitAtMiddleOf, isOutOfFlow } from '../dom/geometry.js';
import { toNodes } from './content.js';
import { isListed, rootEntry } from './entries.js';
import { everyNode } from './node.js';
import { dialogs } from './reading.js';
import { refresh } from './tree.js';

/** @typedef {import('./entries.js').Entry} Entry */
/** @typedef {import('./node.js').TreeNode} TreeNode */

/** @typedef {{ modal: TreeNode | null, nodes: TreeNode[] }} View */

/** @type {(element: Element) => boolean} */
const isOnTop = element => isInside(hitAtMiddleOf(element), element);

/** @type {(box: DOMRect) => boolean} */
const fillsViewport = box => box.width >= 0.95 * innerWidth && box.height >= 0.95 * innerHeight;

/** Banners claim aria-modal and block nothing, and real modals omit it: what counts is a backdrop. @type {(dialog: Element) => boolean} */
function blocksPage(dialog) {
  if (dialog.matches(':is(:modal)')) return true;
  const box = dialog.getBoundingClientRect();
  if (box.width && (box.right <= 0 || box.left >= innerWidth || box.bottom <= 0 || box.top >= innerHeight))
    return false;
  if (document.body && getComputedStyle(document.body).pointerEvents === 'none') return true;
  const corners = [0.03, 0.97].flatMap(x => [0.03, 0.97].map(y => elementAt(x * innerWidth, y * innerHeight)));
  return corners.every(hit => {
    if (!hit) return false;
    const line = selfAndAncestors(hit);
    if (line.includes(dialog)) return true;
    const isBackdrop =
      fillsViewport(hit.getBoundingClientRect()) &&
      (!hit.textContent?.trim() || hit.textContent.trim() === dialog.textContent?.trim());
    return isBackdrop
      ? line.some(each => getComputedStyle(each).position === 'fixed')
      : line.some(each => each.matches('[role=alert], [role=status], [aria-live]'));
  });
}

/** @returns {Entry | undefined} */
export function openModal() {
  for (const entry of dialogs) if (!entry.node || !isListed(entry)) dialogs.delete(entry);
  const modals = [...dialogs].filter(entry => blocksPage(entry.element));
  return modals.findLast(entry => isOnTop(entry.element)) ?? modals.at(-1);
}

/** @type {(entry: Entry, modal: Entry, holders: Set<Entry>, into: TreeNode[]) => void} */
function collectAbove(entry, modal, holders, into) {
  if (entry === modal) return void (modal.node && into.push(modal.node));
  if (!entry.pieces.some(Boolean)) return;
  const style = getComputedStyle(entry.element);
  if (!holders.has(entry) && isOutOfFlow(style)) {
    const nodes = toNodes(entry.pieces);
    const first = everyNode(nodes).find(node => node.element);
    // Toasts often let clicks through, and so cannot be found by hitting them.
    const isToast = style.position === 'fixed' && (first?.role === 'alert' || first?.role === 'status');
    if (isToast || (isOnTop(first?.element ?? entry.element) && !fillsViewport(entry.element.getBoundingClientRect())))
      return void into.push(...nodes);
  }
  for (const kid of entry.kids) collectAbove(kid, modal, holders, into);
}

/** @type {(modal: Entry) => TreeNode[]} */
function modalView(modal) {
  /** @type {Set<Entry>} */
  const holders = new Set();
  for (let entry = modal.parent; entry; entry = entry.parent) holders.add(entry);
  /** @type {TreeNode[]} */
  const nodes = [];
  collectAbove(rootEntry() ?? modal, modal, holders, nodes);
  return nodes;
}

/** @param {import('./tree.js').Extent} what */
export function currentView(what) {
  const page = refresh(what);
  const modal = openModal();
  return { modal: modal?.node ?? null, nodes: modal ? modalView(modal) : page };
}
