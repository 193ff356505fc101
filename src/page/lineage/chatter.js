// The browser describes each logged object to a driver, which costs many times what logging does. So of a flood from
// the background, only the latest messages are passed on, with a count of the rest. Errors always are.
import { apply, emptyTable, now, setTimer, wrap } from './natives.js';
import { isCausedByAction } from './work.js';

const PERIOD = 500;
const MOST_IN_A_PERIOD = 50;

export function thinOutChatter() {
  const { console } = window;
  const { info } = console;
  /** A ring. @type {Record<number, () => unknown>} */
  let held = emptyTable();
  let heldCount = 0;
  let passed = 0;
  let periodBegan = 0;

  function passOnLatest() {
    const first = heldCount > MOST_IN_A_PERIOD ? heldCount - MOST_IN_A_PERIOD : 0;
    if (first > 0) apply(info, console, [`(tiller left out ${first} messages of a flood)`]);
    for (let at = first; at < heldCount; at++) held[at % MOST_IN_A_PERIOD]();
    // While the flood lasts, the next period begins full.
    passed = first > 0 ? MOST_IN_A_PERIOD : 0;
    periodBegan = now();
    held = emptyTable();
    heldCount = 0;
  }

  for (const name of ['log', 'info', 'debug']) {
    wrap(console, name, (native, self, args) => {
      if (isCausedByAction()) return apply(native, self, args);
      if (heldCount === 0) {
        if (now() - periodBegan > PERIOD) {
          periodBegan = now();
          passed = 0;
        }
        if (++passed <= MOST_IN_A_PERIOD) return apply(native, self, args);
        setTimer(passOnLatest, PERIOD);
      }
      held[heldCount++ % MOST_IN_A_PERIOD] = () => apply(native, self, args);
    });
  }
}
