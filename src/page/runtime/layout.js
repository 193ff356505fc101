// Text whose white space is part of it, as code's is. On its way through the functions that squeeze text, such white
// space is held as noncharacters.
import { squeeze } from './dom.js';

const PLAIN = ' \n\t';
const HELD = '\ufdd0\ufdd1\ufdd2';

/** @type {(text: string, style: CSSStyleDeclaration) => string} */
export function holdLayout(text, style) {
  if (!/[\n\t]| {2}|^[ \u00a0]/.test(text)) return text;
  const collapse = style.getPropertyValue('white-space-collapse');
  if (collapse === 'collapse') return text;
  const kept = collapse === 'preserve-breaks' ? /\n/g : /[ \n\t\u00a0]/g;
  return text.replace(kept, space => HELD[Math.max(PLAIN.indexOf(space), 0)]);
}

/** Squeezed, but for what holdLayout() held. @type {(run: string) => string} */
export function laidOut(run) {
  const text = squeeze(run);
  if (!/[\ufdd0-\ufdd2]/.test(text)) return text;
  const lines = text.split(HELD[1]).map(line =>
    line
      .trim()
      .replace(/[\ufdd0\ufdd2]/g, space => PLAIN[HELD.indexOf(space)])
      .trimEnd(),
  );
  return lines.join('\n').replace(/^\n+|^ (?=\S.*$)|\n+$/g, '');
}

const LEAST_GAP = 3;

/** What keeps an inline element's digits from running into those before it: 10 cubed is not 103. @type {(element: Element, style: CSSStyleDeclaration) => string} */
export function jointBefore(element, style) {
  const { previousSibling: before, firstChild } = element;
  const meetsDigit = before && /^[-−]?\d/.test(firstChild?.nodeValue ?? '') && /\d$/.test(before.textContent ?? '');
  if (!meetsDigit) return '';
  if (style.verticalAlign === 'super') return '^';
  const other = before instanceof Element ? getComputedStyle(before) : null;
  const sides = [style.marginLeft, style.paddingLeft, other?.marginRight, other?.paddingRight];
  const gap = sides.reduce((sum, side) => sum + (parseFloat(side ?? '') || 0), 0);
  return gap >= LEAST_GAP || style.verticalAlign === 'sub' ? ' ' : '';
}
