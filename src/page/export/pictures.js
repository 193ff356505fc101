// Where things are drawn, for screenshots. Boxes are in the coordinates of this document's viewport.
import { Failure } from '../dom/failure.js';
import { queryAll, selfAndAncestors } from '../dom/flat_tree.js';
import { scrollRoom } from '../dom/geometry.js';
import { elementOf } from '../dom/ids.js';
import { framesPassed, until } from '../dom/waiting.js';
import { everyNode } from '../model/node.js';
import { isSecret } from '../model/secrets.js';
import { drawingOf, textNodesIn } from '../model/text.js';
import { currentView } from '../model/view.js';
import { beginAction } from '../input/action.js';
import { bringIntoView, requireUsable } from '../input/point.js';
import { spreadOut } from './full_page.js';

/** @type {(element: Element) => { x: number, y: number, width: number, height: number }} */
function boxOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

const IMAGE_TIMEOUT_MS = 3000;

/** How far the viewport is from the page's left edge. A page that reads from the right counts its scrolling from there. */
function pageLeft() {
  const page = document.scrollingElement ?? document.documentElement;
  const isFromRight = scrollX < 0 || getComputedStyle(document.body ?? page).direction === 'rtl';
  return scrollX + (isFromRight ? page.scrollWidth - page.clientWidth : 0);
}

/** @type {(element: Element) => boolean} */
const scrollsItsContent = element =>
  element !== document.scrollingElement && element.clientHeight > 0 && scrollRoom(element) > 8;

/** A lazy image loads only near the viewport, which a picture of more than that never moves. @param {Element} root */
async function loadLazyImages(root) {
  const images = [root, ...root.querySelectorAll('img')].filter(each => each instanceof HTMLImageElement);
  const unloaded = () => images.filter(image => !image.complete && image.checkVisibility());
  const lazy = unloaded().filter(image => image.loading === 'lazy');
  for (const image of lazy) image.loading = 'eager';
  if (lazy.length) await until(() => !unloaded().length, IMAGE_TIMEOUT_MS);
  for (const image of lazy) image.loading = 'lazy';
  return unloaded().length;
}

/** @type {import('runtime').Methods['revealBox']} */
export async function revealBox({ id }) {
  const element = elementOf(id);
  requireUsable(element, true);
  const holders = selfAndAncestors(element).slice(1).filter(scrollsItsContent);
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

/** Where any of these texts is drawn, though it be split among elements. @type {(texts: string[]) => DOMRect[]} */
function boxesOfTexts(texts) {
  /** @type {(text: string) => string} */
  const bare = text => text.replace(/[\s\u200b\u00ad]/g, '');
  return (texts.length ? [document.body ?? document.documentElement] : []).flatMap(root => {
    /** For each character of `whole`, where it is. @type {[Text, number][]} */
    const places = [];
    let whole = '';
    for (const node of textNodesIn(drawingOf(root), () => true)) {
      for (const { 0: word, index } of node.data.matchAll(/[^\s\u200b\u00ad]/g)) {
        whole += word;
        places.push([node, index]);
      }
    }
    return [...new Set(texts.map(bare))].flatMap(text => {
      const boxes = [];
      for (let at = whole.indexOf(text); text && at >= 0; at = whole.indexOf(text, at + text.length)) {
        for (const [node, offset] of places.slice(at, at + text.length)) {
          const range = new Range();
          range.setStart(node, offset);
          range.setEnd(node, offset + 1);
          boxes.push(...range.getClientRects());
        }
      }
      return boxes;
    });
  });
}

/** The page's size, the fields and texts that would show a secret, and if asked the elements that have refs. @type {import('runtime').Methods['layoutOf']} */
export async function layoutOf({ withRefs, fullPage, covered }) {
  if (fullPage && window === top) await spreadOut();
  const unloadedImages = fullPage && window === top ? await loadLazyImages(document.documentElement) : 0;
  const scrollsInside =
    fullPage &&
    queryAll(':not(html, body)').some(each => each.clientHeight > innerHeight / 3 && scrollsItsContent(each));
  /** @type {(field: Element) => boolean} */
  const showsSecret = field =>
    field.getAttribute('type') !== 'password' &&
    (isSecret(field) || covered.some(text => /** @type {HTMLInputElement} */ (field).value?.includes?.(text)));
  const secrets = [
    ...queryAll('input, textarea, select, [contenteditable]').filter(showsSecret).map(boxOf),
    ...boxesOfTexts(covered),
  ].map(({ x, y, width, height }) => ({ ref: 0, box: { x, y, width, height } }));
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
