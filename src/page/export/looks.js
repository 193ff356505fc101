// What a snapshot leaves to the eye: strike-through, and the places, colours and shapes of things.
import { elementAt, queryAll, selfAndAncestors } from '../dom/flat_tree.js';
import { idOf } from '../dom/ids.js';
import { squeeze } from '../dom/strings.js';
import { makeNode } from '../model/node.js';
import { isPlainlyVisible } from '../model/reading.js';
import { CONTROL_ROLES, roleOf } from '../model/roles.js';
import { plainTextOf, textOf } from '../model/text.js';
import { describe } from '../model/tree.js';
import { SHOWN, clipsContent, drawsLetters, visibilityOf } from '../model/visibility.js';

/** @typedef {import('../model/node.js').TreeNode} TreeNode */

const MOST_LOOKS = 400;

/** The driver puts the frame's own reading into it. @type {(frame: Element) => TreeNode} */
const frameNode = frame => ({ ...makeNode('iframe', ''), id: idOf(frame) });

/** Each with the text around it as its hint. @returns {TreeNode[]} */
export const struckTexts = () =>
  queryAll('s, del, strike, iframe, [class], [style], [class] > *, input + *').flatMap(element => {
    if (element.localName === 'iframe') return frameNode(element);
    if (!(element instanceof HTMLElement) || !getComputedStyle(element).textDecorationLine.includes('line-through'))
      return [];
    const name = squeeze(textOf(element).written);
    const around = name && plainTextOf(element.closest('tr, li') ?? element.parentElement ?? element);
    return name ? { ...makeNode('deletion', name), hint: around.length <= 200 && around !== name ? around : '' } : [];
  });

/** "" for what does not show. @type {(colour: string) => string} */
function colourOf(colour) {
  const [red, green, blue, alpha] = colour.startsWith('rgb') ? (colour.match(/[\d.]+/g) ?? []).map(Number) : [];
  if (red === undefined) return colour === 'none' ? '' : colour.replaceAll(' ', '_').slice(0, 40);
  return alpha === 0 ? '' : `#${[red, green, blue].map(part => part.toString(16).padStart(2, '0')).join('')}`;
}

/** @type {(shape: SVGGraphicsElement) => string} */
function cornersOf(shape) {
  const points =
    shape instanceof SVGLineElement
      ? [shape.getPointAtLength(0), shape.getPointAtLength(shape.getTotalLength())]
      : shape instanceof SVGPolygonElement || shape instanceof SVGPolylineElement
        ? [...shape.points].slice(0, 12)
        : [];
  const { a, b, c, d, e, f } = shape.getScreenCTM() ?? new DOMMatrix();
  return points.map(({ x, y }) => `${Math.round(a * x + c * y + e)},${Math.round(b * x + d * y + f)}`).join(';');
}

/** @type {(style: CSSStyleDeclaration) => string} */
const fontOf = style =>
  [
    style.fontSize,
    Number(style.fontWeight) >= 600 && 'bold',
    style.fontStyle === 'italic' && 'italic',
    style.textDecorationLine.includes('underline') && 'underlined',
  ]
    .filter(Boolean)
    .join();

/** Whether a box that scrolls has it out of view. @type {(element: Element, box: DOMRect) => boolean} */
const isScrolledAway = (element, box) =>
  getComputedStyle(element).position !== 'fixed' &&
  selfAndAncestors(element).some(outer => {
    if (outer === element || !clipsContent(outer, getComputedStyle(outer))) return false;
    const { left, top, right, bottom } = outer.getBoundingClientRect();
    const isOutside = box.right <= left || box.bottom <= top || box.left >= right || box.top >= bottom;
    // A popup may escape the box that holds it.
    return isOutside && !element.contains(elementAt(box.left + box.width / 2, box.top + box.height / 2));
  });

/** @type {(element: Element, style: CSSStyleDeclaration, hasText: boolean) => Record<string, string | false>} */
function paintOf(element, style, hasText) {
  if (element instanceof SVGGeometryElement || element instanceof SVGTextContentElement) {
    const fill = element instanceof SVGLineElement ? '' : colourOf(style.fill);
    return { fill, stroke: colourOf(style.stroke), points: cornersOf(element), font: hasText && style.fontSize };
  }
  return {
    fill: colourOf(style.backgroundColor),
    border: parseFloat(style.borderTopWidth) > 0 && colourOf(style.borderTopColor),
    radius: parseFloat(style.borderTopLeftRadius) > 0 && style.borderTopLeftRadius,
    picture: /([^/"]{1,40})"\)$/.exec(style.backgroundImage.includes('data:') ? '' : style.backgroundImage)?.[1] ?? '',
    colour: hasText && colourOf(style.color),
    font: hasText && fontOf(style),
  };
}

/** What draws something in the viewport, in the page's order. @returns {TreeNode[]} */
export function looksInView() {
  /** @type {TreeNode[]} */
  const nodes = [];
  for (const element of queryAll('*')) {
    const box = element.getBoundingClientRect();
    const isInView = box.right > 0 && box.bottom > 0 && box.left < innerWidth && box.top < innerHeight;
    if (!isInView || element.matches('html, body') || !isPlainlyVisible(element)) continue;
    const style = getComputedStyle(element);
    const own = [...element.childNodes].map(child => (child instanceof Text ? child.data : ' ')).join('');
    const text = element.localName === 'textarea' || !drawsLetters(element, style) ? '' : squeeze(own).slice(0, 80);
    const paint = Object.entries(paintOf(element, style, text !== '')).filter(([, value]) => value);
    const role = roleOf(element);
    const isThing = CONTROL_ROLES.has(role) || element.matches('img, svg, canvas, video, iframe');
    if ((!isThing && !paint.length) || visibilityOf(element) !== SHOWN || isScrolledAway(element, box)) continue;
    if (nodes.length === MOST_LOOKS) return [...nodes, makeNode('text', '… and more')];
    const place = ['box', [box.left, box.top, box.width, box.height].map(Math.round).join()];
    const states = [place, ...paint].map(pair => pair.join('=')).join(' ');
    const name = CONTROL_ROLES.has(role) ? describe(element).name : text;
    nodes.push({ ...makeNode(CONTROL_ROLES.has(role) ? role : element.localName, name), id: idOf(element), states });
  }
  return nodes;
}
