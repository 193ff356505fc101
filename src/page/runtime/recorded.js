// Matching as the replay cache stores it: exactly, by the role and label that a snapshot shows, and by a scope. What
// counts as a scope is part of that stored format.
import { elementOf } from './ids.js';
import { everyNode } from './node.js';
import { ROW_ROLES } from './roles.js';
import { currentView } from './view.js';

/** @typedef {import('./node.js').TreeNode} TreeNode */
/**
 * A node with a ref, the nearest row around it, and the names of what holds it and of the headings above it.
 * @typedef {{ node: TreeNode, row: TreeNode | null, sections: string[] }} Placed
 */

/** @type {(nodes: TreeNode[], row: TreeNode | null, inherited: string[], into: Placed[]) => Placed[]} */
function placeAll(nodes, row, inherited, into) {
  let sections = inherited;
  for (const node of nodes) {
    if (node.role === 'heading') sections = [...inherited, node.name];
    const ownRow = ROW_ROLES.has(node.role) ? node : row;
    if (node.id) into.push({ node, row: ownRow, sections });
    if (node.children.length) placeAll(node.children, ownRow, node.name ? [...sections, node.name] : sections, into);
  }
  return into;
}

/** @type {(placed: Placed) => string[]} */
const scopeTexts = ({ node, row, sections }) =>
  row
    ? everyNode(row.children)
        .filter(each => each !== node && each.name && each.role !== 'button' && each.role !== 'option')
        .map(each => each.name)
    : sections;

/** @type {(query: import('runtime').Query, nodes: TreeNode[]) => Element[]} */
export const recordedMatches = ({ value: role, name, within }, nodes) =>
  placeAll(nodes, null, [], [])
    .filter(({ node }) => node.role === role && (node.name || node.hint) === (name ?? ''))
    .filter(placed => !within || scopeTexts(placed).includes(within))
    .flatMap(({ node }) => node.element ?? []);

/** @type {import('runtime').Methods['scopesOf']} */
export function scopesOf({ id }) {
  const element = elementOf(id);
  const placed = placeAll(currentView('changed').nodes, null, [], []).find(({ node }) => node.element === element);
  return { texts: placed ? scopeTexts(placed) : [], isInRow: Boolean(placed?.row) };
}
