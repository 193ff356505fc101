// Editors. Some are edited in place. Others draw their text themselves, on a surface, and take keys through a proxy: a
// field that nobody sees.
import { childrenOf, lineOf, parentOf } from './dom.js';
import { clipsContent, flowsInline, hasNoRoom } from './visibility.js';

// How Monaco, CodeMirror 5, Ace and xterm.js mark their parts. Any other is known by its shape, and read less exactly.
const KNOWN_PROXIES =
  '.monaco-editor :is(.inputarea, .native-edit-context), .CodeMirror > div > textarea, .ace_text-input, .xterm-helper-textarea';
const KNOWN_SURFACES = '.monaco-editor, .CodeMirror, .ace_editor, .xterm';
const KNOWN_LINES = '.view-line, .CodeMirror-code .CodeMirror-line, .ace_line';

/** @type {(element: Element) => boolean} */
export const hasEditContext = element =>
  Boolean(/** @type {any} */ (element).editContext) && element.localName !== 'form';

/** It passes keys to a program, and holds no text to replace or to read back. @type {(field: Element) => boolean} */
export const isTerminal = field => field.matches('.xterm-helper-textarea');

/** Null for anything but a proxy. @type {(field: Element) => Element | null} */
export function surfaceOf(field) {
  if (field.localName !== 'textarea' && !hasEditContext(field)) return null;
  if (!field.checkVisibility({ visibilityProperty: true })) return null;
  if (field.matches(KNOWN_PROXIES)) return field.closest(KNOWN_SURFACES);
  const style = getComputedStyle(field);
  if (!/absolute|fixed/.test(style.position) || field.matches('[tabindex="-1"], [aria-hidden=true]')) return null;
  const wrapper = parentOf(field) ?? field;
  const { width, height } = field.getBoundingClientRect();
  const isFoldedAway = clipsContent(wrapper, getComputedStyle(wrapper)) && hasNoRoom(wrapper);
  if (Math.min(width, height) > 2 && style.opacity !== '0' && !isFoldedAway) return null;
  const surface = lineOf(field)
    .slice(1, 4)
    .find(each => each.clientWidth > 2 && each.clientHeight > 2);
  return surface && getComputedStyle(surface).position !== 'static' ? surface : null;
}

/** @type {(text: string) => string} */
const withoutFillers = text => text.replace(/[\u200b\ufeff]/g, '').replace(/\u00a0/g, ' ');

/** A line for each block. innerText would double some breaks, and include the placeholder. @type {(host: Element) => string} */
export function editedText(host) {
  let text = '';
  const atLineStart = () => !text || text.endsWith('\n');
  /** @param {Element} element */
  const add = element => {
    const style = getComputedStyle(element);
    const isAside = element !== host && element.matches('textarea, [data-slate-placeholder], .cm-placeholder');
    if (style.display === 'none' || isAside) return;
    if (element.localName === 'br') return void (text += '\n');
    const isBlock = !flowsInline(style);
    const collapses = style.getPropertyValue('white-space-collapse') === 'collapse';
    if (isBlock && !atLineStart()) text += '\n';
    for (const child of childrenOf(element)) {
      if (child instanceof Element) add(child);
      if (!(child instanceof Text)) continue;
      const data = collapses ? child.data.replace(/[ \t\n]+/g, ' ') : child.data;
      text += collapses && (atLineStart() || text.endsWith(' ')) ? data.replace(/^ /, '') : data;
    }
    if (isBlock && !atLineStart()) text += '\n';
  };
  add(host);
  return withoutFillers(text).replace(/^\n+/, '').trimEnd();
}

/** The lines that are drawn, which in a long text are only those in view. @type {(surface: Element) => string} */
export function drawnText(surface) {
  if (!surface.matches(KNOWN_SURFACES)) return editedText(surface);
  const lines = [...surface.querySelectorAll(KNOWN_LINES)]
    .filter(line => line.closest(KNOWN_SURFACES) === surface)
    .map(line => ({ top: line.getBoundingClientRect().top, text: line.textContent ?? '' }))
    .sort((upper, lower) => upper.top - lower.top);
  return withoutFillers(lines.map(({ text }) => text).join('\n')).trimEnd();
}

/** Whether an editor may have lines that it has not drawn. @type {(field: Element) => boolean} */
export function isPartlyDrawn(field) {
  const surface = isTerminal(field) ? null : surfaceOf(field);
  if (!surface) return field.matches(':is(.cm-content:has(> .cm-gap))');
  const { top, bottom } = surface.getBoundingClientRect();
  const isScrolled = [...surface.children].some(part => part.scrollTop > 0);
  const boxes = [...surface.querySelectorAll(KNOWN_LINES)].map(line => line.getBoundingClientRect());
  return isScrolled || boxes.some(box => box.top < top - 1 || box.bottom > bottom);
}
