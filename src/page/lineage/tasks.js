// Frameworks split their rendering into tasks by sending messages to themselves, and change nothing until the last.
import { WeakMap, apply, construct, listen, proxyOf, wrap } from './natives.js';
import { BACKGROUND, lastAction, startWork } from './work.js';

/**
 * The messages on their way to one port.
 * @typedef {object} Queue
 * @property {number} length
 * @property {boolean} isLocal One has come, so the port has not been given to a worker or a frame.
 * @property {number} sentIn The action during which the last was sent.
 * @property {number} ignoredIn The action that began while it was busy, as an endless loop always is.
 * @property {import('./work.js').Work} work
 */

const TIMEOUT = 1000;

/** By the port that sends to it. @type {WeakMap<MessagePort, Queue>} */
const queues = new WeakMap();

/** @type {(sender: MessagePort, receiver: MessagePort) => void} */
function follow(sender, receiver) {
  /** @type {Queue} */
  const queue = { length: 0, isLocal: false, sentIn: 0, ignoredIn: -1, work: BACKGROUND };
  queues.set(sender, queue);
  listen(receiver, 'message', () => {
    if (queue.sentIn !== lastAction()) queue.ignoredIn = lastAction();
    queue.isLocal = true;
    if (queue.length > 0 && --queue.length === 0) queue.work.done();
  });
}

export function followScheduledTasks() {
  const native = MessageChannel;
  window.MessageChannel = native.prototype.constructor = proxyOf(native, {
    construct(target, args, newTarget) {
      const made = construct(target, args, newTarget);
      follow(made.port1, made.port2);
      follow(made.port2, made.port1);
      return made;
    },
  });
  wrap(MessagePort.prototype, 'postMessage', (post, port, args) => {
    const result = apply(post, port, args);
    const queue = queues.get(port);
    if (!queue) return result;
    queue.sentIn = lastAction();
    if (queue.length++ === 0 && queue.isLocal && queue.ignoredIn !== lastAction())
      queue.work = startWork('rendering', 0, TIMEOUT);
    return result;
  });
}
