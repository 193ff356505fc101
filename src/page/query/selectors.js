// Finds elements by their markup: selectors, and attributes such as an id.
import { Failure } from '../dom/failure.js';
import { queryAll } from '../dom/flat_tree.js';
import { squeeze } from '../dom/strings.js';
import { byCss } from './css.js';

export const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];

/** @type {(path: string, scopes: Element[] | null) => Element[]} */
function byXpath(path, scopes) {
  try {
    const relative = scopes ? path.replace(/^(\(*)\//, '$1./') : path;
    const nodes = (scopes ?? [document]).flatMap(start => {
      const result = document.evaluate(relative, start, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
      return Array.from({ length: result.snapshotLength }, (_, at) => result.snapshotItem(at));
    });
    return nodes.flatMap(node => (node instanceof Element ? node : (node?.parentElement ?? [])));
  } catch {
    throw new Failure('invalid', `${JSON.stringify(path)} is not an XPath expression that selects elements`);
  }
}

/** @type {(names: string[], value: string) => Element[]} */
const byAttribute = (names, value) => queryAll(names.map(name => `[${name}="${CSS.escape(value)}"]`).join());

/** @type {Record<string, (value: string, scopes: Element[] | null) => Element[]>} */
export const SELECTORS = {
  css: byCss,
  xpath: byXpath,
  id: value => byAttribute(['id'], value),
  name: value => byAttribute(['name'], value),
  tag: value => byCss(CSS.escape(value.trim())),
  class: value =>
    byCss(
      squeeze(value)
        .split(' ')
        .map(name => `.${CSS.escape(name)}`)
        .join(''),
    ),
  testid: value => byAttribute(TEST_IDS, value),
};

/** What a quotation finds if it is taken for a selector. Nothing when it does not look like one, or is none. @type {(text: string, scopes: Element[] | null) => Element[]} */
export function bySelectorIn(text, scopes) {
  const isXpath = /^\(*\.?\/\/|^\/html\b/.test(text);
  if (!isXpath && !/^[#.[][\p{L}_]|^[a-z][\w-]*(?:[#.[:][\p{L}_]| ?> ?\S| [#.]\p{L})/u.test(text)) return [];
  return ifValid(() => (isXpath ? byXpath : byCss)(text, scopes));
}

/** A selector of tags alone, such as "tbody tr", looks like any words. @type {(text: string, scopes: Element[] | null) => Element[]} */
export const byTagsIn = (text, scopes) => (/^[a-z*]/.test(text) ? ifValid(() => byCss(text, scopes)) : []);

/** @type {(select: () => Element[]) => Element[]} */
function ifValid(select) {
  try {
    return select();
  } catch {
    return [];
  }
}

/** No person would take it for a word. @param {string} text */
export const isIdentifier = text => /^\S+$/.test(text) && /\p{L}[_[\d-]|\p{Ll}\p{Lu}/u.test(text);

/** @type {(text: string) => Element[]} */
export const byIdOrName = text => byAttribute(['id', 'name', ...TEST_IDS], text);
