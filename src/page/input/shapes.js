// Points on shapes whose box is mostly not the shape.
import { imageOf } from '../widgets/drawn_controls.js';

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
