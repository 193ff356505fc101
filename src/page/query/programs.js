// The queries that only programs make: by a regular expression, by `alt` or `title`, and for hidden elements too.
import { labelsOf, referencedBy } from '../dom/attributes.js';
import { queryAll } from '../dom/flat_tree.js';
import { inLines, squeeze } from '../dom/strings.js';
import { nameOf } from '../model/names.js';
import { roleOf } from '../model/roles.js';
import { drawingOf, plainTextOf } from '../model/text.js';
import { SHOWN, isUsable } from '../model/visibility.js';
import { DECORATED, NO_MATCH, matcherFor, regexOf } from './match.js';
import { SELECTORS, TEST_IDS } from './selectors.js';

/** @typedef {import('runtime').Query} Query */
/** @typedef {import('./match.js').Matcher} Matcher */
/** @typedef {{ element: Element, tier: number }} Match */

/** @param {Query} query */
export const isForProgram = ({ by, flags, withHidden }) =>
  by === 'alt' || by === 'title' || flags !== null || withHidden;

/** The innermost that fit, as they are drawn. @type {(drawing: import('../model/text.js').Drawing, tierOf: Matcher) => Match[]} */
function drawnTexts(drawing, tierOf) {
  if (
    drawing.visibility !== SHOWN ||
    (drawing.element.matches('input, textarea, select') && roleOf(drawing.element) !== 'button')
  )
    return [];
  const inner = drawing.parts.flatMap(part => (part instanceof Text ? [] : drawnTexts(part, tierOf)));
  return inner.length
    ? inner
    : [{ element: drawing.element, tier: tierOf(inLines(drawing.text)) }].filter(({ tier }) => tier < NO_MATCH);
}

/** @type {(element: Element) => Node[]} */
const writtenIn = element =>
  element.matches('script, style, noscript') ? [] : [...(element.shadowRoot?.childNodes ?? []), ...element.childNodes];

/** Its text as it is written. Adds the innermost elements that fit to `found`. @type {(element: Element, tierOf: Matcher, found: Match[]) => string} */
function searchWritten(element, tierOf, found) {
  const before = found.length;
  const text = writtenIn(element)
    .map(node => (node instanceof Element ? searchWritten(node, tierOf, found) : node instanceof Text ? node.data : ''))
    .join('');
  const tier = found.length === before && text ? tierOf(text) : NO_MATCH;
  if (tier < NO_MATCH) found.push({ element, tier });
  return text;
}

/** @type {(query: Query, nodes: import('../model/node.js').TreeNode[], scopes: Element[] | null) => Match[]} */
export function candidatesForProgram({ by, value, name, flags, withHidden }, nodes, scopes) {
  const wanted = by === 'role' ? name : value;
  const regex = wanted !== null && flags !== null && regexOf(wanted, flags);
  /** @type {Matcher} */
  const tierOf = regex
    ? text => (text && regex.test(squeeze(text)) ? 0 : NO_MATCH)
    : wanted === null
      ? () => 0
      : matcherFor(wanted, by === 'label' || by === 'role');
  /** @type {(elements: Element[], textsOf: (element: Element) => (string | null)[]) => Match[]} */
  const judged = (elements, textsOf) =>
    elements
      .filter(each => withHidden || isUsable(each))
      .map(element => ({ element, tier: Math.min(...textsOf(element).map(tierOf)) }));
  /** @param {string[]} names */
  const byAttributes = names =>
    judged(queryAll(names.map(each => `[${each}]`).join()), element => names.map(each => element.getAttribute(each)));
  const body = document.body ?? document.documentElement;
  switch (by) {
    case 'role': {
      const listed = nodes.flatMap(node => (node.role === value && node.element) || []);
      const all = withHidden
        ? [...new Set([...listed, ...queryAll('*').filter(each => roleOf(each) === value)])]
        : listed;
      return judged(all, each => [nameOf(each, value) || plainTextOf(each) || each.textContent]).filter(
        ({ tier }) => tier <= DECORATED,
      );
    }
    case 'text': {
      const found = withHidden ? [] : drawnTexts(drawingOf(body), tierOf);
      if (withHidden) searchWritten(body, tierOf, found);
      return found;
    }
    case 'label':
      return judged(
        queryAll('input, select, textarea, button, output, meter, progress, [aria-label], [aria-labelledby]'),
        each => [
          each.getAttribute('aria-label'),
          ...[...labelsOf(each), ...referencedBy(each, 'aria-labelledby')].map(label => label.textContent),
        ],
      );
    case 'alt':
    case 'title':
    case 'placeholder':
      return byAttributes([by]);
    default:
      return by === 'testid' && regex
        ? byAttributes(TEST_IDS)
        : SELECTORS[by](value, scopes).map(element => ({ element, tier: 0 }));
  }
}
