// Messages that came and went between two looks at the page.
import { squeeze } from './dom.js';
import { isVisible } from './visibility.js';
import { mutationListeners } from './watch.js';

const ANNOUNCERS =
  '[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], [class*=toast i], [class*=snack i], [class*=notification i], [class*=flash i]';
const MOST_KEPT = 5;

/** @type {Map<string, WeakRef<HTMLElement>>} */
const messages = new Map();

/** @param {MutationRecord[]} records */
function noteMessages(records) {
  const announcers = new Set();
  for (const { target, addedNodes, type } of records.slice(0, 200)) {
    if (type === 'attributes') {
      if (target instanceof Element && target.matches(ANNOUNCERS)) announcers.add(target);
      continue;
    }
    for (const node of type === 'childList' ? addedNodes : [target]) {
      const element = node instanceof Element ? node : node.parentElement;
      announcers.add(element?.closest(ANNOUNCERS) ?? (node === element ? element.querySelector(ANNOUNCERS) : null));
    }
  }
  for (const announcer of announcers) {
    // A live region of 1 pixel speaks to screen readers alone, and narrates every key press.
    if (!(announcer instanceof HTMLElement) || announcer.offsetWidth <= 1 || !isVisible(announcer)) continue;
    const text = squeeze(announcer.innerText);
    if (text && text.length <= 300) messages.set(text, new WeakRef(announcer));
    if (messages.size > MOST_KEPT) messages.delete(messages.keys().next().value ?? '');
  }
}

/** @returns {string[]} The messages that are no longer shown. Watching starts with the first call. */
export function takeFlashes() {
  mutationListeners.add(noteMessages);
  const gone = [...messages].filter(([text, reference]) => {
    const announcer = reference.deref();
    return !announcer?.isConnected || !isVisible(announcer) || !squeeze(announcer.innerText).includes(text);
  });
  messages.clear();
  return gone.map(([text]) => text);
}
