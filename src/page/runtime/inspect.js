// All that a check may ask about one element.
import { choiceBeside } from './chosen.js';
import { activeElement, isInside } from './dom.js';
import { entryMethodOf } from './fields.js';
import { elementOf, idOf } from './ids.js';
import { guardKeys } from './keyguard.js';
import { Failure } from './obstacle.js';
import { requireUsable } from './point.js';
import { roleOf } from './roles.js';
import { beginAction } from './settle.js';
import { checkedState, conceal, isDisabledDeep, isReadOnly, isSecret, rawValueOf } from './states.js';
import { textOf } from './text.js';
import { describe, isShown, refresh } from './tree.js';
import { targetOf } from './view.js';
import { encodeTarget } from './within.js';

/** @param {{ id: number }} target */
export function inspect({ id }) {
  refresh('changed');
  const element = elementOf(id);
  const control = (element instanceof HTMLLabelElement && element.control) || element;
  const node = describe(element);
  const checked = checkedState(control);
  const role = roleOf(control);
  const choice = role === 'combobox' && control instanceof HTMLInputElement && !control.value && choiceBeside(control);
  return {
    node: encodeTarget(node),
    text: choice ? { ...textOf(element), written: choice, drawn: choice } : textOf(element),
    value: choice || rawValueOf(control, role),
    isSecret: isSecret(control),
    isVisible: isShown(element),
    isEnabled: !isDisabledDeep(control),
    isReadOnly: isReadOnly(control),
    isFocused: isInside(activeElement(), control),
    isChecked: checked === null ? null : checked === 'true',
    isMixed: checked === 'mixed',
  };
}

/** @param {{ id: number, name: string }} target */
export const attributeOf = ({ id, name }) => elementOf(id).getAttribute(name);

/** Begins an action at the element that keys go to, which may be a frame. A target is focused first. @type {import('runtime').Methods['prepareKeys']} */
export function prepareKeys({ id, found, secret, guards }) {
  if (id) {
    const { element } = targetOf({ id, found });
    requireUsable(element);
    if (!isInside(activeElement(), element)) element.focus();
    if (!isInside(activeElement(), element)) throw new Failure('invalid', 'it cannot take the focus');
  }
  beginAction();
  const element = activeElement();
  if (!element || (element === document.body && !document.body.isContentEditable)) return null;
  if (secret) conceal(element);
  // Keys for anything but text, such as a grid or a date's parts, are meant to move the focus.
  const entered = entryMethodOf(element);
  const method = entered && !/assigned|section|slider/.test(entered) ? entered : null;
  if (guards && method) guardKeys(/** @type {HTMLElement} */ (element));
  return { ref: idOf(element), id: idOf(element), method, isSecret: isSecret(element) };
}
