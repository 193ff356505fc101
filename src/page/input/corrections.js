// A field may change its value when it loses the focus. So the field that was last filled is read again: after the
// page has heard of its leaving, and before the input that took the focus has its own effect.
import { activeElement, isInside } from '../dom/flat_tree.js';
import { tellDriver } from '../dom/link.js';
import { awaitWork } from '../dom/waiting.js';
import { roleOf } from '../model/roles.js';
import { isSecret } from '../model/secrets.js';
import { describe } from '../model/tree.js';
import { rawValueOf } from '../model/values.js';
import { isUsable } from '../model/visibility.js';
import { elementsShowing } from '../query/texts.js';
import { notePlace, successorOf } from './successors.js';

/** @type {{ field: Element, value: string | null, isLeaving: boolean, listening: AbortController } | null} */
let filled = null;

/** @type {(field: Element) => string | null} */
const heldIn = field => rawValueOf(field, roleOf(field));

function forgetFilled() {
  filled?.listening.abort();
  filled = null;
}

/** @param {Element} field */
export function noteFilled(field) {
  forgetFilled();
  notePlace(field);
  filled = { field, value: heldIn(field), isLeaving: false, listening: new AbortController() };
  const own = filled;
  // A value that has changed before the field is left was changed by later input, such as a pick from its list.
  const noteLeaving = () =>
    void (own.isLeaving || heldIn(field) === own.value ? (own.isLeaving = true) : forgetFilled());
  for (const type of ['change', 'blur'])
    field.addEventListener(type, noteLeaving, { capture: true, signal: own.listening.signal });
}

/** Whether the field that was filled has lost the focus, and is still to be read again. */
const hasLeftFilled = () => filled !== null && filled.isLeaving && !isInside(activeElement(), filled.field);

/** A date that is only written another way. @type {(was: string, now: string) => boolean} */
function isSameDay(was, now) {
  /** @type {(text: string) => number} */
  const timeOf = text =>
    /\d{4}/.test(text) && /\d\D+\d/.test(text) ? Date.parse(text.replace(/^[\d-]{10}$/, '$&T00:00')) : NaN;
  return timeOf(was) === timeOf(now);
}

function compareFilled() {
  if (!filled) return;
  const [field, was] = [successorOf(filled.field), filled.value];
  forgetFilled();
  const now = field && isUsable(field) ? heldIn(field) : null;
  if (!field || was === null || now === null || now === was || isSameDay(was, now)) return;
  // A field may hand its text on, as a tag or a new item.
  if (!now && elementsShowing(was).length) return;
  const { name, hint } = describe(field);
  tellDriver('corrected', { name: name || hint, ...(isSecret(field) ? {} : { was, now }) });
}

export function rereadFilled() {
  if (hasLeftFilled()) compareFilled();
}

export function watchCorrections() {
  // A click on another field has no effect of its own, so that reading can wait until the page has settled.
  for (const type of ['pointerup', 'click'])
    addEventListener(type, () => activeElement()?.matches(':read-write') || rereadFilled(), true);
  addEventListener('submit', () => filled?.isLeaving && compareFilled(), true);
}

const LONGEST_CORRECTION_MS = 1500;

/** Call once the focus has moved, and before the action's own input: a field that was filled may now correct itself. */
export async function awaitCorrection() {
  if (!hasLeftFilled()) return;
  await awaitWork(LONGEST_CORRECTION_MS);
  rereadFilled();
}
