// The one definition of a row: one of several things of a kind, such as a table's row, a list's item or a card.
import { entryOf } from './entries.js';
import { areAlike, holdersOf } from './order.js';
import { CELL_ROLES, ROW_ROLES, roleOf } from './roles.js';

export const SECTIONS = 'section, fieldset, form, [role=region], [role=group], [role=tabpanel]';

/** @type {(role: string) => boolean} */
const isRowRole = role => ROW_ROLES.has(role) || role === 'option' || role === 'treeitem';

/** @type {(element: Element) => boolean} */
const hasTwin = element =>
  areAlike(element, element.previousElementSibling) || areAlike(element, element.nextElementSibling);

/** @type {(element: Element) => boolean} */
export const isMarkedRow = element => element.localName === 'li' || isRowRole(roleOf(element));

/** A block that is repeated, or was a card until its twins were removed. @type {(element: Element) => boolean} */
export const isRepeated = element =>
  entryOf(element)?.node?.role === 'item' || (hasTwin(element) && !CELL_ROLES.has(roleOf(element)));

/** @type {(element: Element) => boolean} */
export const isRow = element =>
  isMarkedRow(element) ||
  ((element.childElementCount > 1 || entryOf(element)?.node?.role === 'item') && isRepeated(element));

/** The nearest that is marked as one, since the parts of a row may be repeated too. @type {(element: Element) => Element | undefined} */
export function rowOf(element) {
  const holders = holdersOf(element);
  return holders.find(each => isMarkedRow(each) && roleOf(each) !== 'article') ?? holders.find(isRow);
}

/** The rows that the snapshot lists. @type {(nodes: import('./node.js').TreeNode[]) => Element[]} */
export const listedRows = nodes =>
  nodes.flatMap(({ role, element }) =>
    element && element.localName !== 'option' && (isRowRole(role) || element.localName === 'li') ? element : [],
  );
