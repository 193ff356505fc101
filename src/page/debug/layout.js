// The layout audit, and why one element cannot be seen or clicked.
import { isInside, parentOf, queryAll, selfAndAncestors } from '../dom/flat_tree.js';
import { contentRange, hitAtMiddleOf, intersection, overlap, viewportBox } from '../dom/geometry.js';
import { elementOf } from '../dom/ids.js';
import { CONTROL_ROLES, roleOf } from '../model/roles.js';
import { isDisabledDeep } from '../model/states.js';
import { refresh } from '../model/tree.js';
import { openModal } from '../model/view.js';
import {
  FOR_READERS,
  SHOWN,
  clipsContent,
  drawsLetters,
  isSeen,
  ownVisibility,
  visibilityInside,
} from '../model/visibility.js';
import { reaches } from '../input/hit.js';
import { finding, nodeOf } from './findings.js';

/** @typedef {import('../dom/geometry.js').Box} Box */

/** The boxes that can cut an element off, innermost first. What is positioned passes over those that do not place it. @param {Element} element */
function clippersOf(element) {
  const clippers = [];
  let { position } = getComputedStyle(element);
  for (const each of selfAndAncestors(element).slice(1)) {
    const style = getComputedStyle(each);
    const holdsFixed = style.transform !== 'none';
    if (position === 'fixed' ? !holdsFixed : position === 'absolute' && style.position === 'static' && !holdsFixed)
      continue;
    position = style.position;
    if (clipsContent(each, style) || (style.overflowX === 'clip' && each !== document.body)) clippers.push(each);
  }
  return clippers;
}

/** The first of them that hides a part of the box where no scrolling reaches, and by how many pixels. @type {(box: Box, clippers: Element[]) => { by: Element, pixels: number } | null} */
function cutOf(box, clippers) {
  let [isFreeAcross, isFreeDown] = [false, false];
  for (const by of clippers) {
    const [{ overflowX, overflowY }, room] = [getComputedStyle(by), by.getBoundingClientRect()];
    isFreeAcross ||= /auto|scroll/.test(overflowX);
    isFreeDown ||= /auto|scroll/.test(overflowY);
    const across = isFreeAcross ? 0 : Math.max(room.left - box.left, box.right - room.right);
    const down = isFreeDown || overflowY === 'visible' ? 0 : Math.max(room.top - box.top, box.bottom - room.bottom);
    // A line's box is taller than its letters.
    if (across > 1 || down > 4) return { by, pixels: Math.round(Math.max(across, down)) };
  }
  return null;
}

/** What a click at its middle would meet instead. @param {Element} element */
function coverOf(element) {
  const hit = hitAtMiddleOf(element);
  return hit && !reaches(hit, element) && !isInside(element, hit) ? hit : null;
}

/** The lines of the text that is its own, and no child's. @param {Element} element */
const linesOf = element =>
  [...element.childNodes].flatMap(child => {
    if (!(child instanceof Text) || !child.data.trim()) return [];
    const range = new Range();
    range.selectNode(child);
    return [...range.getClientRects()];
  });

/** @type {(element: Element) => Element | undefined} */
const floatingHolderOf = element =>
  selfAndAncestors(element).find(each => /fixed|sticky/.test(getComputedStyle(each).position));

/** Texts that are drawn over each other, though they scroll together. @type {(texts: { element: Element, lines: DOMRect[] }[]) => Element[][]} */
function overlapsAmong(texts) {
  const lines = texts
    .flatMap(({ element, lines: own }) => {
      const rooms = [element, ...clippersOf(element)].filter(each => clipsContent(each, getComputedStyle(each)));
      return own.map(({ left, right, top, height }) => {
        /** @type {Box} */
        const letters = { left, right, top: top + height / 4, bottom: top + (height * 3) / 4 };
        return { element, box: rooms.reduce((box, room) => intersection(box, room.getBoundingClientRect()), letters) };
      });
    })
    .sort((upper, lower) => upper.box.top - lower.box.top);
  /** @type {Map<Element, Element>} */
  const pairs = new Map();
  lines.forEach(({ element, box }, at) => {
    for (let next = at + 1; next < lines.length && lines[next].box.top < box.bottom; next++) {
      const other = lines[next].element;
      if (other !== element && overlap(box, lines[next].box) && floatingHolderOf(other) === floatingHolderOf(element))
        pairs.set(element, other);
    }
  });
  return [...pairs];
}

/** @returns {import('./findings.js').Finding[]} */
export function auditLayout() {
  refresh('changed');
  const modal = openModal()?.element;
  const shown = queryAll('body *, :host *').filter(
    each =>
      (!modal || isInside(each, modal)) &&
      each.checkVisibility({ visibilityProperty: true }) &&
      visibilityInside(each) === SHOWN,
  );
  const texts = shown
    .map(element => ({ element, lines: drawsLetters(element, getComputedStyle(element)) ? linesOf(element) : [] }))
    .filter(({ lines }) => lines.length > 0);
  const controls = shown.filter(each => CONTROL_ROLES.has(roleOf(each)));
  const width = document.documentElement.clientWidth;

  /** @param {Element} element */
  const excessOf = element => {
    const own = clipsContent(element, getComputedStyle(element)) ? [] : linesOf(element);
    return Math.round(
      Math.max(element.getBoundingClientRect().right, ...own.map(line => line.right)) + scrollX - width,
    );
  };
  const wide = new Set(shown.filter(each => excessOf(each) > 1 && !clippersOf(each).length));
  const outermost = [...wide].filter(each => !wide.has(/** @type {Element} */ (parentOf(each))));

  const cut = [...new Set([...texts.map(({ element }) => element), ...controls])].flatMap(element => {
    const isText = !controls.includes(element);
    const clipsItself = isText && clipsContent(element, getComputedStyle(element));
    const box = (isText ? contentRange(element) : element).getBoundingClientRect();
    const found = cutOf(box, [...(clipsItself ? [element] : []), ...clippersOf(element)]);
    const style = found && getComputedStyle(found.by);
    const isMeant = style?.textOverflow === 'ellipsis' || (style?.webkitLineClamp ?? 'none') !== 'none';
    return found && !isMeant ? { element, ...found } : [];
  });
  const covered = controls.flatMap(element => {
    const { left, top, width: across, height } = element.getBoundingClientRect();
    const middle = new DOMRect(left + across / 2 - 1, top + height / 2 - 1, 2, 2);
    const isInReach = [viewportBox(), ...clippersOf(element).map(each => each.getBoundingClientRect())].every(room =>
      overlap(room, middle),
    );
    const cover = isInReach && coverOf(element);
    return cover ? { element, cover } : [];
  });
  const overlaps = overlapsAmong(texts);

  /** @param {Element} element */
  const called = element => nodeOf(element)[6];
  return [
    finding(
      'critical',
      'covered, so that a click misses',
      covered.map(({ element }) => element),
      covered.map(({ cover }) => `by ${called(cover)}`),
    ),
    finding(
      'serious',
      `wider than the viewport of ${width} px`,
      outermost,
      outermost.map(each => `by ${excessOf(each)} px`),
    ),
    finding(
      'serious',
      'cut off',
      cut.map(({ element }) => element),
      cut.map(({ by, pixels }) => `${pixels} px, by the overflow of ${called(by)}`),
    ),
    finding(
      'serious',
      'text over other text',
      overlaps.map(([one]) => one),
      overlaps.map(([, other]) => `with ${called(other)}`),
    ),
  ].filter(({ count }) => count > 0);
}

/** What of its own keeps an element or its content from showing, or "". @param {Element} element */
function hidingCauseOf(element) {
  const style = getComputedStyle(element);
  if (style.display === 'none') return 'display: none';
  if (style.opacity === '0') return 'opacity: 0';
  const parent = parentOf(element);
  if (style.visibility !== 'visible' && (!parent || getComputedStyle(parent).visibility === 'visible'))
    return `visibility: ${style.visibility}`;
  if (element.matches('details:not([open])')) return 'being closed';
  const own = ownVisibility(element, style);
  if (own === SHOWN || !element.checkVisibility()) return '';
  return own === FOR_READERS ? 'being clipped to a point, or put far away' : 'having no room, or lying off the screen';
}

/** Painted boxes over its middle that clicks pass through, so that no hit test finds them. @param {Element} element */
function veilsOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const middle = new DOMRect(left + width / 2 - 1, top + height / 2 - 1, 2, 2);
  return queryAll('body *, :host *').filter(each => {
    if (isInside(element, each) || isInside(each, element) || !overlap(each.getBoundingClientRect(), middle))
      return false;
    const { pointerEvents, backgroundColor, backgroundImage } = getComputedStyle(each);
    const isPainted =
      backgroundColor !== 'rgba(0, 0, 0, 0)' || backgroundImage !== 'none' || each.matches('img, canvas, video');
    return (
      pointerEvents === 'none' && isPainted && each.checkVisibility({ opacityProperty: true, visibilityProperty: true })
    );
  });
}

/** @type {import('runtime').Methods['examine']} */
export function examine({ id }) {
  refresh('changed');
  const element = elementOf(id);
  const box = element.getBoundingClientRect();
  /** @type {import('runtime').Hindrance[]} */
  const hindrances = [];
  /** @type {(what: string, cause?: Element) => void} */
  const note = (what, cause) =>
    void hindrances.push({ what, cause: cause && cause !== element ? nodeOf(cause) : null });
  const line = selfAndAncestors(element);
  if (!isSeen(element)) {
    for (const each of line.filter(hidingCauseOf)) note(`hidden by ${hidingCauseOf(each)}`, each);
    if (!hindrances.length) note(box.width && box.height ? 'its letters are not drawn' : 'it has no size');
  } else {
    const [cut, cover] = [cutOf(box, clippersOf(element)), coverOf(element)];
    if (cut) note(`${cut.pixels} px of it are cut off by the overflow`, cut.by);
    if (!overlap(box, viewportBox())) note('it is outside the viewport, so what may cover it is not known');
    else if (cover) note('covered: a click at its middle meets the box', cover);
    for (const veil of veilsOf(element)) note('it may be painted over, though clicks pass through the box', veil);
    for (const each of line) {
      for (const name of ['clip-path', 'mask-image', 'filter']) {
        const value = getComputedStyle(each).getPropertyValue(name);
        if (value && value !== 'none') note(`it may be hidden by ${name}: ${value.slice(0, 60)}`, each);
      }
    }
  }
  if (getComputedStyle(element).pointerEvents === 'none')
    note(
      'it takes no clicks, by pointer-events: none',
      line.findLast(each => getComputedStyle(each).pointerEvents === 'none'),
    );
  const inert = line.find(each => each.hasAttribute('inert'));
  if (inert) note('it takes no input, by the inert attribute', inert);
  if (isDisabledDeep(element)) note('it is disabled');
  return { node: nodeOf(element), box: { x: box.x, y: box.y, width: box.width, height: box.height }, hindrances };
}
