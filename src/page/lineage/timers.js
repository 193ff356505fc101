// Follows timers and animation frames.
import { apply, emptyTable, unbound, wrap } from './natives.js';
import { SMALL_STEP, STEP, asReaction, noteDue, resume, startWork } from './work.js';

/** @typedef {import('./work.js').Work} Work */

/** A longer timer dismisses a toast or ends a session; it does not finish an action. */
const LONGEST_TIMER = 1000;
const QUICK_TIMER = 20;
/** Shorter than the time between a fast typist's keys. */
const LONGEST_REACTION = 50;
const FARTHEST_DUE = 10_000;
/** A frame that is out of view gets no animation frames. */
export const FRAME_TIMEOUT = 100;
/** A page that shows always gets them, though late on a busy machine. */
const frameTimeout = () => (window === top && !document.hidden ? LONGEST_TIMER : FRAME_TIMEOUT);

/** @type {Work} */
const UNAWAITED = { lineage: null, done() {} };
/** That of the timer whose callback is running. @type {unknown} */
let runningDelay;

const FRAME = 16;
/** For how many ticks an animation may write what it wrote before. */
const STILL_TICKS = 3;
const styleWatcher = new MutationObserver(() => {});
const [observe, takeRecords, disconnect] = /** @type {const} */ (['observe', 'takeRecords', 'disconnect']).map(name =>
  unbound(MutationObserver.prototype[name]),
);

/** Older libraries animate with a quick interval. Its ticks are told from a poll's by the styles that they write. */
function animationByInterval() {
  let ticksLeft = 0;
  return {
    beginTick: () => observe(styleWatcher, document, { __proto__: null, subtree: true, attributeFilter: ['style'] }),
    /** Returns whether it is still moving something. */
    endTick() {
      ticksLeft = takeRecords(styleWatcher).length > 0 ? STILL_TICKS : ticksLeft - 1;
      disconnect(styleWatcher);
      return ticksLeft > 0;
    },
  };
}

/**
 * @param {Record<string, (delay: unknown) => Work>} schedulers Functions that take a callback and return an id.
 * @param {string[]} cancellers Functions that take such an id.
 */
function followFamily(schedulers, cancellers) {
  /** @type {Record<number, Work>} */
  const scheduled = emptyTable();
  for (const name of Object.keys(schedulers)) {
    wrap(window, name, (native, self, args) => {
      const callback = args[0];
      const delay = args[1];
      if (typeof callback !== 'function') return apply(native, self, args);
      let work = schedulers[name](delay);
      const isQuick = name === 'setInterval' && typeof delay === 'number' && delay <= LONGEST_REACTION;
      const animation = isQuick ? animationByInterval() : null;
      /** @type {(this: unknown, ...given: unknown[]) => unknown} */
      args[0] = function (...given) {
        const running = work;
        const followed = running.lineage && animation;
        if (followed) followed.beginTick();
        else delete scheduled[id];
        work = UNAWAITED;
        resume(running);
        runningDelay = delay;
        try {
          return apply(callback, this, given);
        } finally {
          if (followed?.endTick() && id in scheduled)
            work = scheduled[id] = startWork('an animation', SMALL_STEP * (delay > FRAME ? delay / FRAME : 1));
          // Only now, because Firefox goes on answering the driver while the callback waits in a dialog.
          running.done();
          runningDelay = undefined;
        }
      };
      const id = apply(native, self, args);
      if (work !== UNAWAITED) scheduled[id] = work;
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

/** @type {(longest: number, farthest: number) => (delay: unknown) => Work} */
const timersUpTo = (longest, farthest) => delay => {
  const ms = typeof delay === 'number' || typeof delay === 'string' ? +delay : 0;
  // One that sets itself again for a second is a clock.
  if (ms === LONGEST_TIMER && delay === runningDelay) return UNAWAITED;
  if (ms > longest) return ms > farthest ? UNAWAITED : noteDue(ms);
  const work = startWork('a timer', ms > QUICK_TIMER ? STEP : SMALL_STEP);
  return ms > LONGEST_REACTION ? work : asReaction(work);
};

export function followTimers() {
  // RxJS delays and debounces with an interval, so the first tick counts, unless it is a clock's.
  followFamily({ setTimeout: timersUpTo(LONGEST_TIMER, FARTHEST_DUE), setInterval: timersUpTo(LONGEST_TIMER - 1, 0) }, [
    'clearTimeout',
    'clearInterval',
  ]);
  followFamily({ requestAnimationFrame: () => asReaction(startWork('an animation', SMALL_STEP, frameTimeout())) }, [
    'cancelAnimationFrame',
  ]);
  followFamily({ requestIdleCallback: () => startWork('an idle callback', STEP, FRAME_TIMEOUT) }, [
    'cancelIdleCallback',
  ]);
}
