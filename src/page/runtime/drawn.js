// What a picture holds that the DOM does not lay out: a canvas's fallback content, and an image map's areas.
import { toNodes } from './content.js';
import { queryAll } from './dom.js';
import { makeNode } from './node.js';
import { CONTROL_ROLES, roleOf } from './roles.js';
import { isVisible } from './visibility.js';

/** @type {(element: Element) => import('./content.js').Piece[]} */
const fallbackPieces = element =>
  [...element.childNodes].flatMap(child => {
    if (!(child instanceof Element)) return child instanceof Text ? child.data : [];
    if (child.matches('script, style, [hidden], [aria-hidden=true]')) return [];
    const role = roleOf(child);
    const pieces = fallbackPieces(child);
    // With no box to aim at, a control is only words.
    if (!role || CONTROL_ROLES.has(role)) return [null, ...pieces, null];
    return makeNode(role, child.getAttribute('aria-label') ?? '', null, toNodes(pieces, child), child);
  });

/** Bare words there only say that the browser has no canvas. @type {(canvas: Element) => import('./node.js').TreeNode[]} */
export const fallbackOf = canvas =>
  canvas.querySelector('table, ul, ol, [role]') ? toNodes(fallbackPieces(canvas), canvas) : [];

/** The visible image that an <area> is a part of. @type {(area: Element) => Element | undefined} */
export function imageOf(area) {
  const map = area.localName === 'area' ? area.closest('map') : null;
  const names = map ? [map.name, map.id].map(name => `#${name}`) : [];
  return map
    ? queryAll('img[usemap]').find(image => names.includes(image.getAttribute('usemap') ?? '') && isVisible(image))
    : undefined;
}

const SAMPLES = 16;

/** Points on a shape whose box is mostly not the shape: a stroke, or an area. @type {(element: Element) => { x: number, y: number }[]} */
export function pointsOn(element) {
  const shares = Array.from({ length: SAMPLES }, (_, at) => (at + 0.5) / SAMPLES).sort(
    (left, right) => Math.abs(left - 0.5) - Math.abs(right - 0.5),
  );
  const image = imageOf(element)?.getBoundingClientRect();
  if (image && element instanceof HTMLAreaElement) {
    const numbers = element.coords.split(/[\s,]+/).map(Number);
    const [xs, ys] = [0, 1].map(axis => numbers.filter((_, at) => at % 2 === axis));
    if (/^circ/i.test(element.shape)) return [{ x: image.left + xs[0], y: image.top + ys[0] }];
    const isWhole = element.shape === 'default';
    const [left, right] = isWhole ? [0, image.width] : [Math.min(...xs), Math.max(...xs)];
    const [top, bottom] = isWhole ? [0, image.height] : [Math.min(...ys), Math.max(...ys)];
    return shares.flatMap(y =>
      shares.map(x => ({ x: image.left + left + (right - left) * x, y: image.top + top + (bottom - top) * y })),
    );
  }
  const shapes = element instanceof SVGElement ? [element, ...element.querySelectorAll('*')].slice(0, 10) : [];
  return shapes.flatMap(shape => {
    const length = shape instanceof SVGGeometryElement && shape.checkVisibility() ? shape.getTotalLength() : 0;
    if (!length || !(shape instanceof SVGGeometryElement)) return [];
    const { a, b, c, d, e, f } = shape.getScreenCTM() ?? new DOMMatrix();
    return shares
      .map(share => shape.getPointAtLength(length * share))
      .map(({ x, y }) => ({ x: a * x + c * y + e, y: b * x + d * y + f }));
  });
}
