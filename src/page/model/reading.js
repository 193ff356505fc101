// Reads elements into entries and nodes. What is not dirty is not read again.
import { parentOf, selfAndAncestors } from '../dom/flat_tree.js';
import { generatedText, mayHaveGeneratedText } from '../dom/generated.js';
import { flowsInline, isOutOfFlow, runsOn } from '../dom/geometry.js';
import { idOf } from '../dom/ids.js';
import { holdLayout, setOf, squeeze } from '../dom/strings.js';
import { askWidgets } from './adapters.js';
import { buildNode, fitsACard, isClickable, mayTakeClicks } from './build.js';
import { controlsIn, holdsControl, toNodes } from './content.js';
import { CLEAN, DEEP, SHALLOW, entries } from './entries.js';
import { fallbackOf } from './fallback.js';
import { jointAfter, jointBefore } from './joints.js';
import { describesIcon, isWithheld } from './listing.js';
import { makeNode } from './node.js';
import { childrenSeen, placedLists } from './order.js';
import { DIALOG_ROLES, ROW_ROLES, TOGGLE_ROLES, roleOf } from './roles.js';
import { isRepeated } from './rows.js';
import { statesOf } from './states.js';
import { rawValueOf } from './values.js';
import {
  AWAITS_SCROLL,
  FOR_READERS,
  NOT_DRAWN,
  SHOWN,
  TABLE_PARTS,
  clipsContent,
  drawsLetters,
  isDrawn,
  isFoldedAround,
  ownVisibility,
} from './visibility.js';

/** @typedef {import('./entries.js').Entry} Entry */
/** @typedef {import('./node.js').TreeNode} TreeNode */
/** @typedef {import('./content.js').Piece} Piece */

const MAX_RECURSION = 400;
const NEVER_SHOWN = setOf('head script style template noscript link meta title datalist');
const HOLDS_NO_CONTENT = setOf('input textarea select iframe frame canvas video audio img progress meter');
/** @type {any[]} */
const NONE = [];

/** From an element to those that take their name, value or visibility from it. @type {WeakMap<Node, Set<Element>>} */
export const dependents = new WeakMap();
/** Those of editors, whose drawn text is their field's value. @type {WeakSet<Element>} */
const surfaces = new WeakSet();
/** @type {Set<Entry>} */
export const dialogs = new Set();
/** @type {import('./recycling.js').RowChange[]} */
export const changedRows = [];
/** @type {Entry[]} */
const postponed = [];
let depth = 0;

/** @type {(element: Element) => boolean} */
export const isPlainlyVisible = element => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

/** @type {(entry: Entry, deep: boolean, showsText: () => boolean, style: CSSStyleDeclaration) => Piece[]} */
function readContent(entry, deep, showsText, style) {
  /** @type {Piece[]} */
  const pieces = [];
  /** @type {Entry[]} */
  const kids = [];
  const siblingsBefore = entry.kids.some(kid => ROW_ROLES.has(kid.node?.role ?? ''))
    ? entry.kids.map(kid => kid.node)
    : NONE;
  for (const child of childrenSeen(entry.element)) {
    if (child instanceof Text) {
      if (!child.data.trim() || showsText()) pieces.push(holdLayout(child.data, style));
    } else if (child instanceof Element && !NEVER_SHOWN.has(child.localName)) {
      const before = entries.get(child)?.node;
      const kid = visit(child, entry, deep);
      if (before && kid.node && before !== kid.node && ROW_ROLES.has(before.role))
        changedRows.push({ before, entry: kid, siblingsBefore });
      kids.push(kid);
      for (const piece of kid.pieces) pieces.push(piece);
    }
  }
  entry.kids = kids.length ? kids : NONE;
  if (placedLists.has(entry.element))
    entry.probe = () =>
      String(
        childrenSeen(entry.element)
          .filter(child => entries.has(child))
          .every((child, at) => child === kids[at]?.element),
      );
  return pieces;
}

/** Adds the words and signs, but not the mere ornaments, that a style sheet puts around the content. @type {(entry: Entry, pieces: Piece[]) => void} */
function addGeneratedText(entry, pieces) {
  const { element } = entry;
  const [before, after] = [generatedText(element, '::before'), generatedText(element, '::after')];
  if (!before && !after) return;
  entry.probe ??= () => generatedText(element, '::before') + generatedText(element, '::after');
  if (!/[\p{L}\p{N}\p{Sc}+\-−±%✓✔✗✘★]/u.test(before + after)) return;
  pieces.unshift(before);
  pieces.push(after);
}

/**
 * Its own reason, unless something else is drawn for it. A hidden field that another stands in for is not listed.
 * @type {(element: Element, style: CSSStyleDeclaration, sources: Element[]) => number}
 */
function listedVisibility(element, style, sources) {
  const isLeaf = HOLDS_NO_CONTENT.has(element.localName);
  const own = isLeaf && style.visibility !== 'visible' ? NOT_DRAWN : ownVisibility(element, style);
  if (own === SHOWN) return own;
  if (isLeaf && askWidgets('standInOf', element)) return NOT_DRAWN;
  // An editor's field may stand in a wrapper of no size.
  const first = element.firstElementChild;
  const face = own === NOT_DRAWN && askWidgets('faceOf', first?.localName === 'textarea' ? first : element);
  // What a checkbox or a switch holds is no control of its own.
  if (!face || selfAndAncestors(parentOf(element)).some(each => TOGGLE_ROLES.has(roleOf(each)))) return own;
  sources.push(face);
  return isDrawn(face) ? FOR_READERS : own;
}

/** @type {(entry: Entry, deep: boolean, sources: Element[]) => Piece[]} */
function readElement(entry, deep, sources) {
  const { element, parent, visibility: was } = entry;
  const style = getComputedStyle(element);
  const tag = element.localName;
  if (tag === 'br') return style.display === 'none' ? NONE : [null];
  const holdsContent = !HOLDS_NO_CONTENT.has(tag);
  const own = listedVisibility(element, style, sources);
  entry.visibility = Math.max(own, parent?.visibility ?? SHOWN);
  // A panel folds, and a drawer slides, without the browser's quick answer changing.
  const mayHideQuietly =
    element.firstChild &&
    !TABLE_PARTS.has(tag) &&
    tag !== 'a' &&
    tag !== 'button' &&
    (clipsContent(element, style) || isOutOfFlow(style));
  entry.probe = mayHideQuietly ? () => `${ownVisibility(element, style)} ${isFoldedAround(element)}` : null;
  if (own === NOT_DRAWN || isWithheld(element, style)) {
    Object.assign(entry, { kids: NONE, node: null });
    return NONE;
  }
  const isInSight = entry.visibility <= AWAITS_SCROLL;
  const showsItself = entry.isPlain || !holdsContent || style.visibility === 'visible';
  /** @type {boolean | undefined} */
  let hasLetters;
  // Styles that hide letters come with an attribute, here or above, and asking every cell would slow each reading.
  const showsText = () =>
    isInSight &&
    showsItself &&
    (hasLetters ??= (TABLE_PARTS.has(tag) && !element.hasAttributes()) || drawsLetters(element, style));

  let role = showsItself ? roleOf(element) : '';
  if (!isInSight && (role === 'heading' || role === 'img')) role = '';
  let pieces = holdsContent ? readContent(entry, deep || was !== entry.visibility, showsText, style) : NONE;
  if (holdsContent && mayHaveGeneratedText(element) && showsText()) addGeneratedText(entry, pieces);
  if (tag === 'canvas') pieces = fallbackOf(element);
  if (surfaces.has(element)) pieces = controlsIn(toNodes(pieces)).filter(node => node.role !== 'clickable');
  const wasCard = entry.node?.role === 'item';
  entry.node = null;
  if (!role && !isInSight && showsItself && parent?.visibility === SHOWN && describesIcon(element))
    return [makeNode('img', squeeze(element.textContent ?? ''), null, NONE, element)];
  const surface = role === 'textbox' && askWidgets('faceOf', element);
  if (surface && rawValueOf(element, role) !== null) {
    surfaces.add(surface);
    sources.push(surface);
  }
  /** @type {TreeNode[] | undefined} */
  let nodes;
  const content = () => (nodes ??= toNodes(pieces, element));
  const takesClicks = showsItself && (!role || mayTakeClicks(role)) && isClickable(element, style, content);
  if (takesClicks && (!role || role === 'img')) role = 'clickable';

  const node = (entry.node = role ? buildNode(element, role, content(), sources) : null);
  if (node) {
    if (takesClicks && !node.id && !(role !== 'row' && holdsControl(node))) node.id = idOf(element);
    if (node.id && !holdsContent) entry.probe = () => `${rawValueOf(element, role)} ${statesOf(element, role)}`;
    if (DIALOG_ROLES.has(role)) dialogs.add(entry);
    return [node];
  }
  if (flowsInline(style) && pieces.length && (runsOn(style) ? isInSight : !tag.includes('-'))) {
    const [before, after] = [jointBefore(element, style), jointAfter(element, style)];
    if (before || after) pieces = [before, ...pieces, after];
  }
  if (flowsInline(style) && !tag.includes('-')) return pieces;
  if (fitsACard(element, content()) && (wasCard || isRepeated(element)))
    return [(entry.node = makeNode('item', '', element, content()))];
  if (flowsInline(style)) return pieces;
  return content().length ? content() : [null];
}

/** @type {(entry: Entry) => boolean} */
const isProbing = entry => entry.probe !== null || entry.probing !== NONE;

/** @type {(element: Element, parent: Entry | null, deep: boolean) => Entry} */
function visit(element, parent, deep) {
  let entry = entries.get(element);
  if (!entry) {
    // prettier-ignore
    entry = {
      element, parent, kids: NONE, pieces: NONE, node: null, isPlain: false, visibility: SHOWN,
      probe: null, probed: '', probing: NONE, dirt: DEEP,
    };
    entries.set(element, entry);
  }
  deep ||= entry.dirt === DEEP || entry.parent !== parent;
  if (!deep && entry.dirt === CLEAN) return entry;
  if (depth === MAX_RECURSION) {
    Object.assign(entry, { parent, dirt: deep ? DEEP : entry.dirt });
    postponed.push(entry);
    return entry;
  }
  const wasPlain = entry.isPlain;
  /** @type {Element[]} */
  const sources = [];
  entry.parent = parent;
  entry.dirt = CLEAN;
  entry.isPlain = isPlainlyVisible(element);
  depth++;
  entry.pieces = readElement(entry, deep || entry.kids === NONE || wasPlain !== entry.isPlain, sources);
  depth--;
  entry.probed = entry.probe?.() ?? '';
  entry.probing = entry.kids.some(isProbing) ? entry.kids.filter(isProbing) : NONE;
  for (const source of sources) dependents.set(source, (dependents.get(source) ?? new Set()).add(element));
  return entry;
}

/** As visit(), for a tree of any depth: what lies too deep for the stack is read from a fresh start. @type {typeof visit} */
export function visitAll(element, parent, deep) {
  depth = 0;
  const entry = visit(element, parent, deep);
  if (!postponed.length) return entry;
  for (const each of postponed.splice(0)) {
    visitAll(each.element, each.parent, false);
    for (let holder = each.parent; holder && holder !== parent; holder = holder.parent) holder.dirt ||= SHALLOW;
  }
  return visitAll(element, parent, false);
}
