// Where things are drawn, for screenshots. Boxes are in the coordinates of this document's viewport.
import { until } from './delay.js';
import { lineOf, queryAll } from './dom.js';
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

const IMAGE_TIMEOUT = 3000;

/** How far the viewport is from the page's left edge. A page that reads from the right counts its scrolling from there. */
function pageLeft() {
  const page = document.scrollingElement ?? document.documentElement;
  const isFromRight = scrollX < 0 || getComputedStyle(document.body ?? page).direction === 'rtl';
  return scrollX + (isFromRight ? page.scrollWidth - page.clientWidth : 0);
}

/** @type {(element: Element) => boolean} */
const scrollsItsContent = element =>
  element !== document.scrollingElement &&
  element.scrollHeight > element.clientHeight + 8 &&
  element.clientHeight > 0 &&
  /auto|scroll/.test(getComputedStyle(element).overflowY);

/** A lazy image loads only near the viewport, which a picture of more than that never moves. @param {Element} root */
async function loadLazyImages(root) {
  const images = [root, ...root.querySelectorAll('img')].filter(each => each instanceof HTMLImageElement);
  const unloaded = () => images.filter(image => !image.complete && image.checkVisibility());
  const lazy = unloaded().filter(image => image.loading === 'lazy');
  for (const image of lazy) image.loading = 'eager';
  if (lazy.length) await until(() => !unloaded().length, IMAGE_TIMEOUT);
  for (const image of lazy) image.loading = 'lazy';
  return unloaded().length;
}

/** @type {import('runtime').Methods['revealBox']} */
export async function revealBox({ id }) {
  const element = elementOf(id);
  requireUsable(element, true);
  const holders = lineOf(element).slice(1).filter(scrollsItsContent);
  const isCutOff = () => {
    const { top, bottom } = element.getBoundingClientRect();
    return holders
      .map(each => each.getBoundingClientRect())
      .some(view => top < view.top - 1 || bottom > view.bottom + 1);
  };
  const { x, y, width, height } = boxOf(element);
  if (x < 0 || y < 0 || x + width > innerWidth || y + height > innerHeight || isCutOff())
    bringIntoView(element, 'center');
  const unloadedImages = await loadLazyImages(element);
  return {
    box: boxOf(element),
    omissions: { scrollsInside: isCutOff() || scrollsItsContent(element), unloadedImages },
  };
}

/** Begins an action at a point, scrolling to one that is given in the page's coordinates. @type {import('runtime').Methods['revealPoint']} */
export async function revealPoint({ point: { x, y }, inPage }) {
  const inViewport = () => (inPage ? { x: x - pageLeft(), y: y - scrollY } : { x, y });
  /** @type {(point: { x: number, y: number }) => boolean} */
  const isOnScreen = point => point.x >= 0 && point.y >= 0 && point.x < innerWidth && point.y < innerHeight;
  if (inPage && !isOnScreen(inViewport())) {
    scrollBy({ left: inViewport().x - innerWidth / 2, top: inViewport().y - innerHeight / 2, behavior: 'instant' });
    await framesPassed(2);
  }
  if (!isOnScreen(inViewport()))
    throw new Failure('invalid', `the point is outside the viewport of ${innerWidth} by ${innerHeight}`);
  beginAction();
  return inViewport();
}

/** The page's size, the fields that would show a secret, and if asked the elements that have refs. @type {import('runtime').Methods['layoutOf']} */
export async function layoutOf({ withRefs, fullPage }) {
  const unloadedImages = fullPage && window === top ? await loadLazyImages(document.documentElement) : 0;
  const scrollsInside =
    fullPage &&
    queryAll(':not(html, body)').some(each => each.clientHeight > innerHeight / 3 && scrollsItsContent(each));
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
    omissions: { scrollsInside, unloadedImages },
    viewport: { x: pageLeft(), y: scrollY, width: innerWidth, height: innerHeight },
    pageWidth: Math.max(page?.scrollWidth ?? 0, innerWidth),
    pageHeight: Math.max(page?.scrollHeight ?? 0, innerHeight),
    scale: devicePixelRatio,
    marks: [...secrets, ...marked].filter(({ box }) => box.width > 0 && box.height > 0),
  };
}
