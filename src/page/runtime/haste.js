// Finds the moments at which an action waits for nothing but time, and lets that time pass at once.
// See "Skipping time" in docs/architecture.md.
import { mayChangeThePage, ownAnimations, timeLeft } from './animations.js';
import { hasReachedOut, mayLead, othersWork, ownTimers, skipTimers } from './link.js';

/** Skipping takes a round trip. */
const SHORTEST_PAUSE = 8;
/** Libraries back an animation's last event with a timer that is set for a little longer. */
const FALLBACK_MARGIN = 60;
/** An interval that is quicker may be counting toward something that another timer ends. */
const SLOW_INTERVAL = 1000;
/** Longer timers are mostly timeouts, which must not overtake the background work that they wait for. */
const MOST_OVERTAKEN = 500;
/** As long as the driver lets a page settle. */
const LONGEST_ACTION = 3000;

/** During this action. */
let skipped = 0;
/** Whether the last pause that was found may be skipped with all of the action's timers. */
let movesAll = false;

export const forgetSkipped = () => void (skipped = 0);

/** Whether skipping so much more would put the action's timers out of order with other work. @param {number} ms */
const wouldOvertake = ms =>
  othersWork().some(({ left, isEarlierActions }) =>
    isEarlierActions ? left < LONGEST_ACTION : left < skipped + ms && skipped + ms > MOST_OVERTAKEN,
  );

/** @type {(timer: { delay: number }, animations: Animation[]) => boolean} */
const backsAnimation = ({ delay }, animations) =>
  animations.some(({ effect }) => {
    const end = Number(effect?.getComputedTiming().endTime);
    return delay >= end && delay <= end + FALLBACK_MARGIN;
  });

/**
 * For how many milliseconds nothing will happen; 0 unless the action's `unfinished` work is all waiting for time.
 * @type {(haste: import('runtime').Haste, unfinished: number) => number}
 */
export function pauseAhead(haste, unfinished) {
  if (haste === 'none' || !mayLead()) return 0;
  const timers = ownTimers();
  const awaited = timers.filter(timer => timer.standing === 'awaited');
  if (awaited.length !== unfinished) return 0;
  if (timers.some(({ standing, delay }) => standing === 'ticking' && delay < SLOW_INTERVAL)) return 0;
  const animations = ownAnimations();
  // The animations' events come in order with the next frame. The end of the first may start another timer.
  const ends = animations.filter(each => unfinished > 0 || mayChangeThePage(each)).map(timeLeft);
  const end = unfinished > 0 ? Math.min(...ends) : Math.max(...ends);
  /** @type {(moved: typeof timers) => number} */
  const pauseWith = moved => moved.reduce((first, timer) => Math.min(first, timer.left), end);

  const whole = pauseWith(timers.filter(timer => timer.standing !== 'ticking'));
  movesAll = haste === 'timers' && !hasReachedOut() && !wouldOvertake(whole);
  if (!movesAll && !awaited.every(timer => backsAnimation(timer, animations))) return 0;
  const ms = movesAll ? whole : pauseWith(awaited);
  return ms >= SHORTEST_PAUSE && ms < Infinity ? Math.ceil(ms) : 0;
}

/** Returns whether a frame must pass for the page to notice. @param {number} ms */
export function skipPause(ms) {
  const animations = ownAnimations();
  const endsOne = animations.some(animation => timeLeft(animation) <= ms);
  for (const animation of animations)
    animation.currentTime = Number(animation.currentTime) + Math.min(ms, timeLeft(animation)) * animation.playbackRate;
  skipped += ms;
  skipTimers(ms, movesAll);
  return endsOne;
}
