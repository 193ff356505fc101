// A tail is a timer that only tidies up after a press, so that a reply need not wait for it. Each timer is watched as it
// fires, and the driver remembers the verdicts. See "Tails" in docs/architecture.md.
import { activeElement } from '../dom/flat_tree.js';
import {
  hasEndListener,
  lastTimerRun,
  pendingWork,
  tellDriver,
  timerListeners,
  timers,
  workStarted,
} from '../dom/link.js';
import { mutationListeners } from '../dom/mutations.js';
import { awaitWork } from '../dom/waiting.js';
import { sameNodes } from '../model/node.js';
import { refresh } from '../model/tree.js';
import { LONGEST_TAIL_MS, action } from '../input/action.js';

/** @typedef {import('../dom/link.js').Timer} Timer */

/** By how much a timer that stands in for an animation's last event outlasts that animation. */
const FALLBACK_MARGIN_MS = 10;
const LONGEST_TRIAL_MS = 200;
const END_EVENTS = ['transitionend', 'animationend'];

/** What the driver has learned, as of its last question. */
let known = { tails: new Set(), workers: new Set() };
/** @type {WeakSet<Timer>} */
const dismissed = new WeakSet();
/** @type {Promise<void> | null} */
let trial = null;
/** Those that have fired since the trial began. @type {Timer[]} */
let tried = [];

/** @type {(learned: { tails: string[], workers: string[] }) => void} */
export const recall = ({ tails, workers }) => void (known = { tails: new Set(tails), workers: new Set(workers) });

/** FNV-1a. @param {string} text */
function hashOf(text) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36) + text.length.toString(36);
}

/** A script in the markup is the same script at another address. @param {Timer} timer */
const sourceKey = timer => (timer.hash ??= hashOf(timer.source.replaceAll(location.href.split('#')[0], '')));
/** @param {Timer} timer */
const controlKey = timer => `${sourceKey(timer)} ${hashOf(action.press?.control ?? '')}`;

/** One that removes a ripple is known wherever it is set. @param {Timer} timer */
const isRipple = timer => known.tails.has(sourceKey(timer)) && !known.workers.has(sourceKey(timer));

/** Any other is known only after a press on the same control. @type {(timer: Timer | undefined) => boolean} */
export const isTail = timer =>
  timer !== undefined &&
  (isRipple(timer) || (known.tails.has(controlKey(timer)) && !known.workers.has(sourceKey(timer))));

/**
 * Libraries read how long an element's animation takes, listen for its end, and set a timer for just after that, in case
 * the event never comes.
 * @type {(timer: Timer | undefined) => boolean}
 */
export function isFallback(timer) {
  if (!timer?.styled || !hasEndListener.has(timer.styled)) return false;
  return timer.styled.getAnimations().some(({ effect }) => {
    const margin = timer.delay - Number(effect?.getComputedTiming().endTime);
    return margin > 0 && margin <= FALLBACK_MARGIN_MS;
  });
}

/** For a fallback whose event is sure to come. @param {Timer | undefined} timer */
export const dismiss = timer => void (timer && dismissed.add(timer));
/** @param {Timer | undefined} timer */
export const isDismissed = timer => timer !== undefined && dismissed.has(timer);

/** Until the page has shown a result, any timer may be the one that will. */
export const hasAnswered = () => action.press !== undefined && !sameNodes(action.press.tree, refresh('nearby'));

/** What a page can change, or save, without showing it. */
function unseenState() {
  try {
    return JSON.stringify([location.href, document.title, document.cookie, localStorage, sessionStorage]);
  } catch {
    return location.href; // A sandboxed frame has no storage.
  }
}

/** @param {MutationRecord} record */
function touchesOnlyRipple({ type, target, addedNodes, removedNodes }) {
  if (type === 'childList') return !addedNodes.length && [...removedNodes].every(node => !node.textContent);
  return (
    target instanceof Element &&
    !target.textContent &&
    (!target.isConnected || getComputedStyle(target).pointerEvents === 'none')
  );
}

/** Compares the page before the callbacks with the page after them and what they cause at once. */
async function tryTimers() {
  const tree = refresh('changed');
  const [tested, state, focused, work, set] = [action, unseenState(), activeElement(), workStarted(), timers.length];
  /** @type {Map<Timer | undefined, MutationRecord[]>} */
  const changes = new Map();
  /** @param {MutationRecord[]} records */
  const note = records => changes.set(lastTimerRun(), [...(changes.get(lastTimerRun()) ?? []), ...records]);
  // What the page does about an animation's end is not the timers' doing.
  const stopNoting = () => mutationListeners.delete(note);
  mutationListeners.add(note);
  for (const type of END_EVENTS) addEventListener(type, stopNoting, true);
  tellDriver('trial', {});
  await awaitWork(LONGEST_TRIAL_MS, ({ isContinuation }) => isContinuation);
  stopNoting();
  for (const type of END_EVENTS) removeEventListener(type, stopNoting, true);
  const [judged, successors] = [tried, timers.slice(set)];
  [trial, tried] = [null, []];
  if (action !== tested) return;

  const isIdle =
    workStarted() - work === successors.length &&
    !pendingWork().some(({ isContinuation }) => isContinuation) &&
    activeElement() === focused &&
    unseenState() === state &&
    sameNodes(tree, refresh('changed'));
  for (const timer of judged) {
    const records = changes.get(timer) ?? [];
    // One that did nothing may be a debounce that had nothing to do this time.
    const hasTidied = (records.length > 0 || timer.goesOn === true) && successors.every(isTail);
    const hasRippled = hasTidied && !timer.goesOn && records.every(touchesOnlyRipple) && successors.every(isRipple);
    const hasGrown = isTail(timer) && (!successors.every(isTail) || (isRipple(timer) && hasTidied && !hasRippled));
    const tail = !hasTidied ? '' : hasRippled ? sourceKey(timer) : controlKey(timer);
    tellDriver('verdict', { source: sourceKey(timer), tail, isWorker: !isIdle || hasGrown });
  }
}

export function watchTimers() {
  timerListeners.add(timer => {
    if (!action.press || !timer.source || dismissed.has(timer) || known.workers.has(sourceKey(timer))) return;
    tried.push(timer);
    trial ??= tryTimers();
  });
}

/** Resolves when no timer is being judged. */
export const trialEnded = () => trial;

/** A class that is still to be removed may keep the page from taking input. @type {import('runtime').Methods['awaitTails']} */
export const awaitTails = ({ all }) =>
  awaitWork(LONGEST_TAIL_MS, ({ timer }) => !timer || (!dismissed.has(timer) && (all || !isRipple(timer))));
