// Native controls that something else is drawn for, and toggles that only a class marks.
import { labelsOf, markupWords } from '../dom/attributes.js';
import { queryAll } from '../dom/flat_tree.js';
import { roleOf } from '../model/roles.js';
import { isDrawn } from '../model/visibility.js';

/** Their class has said "checked" before, so that its absence now means something. @type {WeakSet<Element>} */
const checkedByClass = new WeakSet();

/** The visible image that an <area> is a part of. @type {(area: Element) => Element | undefined} */
export function imageOf(area) {
  const map = area.localName === 'area' ? area.closest('map') : null;
  const names = map ? [map.name, map.id].map(name => `#${name}`) : [];
  return map
    ? queryAll('img[usemap]').find(image => names.includes(image.getAttribute('usemap') ?? '') && isDrawn(image))
    : undefined;
}

/** @type {import('../model/adapters.js').Adapter} */
export const DRAWN_CONTROLS = {
  faceOf(element) {
    if (element instanceof HTMLOptionElement) return element.hidden ? null : element.closest('select');
    if (!(element instanceof HTMLInputElement)) return imageOf(element);
    const labels = /checkbox|radio|file/.test(element.type) ? labelsOf(element) : [];
    return labels.find(isDrawn) ?? labels[0];
  },
  isChecked(element) {
    if (roleOf(element)) return undefined;
    const words = markupWords(element.getAttribute('class'));
    const isChecked = words.some((word, at) => word === 'checked' && !/^(un|not|half)$/.test(words[at - 1] ?? ''));
    if (isChecked) checkedByClass.add(element);
    return checkedByClass.has(element) ? isChecked : undefined;
  },
};
