// Waits until the work that an action caused in this document has ended.
import {
  LONGEST_ANIMATION_MS,
  finishAnimations,
  mayChangeThePage,
  ownAnimations,
  runningAnimations,
  timeLeft,
} from '../dom/animations.js';
import { nextIdle, ownTimers, pendingWork, takeUnfollowed } from '../dom/link.js';
import { delay, drainTasks, framesPassed, orAfter } from '../dom/waiting.js';
import { action, givenUp, hasJustScrolled, hasPageChanged, mutationsBefore, scrolledAt } from '../input/action.js';
import { rereadFilled } from '../input/corrections.js';
import { guardVerdict, takeWitnessed } from '../input/guard.js';
import { releaseKeys } from '../input/keyguard.js';
import { dismiss, hasAnswered, isDismissed, isFallback, isTail, recall, trialEnded } from './tails.js';

const LOAD_TIMEOUT_MS = 2000;
/** A refresh is awaited only if it is due within this time. */
const LONGEST_REFRESH_MS = 1000;
const DWELL_MS = 70;
const REFRESH_MARGIN_MS = 200;
/** A longer timer mostly dismisses what the action has shown, and is told of only when it has shown nothing. */
const NEAR_TIMER_MS = 2500;
const FARTHEST_DUE_MS = 10_000;

let downloadsAsked = 0;
let wasLeftPending = false;
/** The action that the last answer was about, unless another frame has sent a message since. @type {object | null} */
let answeredFor = null;

export const watchMessages = () => addEventListener('message', () => (answeredFor = null), true);

export function watchDownloads() {
  // A link with `download` starts no navigation that the driver would see.
  /** @type {any} */ (window).navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
    if (typeof event.downloadRequest === 'string') downloadsAsked++;
  });
}

/** @type {(state: DocumentReadyState, ms: number) => Promise<void>} */
async function untilLeaves(state, ms) {
  if (document.readyState !== state) return;
  await orAfter(new Promise(resolve => document.addEventListener('readystatechange', resolve, { once: true })), ms);
}

let gaveUpOnLoad = false;

/** What a <meta> or the Refresh `header` has asked for. `ms` is negative when there is none to come. @param {string} header */
function nextRefresh(header) {
  // Only a new document is searched whole, since that takes as long as the page is.
  const searched = mutationsBefore < 0 ? document : document.head;
  const content = searched?.querySelector('meta[http-equiv=refresh i]')?.getAttribute('content') ?? header;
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
    .filter(timer => timer.delay > LONGEST_REFRESH_MS && timer.delay <= FARTHEST_DUE_MS)
    .reduce((first, timer) => Math.min(first, timer.left), Infinity);

/** @type {(refreshHeader: string) => import('runtime').Due | null} */
function dueWork(refreshHeader) {
  const refresh = nextRefresh(refreshHeader).ms;
  if (refresh > 0 && (mutationsBefore < 0 || refresh < NEAR_TIMER_MS)) return { isRefresh: true, ms: refresh };
  const ms = nextDue();
  return ms < (hasPageChanged() ? NEAR_TIMER_MS : Infinity) ? { isRefresh: false, ms: Math.max(ms, 0) } : null;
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
export async function settle({ ms, frames, finishesAnimations, refreshHeader, tails, workers }) {
  recall({ tails, workers });
  const verdict = guardVerdict();
  releaseKeys();
  const began = performance.now();
  const left = () => Math.max(0, began + ms - performance.now());
  if (!gaveUpOnLoad) {
    await untilLeaves('loading', left());
    await untilLeaves('interactive', Math.min(left(), LOAD_TIMEOUT_MS));
  }
  if (!gaveUpOnLoad && document.readyState !== 'complete') {
    gaveUpOnLoad = true;
    givenUp.add('the page has not finished loading');
  }
  await framesPassed(frames);
  const refresh = nextRefresh(refreshHeader);
  if (refresh.leadsOn && refresh.ms > 0 && refresh.ms <= LONGEST_REFRESH_MS)
    await delay(Math.min(left(), refresh.ms + REFRESH_MARGIN_MS));

  /** @type {string[]} */
  let pending;
  for (;;) {
    await drainTasks();
    await trialEnded();
    const unfinished = pendingWork().filter(({ timer }) => !isDismissed(timer));
    const work = unfinished.filter(({ timer }) => !isTail(timer));
    // Animations are finished only once nothing else is under way, so their events overtake no timer or request.
    const isOnlyAnimating = work.every(({ timer }) => finishesAnimations && isFallback(timer));
    const animations = isOnlyAnimating ? ownAnimations().filter(mayChangeThePage) : [];
    const isScrolling = scrolledAt > began && hasJustScrolled();
    const isBusy = work.length > 0 || animations.length > 0 || isScrolling;
    if (!left() || (!isBusy && (!unfinished.length || hasAnswered()))) {
      pending = animations.length ? ['an animation'] : work.map(({ label }) => label);
      action.hasTails = unfinished.length > work.length;
      break;
    }
    answeredFor = null;
    const finishes = finishesAnimations && isBusy && isOnlyAnimating && !isScrolling;
    if (finishes) {
      finishAnimations();
      for (const { timer } of work) dismiss(timer);
    }
    if (isScrolling || finishes) await framesPassed(1);
    else if (!animations.length) await orAfter(nextIdle(), left());
    else await orAfter(Promise.race(animations.map(animation => animation.finished)), Math.min(left(), 100));
  }
  rereadFilled();
  const downloads = downloadsAsked;
  downloadsAsked = 0;
  for (const work of takeUnfollowed()) givenUp.add(work);
  wasLeftPending = pending.length > 0;
  const wasActive = answeredFor !== action;
  answeredFor = action;
  return {
    verdict,
    events: takeWitnessed(),
    wasActive,
    hasTails: action.hasTails ?? false,
    downloads,
    pending: [...new Set([...pending, ...givenUp])],
    due: dueWork(refreshHeader),
  };
}

/** Over a drop target. A list may look at the pointer only on a timer, and not at all while its items move. */
export async function dwell() {
  await delay(DWELL_MS);
  const moving = ownAnimations().filter(mayChangeThePage);
  await orAfter(Promise.allSettled(moving.map(animation => animation.finished)), LONGEST_ANIMATION_MS);
}
