// Layout can shift between aiming and clicking. The guard tests the real events as they come, and on a miss keeps
// them from the page, so that the driver can aim again.
import { elementAt, shadowOf } from './dom.js';
import { reaches } from './hit.js';

const GESTURE_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
];

/**
 * `target` is null in a frame that the gesture should only pass through.
 * @type {{ target: Element | null, verdict: 'unseen' | 'hit' | 'missed', box?: DOMRect, released?: boolean } | null}
 */
let armed = null;
let suppressesClick = false;
/** @type {DragEvent | null} */
let dragStart = null;

/** @type {(event: MouseEvent) => Element | null} */
function hitBy(event) {
  const seen = event.composedPath()[0];
  return seen instanceof Element && !shadowOf(seen) ? seen : elementAt(event.clientX, event.clientY);
}

/** A message that appears when a field loses the focus can push the button away in mid-click. @type {(target: Element, event: MouseEvent) => boolean} */
function movedAway(target, event) {
  const box = target.getBoundingClientRect();
  const moved = armed?.box && (box.top !== armed.box.top || box.left !== armed.box.left);
  const isOutside =
    event.clientX < box.left || event.clientX > box.right || event.clientY < box.top || event.clientY > box.bottom;
  return Boolean(moved) && box.width > 0 && isOutside && !reaches(hitBy(event), target);
}

/** @param {Event} event */
function inspectEvent(event) {
  if (!event.isTrusted || !(event instanceof MouseEvent)) return;
  if (suppressesClick && event.type.endsWith('click')) return swallow(event);
  if (!armed) return;
  const { target } = armed;
  if (armed.verdict === 'unseen' && event.type === 'pointerdown') {
    armed.verdict = target && reaches(hitBy(event), target) ? 'hit' : 'missed';
    armed.box = target?.getBoundingClientRect();
  } else if (armed.verdict === 'hit' && event.type === 'pointerup' && !armed.released) {
    armed.released = true;
    if (target && movedAway(target, event)) armed.verdict = 'missed';
  }
  if (armed.verdict === 'missed') swallow(event);
}

/** @param {Event} event */
export function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {DragEvent} event */
const noteDragStart = event => void (dragStart = event);

/** Before the page's own listeners, when called as the document starts. */
export function installGuard() {
  for (const type of GESTURE_EVENTS) addEventListener(type, inspectEvent, true);
  addEventListener('dragstart', noteDragStart, true);
}

/** @param {Element | null} target */
export function armGuard(target) {
  installGuard(); // document.open() removes every listener.
  armed = { target, verdict: 'unseen' };
}

/** For a press that is being taken back: the page gets its release, but no click. */
export function suppressClick() {
  armed = null;
  suppressesClick = true;
}

/** Disarms the guard. @returns {import('runtime').Verdict} */
export function guardVerdict() {
  const verdict = armed && (armed.target || armed.verdict === 'missed') ? armed.verdict : 'unguarded';
  armed = null;
  suppressesClick = false;
  dragStart = null;
  return verdict;
}

/** For a drag, which leaves its target once the press has hit it. @returns {import('runtime').Verdict} */
export const pressVerdict = () => (armed?.target && armed.verdict !== 'hit' ? armed.verdict : guardVerdict());

/** Whether the action is in another frame, and no input is meant for this one. */
export const isBystander = () => armed !== null && armed.target === null;

export const wasDragStarted = () => dragStart !== null && !dragStart.defaultPrevented;
