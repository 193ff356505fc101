// Accessible names, by https://www.w3.org/TR/accname-1.2/.
import { labelsOf, referencedBy } from '../dom/attributes.js';
import { childrenOf } from '../dom/flat_tree.js';
import { generatedText } from '../dom/generated.js';
import { runsOn } from '../dom/geometry.js';
import { setOf, squeeze } from '../dom/strings.js';
import { askWidgets } from './adapters.js';
import { NAMED_BY_CONTENT, TEXT_ENTRY_ROLES, roleOf } from './roles.js';
import { valueOf } from './values.js';

/** @typedef {{ subject: Element, sources: Element[], followsLabels: boolean, includesHidden: boolean }} Search */

const NOT_TEXT = setOf('script style template noscript');
const NOT_PART_OF_A_NAME = setOf('group menu listbox tree');
const CAPTION_OF_TAG = new Map(Object.entries({ fieldset: 'legend', table: 'caption', svg: 'title' }));

/** A field in the label of another. @type {(role: string) => boolean} */
const standsForItsValue = role => TEXT_ENTRY_ROLES.has(role) || role === 'slider';

/** @type {(element: Element, search: Search) => string} */
function textOfContent(element, search) {
  let text = generatedText(element, '::before');
  for (const child of childrenOf(element)) {
    if (child instanceof Text) text += child.data;
    else if (child instanceof Element && child !== search.subject) text += textOfDescendant(child, search);
  }
  return text + generatedText(element, '::after');
}

/** @type {(element: Element, search: Search) => string} */
function textOfDescendant(element, search) {
  if (NOT_TEXT.has(element.localName)) return '';
  const style = getComputedStyle(element);
  if (!search.includesHidden) {
    if (style.display === 'none' || element.getAttribute('aria-hidden') === 'true') return '';
    if (style.visibility !== 'visible')
      return childrenOf(element)
        .map(child => (child instanceof Element ? textOfDescendant(child, search) : ''))
        .join('');
  }
  const role = roleOf(element);
  if (NOT_PART_OF_A_NAME.has(role) || element.localName === 'br') return ' ';
  if (standsForItsValue(role)) return ` ${valueOf(element, role) ?? ''} `;
  const authored = authoredName(element, search);
  if (authored) return ` ${authored} `;
  const text = textOfContent(element, search) || (role ? (element.getAttribute('title') ?? '') : '');
  return style.display === 'inline' || (runsOn(style) && !role) ? text : ` ${text} `;
}

/** @type {(labels: Element[], search: Search) => string} */
function textOfLabels(labels, search) {
  search.sources.push(...labels);
  const texts = labels.map(label => {
    const inner = {
      ...search,
      followsLabels: false,
      includesHidden: !label.checkVisibility({ visibilityProperty: true }),
    };
    const role = roleOf(label);
    if (label !== search.subject && standsForItsValue(role)) return valueOf(label, role) ?? '';
    return authoredName(label, inner) || squeeze(textOfContent(label, inner)) || (label.getAttribute('title') ?? '');
  });
  return squeeze(texts.join(' '));
}

/** The name that attributes, labels and captions give. @type {(element: Element, search: Search) => string} */
function authoredName(element, search) {
  const name =
    (search.followsLabels && textOfLabels(referencedBy(element, 'aria-labelledby'), search)) ||
    element.getAttribute('aria-label')?.trim() ||
    (search.followsLabels && element === search.subject && textOfLabels(labelsOf(element), search));
  if (name) return name;
  const tag = element.localName;
  if (tag === 'img' || tag === 'area') return element.getAttribute('alt') ?? '';
  if (tag === 'a' && element instanceof SVGElement)
    return element.querySelector(':scope > title')?.textContent ?? element.getAttribute('xlink:title') ?? '';
  if (tag === 'option') return element.getAttribute('label') ?? '';
  if (element instanceof HTMLInputElement) return nameOfInputButton(element);
  const captionTag = CAPTION_OF_TAG.get(tag);
  const caption = captionTag && element.querySelector(`:scope > ${captionTag}`);
  return caption ? textOfContent(caption, { ...search, includesHidden: tag === 'svg' }) : '';
}

/** @type {(input: HTMLInputElement) => string} */
function nameOfInputButton({ type, value, alt, title }) {
  if (type === 'image') return alt || value || title || 'Submit';
  if (type === 'submit' || type === 'reset') return value || (type === 'submit' ? 'Submit' : 'Reset');
  return type === 'button' ? value : '';
}

/** The labels of the hidden field that a widget stands in for. @type {(element: Element, sources: Element[]) => string} */
export function borrowedName(element, sources) {
  const backing = askWidgets('backingOf', element);
  if (!backing) return '';
  return textOfLabels(labelsOf(backing), { subject: backing, sources, followsLabels: true, includesHidden: false });
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {Element[]} [sources] Gets the other elements that the name was read from.
 */
export function nameOf(element, role, sources = []) {
  const search = { subject: element, sources, followsLabels: true, includesHidden: false };
  return (
    squeeze(authoredName(element, search)) ||
    (NAMED_BY_CONTENT.has(role) && squeeze(textOfContent(element, search))) ||
    squeeze(
      element.getAttribute('title') ||
        element.getAttribute('placeholder') ||
        element.getAttribute('aria-placeholder') ||
        '',
    )
  );
}
