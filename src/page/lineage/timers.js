// Follows timers and animation frames.
import { tell } from './channel.js';
import { apply, emptyTable, unbound, wrap } from './natives.js';
import { schedule, unschedule } from './schedule.js';
import { describeTimer } from './sources.js';
import { BACKGROUND, SMALL_STEP, STEP, asReaction, resume, startWork } from './work.js';

/** @typedef {import('./work.js').Work} Work */

/** A longer timer dismisses a toast or ends a session; it does not finish an action. */
const LONGEST_TIMER = 1000;
const QUICK_TIMER = 20;
/** Shorter than the time between a fast typist's keys. */
const LONGEST_REACTION = 50;
/** A frame that is out of view gets no animation frames. */
export const FRAME_TIMEOUT = 100;
/** A page that shows always gets them, and idle time too, though late on a busy machine. */
const frameTimeout = () => (window === top && !document.hidden ? LONGEST_TIMER : FRAME_TIMEOUT);

/** That of the timer whose callback is running. @type {unknown} */
let runningDelay;
/** The intervals that may be tails, until they have ticked or are cancelled. @type {Record<number, true>} */
const freshIntervals = emptyTable();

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

/** Runs a callback as the work that was started for it. @type {(work: Work, callback: Function, self: unknown, args: unknown[]) => unknown} */
function runAs(work, callback, self, args) {
  resume(work);
  try {
    return apply(callback, self, args);
  } finally {
    // Only because Firefox goes on answering the driver while the callback waits in a dialog.
    work.done();
  }
}

/** The work of each callback that is still to come, by its id. @type {(cancellers: string[], cancelled?: (id: number) => void) => Record<number, Work>} */
function cancellableWork(cancellers, cancelled) {
  /** @type {Record<number, Work>} */
  const scheduled = emptyTable();
  for (const name of cancellers) {
    wrap(window, name, (native, self, args) => {
      const id = typeof args[0] === 'number' || typeof args[0] === 'string' ? +args[0] : 0;
      scheduled[id]?.done();
      delete scheduled[id];
      cancelled?.(id);
      return apply(native, self, args);
    });
  }
  return scheduled;
}

/** @type {(ms: number, repeats: boolean) => Work} */
function timerWork(ms, repeats) {
  // RxJS delays and debounces with an interval, so the first tick counts. A timer that comes every second is a clock.
  const isClock = ms === LONGEST_TIMER && (repeats || ms === runningDelay);
  if (isClock || ms > LONGEST_TIMER) return BACKGROUND;
  const work = startWork('a timer', ms > QUICK_TIMER ? STEP : SMALL_STEP);
  return ms > LONGEST_REACTION ? work : asReaction(work);
}

/** @type {(name: 'setTimeout' | 'setInterval', scheduled: Record<number, Work>) => void} */
function followTimer(name, scheduled) {
  const repeats = name === 'setInterval';
  wrap(window, name, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    const delay = (typeof args[1] === 'number' || typeof args[1] === 'string') && +args[1] > 0 ? +args[1] : 0;
    const animation = repeats && delay <= LONGEST_REACTION ? animationByInterval() : null;
    let work = timerWork(delay, repeats);
    const mayBeTail = work.lineage && !animation && delay > QUICK_TIMER;
    if (mayBeTail) describeTimer(work, delay, callback);
    args[0] = (/** @type {unknown[]} */ ...given) => {
      const running = work;
      const followed = running.lineage && animation;
      if (followed) followed.beginTick();
      else delete scheduled[id];
      work = BACKGROUND;
      unschedule(id);
      runningDelay = delay;
      if (mayBeTail && running.lineage) tell('timer-fires', `${running.key}`);
      try {
        return runAs(running, callback, window, given);
      } finally {
        if (followed?.endTick() && id in scheduled)
          work = scheduled[id] = startWork('an animation', SMALL_STEP * (delay > FRAME ? delay / FRAME : 1));
        if (id in freshIntervals && delete freshIntervals[id]) tell('timer-goes-on', `${running.key}`);
        runningDelay = undefined;
      }
    };
    const id = apply(native, self, args);
    if (work.lineage) scheduled[id] = work;
    if (!repeats) schedule(id, delay);
    else if (mayBeTail) freshIntervals[id] = true;
    return id;
  });
}

/** @type {(name: string, canceller: string, start: () => Work) => void} */
function followCallbacks(name, canceller, start) {
  const scheduled = cancellableWork([canceller]);
  wrap(window, name, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    const work = start();
    /** @type {(this: unknown, given: unknown) => unknown} */
    args[0] = function (given) {
      delete scheduled[id];
      return runAs(work, callback, this, [given]);
    };
    const id = apply(native, self, args);
    if (work.lineage) scheduled[id] = work;
    return id;
  });
}

export function followTimers() {
  const scheduled = cancellableWork(['clearTimeout', 'clearInterval'], id => {
    unschedule(id);
    delete freshIntervals[id];
  });
  followTimer('setTimeout', scheduled);
  followTimer('setInterval', scheduled);
  followCallbacks('requestAnimationFrame', 'cancelAnimationFrame', () =>
    asReaction(startWork('an animation', SMALL_STEP, frameTimeout())),
  );
  followCallbacks('requestIdleCallback', 'cancelIdleCallback', () =>
    startWork('an idle callback', STEP, frameTimeout()),
  );
}
