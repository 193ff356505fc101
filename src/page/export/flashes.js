// Messages that came and went between two looks at the page.
import { selfAndAncestors } from '../dom/flat_tree.js';
import { tellDriver } from '../dom/link.js';
import { forgetMemos } from '../dom/memo.js';
import { mutationListeners } from '../dom/mutations.js';
import { plainTextOf } from '../model/text.js';
import { FOR_READERS, isDrawn, visibilityOf } from '../model/visibility.js';

const ANNOUNCERS =
  '[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], [class*=toast i], [class*=snack i], [class*=notification i], [class*=flash i]';
const MOST_KEPT = 5;

let isLeaving = false;

/** @type {Map<string, WeakRef<HTMLElement>>} */
const messages = new Map();

/** What the caller has seen already; it is touched again as it fades. @type {WeakMap<Element, string>} */
const alreadyShown = new WeakMap();

/** Live regions also hold counters, and a field's complaints about half-typed text. @param {Element} announcer */
function isMessage(announcer) {
  const line = selfAndAncestors(announcer);
  const floats =
    line.some(each => getComputedStyle(each).position === 'fixed') && !announcer.closest('dialog, [role=dialog]');
  const isBesideField = line
    .slice(1, 4)
    .some(each => each !== document.body && each.querySelector('input, textarea, select'));
  return floats || (announcer.matches('[role=alert], [role=status]') && !isBesideField);
}

/** @param {MutationRecord[]} records */
function noteMessages(records) {
  forgetMemos();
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
    // A toast may be fading in. A live region for screen readers alone narrates every key press.
    if (!(announcer instanceof HTMLElement) || visibilityOf(announcer) >= FOR_READERS || !isMessage(announcer))
      continue;
    const text = plainTextOf(announcer);
    if (alreadyShown.get(announcer) === text) continue;
    if (text && text.length <= 300) messages.set(text, new WeakRef(announcer));
    if (messages.size > MOST_KEPT) messages.delete(messages.keys().next().value ?? '');
  }
  if (isLeaving) tellOfMessages();
}

function tellOfMessages() {
  for (const text of messages.keys()) tellDriver('flash', { text });
  messages.clear();
}

/** A message that comes just before a navigation would go with its document. */
function noteLeaving() {
  isLeaving = true;
  tellOfMessages();
}

/** @returns {string[]} The messages that are no longer shown. Watching starts with the first call. */
export function takeFlashes() {
  mutationListeners.add(noteMessages);
  addEventListener('beforeunload', noteLeaving);
  isLeaving = false;
  const gone = [...messages].filter(([text, reference]) => {
    const announcer = reference.deref();
    return !announcer?.isConnected || !isDrawn(announcer) || !plainTextOf(announcer).includes(text);
  });
  for (const [text, reference] of messages) {
    const announcer = reference.deref();
    if (announcer && !gone.some(([other]) => other === text)) alreadyShown.set(announcer, text);
  }
  messages.clear();
  return gone.map(([text]) => text);
}
