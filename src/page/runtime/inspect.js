// All that a check may ask about one element.
import { choiceBeside } from './chosen.js';
import { activeElement, isInside } from './dom.js';
import { entryMethodOf, heldBy } from './fields.js';
import { elementOf, idOf, lastKnown } from './ids.js';
import { successorOf } from './successors.js';
import { guardKeys } from './keyguard.js';
import { Failure } from './obstacle.js';
import { requireUsable } from './point.js';
import { roleOf } from './roles.js';
import { awaitCorrection, beginAction } from './settle.js';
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

/** @type {import('runtime').Methods['inspectSuccessor']} */
export function inspectSuccessor({ id }) {
  refresh('changed');
  const target = lastKnown(id);
  const successor = successorOf(target);
  return successor && inspect({ id: successor === target ? id : idOf(successor) });
}

/** @param {{ id: number, name: string }} target */
export const attributeOf = ({ id, name }) => elementOf(id).getAttribute(name);

/** Begins an action at the element that keys go to, which may be a frame. A target is focused first. @type {import('runtime').Methods['prepareKeys']} */
export async function prepareKeys({ id, found, secret, guards }) {
  const target = id ? targetOf({ id, found }).element : null;
  if (target) requireUsable(target);
  beginAction();
  if (target) {
    if (!isInside(activeElement(), target)) target.focus();
    await awaitCorrection();
    if (!isInside(activeElement(), target)) throw new Failure('invalid', 'it cannot take the focus');
  }
  const element = activeElement();
  if (!element || (element === document.body && !document.body.isContentEditable)) return null;
  if (secret) conceal(element);
  // Keys for anything but text, such as a grid or a date's parts, are meant to move the focus.
  const entered = entryMethodOf(element);
  const method = entered && !/assigned|section|slider/.test(entered) ? entered : null;
  if (guards && method) guardKeys(/** @type {HTMLElement} */ (element));
  const value = (method && heldBy(/** @type {HTMLElement} */ (element))) || '';
  const { selectionStart, selectionEnd } = /** @type {HTMLInputElement} */ (element);
  const [beforeCaret, afterCaret] = [
    value.slice(0, selectionStart ?? value.length),
    value.slice(selectionEnd ?? value.length),
  ];
  return { ref: idOf(element), id: idOf(element), method, isSecret: isSecret(element), value, beforeCaret, afterCaret };
}
