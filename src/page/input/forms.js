// Forms that the browser's own validation kept from being sent. Its bubble is no part of the page.
import { delay } from '../dom/waiting.js';
import { encode } from '../model/node.js';
import { describe } from '../model/tree.js';

const MOST_NAMED = 3;

/** The form that input has just asked to send. A script's own checkValidity() refuses nothing. @type {HTMLFormElement | null} */
let submitted = null;
/** @type {{ field: Element, reason: string }[]} */
let refusals = [];

/** @param {Event} event */
function noteSubmitting(event) {
  const [origin] = event.composedPath();
  const isEnter = event instanceof KeyboardEvent && event.key === 'Enter';
  const senders = 'button:not([type=button i], [type=reset i]), input[type=submit], input[type=image]';
  const control = origin instanceof Element && origin.closest(isEnter ? 'input' : senders);
  if (!control || (event.type === 'keydown' && !isEnter)) return;
  submitted = /** @type {HTMLInputElement} */ (control).form;
  delay().then(() => (submitted = null));
}

/** @param {Event} event */
function noteInvalid({ target }) {
  const field = /** @type {HTMLInputElement} */ (target);
  if (
    submitted &&
    field.form === submitted &&
    refusals.length < MOST_NAMED &&
    !refusals.some(each => each.field === field)
  )
    refusals.push({
      field,
      reason: [field.validationMessage, field.validity.patternMismatch && field.title].filter(Boolean).join(' '),
    });
}

export function watchForms() {
  for (const type of ['click', 'keydown']) addEventListener(type, noteSubmitting, true);
  addEventListener('invalid', noteInvalid, true);
  addEventListener('submit', () => ([submitted, refusals] = [null, []]), true);
}

/** @returns {import('runtime').Match[]} */
export const takeRefusals = () =>
  refusals.splice(0).map(({ field, reason }) => ({ node: encode(describe(field), 0), context: reason }));
