// Text that style sheets put before or after an element. Asking for a pseudo-element's style is the dearest part of
// reading a page, so the sheets are searched first for the few rules that could give one any text.
import { memoized } from './memo.js';

const PSEUDO = /(?<!\\)::?(before|after)\b/g;
/** Selectors that mean something else outside their rule. Escaped, the same signs are only part of a name. */
const NEEDS_CONTEXT = /(?<!\\)(&|:scope|:host|::(part|slotted))/;

/** For each sheet, the selectors of its rules that generate text; null when they cannot be known. @type {WeakMap<CSSStyleSheet, { rules: number, selectors: string[] | null }>} */
const sheetIndex = new WeakMap();

/** Icon fonts draw with private-use characters, which mean nothing as text. @type {(content: string) => string} */
function textOfValue(content) {
  const spoken = content.split(/ \/ (?=")/).at(-1) ?? '';
  const strings = [...spoken.replace(/url\("[^"]*"\)/g, '').matchAll(/"((?:[^"\\]|\\.)*)"/g)].map(match => match[1]);
  const text = strings
    .join('')
    .replace(/\\[\da-f]+ ?/g, ' ')
    .replace(/\\(.)/g, '$1')
    .replace(/\p{Co}/gu, '');
  return text && spoken !== content ? ` ${text} ` : text;
}

/** Throws for what cannot be known. @type {(rules: CSSRuleList, into: string[]) => string[]} */
function collectSelectors(rules, into) {
  for (let at = 0, count = rules.length; at < count; at++) {
    const rule = rules[at];
    const inner =
      rule instanceof CSSImportRule ? rule.styleSheet?.cssRules : /** @type {CSSGroupingRule} */ (rule).cssRules;
    if (inner?.length) collectSelectors(inner, into);
    if (!(rule instanceof CSSStyleRule) || !rule.style.content) continue;
    if (!/(attr|var)\(/.test(rule.style.content) && !textOfValue(rule.style.content).trim()) continue;
    if (NEEDS_CONTEXT.test(rule.selectorText)) throw new Error('the selector needs its context');
    into.push(rule.selectorText.replace(PSEUDO, ':is(*)'));
  }
  return into;
}

/** @type {(sheet: CSSStyleSheet) => string[] | null} */
function selectorsOf(sheet) {
  try {
    let known = sheetIndex.get(sheet);
    if (known?.rules !== sheet.cssRules.length) {
      sheetIndex.set(sheet, (known = { rules: sheet.cssRules.length, selectors: null }));
      known.selectors = collectSelectors(sheet.cssRules, []);
    }
    return known.selectors;
  } catch {
    return null; // Also for a sheet from another origin.
  }
}

/** Selects the document's elements that may have generated text; "" for none, and null if that cannot be known. */
export const selectorOfGenerators = memoized((/** @type {Document} */ { styleSheets, adoptedStyleSheets }) => {
  const lists = [...styleSheets].map(selectorsOf);
  // An adopted sheet can be replaced whole, with no sign of it.
  const selector = lists.includes(null) || adoptedStyleSheets.length ? null : lists.flat().join();
  return selector && `:is(${selector})`;
});

/** @type {(element: Element) => boolean} */
export function mayHaveGeneratedText(element) {
  const selector = selectorOfGenerators(document);
  return selector === null || element.getRootNode() !== document || (selector !== '' && element.matches(selector));
}

/** @type {(element: Element, side: '::before' | '::after') => string} */
export function generatedText(element, side) {
  if (!mayHaveGeneratedText(element)) return '';
  const style = getComputedStyle(element, side);
  // Firefox leaves attr() in the computed value.
  const content = style.content.replace(/"(?:[^"\\]|\\.)*"|attr\(([\w-]+)\)/g, (whole, name) =>
    name ? `"${(element.getAttribute(name) ?? '').replace(/["\\]/g, '\\$&')}"` : whole,
  );
  if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible') return '';
  const text = textOfValue(content);
  return text && !style.display.startsWith('inline') ? ` ${text} ` : text;
}
