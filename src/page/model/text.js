// The one definition of an element's text: what a person sees in it. Names for screen readers are no part of it.
import { generatedText } from '../dom/generated.js';
import { flowsInline, runsOn } from '../dom/geometry.js';
import { HELD_BREAK, holdHardSpaces, holdLayout, inLines, setOf, squeeze, withoutFillers } from '../dom/strings.js';
import { wordsIn } from './content.js';
import { fallbackOf } from './fallback.js';
import { jointAfter, jointBefore } from './joints.js';
import { nameOf } from './names.js';
import { childrenSeen } from './order.js';
import { CELL_ROLES, isEditingHost, roleOf } from './roles.js';
import { masked } from './secrets.js';
import { NOT_DRAWN, SHOWN, drawsLetters, isSeen, ownVisibility, visibilityInside } from './visibility.js';

/**
 * What an element draws. In its texts a line break ends a block, and other white space that counts is held.
 * @typedef {object} Drawing
 * @property {Element} element
 * @property {number} visibility Its own reason. What it holds is read as though it were shown.
 * @property {boolean} isField What was typed into a field says nothing about what the page made of it.
 * @property {boolean} isInline Whether its text joins that of its neighbours.
 * @property {string} text As the page wrote it.
 * @property {string} cased In the letter case that style sheets give it.
 * @property {string} inFields
 * @property {string} aside All else in it that can be searched for: fields' texts, and what is drawn but not shown.
 * @property {boolean} lacksFrame
 * @property {(Text | Drawing)[]} parts
 */

const WITHOUT_TEXT = setOf('iframe frame video audio img');

/** @type {(text: string, transform: string) => string} */
function transformed(text, transform) {
  if (transform === 'uppercase') return text.toUpperCase();
  if (transform === 'lowercase') return text.toLowerCase();
  return transform === 'capitalize' ? text.replace(/(?<=^|\s)\p{L}/gu, letter => letter.toUpperCase()) : text;
}

/** What a native field shows. @type {(field: Element) => string} */
export function textInField(field) {
  if (field instanceof HTMLSelectElement)
    return [...field.selectedOptions].map(option => squeeze(option.label)).join(', ');
  const { type, value, files } = /** @type {HTMLInputElement} */ (field);
  if (type === 'file') return [...(files ?? [])].map(file => file.name).join(', ');
  return type === 'checkbox' || type === 'radio' ? '' : value;
}

/** @type {(outer: Drawing, inner: Drawing, style: CSSStyleDeclaration) => void} */
function include(outer, inner, style) {
  outer.parts.push(inner);
  outer.aside += inner.aside;
  if (inner.visibility !== SHOWN || inner.isField) outer.aside += `\n${inner.text}\n`;
  if (inner.visibility !== SHOWN) return;
  outer.lacksFrame ||= inner.lacksFrame;
  outer.inFields += inner.isField ? `${inner.text}\n` : inner.inFields;
  const [lead, trail] = flowsInline(style)
    ? [jointBefore(inner.element, style), jointAfter(inner.element, style)]
    : '\n\n';
  inner.isInline = runsOn(style) || !lead || !trail;
  outer.text += lead + (inner.isField ? '' : inner.text) + trail;
  outer.cased += lead + (inner.isField ? '' : inner.cased) + trail;
}

/** In what is being `edited`, text is read as it was typed. @type {(element: Element, style: CSSStyleDeclaration, visibility: number, edited: boolean) => Drawing} */
function draw(element, style, visibility, edited) {
  const tag = element.localName;
  const isNative = tag === 'input' || tag === 'textarea' || tag === 'select';
  const isField = isNative
    ? element.matches(':read-write')
    : element.hasAttribute('contenteditable') && element !== document.body && isEditingHost(element);
  const lacksFrame = tag === 'iframe' || tag === 'frame';
  /** @type {Drawing} */
  const own = {
    element,
    visibility,
    isField,
    isInline: false,
    text: '',
    cased: '',
    inFields: '',
    aside: '',
    lacksFrame,
    parts: [],
  };
  /** @type {boolean | undefined} */
  let hasLetters;
  /** @param {string} text */
  const add = text => {
    const isBlank = !text.trim();
    if (!isBlank && !(hasLetters ??= drawsLetters(element, style))) return false;
    own.text += text;
    own.cased += isBlank ? text : transformed(text, style.textTransform);
    return true;
  };
  if (tag === 'br') own.text = own.cased = HELD_BREAK;
  else if (tag === 'canvas') add(wordsIn(fallbackOf(element)));
  else if (isNative) add(masked(element, textInField(element)));
  else if (!WITHOUT_TEXT.has(tag)) {
    if (!edited) add(generatedText(element, '::before'));
    for (const child of childrenSeen(element)) {
      if (child instanceof Text) {
        const held = holdLayout(edited ? holdHardSpaces(child.data) : child.data, style);
        if (add(withoutFillers(held).replace(/\s+/g, ' '))) own.parts.push(child);
      } else if (child instanceof Element && !(edited && child.matches(EDITOR_PROMPTS))) {
        const inner = getComputedStyle(child);
        const reason = child.localName === 'br' && inner.display !== 'none' ? SHOWN : ownVisibility(child, inner);
        if (reason !== NOT_DRAWN) include(own, draw(child, inner, reason, edited), inner);
      }
    }
    if (!edited) add(generatedText(element, '::after'));
  }
  return own;
}

/** What stands in an editor and is no part of its text. */
const EDITOR_PROMPTS = 'textarea, [data-slate-placeholder], .cm-placeholder';

/** @type {(element: Element, edited?: boolean) => Drawing} */
export const drawingOf = (element, edited = false) => draw(element, getComputedStyle(element), SHOWN, edited);

/** Its text nodes in order, from the parts that `counts`. @type {(drawing: Drawing, counts?: (part: Drawing) => boolean) => Text[]} */
export const textNodesIn = ({ parts }, counts = part => part.visibility === SHOWN) =>
  parts.flatMap(part => (part instanceof Text ? part : counts(part) ? textNodesIn(part, counts) : []));

/** On one line, for an element that is known to be there. @type {(element: Element) => string} */
export const plainTextOf = element => squeeze(inLines(drawingOf(element).text));

/** The text of an editor, as it was typed. @type {(host: Element) => string} */
export const editedText = host => inLines(drawingOf(host, true).text);

/** A cell that has only pictures, such as a tick, is not blank. It reads as in a snapshot. @param {Element} cell */
function picturesIn(cell) {
  const pictures = [...cell.querySelectorAll('*')].filter(each => roleOf(each) === 'img' && isSeen(each));
  return squeeze(pictures.map(each => nameOf(each, 'img')).join(' '));
}

/** What a check sees. @type {(element: Element | null) => import('runtime').ShownText} */
export function textOf(element) {
  const isShown = element && (element.matches('input, select') ? isSeen(element) : visibilityInside(element) === SHOWN);
  if (!isShown) return { written: '', drawn: '', inFields: '', lacksFrame: false };
  const { text, cased, inFields, lacksFrame } = drawingOf(element);
  return {
    written: inLines(text) || (CELL_ROLES.has(roleOf(element)) ? picturesIn(element) : ''),
    drawn: cased === text ? '' : inLines(cased),
    inFields: inLines(inFields),
    lacksFrame,
  };
}

export const pageText = () => textOf(document.body ?? document.documentElement);
