// The animations that the browser runs, and which of them are the current action's.
import { allRoots } from './flat_tree.js';

/** A longer animation is a progress bar or a slide show. */
export const LONGEST_ANIMATION_MS = 1500;
const ONLY_PAINTS =
  /^(offset|computedOffset|easing|composite)$|color|shadow|background|outline|fill|stroke|filter|decoration|radius/i;

/** @type {WeakSet<Animation>} */
let earlierAnimations = new WeakSet();

/** @returns {Animation[]} */
export const runningAnimations = () =>
  allRoots()
    .flatMap(root => root.getAnimations())
    .filter(animation => animation.playState === 'running');

/** Milliseconds until it ends; Infinity for one that does not, or that follows the scroll position. @param {Animation} animation */
export function timeLeft({ effect, currentTime, playbackRate }) {
  const end = effect?.getComputedTiming().endTime;
  if (typeof end !== 'number' || typeof currentTime !== 'number') return Infinity;
  return (playbackRate < 0 ? currentTime : end - currentTime) / Math.abs(playbackRate);
}

/** @type {(animation: Animation) => string[]} */
export const animatedProperties = ({ effect }) =>
  effect instanceof KeyframeEffect
    ? effect
        .getKeyframes()
        .flatMap(Object.keys)
        .filter(name => !ONLY_PAINTS.test(name))
    : [];

/** Hover colours and ripples change nothing that can be read or hit. @param {Animation} animation */
export function mayChangeThePage(animation) {
  if (timeLeft(animation) > LONGEST_ANIMATION_MS || !animatedProperties(animation).length) return false;
  const { target, pseudoElement } = /** @type {KeyframeEffect} */ (animation.effect);
  if (pseudoElement) return /view-transition|details-content/.test(pseudoElement);
  return target !== null && (target.textContent !== '' || getComputedStyle(target).pointerEvents !== 'none');
}

export const disownAnimations = () => void (earlierAnimations = new WeakSet(runningAnimations()));

/** Takes the action's short animations to their ends. The page gets their events with the next frame. */
export function finishAnimations() {
  for (const animation of ownAnimations()) if (timeLeft(animation) <= LONGEST_ANIMATION_MS) animation.finish();
}

/** Those that the action started, and that will end. */
export const ownAnimations = () =>
  runningAnimations().filter(animation => !earlierAnimations.has(animation) && timeLeft(animation) < Infinity);
