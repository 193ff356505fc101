// The page's timers. Those that the current action has set can be brought forward together, and so keep their order.
import { channel, tell } from './channel.js';
import { MOST_LEAD, currentLead, leadBy } from './lead.js';
import { clearTimer, emptyTable, listen, now, setTimer } from './natives.js';
import { isListening } from './network.js';
import { hasReachedOut, lastAction } from './work.js';

/**
 * @typedef {object} Timer
 * @property {number} action -1 for the background.
 * @property {number} delay
 * @property {number} due In real time.
 * @property {'awaited' | 'unawaited' | 'ticking'} standing An interval is ticking from its first tick on.
 * @property {boolean} repeats
 * @property {() => void} fire
 * @property {number} standIn The browser's timer that will fire it early, or 0.
 */

/** By the id that the page has. @type {Record<number, Timer>} */
const timers = emptyTable();

/** @type {(id: number, timer: Timer) => void} */
export const schedule = (id, timer) => void (timers[id] = timer);

/** @param {number} id */
export function unschedule(id) {
  if (timers[id]?.standIn) clearTimer(timers[id].standIn);
  delete timers[id];
}

/** @type {(ms: number, movesAll: boolean) => void} */
function skip(ms, movesAll) {
  leadBy(currentLead() + ms);
  const time = now();
  for (const id in timers) {
    const timer = timers[id];
    if (timer.action !== lastAction() || timer.standing === 'ticking') continue;
    if (!movesAll && timer.standing !== 'awaited') continue;
    // An interval's later ticks stay where they were.
    if (!timer.repeats) clearTimer(+id);
    clearTimer(timer.standIn);
    timer.due -= ms;
    timer.standIn = setTimer(timer.fire, timer.due - time);
  }
}

export function serveSchedule() {
  listen(channel, 'poll-timers', () => {
    for (const id in timers) {
      const { action, due, delay, standing, repeats } = timers[id];
      if (action === lastAction()) tell('answer', `${due - now()} ${delay} ${standing} ${repeats}`);
    }
  });
  listen(channel, 'poll-others', () => {
    for (const id in timers) {
      const { action, due, repeats } = timers[id];
      if (action !== lastAction()) tell('answer', `${due - now()} ${action >= 0 && !repeats}`);
    }
    if (isListening()) tell('answer', '0 false');
  });
  listen(channel, 'poll-lead', () => currentLead() < MOST_LEAD && tell('answer'));
  listen(channel, 'poll-reach', () => hasReachedOut() && tell('answer'));
  listen(channel, 'skip-all', (/** @type {CustomEvent} */ event) => skip(event.detail, true));
  listen(channel, 'skip-awaited', (/** @type {CustomEvent} */ event) => skip(event.detail, false));
}
