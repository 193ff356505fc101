// The page as a tree of nodes, kept up to date by reading again only the elements that changed.
import { buildNode, isCard, isClickable, mayTakeClicks, standInNode } from './build.js';
import { controlsIn, holdsControl, toNodes } from './content.js';
import { allRoots, childrenOf, parentOf, squeeze } from './dom.js';
import { fallbackOf, imageOf } from './drawn.js';
import { isTerminal, surfaceOf } from './editors.js';
import { forgetStyleSheets, generatedText, mayHaveGeneratedText, selectorOfGenerators } from './generated.js';
import { idOf } from './ids.js';
import { holdLayout, jointBefore } from './layout.js';
import { forgetLabels, labelsOf } from './names.js';
import { makeNode } from './node.js';
import { retireRecycled } from './recycling.js';
import { watchEverything } from './restless.js';
import { DIALOG_ROLES, ROW_ROLES, roleOf, setOf } from './roles.js';
import { describesIcon, hidesText, isWithheld } from './sight.js';
import { rawValueOf, statesOf } from './states.js';
import {
  PLAINLY_VISIBLE,
  clipsContent,
  drawsNoLetters,
  flowsInline,
  hasNoRoom,
  hidesContent,
  isVisible,
} from './visibility.js';
import { restylings, takeTouched } from './watch.js';

/** @typedef {import('./node.js').TreeNode} TreeNode */
/** @typedef {import('./content.js').Piece} Piece */

/**
 * How much to read again. Each includes those before it: what mutations touched; what the sweep finds, in the
 * parts of long lists that a caller has in mind, or everywhere; what style sheets may have given text; all.
 * @typedef {'mutated' | 'nearby' | 'changed' | 'restyled' | 'everything'} Extent
 */

/**
 * What is remembered about an element between readings.
 * @typedef {object} Entry
 * @property {Element} element
 * @property {Entry | null} parent
 * @property {Entry[]} kids
 * @property {Piece[]} pieces What it adds to its parent's content.
 * @property {TreeNode | null} node
 * @property {boolean} visible
 * @property {number} blindness Why its text cannot be seen: SEEN, BLANK or OUT_OF_SIGHT.
 * @property {(() => string) | null} probe Reads what can change without a mutation.
 * @property {string} probed
 * @property {Entry[]} probing Its kids that have a probe, or hold one that has.
 * @property {number} dirt
 */

const { ELEMENT_NODE, TEXT_NODE } = Node;
const CLEAN = 0;
const SHALLOW = 1;
const DEEP = 2;
const SEEN = 0;
/** Its letters have no size or colour, which those of its children may have. */
const BLANK = 1;
const OUT_OF_SIGHT = 2;
const MAX_RECURSION = 400;
/** About as many rows as a snapshot shows, and as a screen does. */
const FIRST_ROWS = 200;
const ROWS_IN_VIEW = 50;
/** Their content decides their size, so they never fold it away. */
const NEVER_CLIPS = setOf('a button tr td th');
const NEVER_SHOWN = setOf('head script style template noscript link meta title datalist');
const HOLDS_NO_CONTENT = setOf('input textarea select iframe frame canvas video audio img progress meter');
/** @type {any[]} */
const NONE = [];

/** @type {WeakMap<Node, Entry>} */
const entries = new WeakMap();
/** From a label to the elements that it names. @type {WeakMap<Node, Set<Element>>} */
const dependents = new WeakMap();
/** Those of editors, whose drawn text is their proxy's value. @type {WeakSet<Element>} */
const surfaces = new WeakSet();
/** @type {Set<Entry>} */
const dialogs = new Set();
/** @type {import('./recycling.js').RowChange[]} */
let changedRows = [];
/** @type {Entry[]} */
const postponed = [];
let depth = 0;
let restylingsSwept = 0;

export const rootEntry = () => entries.get(document.documentElement);

/** The element's node in the last reading, or one made for the occasion. @type {(element: Element) => TreeNode} */
export function describe(element) {
  const entry = entries.get(element);
  return entry?.node?.id && isListed(entry) ? entry.node : standInNode(element, roleOf(element));
}

/** @type {(element: Element) => Entry | undefined} */
export const entryOf = element => entries.get(element);

/** An entry outlives its place in the tree when an ancestor is hidden or removed. @type {(entry: Entry) => boolean} */
function isListed(entry) {
  for (; entry.parent; entry = entry.parent) if (!entry.parent.kids.includes(entry)) return false;
  return entry.element === document.documentElement;
}

/** Visible itself, or through something else. @type {(element: Element) => boolean} */
export const isShown = element => isVisible(element) || showsThroughAnother(element, []);

export function listedDialogs() {
  for (const entry of dialogs) if (!entry.node || !isListed(entry)) dialogs.delete(entry);
  return [...dialogs];
}

/** A restyled input stands behind its label, an editor's proxy behind its surface, and an area on its image. @type {(element: Element, sources: Element[]) => boolean} */
function showsThroughAnother(element, sources) {
  const isRestyled = element instanceof HTMLInputElement && /checkbox|radio|file/.test(element.type);
  const others = isRestyled ? labelsOf(element) : [surfaceOf(element) ?? imageOf(element) ?? []].flat();
  sources.push(...others);
  return others.some(isVisible);
}

/** @type {(entry: Entry, style: CSSStyleDeclaration, clips: boolean) => number} */
function blindnessOf({ element, parent }, style, clips) {
  const inherited = parent?.blindness ?? SEEN;
  // Styles that hide text come with a class or an attribute, and asking every element would slow each reading.
  if (inherited === OUT_OF_SIGHT || (inherited === SEEN && !element.hasAttributes())) return inherited;
  if (hidesText(element, style, clips)) return OUT_OF_SIGHT;
  return drawsNoLetters(style) ? BLANK : SEEN;
}

/** @type {(entry: Entry, deep: boolean, showsText: boolean, style: CSSStyleDeclaration) => Piece[]} */
function readContent(entry, deep, showsText, style) {
  const { element } = entry;
  /** @type {Piece[]} */
  const pieces = [];
  /** @type {Entry[]} */
  const kids = [];
  const siblingsBefore = entry.kids.some(kid => ROW_ROLES.has(kid.node?.role ?? ''))
    ? entry.kids.map(kid => kid.node)
    : NONE;
  for (const child of childrenOf(element)) {
    if (child.nodeType === TEXT_NODE) {
      if (showsText) pieces.push(holdLayout(/** @type {Text} */ (child).data, style));
    } else if (child.nodeType === ELEMENT_NODE && !NEVER_SHOWN.has(/** @type {Element} */ (child).localName)) {
      const before = entries.get(child)?.node;
      const kid = visit(/** @type {Element} */ (child), entry, deep);
      if (before && kid.node && before !== kid.node && ROW_ROLES.has(before.role))
        changedRows.push({ before, entry: kid, siblingsBefore });
      kids.push(kid);
      for (const piece of kid.pieces) pieces.push(piece);
    }
  }
  entry.kids = kids.length ? kids : NONE;
  return pieces;
}

/** Adds the words and signs, but not the mere ornaments, that a style sheet puts around the content. @type {(entry: Entry, pieces: Piece[]) => void} */
function addGeneratedText(entry, pieces) {
  const { element } = entry;
  if (!mayHaveGeneratedText(element)) return;
  const [before, after] = [generatedText(element, '::before'), generatedText(element, '::after')];
  if (!before && !after) return;
  entry.probe ??= () => generatedText(element, '::before') + generatedText(element, '::after');
  if (!/[\p{L}\p{N}\p{Sc}+\-−±%✓✔✗✘★]/u.test(before + after)) return;
  pieces.unshift(before);
  pieces.push(after);
}

/** @type {(entry: Entry, deep: boolean, sources: Element[]) => Piece[]} */
function readElement(entry, deep, sources) {
  const { element } = entry;
  const wasCard = entry.node?.role === 'item';
  const style = getComputedStyle(element);
  const tag = element.localName;
  const holdsContent = !HOLDS_NO_CONTENT.has(tag);
  const clips = holdsContent && !NEVER_CLIPS.has(tag) && element.firstChild !== null && clipsContent(element, style);
  entry.node = null;
  entry.probe = clips ? () => String(hasNoRoom(element)) : null;
  // A proxy may stand in a wrapper of no size.
  const wrapsProxy = clips && element.firstElementChild !== null && surfaceOf(element.firstElementChild) !== null;
  const isHidden = !wrapsProxy && (entry.visible ? clips && hasNoRoom(element) : hidesContent(element, style));
  const showsItself = !isHidden && (entry.visible || style.visibility === 'visible');
  const isGone = !showsItself && (isHidden || !holdsContent) && !showsThroughAnother(element, sources);
  if (isGone || isWithheld(element, style)) {
    entry.kids = NONE;
    return NONE;
  }
  if (tag === 'br') return [null];

  const wasBlind = entry.blindness;
  entry.blindness = element.firstChild ? blindnessOf(entry, style, clips) : (entry.parent?.blindness ?? SEEN);
  const showsText = showsItself && entry.blindness === SEEN;
  let role = showsItself || !holdsContent || tag === 'area' ? roleOf(element) : '';
  if (entry.blindness === OUT_OF_SIGHT && (role === 'heading' || role === 'img')) role = '';
  let pieces = holdsContent ? readContent(entry, deep || wasBlind !== entry.blindness, showsText, style) : NONE;
  if (holdsContent && showsText) addGeneratedText(entry, pieces);
  if (tag === 'canvas') pieces = fallbackOf(element);
  if (surfaces.has(element)) pieces = controlsIn(toNodes(pieces)).filter(node => node.role !== 'clickable');
  if (!role && !showsText && showsItself && entry.parent?.blindness === SEEN && describesIcon(element))
    return [makeNode('img', squeeze(element.textContent ?? ''), null, NONE, element)];
  const surface = role === 'textbox' && !isTerminal(element) ? surfaceOf(element) : null;
  if (surface) {
    surfaces.add(surface);
    sources.push(surface);
  }
  /** @type {TreeNode[] | undefined} */
  let nodes;
  const content = () => (nodes ??= toNodes(pieces, element));
  const takesClicks = showsItself && (!role || mayTakeClicks(role)) && isClickable(element, style, content);
  if (takesClicks && (!role || role === 'img')) role = 'clickable';
  if (role) entry.node = buildNode(element, role, content(), sources);
  if (entry.node) {
    if (takesClicks && !entry.node.id && !(role !== 'row' && holdsControl(entry.node))) entry.node.id = idOf(element);
    if (entry.node.id && !holdsContent) entry.probe = () => `${rawValueOf(element, role)} ${statesOf(element, role)}`;
    if (DIALOG_ROLES.has(role)) dialogs.add(entry);
    return [entry.node];
  }
  const joint = style.display === 'inline' && showsText ? jointBefore(element, style) : '';
  if (joint) pieces = [joint, ...pieces];
  if (flowsInline(style) && !tag.includes('-'))
    return style.display === 'inline' || !pieces.length ? pieces : [' ', ...pieces, ' '];
  if (isCard(element, content(), wasCard)) return [(entry.node = makeNode('item', '', element, content()))];
  if (flowsInline(style)) return pieces;
  return content().length ? content() : [null];
}

/** @type {(entry: Entry) => boolean} */
const isProbing = entry => entry.probe !== null || entry.probing !== NONE;

/** @type {(element: Element, parent: Entry | null, deep: boolean) => Entry} */
function visit(element, parent, deep) {
  let entry = entries.get(element);
  if (!entry) {
    entry = {
      element,
      parent,
      kids: NONE,
      pieces: NONE,
      node: null,
      visible: false,
      blindness: SEEN,
      probe: null,
      probed: '',
      probing: NONE,
      dirt: DEEP,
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
  const wasVisible = entry.visible;
  const wasSkipped = entry.kids === NONE;
  /** @type {Element[]} */
  const sources = [];
  entry.parent = parent;
  entry.dirt = CLEAN;
  entry.visible = element.checkVisibility(PLAINLY_VISIBLE);
  depth++;
  entry.pieces = readElement(entry, deep || wasSkipped || wasVisible !== entry.visible, sources);
  depth--;
  entry.probed = entry.probe?.() ?? '';
  entry.probing = entry.kids.some(isProbing) ? entry.kids.filter(isProbing) : NONE;
  for (const source of sources) dependents.set(source, (dependents.get(source) ?? new Set()).add(element));
  return entry;
}

/** As visit(), for a tree of any depth: what lies too deep for the stack is read from a fresh start. @type {typeof visit} */
function visitAll(element, parent, deep) {
  depth = 0;
  const entry = visit(element, parent, deep);
  if (!postponed.length) return entry;
  for (const each of postponed.splice(0)) {
    visitAll(each.element, each.parent, false);
    for (let holder = each.parent; holder && holder !== parent; holder = holder.parent) holder.dirt ||= SHALLOW;
  }
  return visitAll(element, parent, false);
}

/** Marks a node, all that hold it, and all that take their names from those. @type {(node: Node, deep: boolean, marked: Set<Node>) => void} */
function soil(node, deep, marked) {
  const own = entries.get(node);
  if (own && deep) own.dirt = DEEP;
  /** @type {Node | null} */
  let each = node instanceof ShadowRoot ? node.host : node;
  for (; each && !marked.has(each); each = parentOf(each)) {
    marked.add(each);
    const entry = entries.get(each);
    if (entry) entry.dirt ||= SHALLOW;
    for (const dependent of dependents.get(each) ?? NONE) soil(dependent, false, marked);
    if (each instanceof HTMLLabelElement && each.control) soil(each.control, false, marked);
    // A host's children are drawn in its slots, which no mutation names.
    if (entry && each === node && !deep) soilSlots(entry, marked);
  }
}

/** @type {(host: Entry, marked: Set<Node>) => void} */
function soilSlots({ element, kids }, marked) {
  const root = kids[0]?.element.parentNode;
  if (!(root instanceof ShadowRoot) || root.host !== element) return;
  for (const slot of root.querySelectorAll('slot')) soil(slot, false, marked);
}

/**
 * Mutations miss much: values, validity, :hover, :checked, new style rules, popovers. Asking each element whether it
 * is visible, and each field for its value, finds those at a small part of the cost of reading.
 * @type {(entry: Entry, marked: Set<Node>, staysNearby: boolean) => void}
 */
function sweep(entry, marked, staysNearby) {
  const { element, probe, kids } = entry;
  if (entry.dirt === DEEP) return;
  // Whatever hides an element hides its children too, so one visible child answers for it.
  const isAnsweredFor = entry.visible && kids.length > 0 && kids[0].visible;
  if (!isAnsweredFor && element.checkVisibility(PLAINLY_VISIBLE) !== entry.visible) return soil(element, true, marked);
  if (probe && probe() !== entry.probed) soil(element, false, marked);
  if (staysNearby && kids.length > FIRST_ROWS + 2 * ROWS_IN_VIEW) {
    const soiled = marked.size;
    for (const kid of new Set([...nearbyOf(kids), ...entry.probing])) sweep(kid, marked, true);
    // What has happened to some of a list may have happened to any.
    if (marked.size === soiled) return;
  }
  for (let at = 0; at < kids.length; at++) sweep(kids[at], marked, staysNearby);
}

/** The first of a long list, and those around the top of the screen. @type {(kids: Entry[]) => Entry[]} */
function nearbyOf(kids) {
  let [low, high] = [0, kids.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (kids[middle].element.getBoundingClientRect().bottom < 0) low = middle + 1;
    else high = middle;
  }
  return [...kids.slice(0, FIRST_ROWS), ...kids.slice(Math.max(0, low - ROWS_IN_VIEW), low + ROWS_IN_VIEW)];
}

/**
 * Brings the tree up to date, and returns its top nodes.
 * @param {Extent} what
 * @returns {TreeNode[]}
 */
export function refresh(what) {
  watchEverything();
  const touched = takeTouched();
  if (!document.documentElement) return [];
  const marked = new Set();
  const root = rootEntry();
  forgetLabels();
  forgetStyleSheets();
  const generators = what === 'restyled' ? selectorOfGenerators() : '';
  const readsAll =
    what === 'everything' || !touched || generators === null || (what === 'restyled' && allRoots().length > 1);
  if (!readsAll) {
    for (const element of generators ? document.querySelectorAll(generators) : []) soil(element, false, marked);
    for (const [node, deep] of touched) soil(node, deep, marked);
    if (root && what !== 'mutated') sweep(root, marked, what === 'nearby' && restylingsSwept === restylings);
  }
  if (what !== 'mutated') restylingsSwept = restylings;
  let top = visitAll(document.documentElement, null, readsAll);
  if (changedRows.length) {
    marked.clear();
    for (const row of retireRecycled(changedRows)) soil(row, true, marked);
    top = visitAll(document.documentElement, null, false);
    changedRows = [];
  }
  return toNodes(top.pieces);
}
