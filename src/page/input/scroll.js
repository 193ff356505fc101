// The scroll operation.
import { elementAt, selfAndAncestors } from '../dom/flat_tree.js';
import { onScreen, scrollRoom } from '../dom/geometry.js';
import { hasWheelListener } from '../dom/link.js';
import { surfaceOf } from '../widgets/editors.js';
import { beginAction } from './action.js';
import { bringIntoView, reachWhenStill, requireUsable } from './point.js';
import { targetOf } from './target.js';

/** @type {(box: Element, across: boolean) => import('runtime').ScrollPosition} */
const positionOf = (box, across) =>
  across
    ? { at: Math.abs(box.scrollLeft), end: box.scrollWidth - box.clientWidth }
    : { at: box.scrollTop, end: box.scrollHeight - box.clientHeight };

/** @type {{ box: Element, across: boolean, from: number, to: number, end: number, revealed: Element | null } | null} */
let lastScroll = null;

/** To the end of anything that a person would scroll through with the wheel. */
const FAR = 100_000;

/** @type {(element: Element) => boolean} */
const takesWheel = element => hasWheelListener.has(element) || element.hasAttribute('onwheel');

/** Null where the browser does the scrolling, which can then be set and read. @type {import('runtime').Methods['aimWheel']} */
export async function aimWheel({ id, found, direction, amount }) {
  const target = id ? targetOf({ id, found }).element : null;
  const start = target ? (surfaceOf(target) ?? target) : elementAt(innerWidth / 2, innerHeight / 2);
  if (!direction || !start) return null;
  const across = direction === 'left' || direction === 'right';
  const line = selfAndAncestors(start);
  // Slides that the wheel turns are often laid out as a long page that a person cannot scroll.
  const isLocked = [document.documentElement, document.body].some(
    each => each && /hidden|clip/.test(getComputedStyle(each).overflowY),
  );
  const nativeAt = line.findIndex(
    each => scrollRoom(each, across) && !(isLocked && each === document.scrollingElement),
  );
  const inner = nativeAt < 0 ? line : line.slice(0, nativeAt);
  // Without a target, a map in the middle of a page that scrolls is not what was meant.
  const drawsOwn =
    (target !== null || line[nativeAt] !== document.scrollingElement) &&
    (start.localName === 'canvas' ||
      (target !== null && start !== target) ||
      inner.some(each => takesWheel(each) && (nativeAt < 0 || getComputedStyle(each).overflowY !== 'visible')));
  if (!drawsOwn || nativeAt === 0) return null;
  const { point } = target ? await reachWhenStill(target) : { point: { x: innerWidth / 2, y: innerHeight / 2 } };
  const box = target ? start.getBoundingClientRect() : { width: innerWidth, height: innerHeight };
  const length =
    direction === 'top' || direction === 'bottom' ? FAR : amount || 0.85 * (across ? box.width : box.height);
  const distance = /up|left|top/.test(direction) ? -length : length;
  return { point: onScreen(point), turn: across ? { x: distance, y: 0 } : { x: 0, y: distance } };
}

/**
 * Without a direction, brings the target into view. With one, scrolls what holds the target, or the middle of the page.
 * @param {{ id?: number, found?: boolean, direction: import('runtime').Direction | null, amount: number }} request
 */
export function scroll({ id, found, direction, amount }) {
  const target = id ? targetOf({ id, found }).element : null;
  if (target && !direction) requireUsable(target, true);
  const across = direction === 'left' || direction === 'right';
  const page = document.scrollingElement ?? document.documentElement;
  const start = target ?? elementAt(innerWidth / 2, innerHeight / 2);
  const isPageInCharge =
    !target &&
    scrollRoom(page, across) &&
    !selfAndAncestors(start).some(each => getComputedStyle(each).position === 'fixed');
  const box = (!isPageInCharge && selfAndAncestors(start).find(each => scrollRoom(each, across))) || page;
  beginAction();
  const from = positionOf(box, across).at;
  if (target && !direction) {
    bringIntoView(target, 'center');
  } else if (direction === 'top' || direction === 'bottom') {
    box.scrollTo({ top: direction === 'top' ? 0 : box.scrollHeight, behavior: 'instant' });
  } else {
    const distance =
      (amount || 0.85 * (across ? box.clientWidth : box.clientHeight)) *
      (direction === 'up' || direction === 'left' ? -1 : 1);
    box.scrollBy({ [across ? 'left' : 'top']: distance, behavior: 'instant' });
  }
  const { at: to, end } = positionOf(box, across);
  lastScroll = { box, across, from, to, end, revealed: direction ? null : target };
}

/** Null when what was scrolled has gone. @type {import('runtime').Methods['scrollOutcome']} */
export function scrollOutcome() {
  if (!lastScroll?.box.isConnected) return null;
  const { box, across, from, to, end, revealed } = lastScroll;
  const position = positionOf(box, across);
  // A list that has loaded more above keeps the reader's place by scrolling, which undoes nothing.
  if (!revealed?.isConnected)
    return { position, wasUndone: to !== from && Math.abs(position.at - from) < 1 && position.end === end };
  const { top, left, bottom, right } = revealed.getBoundingClientRect();
  const isOffScreen = bottom < 0 || right < 0 || top > innerHeight || left > innerWidth;
  return { position, wasUndone: isOffScreen || (Math.abs(to - from) > box.clientHeight && position.at === from) };
}
