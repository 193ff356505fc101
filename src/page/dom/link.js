// This world's end of the channel to the lineage script. The page may have broken the other end, so nothing here
// waits on it without a bound.
import { noteRoot } from './flat_tree.js';
import { touch } from './mutations.js';

/** @type {EventTarget & { parentNode?: Node | null }} */
let channel = new EventTarget();
/** @type {string[]} */
let pending = [];
let unfollowed = '';
let wakeOnIdle = () => {};

/** @type {WeakSet<Element>} */
export const hasClickListener = new WeakSet();
/** @type {WeakSet<Element>} */
export const hasWheelListener = new WeakSet();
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

/** @param {Event} offer */
function accept(offer) {
  channel = passedNode(offer);
  channel.addEventListener('pending', event => pending.push(detailOf(event)));
  channel.addEventListener('unfollowed', event => (unfollowed = detailOf(event)));
  channel.addEventListener('answer', event => answers.push(detailOf(event)));
  channel.addEventListener('chooser', event => (transfers.chooser = passedNode(event)));
  channel.addEventListener('copied', event => {
    transfers.copied = wholeDetailOf(event) || null;
    tellDriver('copied', { text: wholeDetailOf(event) });
  });
  channel.addEventListener('files-read', () => transfers.reads++);
  channel.addEventListener('wheel-listener', event => passedNode(event) && hasWheelListener.add(passedNode(event)));
  channel.addEventListener('idle', () => wakeOnIdle());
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
  channel.dispatchEvent(new Event('begin'));
}

export const endLineage = () => void channel.dispatchEvent(new Event('end'));

/** @returns {string[]} The work, if any, whose chain went on for too long to follow. */
export function takeUnfollowed() {
  const work = unfollowed ? [`${unfollowed} that keeps repeating`] : [];
  unfollowed = '';
  return work;
}

/** @returns {string[]} What the action started and has not finished. */
export function pendingWork() {
  pending = [];
  channel.dispatchEvent(new Event('poll'));
  return pending;
}

/** @returns {Promise<void>} */
export const nextIdle = () => new Promise(resolve => (wakeOnIdle = resolve));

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
