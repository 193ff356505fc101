// The text that a person sees, which is what checks are about. Names given for screen readers are not part of it.
import { childrenOf, squeeze } from './dom.js';
import { forgetStyleSheets, generatedText } from './generated.js';
import { roleOf, setOf } from './roles.js';
import { valueOf } from './states.js';
import { flowsInline, hidesContent } from './visibility.js';

const WITHOUT_TEXT = setOf('iframe frame canvas video audio img');

/** @type {(text: string, transform: string) => string} */
function transformed(text, transform) {
  if (transform === 'uppercase') return text.toUpperCase();
  if (transform === 'lowercase') return text.toLowerCase();
  return transform === 'capitalize' ? text.replace(/(?<=^|\s)\p{L}/gu, letter => letter.toUpperCase()) : text;
}

/** @type {(element: Element, into: { written: string, drawn: string }) => void} */
function gather(element, into) {
  const style = getComputedStyle(element);
  if (WITHOUT_TEXT.has(element.localName) || hidesContent(element, style)) return;
  const { visibility, textTransform } = style;
  /** @param {string} text */
  const add = text => {
    if (!text || (visibility !== 'visible' && text !== '\n')) return;
    into.written += text;
    into.drawn += transformed(text, textTransform);
  };
  const gap =
    flowsInline(style) && element.localName !== 'br'
      ? style.display === 'inline' || style.display === 'contents'
        ? ''
        : ' '
      : '\n';
  add(gap);
  if (element.matches('input, textarea, select')) {
    const role = roleOf(element);
    add(role === 'button' ? (element.getAttribute('value') ?? '') : (valueOf(element, role) ?? ''));
  } else {
    add(generatedText(element, '::before'));
    for (const child of childrenOf(element)) {
      if (child instanceof Text) add(child.data.replace(/\s+/g, ' '));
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
  const tidy = text => text.split('\n').map(squeeze).filter(Boolean).join('\n');
  return elements.map(element => {
    const texts = { written: '', drawn: '' };
    if (element) gather(element, texts);
    return { written: tidy(texts.written), drawn: texts.drawn === texts.written ? '' : tidy(texts.drawn) };
  });
}

/** @param {Element | null} element */
export const textOf = element => textsShownIn([element])[0];

export const pageText = () => textOf(document.body ?? document.documentElement);
