// Finds a point where a click really lands on an element, once the element is ready for one.
import { activeElement, elementAt, isInside, lineOf, parentOf } from './dom.js';
import { armGuard } from './guard.js';
import { coveredBy, isInNestedControl, reaches } from './hit.js';
import { elementOf } from './ids.js';
import { labelsOf } from './names.js';
import { everyNode } from './node.js';
import { Failure } from './obstacle.js';
import { FIELD_ROLES, TOGGLE_ROLES } from './roles.js';
import {
  animatedProperties,
  beginAction,
  framesPassed,
  hasJustScrolled,
  runningAnimations,
  timeLeft,
} from './settle.js';
import { isDisabledDeep } from './states.js';
import { isShown } from './tree.js';
import { commitTo, currentView, targetOf } from './view.js';
import { isVisible } from './visibility.js';
import { restyledAt } from './watch.js';
import { encodeTarget } from './within.js';

/** @typedef {{ x: number, y: number }} Point */

/** The centre first, then outward. */
const SPOTS = [0.5, 0.25, 0.75, 0.06, 0.94]
  .flatMap((y, row, all) => all.map((x, column) => ({ x, y, rank: Math.max(row, column) })))
  .sort((left, right) => left.rank - right.rank);
/** Tried in turn, to get out from under sticky bars. @type {ScrollLogicalPosition[]} */
export const ALIGNMENTS = ['center', 'end', 'start'];
const RESTYLE_ECHO = 100;

/** Where the element, or what stands for it, is drawn. @type {(element: Element) => DOMRect[]} */
function boxesToTry(element) {
  /** @type {(each: Element) => DOMRect[]} */
  const boxes = each => [...each.getClientRects()].filter(box => box.width > 1 && box.height > 1).slice(0, 10);
  const own = isVisible(element) ? boxes(element) : [];
  const labels = labelsOf(element).filter(isVisible).flatMap(boxes);
  if (own.length || labels.length) return [...own, ...labels];
  // An element with no box of its own is drawn by its content, or by the widget around it.
  const content = document.createRange();
  content.selectNodeContents(element);
  const inner = [...content.getClientRects()].filter(box => box.width > 1 && box.height > 1).slice(0, 10);
  return inner.length || !element.matches('input') ? inner : boxes(parentOf(element) ?? element);
}

/** @type {(element: Element) => { point?: Point, cover: Element | null }} */
function probe(element) {
  /** @type {Element | null} */
  let cover = null;
  /** @type {Point | undefined} */
  let onNestedControl;
  for (const box of boxesToTry(element)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width < 1 || height < 1) continue;
    for (const spot of SPOTS) {
      const point = { x: left + width * spot.x, y: top + height * spot.y };
      const hit = elementAt(point.x, point.y);
      if (!hit || !reaches(hit, element)) cover ??= hit;
      else if (isInNestedControl(hit, element)) onNestedControl ??= point;
      else return { point, cover: null };
    }
  }
  return { point: onNestedControl, cover };
}

/** @type {(element: Element) => Element} */
const scrollAnchorOf = element =>
  element.getClientRects().length
    ? element
    : (labelsOf(element).find(isVisible) ?? element.firstElementChild ?? parentOf(element) ?? element);

/** @type {(element: Element, alignment: ScrollLogicalPosition) => void} */
export const bringIntoView = (element, alignment) =>
  scrollAnchorOf(element).scrollIntoView({ block: alignment, inline: alignment, behavior: 'instant' });

/** @type {(element: Element) => { point: Point, scrolled: boolean }} */
function reach(element) {
  let { point, cover } = probe(element);
  if (point) return { point, scrolled: false };
  const positions = lineOf(element).map(each => ({ each, left: each.scrollLeft, top: each.scrollTop }));
  for (const alignment of ALIGNMENTS) {
    bringIntoView(element, alignment);
    const attempt = probe(element);
    if (attempt.point) return { point: attempt.point, scrolled: true };
    if (!cover || isInside(element, cover)) cover = attempt.cover;
  }
  for (const { each, left, top } of positions) each.scrollTo({ left, top, behavior: 'instant' });
  throw coveredBy(cover, element);
}

/** Waits for frames only where there is a sign of movement. @param {Element} element */
async function requireStill(element) {
  const line = lineOf(element);
  const isMoving = runningAnimations().some(animation => {
    const { target, pseudoElement } = /** @type {KeyframeEffect} */ (animation.effect);
    return (
      target &&
      !pseudoElement &&
      line.includes(target) &&
      timeLeft(animation) < 5000 &&
      animatedProperties(animation).some(name => name !== 'opacity')
    );
  });
  if (isMoving) throw new Failure('timeout', 'it is still moving', { temporary: true });
  const now = performance.now();
  if (!hasJustScrolled() && !line.some(each => now - (restyledAt.get(each) ?? -Infinity) < RESTYLE_ECHO)) return;
  const before = JSON.stringify(element.getBoundingClientRect());
  await framesPassed(2);
  if (JSON.stringify(element.getBoundingClientRect()) !== before)
    throw new Failure('timeout', 'it is still moving', { temporary: true });
}

/** A disabled submit button is usually waiting for the fields of its form. @param {Element} element */
function disabledFailure(element) {
  const scope =
    /** @type {HTMLButtonElement} */ (element).form ??
    element.closest('form, dialog, [role=dialog]') ??
    document.documentElement;
  const wanting = everyNode(currentView('changed').nodes).filter(({ role, states, value, element: field }) => {
    if (!field || field === element || !isInside(field, scope) || !(FIELD_ROLES.has(role) || TOGGLE_ROLES.has(role)))
      return false;
    const isEmpty = TOGGLE_ROLES.has(role)
      ? !states.includes('checked') && (role !== 'radio' || field.matches(':invalid'))
      : !value;
    return states.includes('invalid') || (states.includes('required') && isEmpty);
  });
  const isButton = element.matches('button, input[type=submit], [role=button]');
  if (!isButton || !wanting.length) return new Failure('disabled', 'it is disabled', { temporary: true });
  return new Failure('disabled', 'it is disabled, and these fields are empty or invalid', {
    temporary: true,
    related: wanting.slice(0, 8),
  });
}

/** @type {(element: Element, mayBeDisabled?: boolean) => void} */
export function requireUsable(element, mayBeDisabled) {
  if (!isShown(element)) throw new Failure('not_found', 'it is hidden', { temporary: true });
  const control = (element instanceof HTMLLabelElement && element.control) || element;
  if (!mayBeDisabled && isDisabledDeep(control)) throw disabledFailure(control);
}

/** @type {(element: Element) => Promise<{ point: Point, scrolled: boolean }>} */
export async function reachWhenStill(element) {
  await requireStill(element);
  const first = reach(element);
  if (!first.scrolled) return first;
  // Scroll listeners and lazy lists rearrange the page with the next frame.
  await framesPassed(1);
  return { point: reach(element).point, scrolled: true };
}

/** @param {{ id: number, found?: boolean, hover?: boolean }} target */
export async function aimAt(target) {
  const { element, node } = targetOf(target);
  requireUsable(element, target.hover);
  const { point, scrolled } = await reachWhenStill(element);
  if (scrolled) targetOf(target);
  commitTo(element);
  beginAction();
  // A press on a frame goes to the document inside it, so here it is only passing through.
  const entersFrame = elementAt(point.x, point.y)?.matches('iframe, frame, object, embed') ?? false;
  if (!target.hover) armGuard(entersFrame ? null : element);
  const focused = activeElement();
  const leavesField = focused !== null && focused.matches(':read-write') && !isInside(focused, element);
  return { aim: { point, scrolled }, leavesField, entersFrame, node: encodeTarget(node) };
}

/**
 * In mid-drag the dragged thing may lie over the target, so a covered target is no obstacle.
 * @param {{ id: number, scroll?: boolean }} target
 */
export function aimAtDropTarget({ id, scroll }) {
  const element = elementOf(id);
  if (scroll) bringIntoView(element, 'center');
  const { point } = probe(element);
  const { left, top, width, height } = element.getBoundingClientRect();
  return { point: point ?? { x: left + width / 2, y: top + height / 2 }, width, height, inView: point !== undefined };
}
