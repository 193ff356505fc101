// Where things are drawn, for screenshots. Boxes are in the coordinates of this document's viewport.
import { queryAll } from './dom.js';
import { elementOf } from './ids.js';
import { everyNode } from './node.js';
import { Failure } from './obstacle.js';
import { bringIntoView, requireUsable } from './point.js';
import { beginAction, framesPassed } from './settle.js';
import { isSecret } from './states.js';
import { currentView } from './view.js';

/** @type {(element: Element) => { x: number, y: number, width: number, height: number }} */
function boxOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

/** @param {{ id: number }} target */
export function revealBox({ id }) {
  const element = elementOf(id);
  requireUsable(element, true);
  const { x, y, width, height } = boxOf(element);
  if (x < 0 || y < 0 || x + width > innerWidth || y + height > innerHeight) bringIntoView(element, 'center');
  return boxOf(element);
}

/** Begins an action at a point, scrolling to one that is given in the page's coordinates. @type {import('runtime').Methods['revealPoint']} */
export async function revealPoint({ point: { x, y }, inPage }) {
  const inViewport = () => (inPage ? { x: x - scrollX, y: y - scrollY } : { x, y });
  /** @type {(point: { x: number, y: number }) => boolean} */
  const isOnScreen = point => point.x >= 0 && point.y >= 0 && point.x < innerWidth && point.y < innerHeight;
  if (inPage && !isOnScreen(inViewport())) {
    scrollTo({ left: x - innerWidth / 2, top: y - innerHeight / 2, behavior: 'instant' });
    await framesPassed(2);
  }
  if (!isOnScreen(inViewport()))
    throw new Failure('invalid', `the point is outside the viewport of ${innerWidth} by ${innerHeight}`);
  beginAction();
  return inViewport();
}

/** The page's size, the fields that would show a secret, and if asked the elements that have refs. @type {import('runtime').Methods['layoutOf']} */
export function layoutOf({ withRefs }) {
  const showsSecret = (/** @type {Element} */ field) => isSecret(field) && field.getAttribute('type') !== 'password';
  const secrets = queryAll('input, textarea, [contenteditable]')
    .filter(showsSecret)
    .map(field => ({ ref: 0, box: boxOf(field) }));
  const nodes = withRefs ? everyNode(currentView('changed').nodes) : [];
  const marked = nodes.flatMap(({ id, element, role }) =>
    id && element && role !== 'iframe' ? { ref: id, box: boxOf(element) } : [],
  );
  const page = document.scrollingElement ?? document.documentElement;
  return {
    viewport: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
    pageWidth: Math.max(page?.scrollWidth ?? 0, innerWidth),
    pageHeight: Math.max(page?.scrollHeight ?? 0, innerHeight),
    scale: devicePixelRatio,
    marks: [...secrets, ...marked].filter(({ box }) => box.width > 0 && box.height > 0),
  };
}
