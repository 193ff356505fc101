// Tells the driver each value that real input gives a secret field, before the page hears of it. Keys may run on into
// such a field from any other, and the last of them may take the document away, so no later reading would do.
import { activeElement } from '../dom/flat_tree.js';
import { tellDriver } from '../dom/link.js';
import { isSecret } from '../model/secrets.js';
import { isCodeBox } from './keyguard.js';

/** @type {WeakMap<Element, string>} */
const lastSeen = new WeakMap();

/** A code that is spread over a row of boxes, once it is complete. @param {HTMLInputElement} box */
function codeAround(box) {
  const fields = /** @type {Document | ShadowRoot} */ (box.getRootNode()).querySelectorAll('input');
  const parts = [...fields].filter(each => isSecret(each) && isCodeBox(each)).map(each => each.value);
  return parts.includes('') ? '' : parts.join('');
}

/** @param {Event} event */
function tellValue({ type, isTrusted }) {
  const field = activeElement();
  if (!isTrusted || !(field instanceof HTMLInputElement) || !isSecret(field)) return;
  // A page may cancel a key and write the value itself, which fires no event.
  const hasChanged = type === 'input' || field.value !== (lastSeen.get(field) ?? field.value);
  lastSeen.set(field, field.value);
  if (!hasChanged) return;
  for (const value of new Set([field.value, isCodeBox(field) ? codeAround(field) : '']))
    if (value) tellDriver('password', { value });
}

export function watchPasswords() {
  for (const type of ['keydown', 'input', 'keyup']) addEventListener(type, tellValue, true);
}
