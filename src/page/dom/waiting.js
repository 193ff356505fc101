// Waits that are each bounded, and work in a frame that allows no scripts.
import { nextIdle, pendingWork } from './link.js';
import { mutationListeners, mutations } from './mutations.js';

/**
 * In a frame that allows no scripts, setTimeout never calls back, and logs an error. A signal's timeout does.
 * @type {(ms?: number) => Promise<void>}
 */
export const delay = (ms = 0) =>
  new Promise(resolve => AbortSignal.timeout(Math.max(0, Math.ceil(ms))).addEventListener('abort', () => resolve()));

/** Returns whether it came to hold in time. @type {(holds: () => boolean, ms: number) => Promise<boolean>} */
export async function until(holds, ms) {
  const end = performance.now() + ms;
  while (!holds() && performance.now() < end) await delay();
  return holds();
}

/** @type {(promise: Promise<unknown>, ms: number) => Promise<unknown>} */
export const orAfter = (promise, ms) => Promise.race([Promise.allSettled([promise]), delay(ms)]);

/** @type {MessageChannel | undefined} */
let hops;
/** @type {(() => void)[]} */
const hopWaiters = [];

/** Lets one task of each message channel run. @returns {Promise<void>} */
function hop() {
  if (!hops) {
    hops = new MessageChannel();
    hops.port1.addEventListener('message', () => hopWaiters.shift()?.());
    hops.port1.start();
  }
  hops.port2.postMessage(0);
  return new Promise(resolve => hopWaiters.push(resolve));
}

/** Some tasks cannot be followed, such as a message to a window; each hop lets one run. */
const QUIET_HOPS = 2;
const MOST_HOPS = 200;

/** Bounded, because a frame that is out of view is not drawn. @param {number} count */
export async function framesPassed(count) {
  for (let passed = 0; passed < count; passed++) await orAfter(new Promise(requestAnimationFrame), 100);
}

/** @returns {Promise<boolean>} Whether the page stayed unchanged for a few tasks. */
export async function drainTasks() {
  for (let quiet = 0, all = 0; quiet < QUIET_HOPS; all++) {
    if (all === MOST_HOPS) return false;
    const before = mutations;
    await hop();
    quiet = mutations === before ? quiet + 1 : 0;
  }
  return true;
}

/**
 * Lets the work that the action has started so far end, for up to `ms`.
 * @param {number} ms
 * @param {(work: import('./link.js').Work) => boolean} [counts]
 */
export async function awaitWork(ms, counts = ({ timer }) => !timer || timer.delay <= ms) {
  const until = performance.now() + ms;
  await drainTasks();
  while (pendingWork().some(counts) && performance.now() < until) {
    await orAfter(nextIdle(), until - performance.now());
    await drainTasks();
  }
}

/** Resolves with the next mutation, or after `ms`: much can change without one. @param {{ ms: number }} options */
export async function untilChange({ ms }) {
  let listener = () => {};
  await orAfter(new Promise(resolve => mutationListeners.add((listener = () => resolve(null)))), ms);
  mutationListeners.delete(listener);
  // A page that never stops changing must not be asked again faster than it can draw.
  await framesPassed(1);
}
