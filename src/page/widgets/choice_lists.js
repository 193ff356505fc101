// Dropdowns that are no <select>: the lists that belong to one, and the choices that it shows.
import { referencedBy } from '../dom/attributes.js';
import { selfAndAncestors } from '../dom/flat_tree.js';
import { isOutOfFlow, overlap } from '../dom/geometry.js';
import { squeeze, wordsOf } from '../dom/strings.js';
import { nameOf } from '../model/names.js';
import { roleOf } from '../model/roles.js';
import { drawingOf, textNodesIn } from '../model/text.js';
import { SHOWN } from '../model/visibility.js';

/** How many elements deep a widget draws its field, and how tall it is with a few lines of tags. */
export const WIDGET_DEPTH = 5;
const TALLEST_FIELD = 120;

/** The lists that belong to a dropdown, as far as it says. @type {(dropdown: Element) => Element[]} */
export const listsOf = dropdown => [
  ...(roleOf(dropdown) === 'listbox' ? [dropdown] : []),
  ...[dropdown, ...dropdown.querySelectorAll('[aria-controls], [aria-owns]')].flatMap(each => [
    ...referencedBy(each, 'aria-controls'),
    ...referencedBy(each, 'aria-owns'),
  ]),
];

/** @type {(element: Element) => boolean} */
export const takesSeveral = element => element.getAttribute('aria-multiselectable') === 'true';

/** The tags in a dropdown's own box may have the roles of a list too. @type {(element: Element, dropdown: Element) => boolean} */
export function isInTags(element, dropdown) {
  const list = element.closest('[role=listbox]');
  if (!list || list === dropdown || !dropdown.contains(list) || takesSeveral(list)) return false;
  const holders = selfAndAncestors(list).filter(each => each !== dropdown && dropdown.contains(each));
  return (
    !holders.some(each => isOutOfFlow(getComputedStyle(each))) &&
    !list.querySelector('[role=option]:not([aria-selected=true])') &&
    dropdown.querySelectorAll('[role=listbox]').length > 1
  );
}

/** By its own border or shadow, or by one that is laid over it. @type {(element: Element) => boolean} */
function hasFrame(element) {
  const laidOver = [
    getComputedStyle(element, '::before'),
    ...[...element.children].map(child => getComputedStyle(child)),
  ];
  return [getComputedStyle(element), ...laidOver.filter(isOutOfFlow)].some(
    style => parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== 'none',
  );
}

/** Neither sign is enough: some libraries draw the choice in their placeholder's element, and some draw tags in grey. @param {Element} element */
function isPlaceholder(element) {
  const [red, green, blue, alpha = 1] =
    getComputedStyle(element)
      .color.match(/[\d.]+/g)
      ?.map(Number) ?? [];
  const brightness = (red + green + blue) / 3;
  const isFaint = alpha < 0.6 || (brightness > 110 && brightness < 190);
  return isFaint && element.closest('[class*=placeholder i]') !== null;
}

/**
 * The texts in what a person takes for the field. For an <input>, those are the ones drawn over it, or inside a frame
 * around it. Other text beside it may be a note, and counts only for a caller that `seeksAnOption` it knows of.
 * @type {(dropdown: Element, seeksAnOption?: boolean) => string[]}
 */
export function choicesShown(dropdown, seeksAnOption) {
  const isInput = dropdown instanceof HTMLInputElement;
  const boxes = isInput ? [] : [dropdown];
  for (const each of isInput ? selfAndAncestors(dropdown).slice(1, WIDGET_DEPTH) : []) {
    const holdsMore = each.querySelector('label') || each.querySelectorAll('[role=combobox]').length > 1;
    if (holdsMore || each === document.body || each.getBoundingClientRect().height > TALLEST_FIELD) break;
    boxes.push(each);
  }
  const frame = isInput ? boxes.find(hasFrame) : dropdown;
  const box = frame ?? boxes.at(-1);
  if (!box) return [];
  /** @type {(part: import('../model/text.js').Drawing) => boolean} */
  const counts = ({ element, visibility }) =>
    visibility === SHOWN &&
    !(isInput && element.matches('a, button, [aria-live]')) &&
    (roleOf(element) !== 'listbox' || isInTags(element, dropdown)) &&
    !(isOutOfFlow(getComputedStyle(element)) && !overlap(element.getBoundingClientRect(), box.getBoundingClientRect()));
  // A <label> around an empty input may hold nothing but the choice.
  const label = isInput && (dropdown.value ? nameOf(dropdown, 'combobox') : dropdown.ariaLabel);
  return textNodesIn(drawingOf(box), counts).flatMap(node => {
    const [text, holder] = [squeeze(node.data), node.parentElement ?? box];
    if (!wordsOf(text).length || isPlaceholder(holder) || text === label) return [];
    if (
      !isInput ||
      seeksAnOption ||
      (holder !== box && overlap(holder.getBoundingClientRect(), dropdown.getBoundingClientRect()))
    )
      return text;
    // Tags come before the input. What follows one that has a frame of its own is outside it.
    const precedes = node.compareDocumentPosition(dropdown) & Node.DOCUMENT_POSITION_FOLLOWING;
    return (precedes ? frame || holder !== box : frame && (dropdown.readOnly || !hasFrame(dropdown))) ? text : [];
  });
}
