// The page's half of what programs do with fewer checks.
import { controlOf } from '../dom/attributes.js';
import { Failure } from '../dom/failure.js';
import { activeElement, isInside } from '../dom/flat_tree.js';
import { onScreen } from '../dom/geometry.js';
import { elementOf } from '../dom/ids.js';
import { squeeze } from '../dom/strings.js';
import { announceChange } from './fields.js';
import { requireUsable } from './point.js';

/** @type {import('runtime').Methods['setFocus']} */
export function setFocus({ id, hasFocus }) {
  const element = /** @type {HTMLElement} */ (controlOf(elementOf(id)));
  if (!hasFocus) return element.blur();
  let took = isInside(activeElement(), element);
  const note = () => (took = true);
  element.addEventListener('focus', note, true);
  element.focus();
  element.removeEventListener('focus', note, true);
  if (!took && !isInside(activeElement(), element)) throw new Failure('invalid', 'it cannot take the focus');
}

/** Whatever may cover it. @type {import('runtime').Methods['aimBlindly']} */
export function aimBlindly({ id, at }) {
  const element = elementOf(id);
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { left, top, width, height } = element.getBoundingClientRect();
  if (!width || !height) throw new Failure('not_found', 'it has no size', { temporary: true });
  const point = { x: left + (at?.x ?? width / 2), y: top + (at?.y ?? height / 2) };
  return { point: onScreen(point), scrolled: false };
}

/** @typedef {{ value?: string, label?: string, index?: number, either?: string }} Wanted */

/** @type {(options: HTMLOptionElement[], wanted: Wanted) => HTMLOptionElement} */
function optionFor(options, wanted) {
  const { either, value = either, label = either, index } = wanted;
  const option =
    options.find(each => each.value === value || each.index === index) ??
    options.find(each => label !== undefined && squeeze(each.label) === squeeze(label));
  const named = JSON.stringify(value ?? label ?? index);
  if (!option) throw new Failure('not_found', `it has no option ${named}`, { temporary: true });
  if (option.matches(':disabled'))
    throw new Failure('disabled', `its option ${named} is disabled`, { temporary: true });
  return option;
}

/** @type {import('runtime').Methods['chooseOptions']} */
export function chooseOptions({ id, wanted }) {
  const select = controlOf(elementOf(id));
  if (!(select instanceof HTMLSelectElement)) throw new Failure('invalid', 'it is not a <select>');
  requireUsable(select);
  const chosen = JSON.parse(wanted).map((/** @type {Wanted} */ each) => optionFor([...select.options], each));
  if (chosen.length > 1 && !select.multiple) throw new Failure('invalid', 'it takes only one option');
  select.selectedIndex = -1;
  for (const option of chosen) option.selected = true;
  const values = JSON.stringify([...select.selectedOptions].map(({ value }) => value));
  announceChange(select);
  return values;
}

/** `listen` puts back the listeners that opening a document removes. @type {(html: string, listen: () => void) => Promise<void>} */
export function writeDocument(html, listen) {
  document.open();
  listen();
  const loaded = new Promise(resolve => addEventListener('load', resolve, { once: true }));
  document.write(html);
  document.close();
  return document.readyState === 'complete' ? Promise.resolve() : loaded.then(() => {});
}
