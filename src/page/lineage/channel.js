// The two worlds share nothing but the DOM, so they talk through events on a node that is in no document.
import { CustomEvent, FocusEvent, dispatch, listen } from './natives.js';

export const channel = document.createComment('');

/** @type {(type: string, detail?: string) => void} */
export const tell = (type, detail) => void dispatch(channel, new CustomEvent(type, { detail }));

/**
 * An event's related target is the one way to pass a node between worlds.
 * @type {(type: string, node: Node, target?: EventTarget) => void}
 */
export const pass = (type, node, target = channel) =>
  void dispatch(target, new FocusEvent(type, { relatedTarget: node }));

/** Either world may start first, so each both asks and answers. */
export function openChannel() {
  const offer = () => pass('tiller-channel', channel, window);
  listen(window, 'tiller-hello', offer, { once: true });
  offer();
}
