// This world's end of the channel to the lineage script. The page may have broken the other end, so nothing here
// waits on it without a bound.
import { noteRoot } from './flat_tree.js';
import { touch } from './mutations.js';

/**
 * A timer of the action's that is long enough to be worth passing over.
 * @typedef {object} Timer
 * @property {number} key
 * @property {number} delay
 * @property {string} source Its callback's text, and the calls that set it.
 * @property {string} [hash] Of its source.
 * @property {boolean} [goesOn] It is an interval that its first tick did not stop, and so no debounce.
 * @property {Element} [styled] The element whose style the page read just before it set the timer.
 */
/** @typedef {{ label: string, isContinuation: boolean, timer: Timer | undefined }} Work */

/** @type {EventTarget & { parentNode?: Node | null }} */
let channel = new EventTarget();
let unfollowed = '';
/** @type {(() => void)[]} */
const idleWaiters = [];
/** @type {Timer[]} */
export const timers = [];
/** They are called just before a timer's callback. @type {Set<(timer: Timer) => void>} */
export const timerListeners = new Set();

/** @type {WeakSet<Element>} */
export const hasClickListener = new WeakSet();
/** @type {WeakSet<Element>} */
export const hasWheelListener = new WeakSet();
/** For the end of a transition or an animation. @type {WeakSet<Element>} */
export const hasEndListener = new WeakSet();
/** What the page has done with files and the clipboard. */
export const transfers = {
  /** @type {HTMLInputElement | null} */
  chooser: null,
  /** @type {string | null} */
  copied: null,
  reads: 0,
};
/** @type {string[]} */
let answers = [];

/** @type {(event: Event) => any} */
const passedNode = event => /** @type {FocusEvent} */ (event).relatedTarget;
/** @type {(event: Event) => string} */
const wholeDetailOf = event => String(/** @type {CustomEvent} */ (event).detail);
/** @type {(event: Event) => string} */
const detailOf = event => wholeDetailOf(event).slice(0, 200);

/** @type {(key: string) => Timer | undefined} */
const timerOf = key => timers.findLast(timer => timer.key === Number(key));

/** @param {Event} offer */
function accept(offer) {
  channel = passedNode(offer);
  channel.addEventListener('timer', event => {
    const [key, delay, ...source] = wholeDetailOf(event).split(' ');
    timers.push({ key: Number(key), delay: Number(delay), source: source.join(' ') });
  });
  channel.addEventListener('timer-style', event => Object.assign(timers.at(-1) ?? {}, { styled: passedNode(event) }));
  channel.addEventListener('timer-fires', event => {
    const timer = timerOf(detailOf(event));
    if (timer) for (const listener of timerListeners) listener(timer);
  });
  channel.addEventListener('timer-goes-on', event => Object.assign(timerOf(detailOf(event)) ?? {}, { goesOn: true }));
  channel.addEventListener('end-listener', event => passedNode(event) && hasEndListener.add(passedNode(event)));
  channel.addEventListener('unfollowed', event => (unfollowed = detailOf(event)));
  channel.addEventListener('answer', event => answers.push(detailOf(event)));
  channel.addEventListener('chooser', event => (transfers.chooser = passedNode(event)));
  channel.addEventListener('copied', event => {
    transfers.copied = wholeDetailOf(event) || null;
    tellDriver('copied', { text: wholeDetailOf(event) });
  });
  channel.addEventListener('popup', () => tellDriver('popup', {}));
  channel.addEventListener('request-modes', event => {
    const [, credentials, redirect, address] = /(\S*) (\S*) (.*)/s.exec(wholeDetailOf(event)) ?? [];
    const url = URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI).href : '';
    if (url.startsWith('http')) tellDriver('request', { credentials, redirect, url: url.split('#')[0], origin });
  });
  channel.addEventListener('files-read', () => transfers.reads++);
  channel.addEventListener('wheel-listener', event => passedNode(event) && hasWheelListener.add(passedNode(event)));
  channel.addEventListener('idle', () => idleWaiters.splice(0).forEach(wake => wake()));
  channel.addEventListener('root', () => channel.parentNode instanceof ShadowRoot && noteRoot(channel.parentNode));
  channel.addEventListener('listener', event => {
    const element = passedNode(event);
    if (!(element instanceof Element) || hasClickListener.has(element)) return;
    hasClickListener.add(element);
    touch(element, false);
  });
}

export function connectToMainWorld() {
  addEventListener('tiller-channel', accept, { once: true });
  dispatchEvent(new Event('tiller-hello'));
}

export function beginLineage() {
  unfollowed = '';
  timers.length = 0;
  channel.dispatchEvent(new Event('begin'));
}

export const endLineage = () => void channel.dispatchEvent(new Event('end'));

/** @returns {string[]} The work, if any, that was given up on. */
export function takeUnfollowed() {
  const work = unfollowed ? [unfollowed] : [];
  unfollowed = '';
  return work;
}

/** @returns {Work[]} What the action started and has not finished. */
export const pendingWork = () =>
  poll('work').map(answer => {
    const [key, cost, ...label] = answer.split(' ');
    return { label: label.join(' '), isContinuation: cost === '0', timer: timerOf(key) };
  });

/** Grows by one with each piece of work that an action starts, but for continuations. */
export const workStarted = () => Number(poll('started')[0]);

/** The timer whose callback has run last, unless other work has run since. */
export const lastTimerRun = () => timerOf(poll('resumed')[0]);

/** Resolves when work ends, and what is left may all be timers. @returns {Promise<void>} */
export const nextIdle = () => new Promise(resolve => idleWaiters.push(resolve));

/** @type {(question: string) => string[]} */
function poll(question) {
  answers = [];
  channel.dispatchEvent(new Event(`poll-${question}`));
  return answers;
}

/** Whether a short timer or a frame that the action asked for is still to come. */
export const isReacting = () => poll('reactions').length > 0;
/** Those that the last action set, and that are still to fire. */
export const ownTimers = () =>
  poll('timers').map(answer => {
    const [left, delay] = answer.split(' ').map(Number);
    return { left, delay };
  });
/** Whether the code that has just run descends from no action. */
export const isBackgroundRunning = () => poll('cause').length > 0;

/** Tells the driver something at once, since an answer would be lost with a document that leaves. @type {(kind: string, details: object) => void} */
export const tellDriver = (kind, details) =>
  /** @type {any} */ (globalThis).tillerAnnounce?.(JSON.stringify({ kind, ...details }));
