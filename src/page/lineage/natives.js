// The built-ins that this script needs, kept from before the page could replace them.
export const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
export const { CustomEvent, FocusEvent, Proxy, WeakSet, WeakMap, Promise } = window;
export const setTimer = window.setTimeout.bind(window);
export const clearTimer = window.clearTimeout.bind(window);
export const requestFrame = window.requestAnimationFrame.bind(window);
export const microtask = window.queueMicrotask.bind(window);

/** @type {(method: Function) => (self: unknown, ...args: any[]) => any} */
export const unbound =
  method =>
  (self, ...args) =>
    apply(method, self, args);

export const listen = unbound(EventTarget.prototype.addEventListener);
export const dispatch = unbound(EventTarget.prototype.dispatchEvent);
export const then = unbound(Promise.prototype.then);

/**
 * Routes calls of a method through `around`. A proxy keeps the method's name, length and "[native code]".
 * @param {any} owner
 * @param {string} name
 * @param {(native: Function, self: any, args: any[]) => unknown} around
 */
export function wrap(owner, name, around) {
  if (typeof owner?.[name] === 'function') owner[name] = new Proxy(owner[name], { apply: around });
}
