// `within`: narrows candidates to the row, card, dialog or section that contains a text.
import { areAlike } from './build.js';
import { toNodes, wordsIn } from './content.js';
import { childrenOf, lineOf, parentOf, queryAll, squeeze } from './dom.js';
import { NO_MATCH, fold, matcherFor } from './match.js';
import { everyNode } from './node.js';
import { ROW_ROLES } from './roles.js';
import { entryOf } from './tree.js';
import { hidesContent, isVisible } from './visibility.js';

const ROWS = 'tr, li, article, [role=row], [role=listitem], [role=article]';
const SECTIONS = 'section, fieldset, form, [role=region], [role=group], [role=tabpanel]';
const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading]';
const LONG_LIST = 200;
const DIALOGS = 'dialog, [role=dialog], [role=alertdialog]';

/** @type {(element: Element) => string} */
const flatText = element =>
  childrenOf(element)
    .map(child => {
      if (child instanceof Element) return hidesContent(child, getComputedStyle(child)) ? '' : flatText(child);
      return child instanceof Text ? child.data : '';
    })
    .join('');

/** The element that draws a text: for one in a slot, a part of its component. Null when none does. @param {Text} text */
function drawerOf(text) {
  const parent = parentOf(text);
  if (!parent || !childrenOf(parent).includes(text) || !isVisible(parent)) return null;
  return lineOf(parent).find(each => each.localName !== 'slot') ?? null;
}

/** The innermost visible elements that show the text, each with its tier. @type {(wanted: string) => { element: Element, tier: number }[]} */
export function elementsShowing(wanted) {
  const tierOf = matcherFor(wanted);
  const needle = fold(wanted);
  const holders = queryAll(':not(html, head, head *, script, style, noscript, option, textarea)').filter(
    element => element.firstChild && fold(element.textContent ?? '').includes(needle),
  );
  /** @type {Set<Element | null>} */
  const outer = new Set(holders.map(element => element.parentElement));
  return holders
    .flatMap(holder => {
      const own = [...holder.childNodes].flatMap(child =>
        child instanceof Text && fold(child.data).includes(needle) ? [child] : [],
      );
      if (!own.length)
        return outer.has(holder) || !isVisible(holder)
          ? []
          : { element: holder, tier: tierOf(squeeze(flatText(holder))) };
      return own.flatMap(text => {
        const element = drawerOf(text);
        return element
          ? { element, tier: Math.min(tierOf(squeeze(flatText(element))), tierOf(squeeze(text.data))) }
          : [];
      });
    })
    .filter(({ tier }) => tier !== NO_MATCH);
}

/** @type {<T extends { tier: number }>(matches: T[]) => T[]} */
export function bestOf(matches) {
  const best = matches.reduce((lowest, { tier }) => Math.min(lowest, tier), NO_MATCH - 1);
  return matches.filter(({ tier }) => tier === best);
}

/** @type {(element: Element) => boolean} */
const isRow = element => element.matches(ROWS) || entryOf(element)?.node?.role === 'item';

/** Whether `branch` is another row than `own`, rather than another part of the same one. @type {(own: Element, branch: Element, holder: Element) => boolean} */
function isAnotherRow(own, branch, holder) {
  if (own.matches(ROWS) && branch.matches(ROWS)) return true;
  if (branch.matches('td, th, [role=cell], [role=gridcell]') || !wordsIn(toNodes(entryOf(branch)?.pieces ?? [])))
    return false;
  const isRowLike = (/** @type {Element} */ element) =>
    element.childElementCount > 1 || element.matches(SECTIONS) || isRow(element);
  if (areAlike(own, branch) && isRowLike(branch) && (isRowLike(own) || own.classList.length > 0)) return true;
  // Like blocks, one under the other, with words of their own, unless something says that together they are one thing.
  const isOneThing =
    isRow(holder) ||
    holder.matches(`${SECTIONS}, ${DIALOGS}`) ||
    areAlike(holder, holder.previousElementSibling) ||
    areAlike(holder, holder.nextElementSibling);
  const [ours, theirs] = [own.getBoundingClientRect(), branch.getBoundingClientRect()];
  const isStacked = ours.bottom <= theirs.top + 1 || theirs.bottom <= ours.top + 1;
  return !isOneThing && isStacked && own.localName === branch.localName && own.classList[0] === branch.classList[0];
}

/** @type {(heading: Element) => number} */
const levelOf = heading => Number(heading.getAttribute('aria-level') ?? heading.localName[1]) || 2;

/** Whether `element` stands under another heading of the same rank in `holder`. @type {(heading: Element, element: Element, holder: Element) => boolean} */
function isUnderAnother(heading, element, holder) {
  const peers = [...holder.querySelectorAll(HEADINGS)].filter(
    each => levelOf(each) <= levelOf(heading) && isVisible(each),
  );
  const outer = lineOf(element).find(each => each.getRootNode() === holder.getRootNode()) ?? element;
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
  for (const holder of lineOf(anchor)) {
    const inside = held.get(holder);
    if (inside) {
      // A scope that lacks the target never widens, except to the row that it is the body of.
      if (leftItsSection && !holder.matches('li, tr, td, [role=row], [role=listitem]')) return [];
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
    if (holder.matches(`${DIALOGS}, tr, [role=row]`)) return [];
    leftItsSection ||= holder.matches(SECTIONS) || isRow(holder);
    inner = holder;
  }
  return [];
}

/** The elements that best show a text or have it as their name. Those that `isPreferred` win a tie. @type {(text: string, isPreferred: (element: Element) => boolean) => Element[]} */
export function anchorsOf(text, isPreferred) {
  const tierOf = matcherFor(text);
  const labelled = queryAll('[aria-label], img[alt], input').map(element => ({
    element,
    tier: tierOf(
      element instanceof HTMLInputElement && element.type === 'text'
        ? element.value
        : (element.getAttribute('aria-label') ?? element.getAttribute('alt')),
    ),
  }));
  const anchors = [
    ...elementsShowing(text),
    ...labelled.filter(({ tier, element }) => tier !== NO_MATCH && isVisible(element)),
  ];
  const best = bestOf(anchors).map(({ element }) => element);
  return best.some(isPreferred) ? best.filter(isPreferred) : best;
}

/** @type {(candidates: Element[], text: string) => Element[]} */
export function narrowWithin(candidates, text) {
  /** @type {Map<Element, Held>} */
  const held = new Map();
  for (const line of candidates.map(lineOf))
    for (const holder of line)
      if (!held.get(holder)?.lines.push(line)) held.set(holder, { lines: [line], compared: [] });
  const anchors = anchorsOf(text, () => false);
  // Where the text stands in a row and also in a toast or a title, the row is what was meant.
  const inRows = anchors.filter(element => lineOf(element).some(isRow)).flatMap(element => around(element, held));
  const found = new Set(inRows.length ? inRows : anchors.flatMap(element => around(element, held)));
  return candidates.filter(element => found.has(element));
}

/**
 * The wire form of an element that is about to be acted on, with a `within` that would find it again. It looks only at
 * the element's own row and its neighbours, so that an action's cost does not grow with the page.
 * @param {import('./node.js').TreeNode} node
 * @returns {import('runtime').Node}
 */
export function encodeTarget(node) {
  const holders = lineOf(node.element)
    .slice(1)
    .flatMap(holder => entryOf(holder) ?? []);
  const row = holders.find(entry => ROW_ROLES.has(entry.node?.role ?? ''));
  /** @type {(entry: import('./tree.js').Entry) => string[]} */
  const namesIn = entry =>
    everyNode(entry.node?.children ?? [])
      .filter(each => each.element !== node.element && /\p{L}/u.test(each.name))
      .map(each => each.name);
  const siblings = row?.parent?.kids ?? [];
  const at = row ? siblings.indexOf(row) : 0;
  const common = new Set(
    siblings
      .slice(Math.max(0, at - 5), at + 6)
      .filter(entry => entry !== row)
      .flatMap(namesIn),
  );
  const title =
    row && row.node?.children.length !== 1 && namesIn(row).find(name => !common.has(name) && name.length <= 80);
  const section = holders.find(entry => entry.node?.name && entry.element.matches(SECTIONS))?.node?.name;
  return [node.role, 0, node.name, node.id, node.states, node.value, node.hint, title || section || ''];
}

/** The text that tells this element from others like it: the start of its row, card or section. @type {(element: Element) => string} */
export function contextOf(element) {
  for (let holder = parentOf(element); holder; holder = parentOf(holder)) {
    const entry = entryOf(holder);
    const nodes = toNodes(entry?.pieces ?? []);
    const text =
      entry?.node?.name ||
      wordsIn(nodes) ||
      nodes
        .flatMap(node => [node, ...node.children.flatMap(cell => [cell, ...cell.children])])
        .find(node => node.name && node.element !== element && node.role === 'link')?.name;
    if (text) return text.slice(0, 60);
  }
  return '';
}
