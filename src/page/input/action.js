// One action in this document: where it begins, and what it has set off.
import { disownAnimations } from '../dom/animations.js';
import { setActing } from '../dom/busy_regions.js';
import { onScreen } from '../dom/geometry.js';
import { beginLineage, endLineage } from '../dom/link.js';
import { mutations } from '../dom/mutations.js';
import { awaitWork } from '../dom/waiting.js';
import { followPress, guardVerdict, takeWitnessed } from './guard.js';
import { releaseKeys } from './keyguard.js';

const SCROLL_QUIET_MS = 50;
const LONGEST_PRESS_MS = 150;
/** For how long the work that an action's tails start is still followed. */
export const LONGEST_TAIL_MS = 3000;
export let scrolledAt = -Infinity;
/** Negative until the first action after loading. */
export let mutationsBefore = -1;
/** Work that is no longer awaited. One action may ask several times, and each answer names it. @type {Set<string>} */
export const givenUp = new Set();

/**
 * @typedef {object} Action
 * @property {{ control: string, tree: import('../model/node.js').TreeNode[] }} [press] What it pressed, and the page until then.
 * @property {boolean} [hasTails] It was answered with timers still to fire.
 * @property {boolean} [hasEnded]
 */
/** The latest. Loading the document is the first. @type {Action} */
export let action = {};

export const watchScrolling = () =>
  addEventListener('scroll', () => (scrolledAt = performance.now()), { capture: true, passive: true });
export const hasPageChanged = () => mutations !== mutationsBefore;

export const hasJustScrolled = () => performance.now() - scrolledAt < SCROLL_QUIET_MS;

/** @param {Action['press']} [press] */
export function beginAction(press) {
  action = { press };
  givenUp.clear();
  guardVerdict();
  releaseKeys();
  setActing(true);
  mutationsBefore = mutations;
  disownAnimations();
  beginLineage();
}

/** Lets the quick work that a press has started end. Gives the point for the release, if the target has moved. */
export async function holdPress() {
  await awaitWork(LONGEST_PRESS_MS);
  const point = followPress();
  return point && onScreen(point);
}

/** What the action left running is background from now on, or from the end of its tails. */
export function endAction() {
  givenUp.clear();
  guardVerdict();
  releaseKeys();
  takeWitnessed();
  setActing(false);
  const ended = Object.assign(action, { hasEnded: true });
  if (ended.hasTails) void awaitWork(LONGEST_TAIL_MS).then(() => action === ended && endLineage());
  else endLineage();
}
