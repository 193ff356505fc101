// What a program may read of one element, or filter elements by.
import { controlOf, referencedBy } from '../dom/attributes.js';
import { Failure } from '../dom/failure.js';
import { activeElement } from '../dom/flat_tree.js';
import { elementOf } from '../dom/ids.js';
import { squeeze } from '../dom/strings.js';
import { nameOf } from '../model/names.js';
import { roleOf } from '../model/roles.js';
import { isSecret } from '../model/secrets.js';
import { checkedState, isDisabledDeep, isReadOnly } from '../model/states.js';
import { textOf } from '../model/text.js';
import { isSeen } from '../model/visibility.js';

/** @type {(element: Element, selector: string, kind: string) => any} */
function controlAs(element, selector, kind) {
  const control = controlOf(element);
  if (control.matches(selector)) return control;
  throw new Failure('invalid', `it is not a ${kind}`);
}

/** @type {(element: Element, attribute: string) => string} */
const referencedText = (element, attribute) =>
  squeeze(
    referencedBy(element, attribute)
      .map(each => each.textContent)
      .join(' '),
  );

/** "mixed", true, false, or null for what has no such state. @param {string | null} written */
const stateIn = written => (written === 'mixed' || written === null ? written : written === 'true');

/** What it shows, and the same letters as its markup spaces them and as its style makes capitals of them. @type {(element: Element) => string[]} */
export function textsOf(element) {
  const [shown, written] = [textOf(element).written, element.textContent ?? ''];
  // A hidden element is here only because a program asked for it, and then "shows nothing" would answer nothing.
  if (!shown && !isSeen(element)) return [written];
  /** @param {string} text */
  const lettersOf = text => text.replace(/\s/g, '').toUpperCase();
  const others = [written, element instanceof HTMLElement ? element.innerText : written];
  return [...new Set([shown, ...others.filter(each => lettersOf(each) === lettersOf(shown))])];
}

/** How much of it is in the viewport, from 0 to 1. @type {(element: Element) => Promise<number>} */
const shareInView = element =>
  new Promise(resolve => {
    const observer = new IntersectionObserver(([entry]) => {
      observer.disconnect();
      resolve(entry.intersectionRatio);
    });
    observer.observe(element);
  });

/** @type {Record<string, (element: Element, name: string) => unknown>} */
export const PROPERTIES = {
  attribute: (element, name) => element.getAttribute(name),
  border(element) {
    const { borderLeftWidth, borderTopWidth } = getComputedStyle(element);
    return { x: parseFloat(borderLeftWidth), y: parseFloat(borderTopWidth) };
  },
  box(element) {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.getClientRects().length ? { x, y, width, height } : null;
  },
  checked: element => stateIn(checkedState(controlOf(element))),
  class: element => element.getAttribute('class') ?? '',
  content: element => element.textContent,
  css(element, name) {
    if (!CSS.supports(name, 'initial')) throw new Failure('invalid', `${JSON.stringify(name)} is not a CSS property`);
    return getComputedStyle(element).getPropertyValue(name);
  },
  description: element =>
    referencedText(element, 'aria-describedby') ||
    (element.getAttribute('aria-description') ?? element.getAttribute('title') ?? ''),
  disabled: element => isDisabledDeep(controlOf(element)),
  // It counts, though it may have no size.
  drawn: () => true,
  editable(element) {
    const field = controlAs(element, 'input, textarea, select, [contenteditable], :read-write, [role]', 'field');
    return !isDisabledDeep(field) && !isReadOnly(field);
  },
  empty: element =>
    element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement
      ? !element.value
      : !element.textContent?.trim(),
  error: element =>
    element.matches('[aria-invalid]:not([aria-invalid=false]), :invalid')
      ? referencedText(element, 'aria-errormessage')
      : '',
  expanded: element => stateIn(element.getAttribute('aria-expanded')),
  focused: element => activeElement() === controlOf(element),
  has_attribute: (element, name) => element.hasAttribute(name),
  html: element => element.innerHTML,
  in_viewport: async (element, least) => (await shareInView(element)) > Math.max(Number(least) - 1e-9, 0),
  inner_text: element => (element instanceof HTMLElement ? element.innerText : element.textContent),
  level: element => Number(element.getAttribute('aria-level') ?? /^h([1-6])$/.exec(element.localName)?.[1] ?? 0),
  name: element => nameOf(element, roleOf(element)) || (element.getAttribute('aria-label') ?? ''),
  // "It does not have that text" is said of a list to mean that it has no such option.
  offered_texts: element =>
    textsOf(element).concat(
      element instanceof HTMLSelectElement ? [...element.options].map(each => each.label).join(' ') : [],
    ),
  pressed: element => stateIn(element.getAttribute('aria-pressed') ?? 'false'),
  role: element => roleOf(element),
  secret: element => isSecret(controlOf(element)),
  selected: element =>
    element instanceof HTMLOptionElement ? element.selected : element.getAttribute('aria-selected') === 'true',
  text: element => textsOf(element)[0],
  texts: textsOf,
  value: element => controlAs(element, 'input, textarea, select', 'field').value,
  values: element => [...controlAs(element, 'select', '<select>').selectedOptions].map(({ value }) => value),
  visible: isSeen,
};

/** @param {string} property */
export function readerOf(property) {
  if (Object.hasOwn(PROPERTIES, property)) return PROPERTIES[property];
  throw new Failure('invalid', `${JSON.stringify(property)} is not one of ${Object.keys(PROPERTIES).join(', ')}`);
}

/** @type {import('runtime').Methods['propertyOf']} */
export const propertyOf = async ({ id, property, name }) =>
  JSON.stringify(await readerOf(property)(elementOf(id), name));
