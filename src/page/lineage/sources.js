// Tells the isolated world where an action's timers come from, so that it can learn which of them only tidy up.
import { pass, tell } from './channel.js';
import { apply, microtask, unbound, wrap } from './natives.js';
import { isCausedByAction, watchEnd } from './work.js';

const { Error } = window;
const sourceOf = unbound(Function.prototype.toString);

/** The element whose style the running task has read last. @type {Element | null} */
let styled = null;

export function followStyleReads() {
  wrap(window, 'getComputedStyle', (native, self, args) => {
    const style = apply(native, self, args);
    if (!isCausedByAction()) return style;
    if (!styled) microtask(() => (styled = null));
    styled = args[0];
    return style;
  });
}

/** A helper sets timers for many callers, so the calls that led to it count too. @type {(work: import('./work.js').Work, delay: number, callback: Function) => void} */
export function describeTimer(work, delay, callback) {
  // Reading a stack would run a page's own formatter.
  const source = 'prepareStackTrace' in Error ? '' : `${new Error().stack}\n${sourceOf(callback)}`;
  watchEnd();
  tell('timer', `${work.key} ${delay} ${source}`);
  if (styled) pass('timer-style', styled);
}
