// What a person can see. Being scrolled out of view does not hide an element.
import { childrenOf, lineOf } from './dom.js';

export const PLAINLY_VISIBLE = { visibilityProperty: true, opacityProperty: true };

/** @type {(element: Element) => boolean} */
export const hasNoRoom = element => element.clientHeight === 0 || element.clientWidth === 0;

/** A box that cuts off its content, as a folding panel does. @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
export function clipsContent(element, style) {
  if (style.overflowY === 'visible' || element === document.body || element === document.documentElement) return false;
  return style.display !== 'inline' && style.display !== 'contents' && element instanceof HTMLElement;
}

/**
 * A popup that is closed by fading. Other transparent things, such as buttons that show on hover and sections that
 * fade in when scrolled to, are there to be used.
 * @type {(element: Element, style: CSSStyleDeclaration) => boolean}
 */
export const isFadedOut = (element, style) =>
  style.opacity === '0' &&
  style.pointerEvents === 'none' &&
  /fixed|absolute/.test(style.position) &&
  element.localName !== 'input';

/** Whether nothing inside the element can be seen. @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
export function hidesContent(element, style) {
  if (style.display === 'contents') return false;
  if (
    !element.checkVisibility() ||
    isFadedOut(element, style) ||
    style.contentVisibility === 'hidden' ||
    element.getAttribute('hidden') === 'until-found'
  )
    return true;
  return clipsContent(element, style) && hasNoRoom(element);
}

/** @type {(element: Element) => boolean} */
export function isVisible(element) {
  const style = getComputedStyle(element);
  if (style.visibility !== 'visible') return false;
  if (
    style.display === 'contents' &&
    !childrenOf(element).some(child => !(child instanceof Element) || isVisible(child))
  )
    return false;
  return !lineOf(element).some(each => hidesContent(each, getComputedStyle(each)));
}

/** Farther out than any page scrolls. */
const FAR_OFF = -999;

/** The usual ways to keep something for screen readers alone. @type {(style: CSSStyleDeclaration) => boolean} */
export function isPutAway(style) {
  const { position } = style;
  if (position !== 'absolute' && position !== 'fixed') return false;
  /** @type {(start: string, size: string) => boolean} */
  const endsFarOff = (start, size) => parseFloat(start) <= FAR_OFF && parseFloat(size) < -FAR_OFF;
  return (
    endsFarOff(style.left, style.width) ||
    endsFarOff(style.top, style.height) ||
    /^rect\(([01]px,? ?){4}\)$/.test(style.clip) ||
    /^inset\((50|100)%\)$/.test(style.clipPath)
  );
}

/** It may take clicks or be read aloud, but nobody can see it. @type {(element: Element, style: CSSStyleDeclaration) => boolean} */
export function isUnseen(element, style) {
  if (style.display === 'contents') return false;
  if (style.opacity === '0' || isPutAway(style)) return true;
  if (style.transform === 'none' && style.scale === 'none' && !clipsContent(element, style)) return false;
  const { width, height } = element.getBoundingClientRect();
  return clipsContent(element, style)
    ? width <= 1 || height <= 1
    : !width && !height && element instanceof HTMLElement && element.offsetWidth > 0;
}

/** @type {(style: CSSStyleDeclaration) => boolean} */
export const drawsNoLetters = style =>
  style.fontSize === '0px' ||
  parseFloat(style.textIndent) <= FAR_OFF ||
  (style.color.endsWith(', 0)') &&
    style.color.startsWith('rgba') &&
    !style.backgroundClip.includes('text') &&
    style.textShadow === 'none');

/** Whether a check may call it visible. Pages often draw a checkbox or an upload over a transparent one. @type {(element: Element) => boolean} */
export function meetsTheEye(element) {
  const line = lineOf(element).slice(element.matches('input, select') ? 1 : 0);
  if (line.some(each => isUnseen(each, getComputedStyle(each)))) return false;
  const isOnlyText = !element.childElementCount && element.textContent?.trim() && !element.matches('button, a');
  return !(isOnlyText && drawsNoLetters(getComputedStyle(element)));
}

/** @type {(style: CSSStyleDeclaration) => boolean} */
export const flowsInline = ({ display }) =>
  display.startsWith('inline') || display === 'contents' || display.startsWith('ruby');
