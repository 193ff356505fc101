// Things that people name by their kind, and that no one role covers: a row, a list, a spinner, a labelled value.
import { markupWords } from '../dom/attributes.js';
import { queryAll, selfAndAncestors } from '../dom/flat_tree.js';
import { GRIDS, childrenSeen, holdersOf } from '../model/order.js';
import { CELL_ROLES, roleOf } from '../model/roles.js';
import { listedRows, rowOf } from '../model/rows.js';
import { holdsNoRecord, rowsSpannedBy } from '../model/tables.js';
import { plainTextOf } from '../model/text.js';
import { TRANSPARENT, isDrawn, isSeen } from '../model/visibility.js';
import { LOOSE, fold } from './match.js';
import { messagesOf } from './messages.js';
import { isTitled } from './sections.js';
import { anchorsOf, elementsShowing, targetsShowing } from './texts.js';

const LISTS = 'ul, ol, [role=list], [role=listbox], [role=tree]';
const SITE_FURNITURE = 'nav, header, footer, [role=navigation], [role=menu], [role=menubar], [role=tablist]';

/** @type {(selector: string) => () => Element[]} */
const selected = selector => () => queryAll(selector);

/** Kinds that come and go, as pages mark them, drawn or not. @type {Record<string, () => Element[]>} */
const TEMPORARY_KINDS = {
  modal: selected('dialog, [role=dialog], [role=alertdialog], [aria-modal=true]'),
  notice: selected('[role=alert]'),
  spinner: () => [
    ...queryAll('progress, [role=progressbar], [aria-busy=true]'),
    ...queryAll('[class*=spinner i], [class*=loader i]:not([role=progressbar], [aria-busy=true])').filter(each =>
      markupWords(each.getAttribute('class')).some(word => word === 'spinner' || word === 'loader'),
    ),
  ],
};

/** @type {Record<string, () => Element[]>} */
const KINDS = {
  ...TEMPORARY_KINDS,
  tabular: selected(GRIDS),
  listing: selected(`${GRIDS}, ${LISTS}`),
  collection() {
    const lists = queryAll(LISTS);
    // People call a table a list too.
    return lists.some(isDrawn) ? lists : queryAll(GRIDS);
  },
};

/** @type {(role: string) => boolean} */
export const isKind = role => role === 'entry' || role === 'datarow' || Object.hasOwn(KINDS, role);

/** What "the second row" counts when no list is named: a table's rows, else the items that are no menu's. @type {(kind: string, rows: Element[]) => Element[]} */
const recordsAmong = (kind, rows) =>
  kind === 'datarow' && queryAll(GRIDS).some(isDrawn)
    ? rows.filter(each => roleOf(each) === 'row')
    : rows.filter(each => !selfAndAncestors(each).some(outer => outer.matches(SITE_FURNITURE)));

/**
 * The things of a kind that hold `text`, or all that are drawn.
 * @type {(kind: string, text: string, nodes: import('../model/node.js').TreeNode[], isScoped?: boolean) => Element[]}
 */
export function ofKind(kind, text, nodes, isScoped) {
  const marked = Object.hasOwn(KINDS, kind) ? new Set(KINDS[kind]()) : null;
  /** @type {(element: Element) => Element[]} */
  const thingsAround = element => {
    if (marked)
      return holdersOf(element)
        .filter(each => marked.has(each))
        .slice(0, 1);
    const row = rowOf(element);
    const cell = holdersOf(element).find(each => each.parentElement === row && CELL_ROLES.has(roleOf(each)));
    return cell ? rowsSpannedBy(cell) : row ? [row] : [];
  };
  if (text) {
    const holding = anchorsOf(text, element => thingsAround(element).length > 0).flatMap(thingsAround);
    if (kind === 'notice') holding.push(...messagesOf(fold(text), '').flatMap(thingsAround));
    if (!marked || Object.hasOwn(TEMPORARY_KINDS, kind) || (holding.length && kind !== 'listing'))
      return [...new Set(holding)];
    return [...marked].filter(list => isDrawn(list) && !list.closest(SITE_FURNITURE) && isTitled(list, text));
  }
  if (marked) {
    const drawn = [...marked].filter(element => isDrawn(element) && (kind !== 'notice' || plainTextOf(element)));
    // An empty list has no size, and is meant only where there is no other.
    return Object.hasOwn(TEMPORARY_KINDS, kind) || !drawn.some(isSeen) ? drawn : drawn.filter(isSeen);
  }
  const rows = listedRows(nodes).filter(row => !holdsNoRecord(row));
  return isScoped ? rows : recordsAmong(kind, rows);
}

/** What stands as the value of a label: the rest of "Total: $5", or the cell or block after "Total". @type {(label: string) => Element[]} */
export const valuesLabelled = label =>
  elementsShowing(label).flatMap(({ element, visibility }) => {
    const text = plainTextOf(element);
    if (visibility > TRANSPARENT) return [];
    if (fold(text) !== fold(label)) return fold(text.split(':')[0]) === fold(label) ? element : [];
    if (element.matches('label[for], thead *')) return [];
    const holders = holdersOf(element);
    const outermost = holders[holders.findIndex(each => plainTextOf(each) !== text) - 1] ?? element;
    const siblings = childrenSeen(holders[holders.indexOf(outermost) + 1] ?? outermost);
    const next = siblings
      .slice(siblings.indexOf(outermost) + 1)
      .find(each => (each instanceof Text ? each.data.trim() : each instanceof Element && isDrawn(each)));
    return (next instanceof Element ? next : next?.parentElement) ?? [];
  });

/** The descriptions that have fitted something in this document. @type {Set<string>} */
const understood = new Set();

/** @type {(query: import('runtime').Query) => string} */
const keyOf = ({ value, name }) => (name === null ? value : `"${fold(name)}`);

/** Call at each search, so that a dialog is known once one of its buttons has been looked for. */
export function noteTemporaryKinds() {
  for (const [kind, all] of Object.entries(TEMPORARY_KINDS))
    if (!understood.has(kind) && all().length) understood.add(kind);
}

export const NOT_UNDERSTOOD =
  'nothing on this page has ever fitted those words, so they may only describe it; quote its text or its name';

/** Why finding nothing would not show that the thing is absent, or "". @type {(query: import('runtime').Query, isFound: boolean, isUnscoped?: boolean) => string} */
export function doubtAbout(query, isFound, isUnscoped) {
  if (isFound) understood.add(keyOf(query));
  if (query.matching === 'described' && !understood.has(keyOf(query))) return NOT_UNDERSTOOD;
  // A badge or an icon may have made its name longer.
  const showsName = (/** @type {{ element: Element, tier: number }} */ { element, tier }) =>
    tier <= LOOSE && roleOf(element) === query.value && isSeen(element);
  if (!isFound && isUnscoped && query.by === 'role' && query.name && !query.within)
    if (targetsShowing(query.name).some(showsName)) return `a ${query.value} shows that text, and has a longer name`;
  const isLoose = (/** @type {Element} */ element) =>
    query.value === 'message' || !selfAndAncestors(element).some(each => each.matches('[role=alert], [role=status]'));
  const text =
    query.by === 'role' && (isKind(query.value) || query.value === 'message') && !isFound
      ? query.within || (query.value === 'message' ? '' : query.name)
      : '';
  return text && anchorsOf(text, isLoose).some(isLoose)
    ? 'that text is on the page, in something that is not marked as one'
    : '';
}
