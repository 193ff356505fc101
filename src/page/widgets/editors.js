// Editors. Some are edited in place. Others draw their text themselves, on a surface, and take keys through a proxy: a
// field that nobody sees.
import { parentOf, selfAndAncestors } from '../dom/flat_tree.js';
import { isOutOfFlow } from '../dom/geometry.js';
import { withoutFillers } from '../dom/strings.js';
import { hasEditContext } from '../model/roles.js';
import { editedText } from '../model/text.js';
import { NOT_DRAWN, ownVisibility } from '../model/visibility.js';

// How Monaco, CodeMirror 5, Ace and xterm.js mark their parts. Any other is known by its shape, and read less exactly.
const KNOWN_PROXIES =
  '.monaco-editor :is(.inputarea, .native-edit-context), .CodeMirror > div > textarea, .ace_text-input, .xterm-helper-textarea';
const KNOWN_SURFACES = '.monaco-editor, .CodeMirror, .ace_editor, .xterm';
const KNOWN_LINES = '.view-line, .CodeMirror-code .CodeMirror-line, .ace_line';

/** It passes keys to a program, and holds no text to replace or to read back. @type {(field: Element) => boolean} */
export const isTerminal = field => field.matches('.xterm-helper-textarea');

/** Null for anything but a proxy. @type {(field: Element) => Element | null} */
export function surfaceOf(field) {
  if (field.localName !== 'textarea' && (field.localName === 'canvas' || !hasEditContext(field))) return null;
  if (!field.checkVisibility({ visibilityProperty: true })) return null;
  if (field.matches(KNOWN_PROXIES)) return field.closest(KNOWN_SURFACES);
  const style = getComputedStyle(field);
  if (!isOutOfFlow(style) || field.matches('[tabindex="-1"], [aria-hidden=true]')) return null;
  const wrapper = parentOf(field) ?? field;
  const { width, height } = field.getBoundingClientRect();
  const isFoldedAway = ownVisibility(wrapper, getComputedStyle(wrapper)) === NOT_DRAWN;
  if (Math.min(width, height) > 2 && style.opacity !== '0' && !isFoldedAway) return null;
  const surface = selfAndAncestors(field)
    .slice(1, 4)
    .find(each => each.clientWidth > 2 && each.clientHeight > 2);
  return surface && getComputedStyle(surface).position !== 'static' ? surface : null;
}

/** The lines that are drawn, which in a long text are only those in view. @type {(surface: Element) => string} */
function drawnText(surface) {
  if (!surface.matches(KNOWN_SURFACES)) return editedText(surface);
  const lines = [...surface.querySelectorAll(KNOWN_LINES)]
    .filter(line => line.closest(KNOWN_SURFACES) === surface)
    .map(line => ({ top: line.getBoundingClientRect().top, text: line.textContent ?? '' }))
    .sort((upper, lower) => upper.top - lower.top);
  return withoutFillers(lines.map(({ text }) => text).join('\n'))
    .replaceAll('\u00a0', ' ')
    .trimEnd();
}

/** Whether an editor may have lines that it has not drawn. @type {(field: Element) => boolean} */
function isPartlyDrawn(field) {
  const surface = isTerminal(field) ? null : surfaceOf(field);
  if (!surface) return field.matches(':is(.cm-content:has(> .cm-gap))');
  const { top, bottom } = surface.getBoundingClientRect();
  const isScrolled = [...surface.children].some(part => part.scrollTop > 0);
  const boxes = [...surface.querySelectorAll(KNOWN_LINES)].map(line => line.getBoundingClientRect());
  return isScrolled || boxes.some(box => box.top < top - 1 || box.bottom > bottom);
}

/** @type {import('../model/adapters.js').Adapter} */
export const EDITORS = {
  faceOf: surfaceOf,
  heldBy(field) {
    if (field.localName === 'canvas') return /** @type {any} */ (field).editContext?.text;
    const surface = surfaceOf(field);
    if (!surface) return undefined;
    const text = isTerminal(field) ? null : drawnText(surface);
    // What an editor paints on a canvas cannot be read.
    return !text && !surface.matches(KNOWN_SURFACES) && surface.querySelector('canvas') ? null : text;
  },
  isPartlyDrawn,
};
