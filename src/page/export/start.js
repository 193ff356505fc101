// Where in a long page a reader wants to start: at the address's fragment, or at what is in view.
import { elementAt, isInside, selfAndAncestors } from '../dom/flat_tree.js';

/** @typedef {import('../model/node.js').TreeNode} TreeNode */

/**
 * The way down to the first node that `isReached`, going into those that `mayHold` it.
 * @type {(nodes: TreeNode[], isReached: (source: Element) => boolean, mayHold: (source: Element) => boolean) => number[]}
 */
function wayTo(nodes, isReached, mayHold) {
  for (const [at, { source, children }] of nodes.entries()) {
    const inner = source && mayHold(source) ? wayTo(children, isReached, mayHold) : [];
    if (inner.length || (source && isReached(source))) return [at, ...inner];
  }
  return [];
}

/** @type {(nodes: TreeNode[]) => number[]} */
export function wayToFragment(nodes) {
  const target = location.hash.length > 1 ? document.querySelector(':target') : null;
  if (!target) return [];
  /** @type {(source: Element) => boolean} */
  const isReached = source =>
    source === target ||
    Boolean(target.compareDocumentPosition(source) & Node.DOCUMENT_POSITION_FOLLOWING) ||
    (source === target.parentElement &&
      getComputedStyle(target).display.startsWith('inline') &&
      source.matches('p, h1, h2, h3, h4, h5, h6, dt, li'));
  return wayTo(nodes, isReached, source => source !== target && isInside(target, source));
}

/** In what scrolls at the middle of the screen, and past the bars that stay in view. @type {(nodes: TreeNode[]) => number[]} */
export function wayToViewport(nodes) {
  const scroller = selfAndAncestors(elementAt(innerWidth / 2, innerHeight / 2)).find(each => each.scrollTop > 0);
  if (!scroller) return [];
  const top = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
  /** @type {(source: Element) => boolean} */
  const movesWithIt = source => {
    const line = selfAndAncestors(source);
    const between = line.slice(0, line.indexOf(scroller));
    return line.includes(scroller) && !between.some(each => /fixed|sticky/.test(getComputedStyle(each).position));
  };
  /** @type {(source: Element) => boolean} */
  const isReached = source => {
    const box = source.getBoundingClientRect();
    return box.bottom > top && box.top > top - innerHeight && movesWithIt(source);
  };
  return wayTo(nodes, isReached, source => source.getBoundingClientRect().bottom > top);
}
