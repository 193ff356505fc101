// The choice of a dropdown that is an empty <input>, and draws what was chosen beside it.
import { lineOf, squeeze } from './dom.js';
import { isVisible } from './visibility.js';

const TALLEST_FIELD = 120;

/** @type {(element: Element) => boolean} */
function hasFrame(element) {
  const style = getComputedStyle(element);
  return parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== 'none';
}

/** What a person takes for the field. A framed input that can be typed in is all of it. @param {HTMLInputElement} input */
function drawnFieldOf(input) {
  /** @type {Element} */
  let box = input;
  for (const each of lineOf(input).slice(1, 5)) {
    if (hasFrame(box) && !(box === input && input.readOnly)) break;
    if (each.querySelector('label') || each.querySelectorAll('[role=combobox]').length > 1) break;
    if (each.getBoundingClientRect().height > TALLEST_FIELD) break;
    box = each;
  }
  return box;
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

/** @type {(input: HTMLInputElement) => string} */
export function choiceBeside(input) {
  const box = drawnFieldOf(input);
  const texts = [];
  for (const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT); walker.nextNode();) {
    const holder = walker.currentNode.parentElement;
    const text = squeeze(walker.currentNode.nodeValue ?? '');
    if (!holder || !/[\p{L}\d]/u.test(text) || !isVisible(holder) || isPlaceholder(holder)) continue;
    const other = holder.closest('a, button, select, [role=listbox], [aria-hidden=true], [aria-live]');
    if (!other || !box.contains(other)) texts.push(text);
  }
  return texts.join(', ');
}
