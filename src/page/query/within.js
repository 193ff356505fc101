// `within`: narrows candidates to the row, card, dialog or section that contains a text.
import { selfAndAncestors } from '../dom/flat_tree.js';
import { wordsIn } from '../model/content.js';
import { nodesOf } from '../model/entries.js';
import { areAlike, holdersOf } from '../model/order.js';
import { CELL_ROLES, DIALOG_ROLES, roleOf } from '../model/roles.js';
import { SECTIONS, isMarkedRow, isRow, rowOf } from '../model/rows.js';
import { rowsSpannedBy } from '../model/tables.js';
import { isDrawn } from '../model/visibility.js';
import { HEADINGS, sectionsNamed } from './sections.js';
import { byIdOrName, bySelectorIn } from './selectors.js';
import { anchorsOf } from './texts.js';

const LONG_LIST = 200;

/** @type {(element: Element) => boolean} */
const isDialog = element => DIALOG_ROLES.has(roleOf(element));

/** Whether `branch` is another row than `own`, rather than another part of the same one. @type {(own: Element, branch: Element, holder: Element) => boolean} */
function isAnotherRow(own, branch, holder) {
  if (isMarkedRow(own) && isMarkedRow(branch)) return true;
  if (CELL_ROLES.has(roleOf(branch)) || !wordsIn(nodesOf(branch))) return false;
  const isRowLike = (/** @type {Element} */ element) => isRow(element) || element.matches(SECTIONS);
  if (
    areAlike(own, branch) &&
    (isRowLike(branch) || branch.childElementCount > 1) &&
    (isRowLike(own) || own.childElementCount > 1 || own.classList.length > 0)
  )
    return true;
  // Like blocks, one under the other, with words of their own, unless something says that together they are one thing.
  const isOneThing = isRowLike(holder) || isDialog(holder);
  const [ours, theirs] = [own.getBoundingClientRect(), branch.getBoundingClientRect()];
  const isStacked = ours.bottom <= theirs.top + 1 || theirs.bottom <= ours.top + 1;
  return !isOneThing && isStacked && own.localName === branch.localName && own.classList[0] === branch.classList[0];
}

/** @type {(heading: Element) => number} */
const levelOf = heading => Number(heading.getAttribute('aria-level') ?? heading.localName[1]) || 2;

/** Whether `element` stands under another heading of the same rank in `holder`. @type {(heading: Element, element: Element, holder: Element) => boolean} */
function isUnderAnother(heading, element, holder) {
  const peers = [...holder.querySelectorAll(HEADINGS)].filter(
    each => levelOf(each) <= levelOf(heading) && isDrawn(each),
  );
  const outer = selfAndAncestors(element).find(each => each.getRootNode() === holder.getRootNode()) ?? element;
  const nearest = peers.findLast(each => each.compareDocumentPosition(outer) & Node.DOCUMENT_POSITION_FOLLOWING);
  return nearest ? nearest !== heading : peers[0] !== heading || holder.matches('body, main');
}

/**
 * The candidates under one element, each as its line of ancestors, and what `linesBeside` has found among them.
 * @typedef {{ lines: Element[][], compared: { own: Element, lines: Element[][] }[] }} Held
 */

/** Those that are in no other row of `holder` than `own`. @type {(own: Element, holder: Element, held: Held) => Element[][]} */
function linesBeside(own, holder, { lines, compared }) {
  // Comparing each row of a long list with every other would take minutes, and rows of one kind have one answer.
  const known = lines.length > LONG_LIST && compared.find(each => areAlike(each.own, own));
  if (known) return known.lines;
  const beside = lines.filter(line => line[0] === holder || !isAnotherRow(own, line[line.indexOf(holder) - 1], holder));
  compared.push({ own, lines: beside });
  return beside;
}

/** The candidates in the smallest thing that holds both `anchor` and any of them. @type {(anchor: Element, held: Map<Element, Held>) => Element[]} */
function around(anchor, held) {
  /** @type {Element | null} */
  let inner = null;
  let leftItsSection = false;
  const heading = anchor.closest(HEADINGS);
  for (const holder of holdersOf(anchor)) {
    const inside = held.get(holder);
    const role = roleOf(holder);
    const spanned = !inside && CELL_ROLES.has(role) ? rowsSpannedBy(holder) : [];
    if (spanned.length > 1) return spanned.flatMap(row => held.get(row)?.lines.map(line => line[0]) ?? []);
    if (inside) {
      // A scope that lacks the target never widens, except to the row that it is the body of.
      if (leftItsSection && !(isMarkedRow(holder) && role !== 'article') && !CELL_ROLES.has(role)) return [];
      return (inner ? linesBeside(inner, holder, inside) : inside.lines)
        .map(line => line[0])
        .filter(
          element =>
            !heading ||
            !holder.contains(heading) ||
            holder === heading ||
            element === holder ||
            !isUnderAnother(heading, element, holder),
        );
    }
    if (isDialog(holder) || role === 'row') return [];
    leftItsSection ||= holder.matches(SECTIONS) || isRow(holder);
    inner = holder;
  }
  return [];
}

/** The parts of the page that a scope names by no text of theirs: by a selector, an id or a landmark's role. @param {string} text */
const partsCalled = text => [...bySelectorIn(text, null), ...byIdOrName(text), ...sectionsNamed(text)].filter(isDrawn);

/** @param {string} text */
export const isScopeShown = text => anchorsOf(text).length > 0 || partsCalled(text).length > 0;

/** @type {(candidates: Element[], text: string) => Element[]} */
export function narrowWithin(candidates, text) {
  /** @type {Map<Element, Held>} */
  const held = new Map();
  for (const line of candidates.map(holdersOf))
    for (const holder of line)
      if (!held.get(holder)?.lines.push(line)) held.set(holder, { lines: [line], compared: [] });
  const anchors = anchorsOf(text);
  if (!anchors.length) {
    const parts = partsCalled(text);
    return candidates.filter(element => holdersOf(element).some(holder => parts.includes(holder)));
  }
  // Where the text stands in a row and also in a toast or a title, the row is what was meant.
  const inRows = anchors.filter(element => rowOf(element)).flatMap(element => around(element, held));
  const found = new Set(inRows.length ? inRows : anchors.flatMap(element => around(element, held)));
  return candidates.filter(element => found.has(element));
}
