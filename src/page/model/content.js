// Turns what an element holds, loose text and nodes, into the list of nodes that the snapshot shows.
import { laidOut } from '../dom/strings.js';
import { NO_CHILDREN, makeNode } from './node.js';
import { FIELD_ROLES, TOGGLE_ROLES } from './roles.js';

/** @typedef {import('./node.js').TreeNode} TreeNode */
/** A string is text that still runs on into its neighbours; null ends a run. @typedef {TreeNode | string | null} Piece */

/** @type {(text: string) => string} */
const asLabel = text => text.replace(/[\s:*]+$/, '');

/** @type {(text: TreeNode, field: TreeNode | undefined) => boolean} */
const isLabelOf = (text, field) =>
  field !== undefined &&
  field.id !== 0 &&
  (FIELD_ROLES.has(field.role) || TOGGLE_ROLES.has(field.role)) &&
  asLabel(text.name) === asLabel(field.name);

/** `holder` is the element whose content they are. @type {(pieces: Piece[], holder?: Element) => TreeNode[]} */
export function toNodes(pieces, holder) {
  /** @type {TreeNode[]} */
  const nodes = [];
  let run = '';
  const endRun = () => {
    const text = run && laidOut(run);
    if (text) nodes.push(makeNode('text', text, null, NO_CHILDREN, holder));
    run = '';
  };
  for (const piece of pieces) {
    if (typeof piece === 'string') {
      run += piece;
    } else {
      endRun();
      if (piece) nodes.push(piece);
    }
  }
  endRun();
  if (nodes.length < 2) return nodes;
  // A label beside its field only repeats the field's name.
  return nodes.filter(
    (node, at) =>
      (node.role !== 'text' && (node.role !== 'clickable' || !node.name)) ||
      !(isLabelOf(node, nodes[at + 1]) || isLabelOf(node, nodes[at - 1])),
  );
}

/** @type {(node: TreeNode) => boolean} */
export const holdsControl = node => node.id !== 0 || node.children.some(holdsControl);

/** @type {(nodes: TreeNode[]) => TreeNode[]} */
export const controlsIn = nodes => nodes.flatMap(node => (node.id ? [node] : controlsIn(node.children)));

/** @type {(nodes: TreeNode[]) => string} */
export const wordsIn = nodes =>
  nodes
    .map(node => (node.id ? '' : node.children.length ? wordsIn(node.children) : node.role === 'img' ? '' : node.name))
    .filter(Boolean)
    .join(' ');
