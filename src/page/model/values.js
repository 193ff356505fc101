// The one definition of a control's value. It comes from the DOM, since Chromium's accessibility tree rounds long numbers.
import { inLines, setOf, wordsOf } from '../dom/strings.js';
import { askWidgets } from './adapters.js';
import { TEXT_ENTRY_ROLES, TOGGLE_ROLES, hasEditContext, isEditingHost } from './roles.js';
import { masked } from './secrets.js';
import { drawingOf, editedText, textInField } from './text.js';

const VALUED_BY_ARIA = setOf('slider spinbutton progressbar meter');

/** The value as it is, secret or not. Null for what has none, or one that cannot be read. @type {(element: Element, role: string) => string | null} */
export function rawValueOf(element, role) {
  const held = askWidgets('heldBy', element);
  if (held !== undefined) return held;
  if (element instanceof HTMLInputElement)
    return element.type !== 'file' && (role === 'button' || TOGGLE_ROLES.has(role)) ? null : textInField(element);
  if (element instanceof HTMLSelectElement || element instanceof HTMLTextAreaElement) return textInField(element);
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  if (VALUED_BY_ARIA.has(role)) return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow');
  if (isEditingHost(element) || hasEditContext(element)) return editedText(element);
  if (!TEXT_ENTRY_ROLES.has(role)) return null;
  const drawn = inLines(drawingOf(element).text);
  // A dropdown draws its arrow, and a cross that clears it, beside its choice.
  const choices = role === 'combobox' ? drawn.split('\n').filter(line => wordsOf(line).length) : [];
  return choices.length ? choices.join('\n') : drawn;
}

/** @type {(element: Element, role: string) => string | null} */
export function valueOf(element, role) {
  if ((role === 'link' || role === 'button') && element.localName !== 'input') return null;
  const value = rawValueOf(element, role);
  return value === null ? null : masked(element, value);
}
