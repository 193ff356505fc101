// Follows timers and animation frames.
import { apply, wrap } from './natives.js';
import { SMALL_STEP, STEP, resume, startWork } from './work.js';

/** @typedef {import('./work.js').Work} Work */

/** A longer timer dismisses a toast or ends a session; it does not finish an action. */
const LONGEST_TIMER = 1000;
const QUICK_TIMER = 20;
/** A frame that is out of view gets no animation frames. */
export const FRAME_TIMEOUT = 100;
/** A page that shows always gets them, though late on a busy machine. */
const frameTimeout = () => (window === top && !document.hidden ? LONGEST_TIMER : FRAME_TIMEOUT);

/** @type {Work} */
const UNAWAITED = { lineage: null, done() {} };

/**
 * @param {Record<string, (delay: unknown) => Work>} schedulers Functions that take a callback and return an id.
 * @param {string[]} cancellers Functions that take such an id.
 */
function followFamily(schedulers, cancellers) {
  /** @type {Record<number, Work>} */
  const scheduled = {};
  for (const name in schedulers) {
    wrap(window, name, (native, self, args) => {
      const callback = args[0];
      if (typeof callback !== 'function') return apply(native, self, args);
      let work = schedulers[name](args[1]);
      /** @type {(this: unknown, ...given: unknown[]) => unknown} */
      args[0] = function (...given) {
        delete scheduled[id];
        const running = work;
        work = UNAWAITED;
        resume(running);
        try {
          return apply(callback, this, given);
        } finally {
          // Only now, because Firefox goes on answering the driver while the callback waits in a dialog.
          running.done();
        }
      };
      const id = apply(native, self, args);
      if (work.lineage) scheduled[id] = work;
      return id;
    });
  }
  for (const name of cancellers) {
    wrap(window, name, (native, self, args) => {
      if (typeof args[0] === 'number') {
        scheduled[args[0]]?.done();
        delete scheduled[args[0]];
      }
      return apply(native, self, args);
    });
  }
}

/** @type {(longest: number) => (delay: unknown) => Work} */
const timersUpTo = longest => delay => {
  const ms = typeof delay === 'number' || typeof delay === 'string' ? +delay : 0;
  return ms > longest ? UNAWAITED : startWork('a timer', ms > QUICK_TIMER ? STEP : SMALL_STEP);
};

export function followTimers() {
  // RxJS delays and debounces with an interval, so the first tick counts, unless it is a clock's.
  followFamily({ setTimeout: timersUpTo(LONGEST_TIMER), setInterval: timersUpTo(LONGEST_TIMER - 1) }, [
    'clearTimeout',
    'clearInterval',
  ]);
  followFamily({ requestAnimationFrame: () => startWork('an animation', SMALL_STEP, frameTimeout()) }, [
    'cancelAnimationFrame',
  ]);
  followFamily({ requestIdleCallback: () => startWork('an idle callback', STEP, FRAME_TIMEOUT) }, [
    'cancelIdleCallback',
  ]);
}
