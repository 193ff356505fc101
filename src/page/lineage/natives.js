// The built-ins that this script needs, kept from before the page could replace them.
export const { apply, construct, defineProperty, getOwnPropertyDescriptor, setPrototypeOf } = Reflect;
export const { CustomEvent, FocusEvent, Proxy, WeakSet, WeakMap, Promise } = window;
export const setTimer = window.setTimeout.bind(window);
export const clearTimer = window.clearTimeout.bind(window);
export const requestFrame = window.requestAnimationFrame.bind(window);
export const now = performance.now.bind(performance);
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
  if (typeof owner?.[name] === 'function') owner[name] = proxyOf(owner[name], { apply: around });
}

/** A page that has broken the built-ins must not meet an error of ours. @param {() => unknown} work */
export function quietly(work) {
  try {
    work();
  } catch {
    // Then the driver is told less.
  }
}

/** What a page adds to Object.prototype must not become a trap. @type {<T extends object>(target: T, traps: ProxyHandler<any>) => T} */
export function proxyOf(target, traps) {
  setPrototypeOf(traps, null);
  return new Proxy(target, traps);
}

/** For a table that nothing on Object.prototype can show through. @type {() => any} */
export const emptyTable = () => ({ __proto__: null });

/**
 * Calls `after` whenever a property has been read or written.
 * @param {object | undefined} owner
 * @param {string} name
 * @param {'get' | 'set'} side
 * @param {(self: any, args: any[]) => void} after
 */
export function watchAccessor(owner, name, side, after) {
  const descriptor = owner && getOwnPropertyDescriptor(owner, name);
  const native = descriptor?.[side];
  if (!owner || !native) return;
  const watched = proxyOf(native, {
    apply(_, self, args) {
      const result = apply(native, self, args);
      after(self, args);
      return result;
    },
  });
  defineProperty(owner, name, { ...descriptor, [side]: watched });
}
