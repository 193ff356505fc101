// CSS selectors as locators mean them. Unlike the browser's own, a combinator crosses into shadow roots, and a selector
// that is given a scope is matched wholly inside it.
import { Failure } from '../dom/failure.js';
import { allRoots, queryAll, shadowOf } from '../dom/flat_tree.js';
import { parseCss } from './css_parser.js';

/** @typedef {import('./css_parser.js').Compound[]} Chain */

/** @type {(element: Element) => Element | null} */
const parentOrHost = ({ parentNode, parentElement }) =>
  parentNode instanceof ShadowRoot ? parentNode.host : parentElement;

/** @type {(root: Element | ShadowRoot) => Element[]} */
function descendantsOf(root) {
  const light = [...root.querySelectorAll('*')];
  const shadows = (root instanceof Element ? [root, ...light] : light).flatMap(each => shadowOf(each) ?? []);
  return light.concat(shadows.flatMap(descendantsOf));
}

/** Whether it names the scope, and so may lead to the scope itself or its siblings. @type {(chain: Chain) => boolean} */
const isAnchored = chain =>
  chain.some(
    ({ isScope, functions }) => isScope || functions.some(({ name, list }) => name !== 'has' && list.some(isAnchored)),
  );

/**
 * @param {Element} element
 * @param {Chain} chain
 * @param {Element} scope What `:scope` is.
 * @param {Element | null} limit No compound may be matched by it, or above it.
 * @param {number} at The compound that the element stands for.
 * @returns {boolean}
 */
function fits(element, chain, scope, limit, at = chain.length - 1) {
  const { combinator, plain, isScope, functions } = chain[at];
  if ((isScope && element !== scope) || (plain && !element.matches(plain))) return false;
  for (const { name, list } of functions) {
    const holds = list.some(inner =>
      name === 'has' ? selectFrom(element, inner).length > 0 : fits(element, inner, scope, null),
    );
    if (holds === (name === 'not')) return false;
  }
  if (at === 0) return true;
  /** @type {(from: Element) => Element | null} */
  const back = '+~'.includes(combinator) ? from => from.previousElementSibling : parentOrHost;
  for (let other = back(element); other && other !== limit; other = '>+'.includes(combinator) ? null : back(other))
    if (fits(other, chain, scope, limit, at - 1)) return true;
  return false;
}

/** @type {(scope: Element, chain: Chain) => Element[]} */
function selectFrom(scope, chain) {
  if (!isAnchored(chain)) return descendantsOf(scope).filter(each => fits(each, chain, scope, scope));
  const goesAside = chain.some(({ isScope }, at) => isScope && /[+~]/.test(chain[at + 1]?.combinator ?? ''));
  const top = (goesAside && parentOrHost(scope)) || scope;
  return [scope, ...descendantsOf(top)].filter(each => fits(each, chain, scope, null));
}

/** @type {(selector: string) => Chain[]} */
function chainsOf(selector) {
  const relative = selector.replace(/(^|,)\s*(?=[>+~])/g, '$1:scope ');
  try {
    document.createDocumentFragment().querySelector(relative);
  } catch {
    throw new Failure('invalid', `${JSON.stringify(selector)} is not a CSS selector`);
  }
  return parseCss(selector);
}

/** Then byCss() must be given the scopes. @param {string} selector */
export const namesScope = selector => chainsOf(selector).some(isAnchored);

/** A test for what a selector that names no scope has found. @type {(selector: string) => (element: Element, scope: Element) => boolean} */
export function fitsInside(selector) {
  const chains = chainsOf(selector);
  return (element, scope) => chains.some(chain => fits(element, chain, scope, scope));
}

/** The `scopes` count only if it names them. @type {(selector: string, scopes?: Element[] | null) => Element[]} */
export function byCss(selector, scopes) {
  const chains = chainsOf(selector);
  const root = document.documentElement;
  if (chains.some(isAnchored))
    return (scopes ?? [root]).flatMap(scope => chains.flatMap(chain => selectFrom(scope, chain)));
  if (allRoots().length === 1) return queryAll(selector);
  const last = chains.map(chain => chain[chain.length - 1].plain || '*');
  return queryAll(last.join() || selector).filter(each => chains.some(chain => fits(each, chain, root, null)));
}
