// The scroll operation.
import { elementAt, lineOf } from './dom.js';
import { bringIntoView } from './point.js';
import { beginAction } from './settle.js';
import { targetOf } from './view.js';

/** @type {(element: Element, across: boolean) => boolean} */
function scrolls(element, across) {
  const room = across ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
  if (element === document.scrollingElement) return room > 1;
  return room > 1 && /auto|scroll/.test(getComputedStyle(element)[across ? 'overflowX' : 'overflowY']);
}

/**
 * Without a direction, brings the target into view. With one, scrolls what holds the target, or the middle of the page.
 * @param {{ id?: number, found?: boolean, direction: import('runtime').Direction | null, amount: number }} request
 */
export function scroll({ id, found, direction, amount }) {
  const target = id ? targetOf({ id, found }).element : null;
  const across = direction === 'left' || direction === 'right';
  const page = document.scrollingElement ?? document.documentElement;
  const start = target ?? elementAt(innerWidth / 2, innerHeight / 2);
  const isPageInCharge =
    !target && scrolls(page, across) && !lineOf(start).some(each => getComputedStyle(each).position === 'fixed');
  const box = (!isPageInCharge && lineOf(start).find(each => scrolls(each, across))) || page;
  beginAction();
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
  return across
    ? { at: Math.abs(box.scrollLeft), end: box.scrollWidth - box.clientWidth }
    : { at: box.scrollTop, end: box.scrollHeight - box.clientHeight };
}
