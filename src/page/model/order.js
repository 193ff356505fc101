// The page's structure as it is seen. A list may place its items by transforms, in any order, and a grid with pinned
// columns draws each row in two or three parts. All that reads the page walks it through these functions.
import { childrenOf, queryAll, selfAndAncestors } from '../dom/flat_tree.js';
import { inReadingOrder } from '../dom/geometry.js';
import { memoized } from '../dom/memo.js';
import { TABLE_PARTS } from './visibility.js';

export const GRIDS = 'table, [role=table], [role=grid], [role=treegrid]';

/** @type {(left: Element, right: Element | null) => boolean} */
export const areAlike = (left, right) =>
  right !== null &&
  left.localName === right.localName &&
  left.classList[0] === right.classList[0] &&
  left.firstElementChild?.localName === right.firstElementChild?.localName;

/** The groups of two or more that have one key. @type {(rows: Element[], keyOf: (row: Element) => unknown) => Element[][]} */
function groupsOf(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) {
    const key = keyOf(row);
    if (!groups.get(key)?.push(row)) groups.set(key, [row]);
  }
  return [...groups.values()].filter(group => group.length > 1);
}

const topOf = memoized((/** @type {Element} */ element) => Math.round(element.getBoundingClientRect().top));

/** For each part of a split row, all of its parts. The first stands for the row. */
export const splitRows = memoized(() => {
  /** @type {(row: Element) => number} */
  const columnOf = row => Number(row.querySelector('[aria-colindex]')?.getAttribute('aria-colindex'));
  /** @type {(rows: Element[]) => boolean} */
  const areInSeveralBoxes = rows => rows.some(row => row.parentNode !== rows[0].parentNode);
  const rows = groupsOf(queryAll('[role=row], tr[aria-rowindex]'), row => row.closest(GRIDS) ?? row)
    .flatMap(all => groupsOf(all, row => row.getAttribute('aria-rowindex') ?? topOf(row.parentElement ?? row)))
    .filter(areInSeveralBoxes)
    .flatMap(all =>
      groupsOf(
        all.filter(row => row.childElementCount && row.checkVisibility()),
        topOf,
      ),
    )
    .filter(areInSeveralBoxes)
    .map(parts => parts.sort((left, right) => columnOf(left) - columnOf(right) || 0));
  return new Map(rows.flatMap(parts => parts.map(part => [/** @type {Node} */ (part), parts])));
});

/** The lists whose order only their boxes tell. @type {WeakSet<Element>} */
export const placedLists = new WeakSet();

/** @type {(element: Element) => Node[]} */
function childrenInOrder(element) {
  const children = childrenOf(element);
  let at = children.length >> 1;
  while (at < children.length && !(children[at] instanceof Element)) at++;
  const middle = /** @type {Element | undefined} */ (children[at]);
  const before = middle?.previousElementSibling ?? middle?.nextElementSibling;
  if (!middle || !before || (!middle.hasAttributes() && TABLE_PARTS.has(middle.localName))) return children;
  const role = middle.getAttribute('role');
  /** @type {(node: Node) => node is Element} */
  const isItem = node =>
    node instanceof Element && (role ? node.getAttribute('role') === role : areAlike(middle, node));
  if (!isItem(before)) return children;

  const [list, ...pair] = [element, middle, before].map(each => getComputedStyle(each));
  const isPlaced =
    (/flex|grid/.test(list.display) &&
      (list.flexDirection.endsWith('reverse') || pair.some(each => each.order !== '0'))) ||
    pair.every(each => each.position === 'absolute' || each.transform !== 'none') ||
    pair.some(each => each.translate && each.translate !== 'none');
  if (!isPlaced || element instanceof SVGElement) return children;
  placedLists.add(element);
  const items = children
    .flatMap((child, place) => (isItem(child) ? { child, place, box: child.getBoundingClientRect() } : []))
    .filter(({ box }) => box.height > 0);
  inReadingOrder(items, list.direction === 'rtl').forEach(({ child }, rank) => (children[items[rank].place] = child));
  return children;
}

/** @type {(element: Element) => Node[]} */
export function childrenSeen(element) {
  const split = splitRows();
  if (!split.size) return childrenInOrder(element);
  const parts = split.get(element);
  if (parts?.[0] === element) return parts.flatMap(childrenInOrder);
  return childrenInOrder(element).filter(child => (split.get(child)?.[0] ?? child) === child);
}

/** The element, then all that hold it. @type {(element: Element | null) => Element[]} */
export function holdersOf(element) {
  const split = splitRows();
  const holders = selfAndAncestors(element);
  return split.size ? holders.map(each => (each === element ? each : (split.get(each)?.[0] ?? each))) : holders;
}

/** @type {(elements: Element[]) => Element[]} */
export function inPageOrder(elements) {
  if (elements.length < 2) return elements;
  const left = new Set(elements);
  const holders = new Set(elements.flatMap(holdersOf));
  const ordered = [];
  /** @type {Node[]} */
  const stack = [document.documentElement];
  for (let node; left.size && (node = stack.pop());) {
    if (!(node instanceof Element)) continue;
    if (left.delete(node)) ordered.push(node);
    if (holders.has(node) || splitRows().size) for (const child of childrenSeen(node).reverse()) stack.push(child);
  }
  return [...ordered, ...left];
}
