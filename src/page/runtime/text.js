// The text that a person sees, which is what checks are about. Names given for screen readers are not part of it.
import { childrenOf, lineOf } from './dom.js';
import { wordsIn } from './content.js';
import { fallbackOf } from './drawn.js';
import { forgetStyleSheets, generatedText } from './generated.js';
import { holdLayout, jointBefore, laidOut } from './layout.js';
import { isEditingHost, roleOf, setOf } from './roles.js';
import { valueOf } from './states.js';
import { drawsNoLetters, flowsInline, hidesContent, isUnseen } from './visibility.js';

const WITHOUT_TEXT = setOf('iframe frame canvas video audio img');

/** @type {(text: string, transform: string) => string} */
function transformed(text, transform) {
  if (transform === 'uppercase') return text.toUpperCase();
  if (transform === 'lowercase') return text.toLowerCase();
  return transform === 'capitalize' ? text.replace(/(?<=^|\s)\p{L}/gu, letter => letter.toUpperCase()) : text;
}

/** What was typed into a field says nothing about what the page made of it. @type {(element: Element) => boolean} */
const takesTyping = element =>
  element.matches('input, textarea')
    ? element.matches(':read-write')
    : isEditingHost(element) && element !== document.body;

/** @type {(element: Element, into: import('runtime').ShownText, isSubject?: boolean) => void} */
function gather(element, into, isSubject) {
  const style = getComputedStyle(element);
  if (hidesContent(element, style) || (isUnseen(element, style) && !(isSubject && element.matches('input, select'))))
    return;
  into.lacksFrame ||= element.matches('iframe, frame');
  if (element.localName === 'canvas') {
    const words = wordsIn(fallbackOf(element));
    into.written += `\n${words}\n`;
    into.drawn += `\n${words}\n`;
  }
  if (WITHOUT_TEXT.has(element.localName)) return;
  const { visibility, textTransform } = style;
  const isBlank = visibility !== 'visible' || drawsNoLetters(style);
  /** @param {string} text */
  const add = text => {
    if (!text || (isBlank && text.trim())) return;
    into.written += text;
    into.drawn += transformed(text, textTransform);
  };
  const gap =
    flowsInline(style) && element.localName !== 'br'
      ? style.display === 'inline' || style.display === 'contents'
        ? ''
        : ' '
      : '\n';
  add(gap || (isSubject ? '' : jointBefore(element, style)));
  if (!isSubject && takesTyping(element)) {
    into.inFields += `${valueOf(element, roleOf(element)) ?? ''}\n`;
  } else if (element.matches('input, textarea, select')) {
    const role = roleOf(element);
    add(role === 'button' ? (element.getAttribute('value') ?? '') : (valueOf(element, role) ?? ''));
  } else {
    add(generatedText(element, '::before'));
    for (const child of childrenOf(element)) {
      if (child instanceof Text) add(holdLayout(child.data, style).replace(/\s+/g, ' '));
      else if (child instanceof Element) gather(child, into);
    }
    add(generatedText(element, '::after'));
  }
  add(gap);
}

/** As the page wrote each, and, where a style changes the letter case, as it is drawn. @param {(Element | null)[]} elements */
export function textsShownIn(elements) {
  forgetStyleSheets();
  /** @type {(text: string) => string} */
  const tidy = text => text.split('\n').map(laidOut).filter(Boolean).join('\n');
  return elements.map(element => {
    const texts = { written: '', drawn: '', inFields: '', lacksFrame: false };
    const isInUnseen = lineOf(element)
      .slice(1)
      .some(each => isUnseen(each, getComputedStyle(each)));
    if (element && !isInUnseen) gather(element, texts, true);
    return { ...texts, written: tidy(texts.written), drawn: texts.drawn === texts.written ? '' : tidy(texts.drawn) };
  });
}

/** @param {Element | null} element */
export const textOf = element => textsShownIn([element])[0];

export const pageText = () => textOf(document.body ?? document.documentElement);
