// Finds a point where a click really lands on an element, once the element is ready for one.
import { animatedProperties, runningAnimations, timeLeft } from '../dom/animations.js';
import { controlOf, labelsOf } from '../dom/attributes.js';
import { Failure } from '../dom/failure.js';
import { activeElement, elementAt, isInside, parentOf, selfAndAncestors } from '../dom/flat_tree.js';
import { contentRange, intersection, onScreen, screenBox, scrollRoom, viewportBox } from '../dom/geometry.js';
import { elementOf } from '../dom/ids.js';
import { restyledAt } from '../dom/mutations.js';
import { framesPassed } from '../dom/waiting.js';
import { controlsIn } from '../model/content.js';
import { encodeTarget } from '../model/context.js';
import { nodesOf } from '../model/entries.js';
import { everyNode } from '../model/node.js';
import { FIELD_ROLES, TOGGLE_ROLES } from '../model/roles.js';
import { isDisabledDeep } from '../model/states.js';
import { plainTextOf } from '../model/text.js';
import { refresh } from '../model/tree.js';
import { currentView } from '../model/view.js';
import { isDrawn, isUsable } from '../model/visibility.js';
import { imageOf } from '../widgets/drawn_controls.js';
import { surfaceOf } from '../widgets/editors.js';
import { beginAction, hasJustScrolled } from './action.js';
import { armGuard } from './guard.js';
import { coveredBy, isInNestedControl, reaches } from './hit.js';
import { pointsOn } from './shapes.js';
import { commitTo, releaseFocus, targetOf } from './target.js';

/** @typedef {import('../dom/geometry.js').Point} Point */

/** The centre first, then outward. */
const SPOTS = [0.5, 0.25, 0.75, 0.06, 0.94]
  .flatMap((y, row, all) => all.map((x, column) => ({ x, y, rank: Math.max(row, column) })))
  .sort((left, right) => left.rank - right.rank);
/** Tried in turn, to get out from under sticky bars. @type {ScrollLogicalPosition[]} */
export const ALIGNMENTS = ['center', 'end', 'start'];
const RESTYLE_QUIET_MS = 100;

/** Where the element, or what stands for it, is drawn. @type {(element: Element) => DOMRect[]} */
function boxesToTry(element) {
  const surface = surfaceOf(element);
  if (surface) return [surface.getBoundingClientRect()];
  /** A divider may be one pixel wide. @type {(each: Element | Range) => DOMRect[]} */
  const boxes = each =>
    [...each.getClientRects()]
      .filter(({ width, height }) => Math.min(width, height) >= 1 && width * height > 4)
      .slice(0, 10);
  const own = isDrawn(element) ? boxes(element) : [];
  const labels = labelsOf(element).filter(isDrawn).flatMap(boxes);
  if (own.length || labels.length) return [...own, ...labels];
  // An element with no box of its own is drawn by its content, or by the widget around it.
  const inner = boxes(contentRange(element));
  return inner.length || !element.matches('input') ? inner : boxes(parentOf(element) ?? element);
}

/** @type {(element: Element) => Element} */
const drawnElementOf = element => surfaceOf(element) ?? imageOf(element) ?? element;

/** @type {(element: Element, at: Point) => Point} */
function pointWithin(element, { x, y }) {
  const { left, top, width, height } = drawnElementOf(element).getBoundingClientRect();
  if (x >= width || y >= height)
    throw new Failure('invalid', `the point is outside it, which is ${Math.round(width)} by ${Math.round(height)}`);
  return { x: left + x, y: top + y };
}

/** Likeliest first. @param {Element} element @param {Point | null} [at] @returns {Generator<Point>} */
function* pointsToTry(element, at) {
  if (at) return yield pointWithin(element, at);
  for (const box of boxesToTry(element)) {
    const { left, top, right, bottom } = intersection(box, screenBox());
    const [width, height] = [right - left, bottom - top];
    if (width >= 1 && height >= 1)
      for (const spot of SPOTS)
        yield { x: left + (width < 2 ? 0 : width * spot.x), y: top + (height < 2 ? 0 : height * spot.y) };
  }
  yield* pointsOn(element);
}

/** @type {(element: Element, at?: Point | null) => { point?: Point, cover: Element | null }} */
function probe(element, at) {
  /** @type {Element | null} */
  let cover = null;
  /** @type {Point | undefined} */
  let onNestedControl;
  for (const point of pointsToTry(element, at)) {
    const hit = elementAt(point.x, point.y);
    if (!hit || !reaches(hit, element)) cover ??= hit;
    else if (isInNestedControl(hit, element)) onNestedControl ??= point;
    else return { point, cover: null };
  }
  return { point: onNestedControl, cover };
}

/** @type {(element: Element) => Element} */
const scrollAnchorOf = element =>
  element.getClientRects().length
    ? element
    : (labelsOf(element).find(isDrawn) ?? element.firstElementChild ?? parentOf(element) ?? element);

/** @type {(element: Element, alignment: ScrollLogicalPosition) => void} */
export const bringIntoView = (element, alignment) =>
  scrollAnchorOf(drawnElementOf(element)).scrollIntoView({ block: alignment, inline: alignment, behavior: 'instant' });

/** For a point in something larger than what holds it. @type {(element: Element, at: Point) => void} */
function bringPointIntoView(element, at) {
  for (const holder of selfAndAncestors(element).slice(1)) {
    const isPage = holder === document.scrollingElement;
    if (!scrollRoom(holder) && !scrollRoom(holder, true)) continue;
    const view = isPage ? viewportBox() : holder.getBoundingClientRect();
    const { x, y } = pointWithin(element, at);
    holder.scrollBy({ left: x - view.left - view.width / 2, top: y - view.top - view.height / 2, behavior: 'instant' });
  }
}

/** The menu or popup that an element is in. @type {(element: Element) => Element | undefined} */
const popupOf = element =>
  selfAndAncestors(element)
    .slice(1)
    .find(each => getComputedStyle(each).position === 'absolute');

/** @type {(element: Element, at?: Point | null) => { point: Point, scrolled: boolean }} */
function reach(element, at) {
  let { point, cover } = probe(element, at);
  if (point) return { point, scrolled: false };
  const positions = selfAndAncestors(element).map(each => ({ each, left: each.scrollLeft, top: each.scrollTop }));
  // The least scrolling leaves the mouse on a menu that stays open only while it is there.
  /** @type {ScrollLogicalPosition[]} */
  const alignments = popupOf(element) ? ['nearest', ...ALIGNMENTS] : ALIGNMENTS;
  const ways = alignments.map(alignment => () => bringIntoView(element, alignment));
  for (const scrollToIt of at ? [() => bringPointIntoView(element, at), ...ways] : ways) {
    scrollToIt();
    const attempt = probe(element, at);
    if (attempt.point) return { point: attempt.point, scrolled: true };
    if (!cover || isInside(element, cover)) cover = attempt.cover;
  }
  for (const { each, left, top } of positions) each.scrollTo({ left, top, behavior: 'instant' });
  throw coveredBy(cover, element);
}

/** Where the mouse should wait while the page scrolls, if it is holding open the menu that the element is in. @type {(element: Element) => Point | undefined} */
function approachTo(element) {
  if (probe(element).point) return undefined;
  const menu = popupOf(element);
  const opener = menu && parentOf(menu);
  const isHeldOpen = opener && opener !== document.body && opener.matches(':hover') && !menu.matches(':hover');
  return isHeldOpen ? probe(menu).point : undefined;
}

/** Waits for frames only where there is a sign of movement. @param {Element} element */
async function requireStill(element) {
  const line = selfAndAncestors(element);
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
  if (!hasJustScrolled() && !line.some(each => now - (restyledAt.get(each) ?? -Infinity) < RESTYLE_QUIET_MS)) return;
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
  if (!isUsable(element)) throw new Failure('not_found', 'it is hidden', { temporary: true });
  const control = controlOf(element);
  if (mayBeDisabled || !isDisabledDeep(control)) return;
  if (activeElement()?.matches(':read-write')) releaseFocus(control);
  throw disabledFailure(control);
}

/** @type {(element: Element, at?: Point | null) => Promise<{ point: Point, scrolled: boolean }>} */
export async function reachWhenStill(element, at) {
  await requireStill(element);
  const first = reach(element, at);
  if (!first.scrolled) return first;
  // Scroll listeners and lazy lists rearrange the page with the next frame.
  await framesPassed(1);
  return { point: reach(element, at).point, scrolled: true };
}

/** A person presses a column's header on its name, which may be a link. @type {(element: Element, node: import('../model/node.js').TreeNode) => Element | null | undefined} */
const ownControlOf = (element, { role }) =>
  role === 'columnheader'
    ? controlsIn(nodesOf(element).flatMap(node => node.children)).find(
        control => control.element && plainTextOf(element) && plainTextOf(control.element) === plainTextOf(element),
      )?.element
    : null;

/** @type {import('runtime').Methods['aimAt']} */
export async function aimAt(target) {
  const { element: asked, node } = targetOf(target);
  const element = (!target.at && ownControlOf(asked, node)) || asked;
  if (element.localName === 'option' && !element.getClientRects().length)
    throw new Failure('invalid', 'it is an option of a closed list; use select_option on the list');
  requireUsable(element, target.hover);
  const approach = target.mayApproach && approachTo(element);
  const isDraggable = selfAndAncestors(element).some(each => each.getAttribute('draggable') === 'true');
  const aimed = {
    isDraggable,
    leavesField: false,
    entersFrame: false,
    isOnlyApproach: Boolean(approach),
    node: encodeTarget(node),
  };
  if (approach) return { ...aimed, aim: { point: approach, scrolled: false } };
  const { point, scrolled } = await reachWhenStill(element, target.at);
  if (scrolled) targetOf(target);
  commitTo(element);
  beginAction(target.hover ? undefined : { control: `${node.role} ${node.name}`, tree: refresh('mutated') });
  // A press on a frame goes to the document inside it, so here it is only passing through.
  const entersFrame = elementAt(point.x, point.y)?.matches('iframe, frame, object, embed') ?? false;
  armGuard(entersFrame && !target.hover ? null : element, target.hover);
  const focused = activeElement();
  const leavesField = focused !== null && focused.matches(':read-write') && !isInside(focused, element);
  return { ...aimed, aim: { point: onScreen(point), scrolled }, leavesField, entersFrame };
}

/** In mid-drag the dragged thing may lie over the target, so a covered target is no obstacle. @type {import('runtime').Methods['aimAtDropTarget']} */
export function aimAtDropTarget({ id, scroll, at }) {
  const element = elementOf(id);
  if (scroll && at) bringPointIntoView(element, at);
  else if (scroll) bringIntoView(element, 'center');
  const { point } = probe(element, at);
  const { left, top, width, height } = element.getBoundingClientRect();
  const fallback = at ? pointWithin(element, at) : { x: left + width / 2, y: top + height / 2 };
  const { x, y } = (element.parentElement ?? element).getBoundingClientRect();
  return { point: onScreen(point ?? fallback), width, height, inView: point !== undefined, holder: { x, y } };
}
