// Follows built-ins that return a promise.
import { apply, then, wrap } from './natives.js';
import { finish } from './work.js';

/**
 * @param {unknown} owner
 * @param {string[]} names
 * @param {(self: any, args: any[]) => import('./work.js').Work} start
 */
export function followPromises(owner, names, start) {
  for (const name of names) {
    wrap(owner, name, (native, self, args) => {
      const promise = apply(native, self, args);
      const work = start(self, args);
      // The page gets the derived promise, so a rejection that it leaves unhandled is still reported.
      return then(
        promise,
        (/** @type {unknown} */ value) => {
          finish(work);
          return value;
        },
        (/** @type {unknown} */ reason) => {
          finish(work);
          throw reason;
        },
      );
    });
  }
}
