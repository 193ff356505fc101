// What an element's attributes link it to, and say about it.
import { memoized } from './memo.js';
import { wordsOf } from './strings.js';

/** `element.labels` scans the document for each control, so the labels are indexed instead. */
const labelsIn = memoized((/** @type {Document} */ root) => {
  /** @type {Map<Element, Element[]>} */
  const index = new Map();
  for (const label of root.querySelectorAll('label')) {
    // A date picker makes its input a hidden one, which has no labels by the standard.
    const named = label.control ?? (label.htmlFor ? root.getElementById?.(label.htmlFor) : null);
    if (named && (label.control || named.localName === 'input')) index.set(named, [...(index.get(named) ?? []), label]);
  }
  return index;
});

/** @type {(control: Element) => Element[]} */
export function labelsOf(control) {
  if (!('labels' in control) && !control.localName.includes('-')) return [];
  return labelsIn(/** @type {Document} */ (control.getRootNode())).get(control) ?? [];
}

/** The control of a label, or else the element itself. @type {<T extends Element>(element: T) => T | HTMLElement} */
export const controlOf = element => (element instanceof HTMLLabelElement && element.control) || element;

/** The words in an attribute's value, in small letters: "isChecked" and "is-checked" have "checked". @type {(value: string | null) => string[]} */
export const markupWords = value => wordsOf((value ?? '').replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ').toLowerCase());

/** The elements that an attribute such as aria-labelledby names. @type {(element: Element, attribute: string) => Element[]} */
export function referencedBy(element, attribute) {
  const ids = element.getAttribute(attribute);
  const root = element.getRootNode();
  if (!ids || !(root instanceof Document || root instanceof ShadowRoot)) return [];
  return ids.split(/\s+/).flatMap(id => root.getElementById(id) ?? []);
}
