// Layout can shift between aiming and clicking, and between the two clicks of a double click. The guard tests each real
// press as it comes, and keeps one that misses from the page. Only a gesture of which nothing got through is `blocked`,
// and may be sent again.
import { elementAt, selfAndAncestors, shadowOf } from '../dom/flat_tree.js';
import { isCurrent } from '../dom/ids.js';
import { plainTextOf } from '../model/text.js';
import { refresh } from '../model/tree.js';
import { followClick, outcomeOf } from './clicks.js';
import { reaches } from './hit.js';
import { isSuccessor } from './successors.js';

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
/** The events whose arrival is evidence for input that has no target, and for the end of a click. */
const WITNESSED_EVENTS = ['pointerdown', 'pointerup', 'keydown', 'drop'];

/**
 * @typedef {object} Guard
 * @property {Element | null} target Null in a frame that the gesture should only pass through.
 * @property {import('runtime').Verdict} verdict
 * @property {boolean} [isHover] Then nothing is kept from the page.
 * @property {import('./clicks.js').Click} click
 * @property {DOMRect} [box] Where the target was at the first press.
 * @property {MouseEvent} [press]
 * @property {boolean} [isReleased]
 */

/** @type {Guard | null} */
let armed = null;
let suppressesClick = false;
/** @type {DragEvent | null} */
let dragStart = null;
/** @type {Set<string>} */
const witnessed = new Set();

/** @type {(event: MouseEvent) => Element | null} */
function hitBy(event) {
  const seen = event.composedPath()[0];
  return seen instanceof Element && !shadowOf(seen) ? seen : elementAt(event.clientX, event.clientY);
}

/** Whether the target has moved out from under the pointer since the press. @type {(guard: Guard, event: MouseEvent) => boolean} */
function hasMovedAway({ target, box: before }, { clientX: x, clientY: y }) {
  if (!target || !before) return false;
  const box = target.getBoundingClientRect();
  const hasMoved = box.top !== before.top || box.left !== before.left;
  const isOutside = x < box.left || x > box.right || y < box.top || y > box.bottom;
  return hasMoved && box.width > 0 && isOutside && !reaches(elementAt(x, y), target);
}

/** Whether a second press is still for the target: itself, its successor, or a blank mark laid over it. @type {(guard: Guard, hit: Element | null) => boolean} */
function isStillTarget({ target, box }, hit) {
  if (!target || !hit || !box) return false;
  refresh('mutated');
  if (!target.isConnected) return selfAndAncestors(hit).some(each => isSuccessor(each, target));
  if (!isCurrent(target)) return false;
  /** @type {(element: Element) => boolean} */
  const fillsTheBox = element => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return [left - box.left, top - box.top, right - box.right, bottom - box.bottom].every(off => Math.abs(off) <= 4);
  };
  return reaches(hit, target) || (fillsTheBox(target) && fillsTheBox(hit) && !plainTextOf(hit));
}

/** @type {(guard: Guard, event: MouseEvent) => void} */
function judge(guard, event) {
  const { target, verdict } = guard;
  if (event.type === 'pointerdown' && verdict === 'unseen') {
    guard.verdict = target && reaches(hitBy(event), target) ? 'hit' : 'blocked';
    guard.box = target?.getBoundingClientRect();
    guard.press = event;
  } else if (event.type === 'pointerdown' && (verdict === 'hit' || verdict === 'releaseMissed')) {
    if (verdict !== 'hit' || !isStillTarget(guard, hitBy(event))) guard.verdict = 'secondPressBlocked';
  } else if (event.type === 'pointerup' && verdict === 'hit' && !guard.isReleased) {
    guard.isReleased = true;
    if (hasMovedAway(guard, event)) guard.verdict = 'releaseMissed';
  }
  if (target && guard.verdict === 'hit') followClick(guard.click, event, hitBy(event), target);
}

/** @type {(guard: Guard) => import('runtime').Verdict} */
const verdictOf = ({ target, verdict, click, isReleased }) =>
  verdict === 'hit' && target && isReleased ? outcomeOf(click, target) : verdict;

/** @param {Event} event */
function inspectEvent(event) {
  if (!event.isTrusted || !(event instanceof MouseEvent)) return;
  if (armed && !armed.isHover) judge(armed, event);
  const verdict = armed?.verdict;
  // A release that has missed goes through, so that nothing stays held down. Its click would be for something else.
  const isStrayClick = (suppressesClick || verdict === 'releaseMissed') && event.type.endsWith('click');
  if (isStrayClick || verdict === 'blocked' || verdict === 'secondPressBlocked') swallow(event);
}

/** @param {MouseEvent} event */
function inspectMove(event) {
  if (event.isTrusted && armed?.isHover && armed.target && reaches(hitBy(event), armed.target)) armed.verdict = 'hit';
}

/** @param {Event} event */
export function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {DragEvent} event */
const noteDragStart = event => void (dragStart = event);

/** @param {Event} event */
const witness = event => void (event.isTrusted && witnessed.add(event.type));

const doNothing = () => {};

/** A frame's first document may inherit its window. Chromium then skips that window's capturing listeners until one is added. */
export function wakeListeners() {
  addEventListener('tiller-wake', doNothing, true);
  removeEventListener('tiller-wake', doNothing, true);
}

/** Before the page's own listeners, when called as the document starts. */
export function installGuard() {
  for (const type of GESTURE_EVENTS) addEventListener(type, inspectEvent, true);
  for (const type of WITNESSED_EVENTS) addEventListener(type, witness, true);
  addEventListener('pointerover', inspectMove, true);
  addEventListener('pointermove', inspectMove, true);
  addEventListener('dragstart', noteDragStart, true);
}

/** @type {(target: Element | null, isHover?: boolean) => void} */
export function armGuard(target, isHover) {
  installGuard(); // document.open() removes every listener.
  armed = { target, verdict: 'unseen', click: { presses: [] }, isHover };
}

/** For a press that is being taken back: the page gets its release, but no click. */
export function suppressClick() {
  armed = null;
  suppressesClick = true;
}

/** Where the press now is on a target that has moved away under it, or null. */
export function followPress() {
  if (!armed?.target || !armed.box || !armed.press || armed.verdict !== 'hit' || !hasMovedAway(armed, armed.press))
    return null;
  const { left, top } = armed.target.getBoundingClientRect();
  const point = { x: armed.press.clientX + left - armed.box.left, y: armed.press.clientY + top - armed.box.top };
  return reaches(elementAt(point.x, point.y), armed.target) ? point : null;
}

/** Disarms the guard. @returns {import('runtime').Verdict} */
export function guardVerdict() {
  const expectedPress = armed?.target && !armed.isHover;
  const verdict = armed && (expectedPress || armed.verdict !== 'unseen') ? verdictOf(armed) : 'unguarded';
  armed = null;
  suppressesClick = false;
  dragStart = null;
  return verdict;
}

/** The types of the real events that have come since the last call. */
export function takeWitnessed() {
  const types = [...witnessed];
  witnessed.clear();
  return types;
}

/** For a drag, which leaves its target once the press has hit it. @returns {import('runtime').Verdict} */
export const pressVerdict = () => (armed?.target && armed.verdict !== 'hit' ? armed.verdict : guardVerdict());

/** Whether the action is in another frame, and no input is meant for this one. */
export const isBystander = () => armed !== null && armed.target === null;

export const wasDragStarted = () => dragStart !== null && !dragStart.defaultPrevented;
