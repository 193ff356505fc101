// Finds the moments at which an action waits for nothing but time, and lets that time pass at once.
// See "Skipping time" in docs/architecture.md.
import { mayChangeThePage, ownAnimations, timeLeft } from './animations.js';
import { countOwnFrames, hasReachedOut, mayLead, ownTimers, skipTimers } from './link.js';

/** Skipping takes a round trip. */
const SHORTEST_PAUSE = 8;
/** Libraries back an animation's last event with a timer that is set for a little longer. */
const FALLBACK_MARGIN = 60;
/** An interval that is quicker may be counting toward something that another timer ends. */
const SLOW_INTERVAL = 1000;
/** Frames that go on for longer are a script's animation. It is shown as on a slow machine. */
const LAYOUT_FRAMES = 3;
const SLOW_FRAME = 80;

let framesInARow = 0;
let lastFrameAt = -Infinity;

/** @type {(haste: import('runtime').Haste) => boolean} */
const movesAll = haste => haste === 'timers' && !hasReachedOut();

/** @type {(timer: { delay: number }, animations: Animation[]) => boolean} */
const backsAnimation = ({ delay }, animations) =>
  animations.some(({ effect }) => {
    const end = Number(effect?.getComputedTiming().endTime);
    return delay >= end && delay <= end + FALLBACK_MARGIN;
  });

/** @param {number} frames How many the action is waiting for. */
function isAnimatingByScript(frames) {
  const time = Number(document.timeline.currentTime);
  if (frames === 0) framesInARow = 0;
  else if (time !== lastFrameAt) framesInARow++;
  lastFrameAt = time;
  return framesInARow > LAYOUT_FRAMES;
}

/**
 * For how many milliseconds nothing will happen; 0 unless the action's `unfinished` work is all waiting for time.
 * @type {(haste: import('runtime').Haste, unfinished: number) => number}
 */
export function pauseAhead(haste, unfinished) {
  if (haste === 'none' || !mayLead()) return 0;
  const timers = ownTimers();
  const awaited = timers.filter(timer => timer.standing === 'awaited');
  const frames = countOwnFrames();
  const isAnimating = isAnimatingByScript(frames);
  if (awaited.length + frames !== unfinished || (frames > 0 && !isAnimating)) return 0;
  if (timers.some(({ standing, delay }) => standing === 'ticking' && delay < SLOW_INTERVAL)) return 0;
  const animations = ownAnimations();
  const isFree = movesAll(haste);
  if (!isFree && !awaited.every(timer => backsAnimation(timer, animations))) return 0;

  // The animations' events come in order with the next frame. The end of the first may start another timer.
  const ends = animations.filter(each => unfinished > 0 || mayChangeThePage(each)).map(timeLeft);
  const dues = (isFree ? timers.filter(timer => timer.standing !== 'ticking') : awaited).map(timer => timer.left);
  const firstEnd = Math.min(...ends);
  const lastEnd = unfinished > 0 ? firstEnd : Math.max(...ends);
  const ms = Math.min(lastEnd, ...dues, frames > 0 ? SLOW_FRAME : Infinity);
  return ms >= SHORTEST_PAUSE && ms < Infinity ? Math.ceil(ms) : 0;
}

/** Returns whether a frame must pass for the page to notice. @type {(haste: import('runtime').Haste, ms: number) => boolean} */
export function skipPause(haste, ms) {
  const animations = ownAnimations();
  const endsOne = animations.some(animation => timeLeft(animation) <= ms);
  for (const animation of animations)
    animation.currentTime = Number(animation.currentTime) + Math.min(ms, timeLeft(animation)) * animation.playbackRate;
  skipTimers(ms, movesAll(haste));
  return endsOne || countOwnFrames() > 0;
}
