// Where what the markup says and what a person sees differ, the snapshot follows the eye.
import { isInside, parentOf, selfAndAncestors } from '../dom/flat_tree.js';
import { contentRange, hitAtMiddleOf, overlap, viewportBox } from '../dom/geometry.js';
import { SHOWN, clipsContent, visibilityOf } from './visibility.js';

const TAKES_THE_FOCUS = ':is(a[href], button, input, select, textarea, [tabindex]):not([tabindex="-1"])';

/** Words for screen readers that are all that says what the picture beside them means. @type {(element: Element) => boolean} */
export function describesIcon(element) {
  const parent = element.parentElement;
  if (!parent || parent.childElementCount !== 2 || element.childElementCount) return false;
  const icon = element.previousElementSibling ?? element.nextElementSibling;
  return Boolean(icon?.matches('svg, img, i, :empty')) && parent.textContent?.trim() === element.textContent?.trim();
}

/** Whether an opaque element covers this one. @type {(element: Element, box: DOMRect) => boolean} */
function isPaintedOver(element, box) {
  const hit = hitAtMiddleOf(element);
  if (isInside(hit, element) || getComputedStyle(element).pointerEvents === 'none') return false;
  return selfAndAncestors(hit).some(each => {
    const { position, backgroundColor } = getComputedStyle(each);
    const cover = each.getBoundingClientRect();
    const coversAll = cover.top <= box.top + 1 && cover.bottom >= Math.min(box.bottom, innerHeight) - 1;
    return !isInside(element, each) && position !== 'sticky' && coversAll && backgroundColor.startsWith('rgb(');
  });
}

/** Whether it lies beyond the edge of a box that does not scroll, as a carousel's other slides do. @type {(element: Element, box: DOMRect) => boolean} */
function isCutOff(element, box) {
  for (const holder of selfAndAncestors(element)) {
    const style = getComputedStyle(holder);
    if (holder !== element && clipsContent(holder, style)) {
      if (/auto|scroll/.test(style.overflow)) box = holder.getBoundingClientRect();
      else if (!overlap(box, holder.getBoundingClientRect())) return true;
    }
    if (style.position === 'fixed') return !overlap(box, viewportBox());
  }
  return box.right + scrollX <= 0 || box.left + scrollX >= document.documentElement.scrollWidth;
}

/**
 * What is aria-hidden is still listed when it shows words or a control, but not when it is an ornament. A modal's
 * library hides the rest of the page that way, or makes it inert; view.js decides what is listed then.
 * @type {(element: Element, style: CSSStyleDeclaration) => boolean}
 */
export function isWithheld(element, style) {
  const isInert = element.hasAttribute('inert');
  if (!isInert && element.getAttribute('aria-hidden') !== 'true') return false;
  const holdsOne = element.querySelector(TAKES_THE_FOCUS) !== null;
  if (holdsOne && parentOf(element) === document.body && (isInert || style.position === 'static')) return false;
  const hasControl = holdsOne || element.matches(TAKES_THE_FOCUS);
  // An icon font draws a word as a picture, and an editor's gutter only numbers its lines.
  const hasText =
    /[\p{L}\p{N}]/u.test(element.textContent ?? '') &&
    !/icon|symbols/i.test(style.fontFamily) &&
    !element.matches('[class*=gutter]');
  if ((hasControl ? isInert : !hasText) || visibilityOf(element) !== SHOWN) return true;
  let box = element.getBoundingClientRect();
  if (!box.width || !box.height) box = contentRange(element).getBoundingClientRect();
  return box.width <= 1 || box.height <= 1 || isPaintedOver(element, box) || isCutOff(element, box);
}
