// Where what the markup says and what a person sees differ, the snapshot follows the eye.
import { elementAt, isInside, lineOf, parentOf } from './dom.js';
import { PLAINLY_VISIBLE, isPutAway, isUnseen } from './visibility.js';

const TAKES_THE_FOCUS = ':is(a[href], button, input, select, textarea, [tabindex]):not([tabindex="-1"])';

/** @type {(one: DOMRect, other: DOMRect) => boolean} */
const overlap = (one, other) =>
  Math.min(one.right, other.right) - Math.max(one.left, other.left) > 1 &&
  Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 1;

const viewportBox = () => new DOMRect(0, 0, innerWidth, innerHeight);

/** Whether the text in an element is out of everyone's sight. What is transparent below the fold fades in when it is reached. @type {(element: Element, style: CSSStyleDeclaration, clips: boolean) => boolean} */
export const hidesText = (element, style, clips) =>
  (clips && (element.clientWidth <= 1 || element.clientHeight <= 1)) ||
  isPutAway(style) ||
  style.contentVisibility === 'hidden' ||
  (style.transform !== 'none' && isUnseen(element, style) && style.opacity !== '0') ||
  (style.opacity === '0' && element.getBoundingClientRect().top < innerHeight);

/** Words for screen readers that are all that says what the picture beside them means. @type {(element: Element) => boolean} */
export function describesIcon(element) {
  const parent = element.parentElement;
  if (!parent || parent.childElementCount !== 2 || element.childElementCount) return false;
  const icon = element.previousElementSibling ?? element.nextElementSibling;
  return Boolean(icon?.matches('svg, img, i, :empty')) && parent.textContent?.trim() === element.textContent?.trim();
}

/** As a screen that another has been laid over is. @type {(element: Element, box: DOMRect) => boolean} */
function isPaintedOver(element, box) {
  const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
  const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
  const hit = overlap(box, viewportBox()) ? elementAt(x, y) : null;
  if (isInside(hit, element) || getComputedStyle(element).pointerEvents === 'none') return false;
  return lineOf(hit).some(each => {
    const { position, backgroundColor } = getComputedStyle(each);
    const cover = each.getBoundingClientRect();
    const coversAll = cover.top <= box.top + 1 && cover.bottom >= Math.min(box.bottom, innerHeight) - 1;
    return !isInside(element, each) && position !== 'sticky' && coversAll && backgroundColor.startsWith('rgb(');
  });
}

/** Not a slide beyond the edge of its carousel, nor a drawer beyond the edge of the screen. @type {(element: Element) => boolean} */
function isOnShow(element) {
  if (!element.checkVisibility(PLAINLY_VISIBLE)) return false;
  let box = element.getBoundingClientRect();
  if (!box.width || !box.height) box = element.firstElementChild?.getBoundingClientRect() ?? box;
  if (box.width <= 1 || box.height <= 1 || isPaintedOver(element, box)) return false;
  for (const holder of lineOf(element)) {
    const { overflowX, overflowY, position } = getComputedStyle(holder);
    const own = holder.getBoundingClientRect();
    const isRoot = holder === document.body || holder === document.documentElement;
    if (holder !== element && /auto|scroll/.test(overflowX + overflowY) && !isRoot) box = own;
    else if (holder !== element && overflowX !== 'visible' && !isRoot && !overlap(box, own)) return false;
    if (position === 'fixed') return overlap(box, viewportBox());
  }
  return box.right + scrollX > 0 && box.left + scrollX < document.documentElement.scrollWidth;
}

/**
 * What is aria-hidden is still listed when it shows words or a control, but not when it is an ornament. A modal's
 * library hides the rest of the page that way, or makes it inert; modal.js decides what is listed then.
 * @type {(element: Element, style: CSSStyleDeclaration) => boolean}
 */
export function isWithheld(element, style) {
  const isInert = element.hasAttribute('inert');
  if (!isInert && element.getAttribute('aria-hidden') !== 'true') return false;
  const hasControl = element.querySelector(TAKES_THE_FOCUS) !== null;
  if (hasControl && parentOf(element) === document.body && (isInert || style.position === 'static')) return false;
  if (isInert && (hasControl || element.matches(TAKES_THE_FOCUS))) return true;
  // An icon font draws a word as a picture, and an editor's gutter only numbers its lines.
  const hasWords =
    /[\p{L}\p{N}]/u.test(element.textContent ?? '') &&
    !/icon|symbols/i.test(style.fontFamily) &&
    !element.matches('[class*=gutter]');
  return !(hasWords || hasControl || element.matches(TAKES_THE_FOCUS)) || !isOnShow(element);
}
