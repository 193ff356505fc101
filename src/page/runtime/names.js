// Accessible names, by https://www.w3.org/TR/accname-1.2/.
import { childrenOf, referencedBy, squeeze } from './dom.js';
import { generatedText } from './generated.js';
import { NAMED_BY_CONTENT, TEXT_ENTRY_ROLES, roleOf, setOf } from './roles.js';
import { valueOf } from './states.js';
import { flowsInline } from './visibility.js';

/** @typedef {{ subject: Element, sources: Element[], followsLabels: boolean, includesHidden: boolean }} Search */

const NOT_TEXT = setOf('script style template noscript');
const NOT_PART_OF_A_NAME = setOf('group menu listbox tree');
const CAPTION_OF_TAG = new Map(Object.entries({ fieldset: 'legend', table: 'caption', svg: 'title' }));

/** `element.labels` scans the document for each control, so the labels are indexed once for each reading. */
let labelIndex = /** @type {Map<Node, Map<Element, Element[]>>} */ (new Map());
export const forgetLabels = () => void (labelIndex = new Map());

/** @type {(control: Element) => Element[]} */
export function labelsOf(control) {
  if (!('labels' in control) && !control.localName.includes('-')) return [];
  const root = /** @type {Document} */ (control.getRootNode());
  let index = labelIndex.get(root);
  if (!index) {
    labelIndex.set(root, (index = new Map()));
    for (const label of root.querySelectorAll('label')) {
      if (label.control) index.set(label.control, [...(index.get(label.control) ?? []), label]);
    }
  }
  return index.get(control) ?? [];
}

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
  const isHidden =
    style.display === 'none' || style.visibility !== 'visible' || element.getAttribute('aria-hidden') === 'true';
  if (isHidden && !search.includesHidden) return '';
  const role = roleOf(element);
  if (NOT_PART_OF_A_NAME.has(role) || element.localName === 'br') return ' ';
  if (TEXT_ENTRY_ROLES.has(role) || role === 'slider') return ` ${valueOf(element, role) ?? ''} `;
  const authored = authoredName(element, search);
  if (authored) return ` ${authored} `;
  const text = textOfContent(element, search) || (role ? (element.getAttribute('title') ?? '') : '');
  return style.display === 'inline' || (flowsInline(style) && !role && style.display === 'contents')
    ? text
    : ` ${text} `;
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
    return authoredName(label, inner) || textOfContent(label, inner);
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
