// A table or a grid as rows of cells, in the order seen, with a place for each column that a cell spans.
import { setOf } from '../dom/strings.js';
import { wordsIn } from './content.js';
import { NO_CHILDREN, makeNode } from './node.js';
import { childrenSeen } from './order.js';
import { CELL_ROLES, roleOf } from './roles.js';
import { NOT_DRAWN, ownVisibility } from './visibility.js';

/** @typedef {import('./node.js').TreeNode} TreeNode */
/** @typedef {{ across: number, down: number }} Span */

export const TABLE_ROLES = setOf('table grid treegrid');

/**
 * Each row's places, from the left. A cell that spans rows is in each of them, and null holds its further columns.
 * @type {<Cell>(rows: Cell[][], spanOfCell: (cell: Cell) => Span) => (Cell | null)[][]}
 */
export function layOut(rows, spanOfCell) {
  /** @type {any[][]} */
  const grid = rows.map(() => []);
  rows.forEach((cells, top) => {
    let left = 0;
    for (const cell of cells) {
      while (grid[top][left] !== undefined) left++;
      const { across, down } = spanOfCell(cell);
      for (const line of grid.slice(top, top + down))
        for (let more = 0; more < across; more++) line[left + more] = more ? null : cell;
    }
  });
  return grid.map(line => Array.from(line, cell => cell ?? null));
}

/** The rows that a cell stands in. A span ends with the cell's group of rows. @type {(cell: Element) => Element[]} */
export function rowsSpannedBy(cell) {
  const written =
    /** @type {HTMLTableCellElement} */ (cell).rowSpan ?? (Number(cell.getAttribute('aria-rowspan')) || 1);
  const rows = [];
  for (let row = cell.parentElement; row && rows.length < (written || Infinity);) {
    if (row.checkVisibility() || !rows.length) rows.push(row);
    row = /** @type {HTMLElement | null} */ (row.nextElementSibling);
  }
  return rows;
}

/** @type {(cell: Element | null) => Span} */
export const spanOf = cell => ({
  across:
    /** @type {HTMLTableCellElement | null} */ (cell)?.colSpan ??
    Math.min(Number(cell?.getAttribute('aria-colspan')) || 1, 1000),
  down: cell ? rowsSpannedBy(cell).length : 1,
});

/** The nearest descendants that have one of the roles. @type {(element: Element, roles: Set<string>) => Element[]} */
const partsWithRole = (element, roles) =>
  childrenSeen(element).flatMap(child => {
    if (!(child instanceof Element) || ownVisibility(child, getComputedStyle(child)) === NOT_DRAWN) return [];
    const role = roleOf(child);
    return roles.has(role) ? child : TABLE_ROLES.has(role) ? [] : partsWithRole(child, roles);
  });

/** @type {(table: Element) => Element[][]} */
export const cellsOf = table => partsWithRole(table, setOf('row')).map(row => partsWithRole(row, CELL_ROLES));

/** A header, a total, or one cell across the table, such as "No results". @type {(row: Element) => boolean} */
export function holdsNoRecord(row) {
  if (roleOf(row) !== 'row') return false;
  const cells = partsWithRole(row, CELL_ROLES);
  return (
    row.matches('thead *, tfoot *') ||
    cells.every(
      cell => roleOf(cell) === 'columnheader' || (cells.length > 1 && !cell.firstChild && cell === cells[0]),
    ) ||
    (cells.length === 1 && spanOf(cells[0]).across > 1)
  );
}

/** A table's nodes, with each row's cells under their own columns. @type {(table: Element, nodes: TreeNode[]) => TreeNode[]} */
export function withSpans(table, nodes) {
  if (!table.querySelector('[rowspan], [colspan], [aria-rowspan], [aria-colspan]')) return nodes;
  const rows = nodes.filter(node => node.role === 'row');
  const grid = layOut(
    rows.map(row => row.children),
    cell => spanOf(CELL_ROLES.has(cell.role) ? cell.element : null),
  );
  let at = 0;
  return nodes.map(row => {
    if (row.role !== 'row') return row;
    const places = grid[at++];
    while (places.at(-1) === null) places.pop();
    if (places.length === row.children.length) return row;
    // A cell's controls are listed only in its first row.
    const children = places.map(cell => {
      if (cell && row.children.includes(cell)) return cell;
      const words = cell && (wordsIn(cell.children) || cell.name || cell.children[0]?.name);
      return makeNode('cell', '', null, words ? [makeNode('text', words)] : NO_CHILDREN);
    });
    return { ...row, children };
  });
}
