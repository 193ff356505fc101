// Matching as the replay cache stores it: exactly, by the role and label that a snapshot shows, and by a scope. What
// counts as a scope is part of that stored format.
import { elementOf } from '../dom/ids.js';
import { squeeze, withoutFillers } from '../dom/strings.js';
import { everyNode } from '../model/node.js';
import { CELL_ROLES, ROW_ROLES } from '../model/roles.js';
import { currentView } from '../model/view.js';

/** @typedef {import('../model/node.js').TreeNode} TreeNode */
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

/** Version 2 of the cache has no row header that lacks a scope, and no grid cell that is a <td>. @type {(own: string, stored: string) => boolean} */
const isSameRole = (own, stored) => own === stored || (CELL_ROLES.has(own) && CELL_ROLES.has(stored));

/** @type {(query: import('runtime').Query, nodes: TreeNode[]) => Element[]} */
export const recordedMatches = ({ value: role, name, within }, nodes) =>
  placeAll(nodes, null, [], [])
    .filter(({ node }) => isSameRole(node.role, role) && (node.name || node.hint) === squeeze(name ?? ''))
    .filter(placed => !within || scopeTexts(placed).includes(withoutFillers(within)))
    .flatMap(({ node }) => node.element ?? []);

/** @type {import('runtime').Methods['scopesOf']} */
export function scopesOf({ id }) {
  const element = elementOf(id);
  const placed = placeAll(currentView('changed').nodes, null, [], []).find(({ node }) => node.element === element);
  return { texts: placed ? scopeTexts(placed) : [], isInRow: Boolean(placed?.row) };
}
