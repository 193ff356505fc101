// The one-off timers that an action has set and that are still to fire, so that a reply can tell of them.
import { channel, tell } from './channel.js';
import { emptyTable, listen, now } from './natives.js';
import { isCausedByAction, lastAction } from './work.js';

/** By the id that the page has. @type {Record<number, { action: number, delay: number, due: number }>} */
const timers = emptyTable();

/** @type {(id: number, delay: number) => void} */
export function schedule(id, delay) {
  if (isCausedByAction()) timers[id] = { action: lastAction(), delay, due: now() + delay };
}

/** @param {number} id */
export const unschedule = id => void delete timers[id];

export function serveSchedule() {
  listen(channel, 'poll-timers', () => {
    for (const id in timers) {
      const { action, due, delay } = timers[id];
      if (action === lastAction()) tell('answer', `${due - now()} ${delay}`);
    }
  });
}
