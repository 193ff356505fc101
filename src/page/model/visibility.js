// The one definition of what a person can see. It gives a reason, and each caller says which reasons it accepts. Being
// scrolled out of view does not hide an element.
import { childrenOf, parentOf, selfAndAncestors } from '../dom/flat_tree.js';
import { contentRange, isOutOfFlow } from '../dom/geometry.js';
import { setOf } from '../dom/strings.js';
import { askWidgets } from './adapters.js';

/** The reasons, from the most visible to the least. An element has the worst of its own and its ancestors'. */
export const SHOWN = 0;
/** Transparent below the fold, where sections fade in as they are reached. */
export const AWAITS_SCROLL = 1;
/** It still takes clicks, as a button that shows on hover does. */
export const TRANSPARENT = 2;
/** Clipped to a point or put far away, for screen readers alone. */
export const FOR_READERS = 3;
/** Not on the page: not laid out, folded up, a popup that has faded out, or a closed drawer. */
export const NOT_DRAWN = 4;

/** Farther out than any page scrolls. */
const FAR_OFF = -999;
/** With no attribute, these are all but never restyled, and a long table is mostly made of them. */
export const TABLE_PARTS = setOf('tr td th');

/** A box that cuts off its content, as a folding panel does. @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
export function clipsContent(element, style) {
  if (style.overflowY === 'visible' || element === document.body || element === document.documentElement) return false;
  return style.display !== 'inline' && style.display !== 'contents' && element instanceof HTMLElement;
}

/** @type {(style: CSSStyleDeclaration) => boolean} */
function isScreenReaderOnly(style) {
  /** @type {(start: string, size: string) => boolean} */
  const endsFarOff = (start, size) => parseFloat(start) <= FAR_OFF && parseFloat(size) < -FAR_OFF;
  return (
    endsFarOff(style.left, style.width) ||
    endsFarOff(style.top, style.height) ||
    /^rect\(([01]px,? ?){4}\)$/.test(style.clip) ||
    /^inset\((50|100)%\)$/.test(style.clipPath)
  );
}

/** Boxes of no size, and what they fold away, that hold something which shows all the same. @type {WeakSet<Element>} */
const foldedAround = new WeakSet();
/** As of the last time that its visibility was asked. @param {Element} element */
export const isFoldedAround = element => foldedAround.has(element);

/** It is placed against something outside the folded box, as a fixed dialog is. @type {(element: Element, folded: Element) => boolean} */
function escapes(element, folded) {
  if (!(element instanceof HTMLElement) || element.offsetHeight <= 1 || !isOutOfFlow(getComputedStyle(element)))
    return false;
  const anchor = element.offsetParent;
  return !anchor || !(folded.contains(anchor) || foldedAround.has(anchor));
}

/** Whether a box of no size hides all of it. Ask of a parent before its children. @type {(element: Element, hasNoRoom: boolean) => boolean} */
function isFoldedAway(element, hasNoRoom) {
  const parent = parentOf(element);
  foldedAround.delete(element);
  if (!hasNoRoom && !(parent && foldedAround.has(parent) && !escapes(element, parent))) return false;
  if (![...element.querySelectorAll('*')].some(each => escapes(each, element))) return true;
  foldedAround.add(element);
  return false;
}

/** It is fixed, or in something fixed with no box between that a person or a script could scroll. @param {Element} element */
function staysOnScreen(element) {
  for (const each of selfAndAncestors(element)) {
    const style = getComputedStyle(each);
    if (each !== element && clipsContent(each, style)) return false;
    if (style.position === 'fixed') return each instanceof HTMLElement && !each.offsetParent;
  }
  return false;
}

/** A panel that lies wholly where no scrolling reaches. @param {Element} element */
function isClosedDrawer(element) {
  if (!(element instanceof HTMLElement) || !element.firstElementChild) return false;
  const isOnPage = () => element.offsetParent === document.body && !scrollX && !document.body.scrollLeft;
  /** @type {(box: DOMRect) => boolean} */
  const isOutside = box =>
    (box.right <= 0 || box.left >= innerWidth || box.bottom <= 0 || box.top >= innerHeight) &&
    ((box.right <= 0 && isOnPage()) || staysOnScreen(element));
  const box = element.getBoundingClientRect();
  // A drawer's handle may stick out of it.
  return innerWidth > 0 && box.width > 0 && isOutside(box) && isOutside(contentRange(element).getBoundingClientRect());
}

/** Of the element and all that it holds, whatever its ancestors do. @type {(element: Element, style: CSSStyleDeclaration) => number} */
export function ownVisibility(element, style) {
  const isOpaque = element.checkVisibility({ opacityProperty: true });
  if (isOpaque && TABLE_PARTS.has(element.localName) && !element.hasAttributes())
    return isFoldedAway(element, false) ? NOT_DRAWN : SHOWN;
  if (!isOpaque && !element.checkVisibility()) return style.display === 'contents' ? SHOWN : NOT_DRAWN;
  if (style.contentVisibility === 'hidden') return NOT_DRAWN;
  const clips = clipsContent(element, style);
  if (isFoldedAway(element, clips && !(element.clientWidth && element.clientHeight))) return NOT_DRAWN;
  if (foldedAround.has(element)) return SHOWN;
  const isTransparent = !isOpaque && style.opacity === '0';
  if (isOutOfFlow(style)) {
    if (isTransparent && style.pointerEvents === 'none' && element.localName !== 'input') return NOT_DRAWN;
    if (isScreenReaderOnly(style)) return FOR_READERS;
    if (isClosedDrawer(element)) return NOT_DRAWN;
  }
  if (isTransparent) return element.getBoundingClientRect().top < innerHeight ? TRANSPARENT : AWAITS_SCROLL;
  if (!clips && style.transform === 'none' && style.scale === 'none') return SHOWN;
  const { width, height } = element.getBoundingClientRect();
  const isShrunk = clips ? width <= 1 || height <= 1 : !width && !height && element.clientWidth > 0;
  return isShrunk ? FOR_READERS : SHOWN;
}

/** The `visibility` property is left out, since a child may turn it on again. @type {(element: Element | null) => number} */
export const visibilityInside = element =>
  selfAndAncestors(element).reduceRight(
    (worst, each) => Math.max(worst, ownVisibility(each, getComputedStyle(each))),
    SHOWN,
  );

/** @type {(element: Element) => number} */
export function visibilityOf(element) {
  const { visibility, display } = getComputedStyle(element);
  const isEmptyShell =
    display === 'contents' && childrenOf(element).every(child => child instanceof Element && !isDrawn(child));
  return visibility !== 'visible' || isEmptyShell ? NOT_DRAWN : visibilityInside(element);
}

/** Whether an element's own text shows. That of its children may, either way. @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
export const drawsLetters = (element, style) =>
  !foldedAround.has(element) &&
  style.visibility === 'visible' &&
  style.fontSize !== '0px' &&
  !(parseFloat(style.textIndent) <= FAR_OFF) &&
  !(/^rgba.*, 0\)$/.test(style.color) && !style.backgroundClip.includes('text') && style.textShadow === 'none');

/** @type {(element: Element) => boolean} */
export const isDrawn = element => visibilityOf(element) < NOT_DRAWN;

/** What an action accepts: it is drawn, or something else is drawn for it. @type {(element: Element) => boolean} */
export function isUsable(element) {
  if (isDrawn(element)) return true;
  const face = askWidgets('faceOf', element);
  return face ? isDrawn(face) : false;
}

/** A picture that failed to load is neither seen nor gone. In Firefox, an SVG that has loaded may have no size. @param {Element} element */
export const isBroken = element =>
  element instanceof HTMLImageElement &&
  element.complete &&
  !element.naturalWidth &&
  !(navigator.userAgent.includes('Firefox') && /\.svg\b|svg\+xml/.test(element.currentSrc));

/** What a check accepts: a person can see it, or what is drawn for it. @type {(element: Element) => boolean} */
export function isSeen(element) {
  const face = askWidgets('faceOf', element);
  if (face && isSeen(face)) return true;
  const own = visibilityOf(element);
  // Pages often draw a checkbox, a list or an upload under a transparent one.
  if (own !== SHOWN)
    return own < NOT_DRAWN && element.matches('input, select') && visibilityInside(parentOf(element)) === SHOWN;
  const isOnlyText = !element.childElementCount && element.textContent?.trim() && !element.matches('button, a');
  if (isOnlyText && !drawsLetters(element, getComputedStyle(element))) return false;
  /** @type {(each: Element | Range) => boolean} */
  const hasArea = each => [...each.getClientRects()].some(box => box.width > 0 && box.height > 0);
  return (
    hasArea(element) ||
    hasArea(contentRange(element)) ||
    element instanceof SVGGeometryElement ||
    childrenOf(element).some(child => child instanceof Element && isSeen(child))
  );
}
