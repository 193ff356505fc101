// Which unfinished work descends from the current action. Work takes the lineage that is current when it is
// scheduled, and gives it back to its callback. See "Settling" in docs/architecture.md.
import { channel, tell } from './channel.js';
import { clearTimer, emptyTable, listen, microtask, setTimer } from './natives.js';

/** @typedef {{ action: number, depth: number }} Lineage */
/** @typedef {{ lineage: Lineage | null, key: number, done: () => void }} Work */

const MAX_DEPTH = 80;
/** What a step down a chain costs: it is followed for 8 timers or requests, or 80 animation frames. */
export const STEP = 10;
export const SMALL_STEP = 1;
/** No hook marks the end of a task's promise callbacks, so a lineage lasts for this many of them. */
const PROMISE_HOPS = 24;

/** What nobody waits for. @type {Work} */
export const BACKGROUND = { lineage: null, key: 0, done() {} };

/**
 * Given to tasks that cannot be followed, such as input events and messages. Blaming the action for them errs on the
 * side of waiting. Loading the document is its first action.
 * @type {Lineage | null}
 */
let ambient = { action: 0, depth: 0 };
/** @type {Lineage | null} */
let current = ambient;
let actions = 0;
let hopsLeft = 0;
let lastKey = 0;
let lastResumed = 0;
/** Counts the work that is a step down a chain, and no mere continuation of other work. */
let steps = 0;
let unfinished = 0;
/** How much of the unfinished work the isolated world may have chosen not to wait for. */
let mostTails = 0;
/** @type {Record<number, string>} */
let labels = emptyTable();
/** Of the unfinished work, what a page does at once about a key. @type {Record<number, true>} */
let reactions = emptyTable();

/** What the action has asked for so far. @type {Record<string, true>} */
let requested = emptyTable();

export const lastAction = () => actions;
export const isCausedByAction = () => current !== null && current.action === ambient?.action;

/**
 * Notes that the current code has started some work. Past `timeout`, nobody waits for it any longer.
 * @param {string} label
 * @param {number} cost
 * @param {number} [timeout]
 * @param {() => void} [onTimeout]
 * @returns {Work}
 */
export function startWork(label, cost, timeout, onTimeout) {
  if (!current || !isCausedByAction()) return BACKGROUND;
  const lineage = { action: current.action, depth: current.depth + cost };
  if (lineage.depth > MAX_DEPTH) {
    tell('unfollowed', `${label} that keeps repeating`);
    return BACKGROUND;
  }
  const key = ++lastKey;
  labels[key] = `${cost} ${label}`;
  if (cost) steps++;
  unfinished++;
  let timer = 0;
  const done = () => {
    if (timer) clearTimer(timer);
    delete reactions[key];
    if (key in labels && delete labels[key] && (--unfinished <= mostTails || !cost)) tell('idle');
  };
  const giveUp = () => {
    if (key in labels) onTimeout?.();
    done();
  };
  if (timeout) timer = setTimer(giveUp, timeout);
  return { lineage, key, done };
}

/** For work that may turn out to be a tail. */
export const watchEnd = () => void mostTails++;

/** Marks the work that has just been started. @type {(work: Work) => Work} */
export function asReaction(work) {
  if (work !== BACKGROUND) reactions[work.key] = true;
  return work;
}

/** A poll asks for one address again and again, but for its numbers. A long start-up asks for each once. @type {(address: string) => Work} */
export function startRequest(address) {
  const shape = `${address}`.replace(/\?.*|\d+/g, '');
  const isNew = isCausedByAction() && !(shape in requested);
  if (isNew) requested[shape] = true;
  return startWork(`request ${address}`, isNew ? SMALL_STEP : STEP);
}

/** Makes the code that runs next, and the promise callbacks that it frees, descend from `work`. @param {Work} work */
export function resume({ lineage, key }) {
  lastResumed = key;
  if (!ambient) return;
  if (lineage?.action === ambient.action) {
    current = ambient = lineage;
    return;
  }
  current = null;
  if (hopsLeft === 0) microtask(hop);
  hopsLeft = PROMISE_HOPS;
}

function hop() {
  if (--hopsLeft > 0) microtask(hop);
  else current = ambient;
}

/** @type {(work: Work) => void} */
export function finish(work) {
  resume(work);
  work.done();
}

export function serveWork() {
  /** @param {Lineage | null} lineage */
  const reset = lineage => {
    current = ambient = lineage;
    labels = emptyTable();
    reactions = emptyTable();
    requested = emptyTable();
    unfinished = mostTails = 0;
    tell('idle');
  };
  listen(channel, 'begin', () => reset({ action: ++actions, depth: 0 }));
  listen(channel, 'end', () => reset(null));
  listen(channel, 'poll-work', () => {
    for (const key in labels) tell('answer', `${key} ${labels[key]}`);
  });
  listen(channel, 'poll-started', () => tell('answer', `${steps}`));
  listen(channel, 'poll-resumed', () => tell('answer', `${lastResumed}`));
  listen(channel, 'poll-reactions', () => {
    for (const key in reactions) return tell('answer', key);
  });
  listen(channel, 'poll-cause', () => isCausedByAction() || tell('answer'));
}
