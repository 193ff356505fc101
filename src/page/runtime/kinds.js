// Things that people name by their kind, and that no one role covers: a row, a list, a spinner, a labelled value.
import { areAlike } from './build.js';
import { lineOf, queryAll, squeeze } from './dom.js';
import { DECORATED, fold } from './match.js';
import { entryOf } from './tree.js';
import { isVisible } from './visibility.js';
import { anchorsOf, elementsShowing } from './within.js';

const TABLE_ROWS = 'tr, [role=row]';
const LISTED = `${TABLE_ROWS}, li, [role=listitem], [role=option], [role=treeitem]`;

/** Kinds that come and go, with how pages mark them. @type {Record<string, string>} */
const PASSING_KINDS = {
  modal: 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true]',
  spinner: 'progress, [role=progressbar], [aria-busy=true], [class*=spinner i], [class*=loader i]',
  notice: '[role=alert]',
};
/** @type {Record<string, string>} */
const KINDS = {
  ...PASSING_KINDS,
  collection: 'ul, ol, [role=list], [role=listbox], [role=tree]',
  tabular: 'table, [role=table], [role=grid], [role=treegrid]',
  entry: `${LISTED}, article, [role=article]`,
};
KINDS.datarow = KINDS.entry;

/** @type {(role: string) => boolean} */
export const isKind = role => Object.hasOwn(KINDS, role);

/** A header, a total, or one cell across the table, such as "No results". @type {(element: Element) => boolean} */
const holdsNoRecord = element =>
  element.matches(TABLE_ROWS) &&
  (element.matches('thead *, tfoot *, :is(:has(> td[colspan]:only-child:not([colspan="1"])))') ||
    !element.querySelector('td, [role=cell], [role=gridcell], [role=rowheader]'));

const SITE_FURNITURE = 'nav, header, footer, [role=navigation], [role=menu], [role=menubar], [role=tablist]';

/** What "the second row" counts when no list is named: a table's rows, else the items that are no menu's. @type {(kind: string, entries: Element[]) => Element[]} */
const recordsAmong = (kind, entries) =>
  kind === 'datarow' && queryAll(KINDS.tabular).some(isVisible)
    ? entries.filter(each => each.matches(TABLE_ROWS))
    : entries.filter(each => !lineOf(each).some(outer => outer.matches(SITE_FURNITURE)));

/** The row that an element is in: one marked as such, or else the nearest repeated block. @type {(element: Element) => Element | undefined} */
function rowOf(element) {
  const line = lineOf(element);
  /** @type {(each: Element) => boolean} */
  const isRepeated = each =>
    each.childElementCount > 1 &&
    (areAlike(each, each.previousElementSibling) || areAlike(each, each.nextElementSibling));
  return (
    line.find(each => each.matches(LISTED)) ??
    line.find(each => each.matches(KINDS.entry) || entryOf(each)?.node?.role === 'item' || isRepeated(each))
  );
}

/**
 * The visible things of a kind that hold `text`, or all of them.
 * @type {(kind: string, text: string, nodes: import('./node.js').TreeNode[], isScoped?: boolean) => Element[]}
 */
export function ofKind(kind, text, nodes, isScoped) {
  if (kind === 'entry' || kind === 'datarow') {
    const entries = ofOneKind('entry', text, nodes);
    return text || isScoped ? entries : recordsAmong(kind, entries);
  }
  // People call a table a list too.
  const meansTable = kind === 'collection' && !queryAll(KINDS.collection).some(isVisible);
  return ofOneKind(meansTable ? 'tabular' : kind, text, nodes);
}

/** @type {typeof ofKind} */
function ofOneKind(kind, text, nodes) {
  /** @type {(element: Element) => Element | undefined} */
  const holderOf = kind === 'entry' ? rowOf : element => lineOf(element).find(each => each.matches(KINDS[kind]));
  if (text)
    return [...new Set(anchorsOf(text, element => Boolean(holderOf(element))).flatMap(each => holderOf(each) ?? []))];
  const cards = kind === 'entry' ? nodes.flatMap(node => (node.role === 'item' && node.element) || []) : [];
  return [...queryAll(KINDS[kind]), ...cards].filter(
    element => isVisible(element) && !holdsNoRecord(element) && (kind !== 'notice' || element.textContent?.trim()),
  );
}

/** What stands as the value of a label: the rest of "Total: $5", or the cell or block after "Total". @type {(label: string) => Element[]} */
export const valuesLabelled = label =>
  elementsShowing(label).flatMap(({ element, tier }) => {
    const text = squeeze(element.textContent ?? '');
    if (tier > DECORATED || fold(text) !== fold(label)) return fold(text.split(':')[0]) === fold(label) ? element : [];
    if (element.matches('label[for], thead *')) return [];
    const outermost = lineOf(element).findLast(each => squeeze(each.textContent ?? '') === text) ?? element;
    const isFollowedByText = outermost.nextSibling instanceof Text && outermost.nextSibling.data.trim();
    return (isFollowedByText ? outermost.parentElement : outermost.nextElementSibling) ?? [];
  });

/** The descriptions that have fitted something in this document. @type {Set<string>} */
const understood = new Set();

/** @type {(query: import('runtime').Query) => string} */
const keyOf = ({ value, name }) => (name === null ? value : `"${fold(name)}`);

/** Call at each search, so that a dialog is known once one of its buttons has been looked for. */
export function notePassingKinds() {
  for (const [kind, selector] of Object.entries(PASSING_KINDS))
    if (!understood.has(kind) && queryAll(selector).length) understood.add(kind);
}

/** Why finding nothing would not show that the thing is absent, or "". @type {(query: import('runtime').Query, isFound: boolean) => string} */
export function doubtAbout(query, isFound) {
  if (isFound) understood.add(keyOf(query));
  if (query.matching === 'described' && !understood.has(keyOf(query)))
    return 'nothing on this page has ever fitted those words, so they may only describe it; quote its text or its name';
  const isLoose = (/** @type {Element} */ element) =>
    query.value === 'message' || !lineOf(element).some(each => each.matches('[role=alert], [role=status]'));
  const text =
    query.by === 'role' && (isKind(query.value) || query.value === 'message') && !isFound
      ? query.within || query.name
      : '';
  return text && anchorsOf(text, isLoose).some(isLoose)
    ? 'that text is on the page, in something that is not marked as one'
    : '';
}
