// Waits until the work that an action caused in this document has ended.
import {
  LONGEST_ANIMATION,
  disownAnimations,
  finishAnimations,
  mayChangeThePage,
  ownAnimations,
  runningAnimations,
  timeLeft,
} from './animations.js';
import { delay } from './delay.js';
import { hasLeftFilled, rereadFilled } from './corrections.js';
import { followPress, guardVerdict, takeWitnessed } from './guard.js';
import { releaseKeys } from './keyguard.js';
import { beginLineage, endLineage, nextIdle, ownTimers, pendingWork, takeUnfollowed } from './link.js';
import { setActing } from './restless.js';
import { mutationListeners } from './watch.js';

/** Frameworks schedule through message channels, which the lineage script cannot follow; each hop lets one such task run. */
const QUIET_HOPS = 2;
const MOST_HOPS = 200;
const LOAD_TIMEOUT = 2000;
const SCROLL_ECHO = 50;
const LONGEST_PRESS = 150;
const LONGEST_CORRECTION = 1500;
/** As for a timer. */
const LONGEST_REFRESH = 1000;
const DWELL = 70;
const REFRESH_MARGIN = 200;
/** A longer timer mostly dismisses what the action has shown, and is told of only when it has shown nothing. */
const NEAR_TIMER = 2500;
const FARTHEST_DUE = 10_000;

/** @type {Set<string>} Work that is no longer awaited. One action may ask several times, and each answer names it. */
const givenUp = new Set();
let scrolledAt = -Infinity;
let mutations = 0;
let mutationsBefore = -1;
let downloadsAsked = 0;
let wasLeftPending = false;

const hops = new MessageChannel();
/** @type {(() => void)[]} */
const hopWaiters = [];
hops.port1.addEventListener('message', () => hopWaiters.shift()?.());
hops.port1.start();

/** @returns {Promise<void>} */
const hop = () =>
  new Promise(resolve => {
    hopWaiters.push(resolve);
    hops.port2.postMessage(0);
  });

const ignore = () => {};
/** @type {(promise: Promise<unknown>, ms: number) => Promise<void>} */
const orAfter = (promise, ms) => Promise.race([promise.then(ignore, ignore), delay(ms)]);

/** Bounded, because a frame that is out of view is not drawn. @param {number} count */
export async function framesPassed(count) {
  for (let passed = 0; passed < count; passed++) await orAfter(new Promise(requestAnimationFrame), 100);
}

export function watchActivity() {
  // A link with `download` starts no navigation that the driver would see.
  /** @type {any} */ (window).navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
    if (typeof event.downloadRequest === 'string') downloadsAsked++;
  });
  addEventListener('scroll', () => (scrolledAt = performance.now()), { capture: true, passive: true });
  mutationListeners.add(() => mutations++);
}

export const hasJustScrolled = () => performance.now() - scrolledAt < SCROLL_ECHO;

export function beginAction() {
  givenUp.clear();
  guardVerdict();
  releaseKeys();
  setActing(true);
  mutationsBefore = mutations;
  disownAnimations();
  beginLineage();
}

/** @type {(state: DocumentReadyState, ms: number) => Promise<void>} */
async function untilLeaves(state, ms) {
  if (document.readyState !== state) return;
  await orAfter(new Promise(resolve => document.addEventListener('readystatechange', resolve, { once: true })), ms);
}

/** @returns {Promise<boolean>} Whether the page stayed unchanged for a few tasks. */
async function drainTasks() {
  for (let quiet = 0, all = 0; quiet < QUIET_HOPS; all++) {
    if (all === MOST_HOPS) return false;
    const before = mutations;
    await hop();
    quiet = mutations === before ? quiet + 1 : 0;
  }
  return true;
}

/** Lets the work that the action has started so far end, for up to `ms`. @param {number} ms */
async function awaitWork(ms) {
  const until = performance.now() + ms;
  await drainTasks();
  while (pendingWork().length && performance.now() < until) {
    await orAfter(nextIdle(), until - performance.now());
    await drainTasks();
  }
}

/** Lets the quick work that a press has started end. Gives the point for the release, if the target has moved. */
export async function holdPress() {
  await awaitWork(LONGEST_PRESS);
  return followPress();
}

/** Call once the focus has moved, and before the action's own input: a field that was filled may now correct itself. */
export async function awaitCorrection() {
  if (!hasLeftFilled()) return;
  await awaitWork(LONGEST_CORRECTION);
  rereadFilled();
}

let gaveUpOnLoad = false;

/** What a <meta> has asked for. `ms` is negative when there is none to come. */
function nextRefresh() {
  // Only a new document is searched whole, since that takes as long as the page is.
  const searched = mutationsBefore < 0 ? document : document.head;
  const content = searched?.querySelector('meta[http-equiv=refresh i]')?.getAttribute('content') ?? '';
  const seconds = parseFloat(content);
  const [loading] = /** @type {PerformanceNavigationTiming[]} */ (
    seconds ? performance.getEntriesByType('navigation') : []
  );
  const ms = loading ? loading.loadEventEnd + seconds * 1000 - performance.now() : -1;
  return { ms, leadsOn: /[;,]\s*\S/.test(content) };
}

/** Milliseconds until the first of the action's timers that are too long to wait for; Infinity for none. */
const nextDue = () =>
  ownTimers()
    .filter(timer => timer.delay > LONGEST_REFRESH && timer.delay <= FARTHEST_DUE)
    .reduce((first, timer) => Math.min(first, timer.left), Infinity);

/** @returns {import('runtime').Due | null} */
function dueWork() {
  const refresh = nextRefresh().ms;
  if (refresh > 0 && (mutationsBefore < 0 || refresh < NEAR_TIMER)) return { isRefresh: true, ms: refresh };
  const ms = nextDue();
  return ms < (mutations === mutationsBefore ? Infinity : NEAR_TIMER)
    ? { isRefresh: false, ms: Math.max(ms, 0) }
    : null;
}

/** Whether nothing that is known of is about to change the page. */
export const isAtRest = () =>
  document.readyState === 'complete' &&
  !wasLeftPending &&
  nextDue() === Infinity &&
  !runningAnimations().some(animation => timeLeft(animation) < Infinity);

/**
 * `frames` are awaited first, after scrolling or resizing. The answer's `pending` is what had not finished in time.
 * @type {import('runtime').Methods['settle']}
 */
export async function settle({ ms, frames, finishesAnimations }) {
  const verdict = guardVerdict();
  releaseKeys();
  const began = performance.now();
  const left = () => Math.max(0, began + ms - performance.now());
  if (!gaveUpOnLoad) {
    await untilLeaves('loading', left());
    await untilLeaves('interactive', Math.min(left(), LOAD_TIMEOUT));
  }
  if (!gaveUpOnLoad && document.readyState !== 'complete') {
    gaveUpOnLoad = true;
    givenUp.add('the page has not finished loading');
  }
  await framesPassed(frames);
  const refresh = nextRefresh();
  if (refresh.leadsOn && refresh.ms > 0 && refresh.ms <= LONGEST_REFRESH)
    await delay(Math.min(left(), refresh.ms + REFRESH_MARGIN));

  /** @type {string[]} */
  let pending;
  let waited = false;
  for (;;) {
    await drainTasks();
    pending = pendingWork();
    const animations = pending.length ? [] : ownAnimations().filter(mayChangeThePage);
    const isScrolling = scrolledAt > began && hasJustScrolled();
    const isBusy = pending.length > 0 || animations.length > 0;
    if (!left() || !(isBusy || isScrolling)) {
      if (animations.length) pending = ['an animation'];
      break;
    }
    waited = true;
    // Animations are finished only once nothing else is under way, so their events overtake no timer or request.
    const finishes = finishesAnimations && !isScrolling && !pending.length;
    if (finishes) finishAnimations();
    if (isScrolling || finishes) await framesPassed(1);
    else if (pending.length) await orAfter(nextIdle(), left());
    else await orAfter(Promise.race(animations.map(animation => animation.finished)), Math.min(left(), 100));
  }
  rereadFilled();
  const downloads = downloadsAsked;
  downloadsAsked = 0;
  for (const work of takeUnfollowed()) givenUp.add(work);
  wasLeftPending = pending.length > 0;
  return {
    verdict,
    events: takeWitnessed(),
    waited,
    downloads,
    pending: [...new Set([...pending, ...givenUp])],
    due: dueWork(),
  };
}

/** What the action left running is background from now on. */
export function endAction() {
  givenUp.clear();
  guardVerdict();
  releaseKeys();
  takeWitnessed();
  setActing(false);
  endLineage();
}

/** Resolves with the next mutation, or after `ms`: much can change without one. @param {{ ms: number }} options */
export async function untilChange({ ms }) {
  let listener = () => {};
  await orAfter(new Promise(resolve => mutationListeners.add((listener = () => resolve(null)))), ms);
  mutationListeners.delete(listener);
  // A page that never stops changing must not be asked again faster than it can draw.
  await framesPassed(1);
}

/** Over a drop target. A list may look at the pointer only on a timer, and not at all while its items move. */
export async function dwell() {
  await delay(DWELL);
  const moving = ownAnimations().filter(mayChangeThePage);
  await orAfter(Promise.allSettled(moving.map(animation => animation.finished)), LONGEST_ANIMATION);
}
