// Boxes and points, in the coordinates of this document's viewport.
import { elementAt, shadowOf } from './flat_tree.js';

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ left: number, top: number, right: number, bottom: number }} Box */

export const viewportBox = () => new DOMRect(0, 0, innerWidth, innerHeight);

/** What is on the screen. On a phone, that may be only a part of a page that is too wide for it. */
export function screenBox() {
  const screen = visualViewport;
  const isPart = screen && window === top && (screen.offsetLeft || screen.offsetTop || screen.width < innerWidth - 20);
  return isPart ? new DOMRect(screen.offsetLeft, screen.offsetTop, screen.width, screen.height) : viewportBox();
}

/** Where input must be sent to land on a point. @type {(point: Point) => Point} */
export const onScreen = ({ x, y }) => ({ x: x - screenBox().left, y: y - screenBox().top });

/** @type {(one: Box, other: Box) => Box} */
export const intersection = (one, other) => ({
  left: Math.max(one.left, other.left),
  top: Math.max(one.top, other.top),
  right: Math.min(one.right, other.right),
  bottom: Math.min(one.bottom, other.bottom),
});

/** By more than rounding. @type {(one: Box, other: Box) => boolean} */
export function overlap(one, other) {
  const { left, top, right, bottom } = intersection(one, other);
  return right - left > 1 && bottom - top > 1;
}

/** What a click at the middle of the part of an element that is in view would hit. @type {(element: Element) => Element | null} */
export function hitAtMiddleOf(element) {
  const { left, top, right, bottom } = intersection(element.getBoundingClientRect(), viewportBox());
  return right > left && bottom > top ? elementAt((left + right) / 2, (top + bottom) / 2) : null;
}

/** For the boxes of what an element holds, which may lie outside its own. @type {(element: Element) => Range} */
export function contentRange(element) {
  const range = new Range();
  range.selectNodeContents(shadowOf(element) ?? element);
  return range;
}

/** @type {(style: CSSStyleDeclaration) => boolean} */
export const isOutOfFlow = ({ position }) => position === 'absolute' || position === 'fixed';

/** @type {(style: CSSStyleDeclaration) => boolean} */
export const flowsInline = ({ display }) =>
  display.startsWith('inline') || display === 'contents' || display.startsWith('ruby');

/** Whether its text joins that of its neighbours, with no gap. @type {(style: CSSStyleDeclaration) => boolean} */
export const runsOn = ({ display }) => display === 'inline' || display === 'contents';

/** How far an element's content can be scrolled, by a person. @type {(element: Element, across?: boolean) => number} */
export function scrollRoom(element, across) {
  const room = across ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
  if (room <= 1) return 0;
  if (element === document.scrollingElement) return room;
  return /auto|scroll/.test(getComputedStyle(element)[across ? 'overflowX' : 'overflowY']) ? room : 0;
}

/** Line by line, and along each line. @type {<T extends { box: Box }>(items: T[], isFromRight: boolean) => T[]} */
export function inReadingOrder(items, isFromRight) {
  /** @type {(typeof items)[]} */
  const lines = [];
  for (const item of items.toSorted((upper, lower) => upper.box.top - lower.box.top)) {
    const line = lines.at(-1);
    if (line && item.box.top < (line[0].box.top + line[0].box.bottom) / 2) line.push(item);
    else lines.push([item]);
  }
  return lines.flatMap(line => line.sort((one, other) => (one.box.left - other.box.left) * (isFromRight ? -1 : 1)));
}
