// Applications embed engines that are years old. This gives the runtime's own world the built-ins that those lack.
// For the same reason, newer selectors stand inside :is(), where an engine that lacks them matches nothing.
import { selfAndAncestors } from './flat_tree.js';

/** @type {(this: Element, options?: CheckVisibilityOptions) => boolean} */
function checkVisibility({ visibilityProperty, opacityProperty } = {}) {
  if (!this.getClientRects().length) return false;
  if (visibilityProperty && getComputedStyle(this).visibility !== 'visible') return false;
  return !opacityProperty || selfAndAncestors(this).every(each => getComputedStyle(each).opacity !== '0');
}

export function supplyMissingBuiltIns() {
  /** @type {(owner: object, name: string, value: Function) => unknown} */
  const supply = (owner, name, value) => name in owner || Object.defineProperty(owner, name, { value });
  supply(Element.prototype, 'checkVisibility', checkVisibility);
  supply(
    Array.prototype,
    'toSorted',
    /** @type {(this: unknown[], order: () => number) => unknown[]} */ function (order) {
      return [...this].sort(order);
    },
  );
  supply(AbortSignal, 'timeout', (/** @type {number} */ ms) => {
    const control = new AbortController();
    window.setTimeout(() => control.abort(), ms);
    return control.signal;
  });
  supply(URL, 'canParse', (/** @type {string} */ address, /** @type {string} */ base) => {
    try {
      return Boolean(new URL(address, base));
    } catch {
      return false;
    }
  });
}
