// Reads a CSS selector into its compounds, so that css.js can follow the combinators between them. It needs no page.

/**
 * What one element must fit, such as `a.big:not(nav *)`.
 * @typedef {object} Compound
 * @property {string} combinator What joins it to the one before: " ", ">", "+" or "~".
 * @property {string} plain The part that the browser can test by itself.
 * @property {boolean} isScope
 * @property {{ name: string, list: Compound[][] }[]} functions Its `:has()`, `:is()`, `:not()` and `:where()`.
 */

const ESCAPE = String.raw`\\(?:[\da-f]{1,6}\s?|.)`;
const STRING = String.raw`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`;
const TOKEN = new RegExp(
  String.raw`${ESCAPE}|${STRING}|/\*.*?\*/|:(?:has|is|not|where)\(|:scope(?![\w-])|\s*[,>+~]\s*|\s+|.`,
  'gis',
);

/** Takes the tokens up to the bracket that closes an open one. @type {(tokens: string[]) => string} */
function takeBracketed(tokens) {
  let text = '';
  for (let depth = 1, token; depth && (token = tokens.shift()); text += token)
    depth += /^(?:\[|(?::\w+)?\()$/.test(token) ? 1 : token === ')' || token === ']' ? -1 : 0;
  return text;
}

/** @type {(tokens: string[]) => Compound[][]} */
function takeList(tokens) {
  /** @type {Compound[][]} */
  const list = [[]];
  /** @type {string | null} Null inside a compound. */
  let combinator = ' ';
  for (let token; (token = tokens.shift()) && token !== ')';) {
    const mark = token.trim().toLowerCase();
    if (/^[,>+~]?$/.test(mark)) {
      if (mark === ',') list.push([]);
      combinator = mark === ',' ? ' ' : mark || combinator || ' ';
      continue;
    }
    const chain = list[list.length - 1];
    // "> a" is short for ":scope > a".
    if (!chain.length && combinator !== ' ') chain.push({ combinator: ' ', plain: '', isScope: true, functions: [] });
    if (combinator) chain.push({ combinator, plain: '', isScope: false, functions: [] });
    combinator = null;
    const compound = chain[chain.length - 1];
    if (mark === ':scope') compound.isScope = true;
    else if (/^:\w+\($/.test(mark)) compound.functions.push({ name: mark.slice(1, -1), list: takeList(tokens) });
    else compound.plain += token === '(' || token === '[' ? token + takeBracketed(tokens) : token;
  }
  return list.filter(chain => chain.length);
}

/** Each selector between its commas, as a chain of compounds. It must be valid. @type {(selector: string) => Compound[][]} */
export const parseCss = selector => takeList((selector.match(TOKEN) ?? []).filter(token => !token.startsWith('/*')));
