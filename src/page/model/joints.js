// What stands between an inline element's text and its neighbours': a space where a person sees one, and else nothing.
import { parentOf, selfAndAncestors } from '../dom/flat_tree.js';
import { intersection, runsOn } from '../dom/geometry.js';

const LEAST_GAP = 3;

/** Whether one text ends where the next begins, so that a person reads them as one word. @type {(one?: Text, next?: Text) => boolean} */
export function areJoined(one, next) {
  if (!one || !next || /\s$/.test(one.data) || /^\s/.test(next.data)) return false;
  const [control, nextControl] = [one, next].map(node =>
    selfAndAncestors(parentOf(node)).find(each => each.matches('a, button')),
  );
  if (control !== nextControl) return false;
  const [ours, theirs] = [one, next].map(node => {
    const range = new Range();
    range.selectNode(node);
    return [...range.getClientRects()];
  });
  const [left, right] = [ours.at(-1), theirs[0]];
  if (!left || !right) return false;
  const shared = intersection(left, right);
  return shared.bottom > shared.top && shared.left - shared.right < 1;
}

/** @type {(...lengths: (string | undefined)[]) => boolean} */
const makeAGap = (...lengths) => lengths.reduce((sum, each) => sum + (parseFloat(each ?? '') || 0), 0) >= LEAST_GAP;

/** @type {(first: Node | null, second: Node | null) => boolean} */
const wordsMeet = (first, second) =>
  /[\p{L}\p{N}]$/u.test(first?.textContent?.slice(-2) ?? '') && /^[-−]?[\p{L}\p{N}]/u.test(second?.textContent ?? '');

/** @type {(node: Node | null) => Text | undefined} */
function onlyTextOf(node) {
  const only = node instanceof Element && node.firstChild === node.lastChild ? node.firstChild : node;
  return only instanceof Text ? only : undefined;
}

/** @param {Text} text */
const fontOf = text => getComputedStyle(parentOf(text) ?? document.documentElement).fontFamily;

/**
 * Boxes part words, unless their letters touch, as in a heading that moves each letter by itself. The word that an icon
 * is drawn from has a font of its own.
 * @type {(first: Node | null, second: Node | null) => string}
 */
function jointOfBoxes(first, second) {
  const [one, next] = wordsMeet(first, second) ? [onlyTextOf(first), onlyTextOf(second)] : [];
  return one && next && areJoined(one, next) && fontOf(one) === fontOf(next) ? '' : ' ';
}

/**
 * A margin parts words. Padding, which a highlight in the middle of a word has too, parts only numbers, as raising
 * does: 10 cubed is not 103.
 * @type {(element: Element, style: CSSStyleDeclaration) => string}
 */
export function jointBefore(element, style) {
  const { previousSibling: before, firstChild } = element;
  const meetsDigit = /^[-−]?\d/.test(firstChild?.nodeValue ?? '') && /\d$/.test(before?.textContent ?? '');
  if (!runsOn(style)) return meetsDigit && style.verticalAlign !== 'baseline' ? ' ' : jointOfBoxes(before, element);
  if (!wordsMeet(before, element)) return '';
  const other = before instanceof Element ? getComputedStyle(before) : null;
  const margins = [style.marginInlineStart, other?.marginInlineEnd];
  if (!meetsDigit) return makeAGap(...margins) ? ' ' : '';
  if (style.verticalAlign === 'super') return '^';
  return makeAGap(...margins, style.paddingLeft, other?.paddingRight) || style.verticalAlign === 'sub' ? ' ' : '';
}

/** @type {(element: Element, style: CSSStyleDeclaration) => string} */
export function jointAfter(element, style) {
  const after = element.nextSibling;
  if (!runsOn(style)) return jointOfBoxes(element, after);
  return after instanceof Text && wordsMeet(element, after) && makeAGap(style.marginInlineEnd) ? ' ' : '';
}
