// The columns of tables: each header, and the cells under it.
import { queryAll, selfAndAncestors } from '../dom/flat_tree.js';
import { scrollRoom } from '../dom/geometry.js';
import { memoized } from '../dom/memo.js';
import { squeeze } from '../dom/strings.js';
import { GRIDS } from '../model/order.js';
import { roleOf } from '../model/roles.js';
import { rowOf } from '../model/rows.js';
import { cellsOf, holdsNoRecord, layOut, spanOf } from '../model/tables.js';
import { plainTextOf } from '../model/text.js';
import { isDrawn } from '../model/visibility.js';
import { DECORATED, matcherFor } from './match.js';

/** @typedef {{ header: Element | null, cells: Element[] }} Column */

/** @type {(cell: Element | null) => boolean} */
const isHeader = cell => cell !== null && (roleOf(cell) === 'columnheader' || cell.matches('thead *'));

/** Its text, less an icon that is drawn from letters and kept from screen readers. @param {Element} header */
export function titleOf(header) {
  const icons = [...header.querySelectorAll('[aria-hidden=true]')].map(plainTextOf);
  const text = plainTextOf(header);
  return squeeze(icons.reduce((rest, icon) => rest.replace(icon, ''), text)) || text;
}

const columnsOf = memoized(layOutColumns);

/** @type {(table: Element) => Column[]} */
function layOutColumns(table) {
  const rows = cellsOf(table).filter(cells => cells.length > 0);
  const grid = layOut(rows, spanOf);
  const isRecord = rows.map(([first]) => !holdsNoRecord(rowOf(first) ?? first));
  const heads = grid.filter((_, at) => !isRecord[at] && (!isRecord.includes(true) || at < isRecord.indexOf(true)));
  const width = grid.reduce((most, places) => Math.max(most, places.length), 0);
  return Array.from({ length: width }, (_, left) => ({
    // Above a column's own header may be that of its group, and under it a row of filters.
    header: heads.map(places => places[left]).findLast(cell => isHeader(cell) && cell && plainTextOf(cell)) ?? null,
    cells: grid.flatMap((places, at) => (isRecord[at] && places[left]) || []),
  }));
}

/** Those of every table. One whose header stays in view may be drawn as two tables. @returns {Column[]} */
function allColumns() {
  const tables = queryAll(GRIDS).filter(isDrawn).map(columnsOf);
  return tables.flatMap((columns, at) => {
    const above = tables[at - 1] ?? [];
    const isBody = columns.every(({ header }) => !header) && above.length >= columns.length;
    const borrows = isBody && above.every(({ cells }) => !cells.length);
    return borrows ? columns.map(({ cells }, left) => ({ header: above[left].header, cells })) : columns;
  });
}

/** The headers, or the cells, of the columns that have a name; of all, for none. @type {(name: string | null, part: 'header' | 'cells') => import('./find.js').Match[]} */
export function ofColumns(name, part) {
  const tierOf = matcherFor(name ?? '', true);
  return allColumns().flatMap(column => {
    const tier = name === null ? 0 : tierOf(column.header && titleOf(column.header));
    return tier > DECORATED ? [] : [column[part] ?? []].flat().map(element => ({ element, tier }));
  });
}

/** The name of the column that an element stands in, or "". @param {Element} element */
export function columnNameOf(element) {
  const table = element.closest(GRIDS);
  const column = table && columnsOf(table).find(({ cells }) => cells.some(cell => cell.contains(element)));
  return column?.header ? titleOf(column.header) : '';
}

/** Whether a table says that it has more rows than it draws, or keeps more than a screen of room for them. @param {Element} table */
export function isWindowed(table) {
  const rows = cellsOf(table).flatMap(([first]) => (first && rowOf(first)) ?? []);
  const claimed = Number(table.getAttribute('aria-rowcount'));
  if (claimed < 0 || claimed > rows.length) return true;
  const filled = rows.filter(row => row.textContent?.trim());
  const holders = selfAndAncestors(filled.at(-1) ?? null).slice(1);
  const scroller = holders.find(each => scrollRoom(each));
  if (!scroller) return false;
  const inner = holders.filter(each => table.contains(each));
  const room = Math.max(...inner.map(each => each.scrollHeight));
  return room - filled.reduce((sum, row) => sum + row.getBoundingClientRect().height, 0) > scroller.clientHeight;
}
