// Makes an element's node from its role and from the nodes inside it.
import { parentOf } from '../dom/flat_tree.js';
import { idOf } from '../dom/ids.js';
import { hasClickListener } from '../dom/link.js';
import { setOf, squeeze } from '../dom/strings.js';
import { controlsIn, holdsControl, wordsIn } from './content.js';
import { hintOf, selectorOf, textBefore } from './hints.js';
import { borrowedName, nameOf } from './names.js';
import { NO_CHILDREN, makeNode } from './node.js';
import { CELL_ROLES, CONTROL_ROLES, DIALOG_ROLES, FIELD_ROLES, ROW_ROLES, TOGGLE_ROLES, roleOf } from './roles.js';
import { statesOf } from './states.js';
import { TABLE_ROLES, withSpans } from './tables.js';
import { plainTextOf } from './text.js';
import { valueOf } from './values.js';

/** @typedef {import('./node.js').TreeNode} TreeNode */

const LISTED_ONLY_IF_NAMED = setOf('region form group figure img application');
const LISTED_EVEN_IF_EMPTY = new Set([...CELL_ROLES, ...DIALOG_ROLES, 'progressbar', 'meter', 'img']);
const GIVEN_A_REF = setOf('iframe canvas video audio');
const FITS_IN_A_CARD = new Set([...CONTROL_ROLES, 'text', 'heading', 'img', 'progressbar']);
const INVITING_CURSORS = setOf('pointer grab move crosshair');
const LARGEST_CARD = 12;
const LONGEST_CLICKABLE = 200;

/** "Maine > Portland". @type {(option: HTMLOptionElement) => string} */
export const labelWithGroup = option =>
  [option.closest('optgroup')?.label, option.label].flatMap(label => squeeze(label ?? '') || []).join(' > ');

/** The choices of a <select> or a <datalist>. Each has its group, where another has the same label. @type {(list: HTMLSelectElement | HTMLDataListElement) => TreeNode[]} */
function optionNodes(list) {
  const options = [...list.options].filter(option => !option.hidden);
  const labels = options.map(option => squeeze(list.localName === 'select' ? option.label : option.value));
  const hasTwins = new Set(labels).size < labels.length;
  return options.map((option, at) => {
    const isTwin = hasTwins && labels.indexOf(labels[at]) !== labels.lastIndexOf(labels[at]);
    return makeNode('option', isTwin ? labelWithGroup(option) : labels[at], option, NO_CHILDREN, null);
  });
}

/** @type {(node: TreeNode) => boolean} */
const isStructure = ({ role }) => role === 'row' || TABLE_ROLES.has(role) || CELL_ROLES.has(role);

/** @type {(element: Element, role: string, content: TreeNode[], sources: Element[]) => TreeNode} */
function controlNode(element, role, content, sources) {
  const node = makeNode(role, nameOf(element, role, sources), element);
  node.id = idOf(element);
  node.states = statesOf(element, role);
  node.value = valueOf(element, role) || null;
  const list = element instanceof HTMLSelectElement ? element : element instanceof HTMLInputElement && element.list;
  if (list) {
    node.children = optionNodes(list);
    sources.push(list);
  } else if (content.length) {
    const isOwnLabel = (/** @type {TreeNode} */ inner) =>
      inner.role === 'clickable' && inner.name !== '' && node.name.includes(inner.name);
    node.children = role === 'listbox' ? content : controlsIn(content).filter(inner => !isOwnLabel(inner));
  }

  const shown = FIELD_ROLES.has(role) ? squeeze(element.getAttribute('placeholder') ?? '') : wordsIn(content);
  const borrowed = FIELD_ROLES.has(role) || role === 'button' ? borrowedName(element, sources) : '';
  node.name ||= borrowed;
  if (!node.name.includes(borrowed)) {
    node.hint = borrowed;
  } else if (!node.name) {
    const isField = FIELD_ROLES.has(role) || TOGGLE_ROLES.has(role);
    node.hint = (isField && role !== 'listbox' && !TOGGLE_ROLES.has(role) && textBefore(element)) || hintOf(element);
  } else if (shown && shown !== node.name && !node.value && !withoutSpaces(node.name).includes(withoutSpaces(shown))) {
    // A label for screen readers often differs from what a person sees, and would say.
    node.hint = shown;
  }
  return node;
}

/** @type {(text: string) => string} */
const withoutSpaces = text => text.replaceAll(' ', '').toLowerCase();

/** An element with no role that a person would still click. @type {(element: Element, style: CSSStyleDeclaration, content: () => TreeNode[]) => boolean} */
export function isClickable(element, style, content) {
  if (element === document.body || element === document.documentElement) return false;

  const hasAttributes = element.hasAttributes();
  if (hasAttributes && element.getAttribute('draggable') === 'true') return true;
  const { cursor } = style;
  const looksIt = INVITING_CURSORS.has(cursor) && getComputedStyle(parentOf(element) ?? element).cursor !== cursor;
  const isWired =
    hasClickListener.has(element) ||
    (hasAttributes && (element.hasAttribute('onclick') || element.hasAttribute('ondblclick')));
  if ((!looksIt && !isWired) || style.pointerEvents === 'none' || element.closest('label')?.control) return false;
  const nodes = content();
  // Ripples, touch targets and scrollbars are empty boxes laid over something else.
  if (!nodes.length && style.position === 'absolute' && !isWired && element.localName !== 'svg') return false;
  // A listener on something that holds controls, rows or a page of text only serves what is inside.
  if (nodes.some(isStructure) && !roleOf(element)) return false;
  if (nodes.some(holdsControl))
    return looksIt && nodes.length > 1 && nodes.length <= LARGEST_CARD && wordsIn(nodes) !== '';
  return (
    looksIt ||
    (nodes.length <= 3 &&
      wordsIn(nodes).length <= LONGEST_CLICKABLE &&
      (nodes.length > 0 || element.clientWidth < innerWidth / 2))
  );
}

/** Some libraries give the role of menu to what opens one, with the items inside it. @type {(menu: Element) => boolean} */
const isOwnTrigger = menu =>
  menu.matches('[aria-expanded], [aria-haspopup]') ||
  (menu.matches('[tabindex="0"]') && getComputedStyle(menu).cursor === 'pointer');

/** @type {(node: TreeNode, element: Element) => TreeNode} */
function triggerNode(node, element) {
  const words = wordsIn(node.children);
  const name = node.name || words;
  const hint = !name ? hintOf(element) : name.includes(words) ? '' : words;
  const children = controlsIn(node.children).filter(inner => inner.role !== 'clickable');
  return { ...node, name, hint, children, id: idOf(element), states: statesOf(element, 'button') };
}

/**
 * Null when the element's content should be listed in its place.
 * @param {Element} element
 * @param {string} role
 * @param {TreeNode[]} content
 * @param {Element[]} sources Gets the other elements that the node was read from.
 * @returns {TreeNode | null}
 */
export function buildNode(element, role, content, sources) {
  if (role === 'clickable' && content.some(holdsControl)) {
    return { ...makeNode('item', '', element, content), id: idOf(element), states: 'clickable' };
  }
  if (CONTROL_ROLES.has(role)) return controlNode(element, role, content, sources);
  const isPlainPart = (CELL_ROLES.has(role) || role === 'row' || role === 'listitem') && !element.hasAttributes();
  const node = makeNode(role, isPlainPart ? '' : nameOf(element, role, sources), element, content);
  if (GIVEN_A_REF.has(role)) return { ...node, id: idOf(element) };
  if (role === 'menu' && isOwnTrigger(element)) return triggerNode(node, element);
  if (LISTED_ONLY_IF_NAMED.has(role) && !node.name) return null;
  if (!content.length && !LISTED_EVEN_IF_EMPTY.has(role) && !(role === 'heading' && node.name)) return null;
  if ((role === 'img' || role === 'heading') && !content.some(holdsControl)) node.children = NO_CHILDREN;
  else if (content[0]?.role === 'text' && content[0].name === node.name) node.children = content.slice(1);
  if (isPlainPart) return node;
  if (TABLE_ROLES.has(role)) node.children = withSpans(element, node.children);
  if (role === 'progressbar' || role === 'meter') node.value = valueOf(element, role);
  node.states = statesOfPart(element, role);
  return node;
}

/** Of what is no control. @type {(element: Element, role: string) => string} */
const statesOfPart = (element, role) =>
  element.matches('[aria-selected], [aria-expanded], [aria-sort], [aria-busy], [aria-current]')
    ? statesOf(element, role)
    : '';

/** A row, cell, heading or picture that takes clicks keeps its role, and gets a ref. @type {(role: string) => boolean} */
export const mayTakeClicks = role =>
  ROW_ROLES.has(role) || CELL_ROLES.has(role) || role === 'heading' || role === 'img';

/** For an element that the snapshot does not list. @type {(element: Element, role: string) => TreeNode} */
export function standInNode(element, role) {
  if (CONTROL_ROLES.has(role)) return { ...controlNode(element, role, NO_CHILDREN, []), children: NO_CHILDREN };
  const text = element.localName === 'body' ? '' : plainTextOf(element);
  const node = makeNode(role || 'element', nameOf(element, role) || text.slice(0, 80), element);
  node.id = idOf(element);
  node.states = statesOfPart(element, role);
  if (!node.name) node.hint = selectorOf(element);
  return node;
}

/** A card is a small block in which some text says what a control is for. @type {(element: Element, nodes: TreeNode[]) => boolean} */
export const fitsACard = (element, nodes) =>
  nodes.length >= 2 &&
  nodes.length <= LARGEST_CARD &&
  element.localName !== 'p' &&
  nodes.every(node => FITS_IN_A_CARD.has(node.role)) &&
  nodes.some(holdsControl) &&
  nodes.some(node => node.role !== nodes[0].role);
