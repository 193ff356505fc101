// Carries a point from a child frame's viewport into this document's.
import { elementAt, selfAndAncestors } from '../dom/flat_tree.js';
import { onScreen } from '../dom/geometry.js';
import { elementOf } from '../dom/ids.js';
import { armGuard } from './guard.js';
import { coveredBy } from './hit.js';
import { ALIGNMENTS, bringIntoView, requireUsable } from './point.js';

/** @typedef {import('../dom/geometry.js').Point} Point */

/** All the scaling and turning between an element and the viewport. @type {(element: Element) => DOMMatrix} */
function distortionOf(element) {
  let matrix = new DOMMatrix().scale(element.currentCSSZoom ?? 1);
  for (const each of selfAndAncestors(element)) {
    const { transform, rotate, scale } = getComputedStyle(each);
    const own = [
      /^\S+$/.test(rotate) && rotate !== 'none' && `rotate(${rotate})`,
      scale !== 'none' && `scale(${scale.split(' ').slice(0, 2)})`,
      transform !== 'none' && transform,
    ];
    matrix = new DOMMatrix(own.filter(Boolean).join(' ')).multiply(matrix);
  }
  return matrix;
}

/** Whatever the distortion, the centre of the frame is the centre of its bounding box. @type {(frame: HTMLElement, point: Point) => Point} */
function carry(frame, { x, y }) {
  const style = getComputedStyle(frame);
  const box = frame.getBoundingClientRect();
  const { a, b, c, d } = distortionOf(frame);
  const across = x + frame.clientLeft + parseFloat(style.paddingLeft) - frame.offsetWidth / 2;
  const down = y + frame.clientTop + parseFloat(style.paddingTop) - frame.offsetHeight / 2;
  return { x: box.left + box.width / 2 + a * across + c * down, y: box.top + box.height / 2 + b * across + d * down };
}

/** @param {{ id: number, point: Point }} where */
export const frameOrigin = where => carry(elementOf(where.id), where.point);

/** @param {{ id: number, point: Point, guard: boolean }} where */
export function aimThroughFrame(where) {
  const frame = elementOf(where.id);
  requireUsable(frame);
  let point = carry(frame, where.point);
  /** @type {Element | null} */
  let cover = null;
  for (let tries = 0; ; tries++) {
    const hit = elementAt(point.x, point.y);
    if (hit === frame) {
      if (where.guard) armGuard(null);
      return { point: onScreen(point), scrolled: tries > 0 };
    }
    cover ??= hit;
    if (tries > ALIGNMENTS.length) throw coveredBy(cover, frame);
    if (tries < ALIGNMENTS.length) bringIntoView(frame, ALIGNMENTS[tries]);
    else scrollBy({ left: point.x - innerWidth / 2, top: point.y - innerHeight / 2, behavior: 'instant' }); // A frame taller than the viewport.
    point = carry(frame, where.point);
  }
}
