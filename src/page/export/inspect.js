// All that a check may ask about one element.
import { controlOf } from '../dom/attributes.js';
import { activeElement, isInside } from '../dom/flat_tree.js';
import { elementOf, idOf, lastKnown } from '../dom/ids.js';
import { squeeze } from '../dom/strings.js';
import { askWidgets } from '../model/adapters.js';
import { encodeTarget } from '../model/context.js';
import { nodesOf } from '../model/entries.js';
import { everyNode } from '../model/node.js';
import { roleOf } from '../model/roles.js';
import { isSecret } from '../model/secrets.js';
import { checkedState, isDisabledDeep, isReadOnly } from '../model/states.js';
import { textInField, textOf } from '../model/text.js';
import { describe, refresh } from '../model/tree.js';
import { rawValueOf } from '../model/values.js';
import { isSeen } from '../model/visibility.js';
import { choicesShown, listsOf } from '../widgets/choice_lists.js';
import { successorOf } from '../input/successors.js';

/** An empty box for searching may stand among the tags that were chosen. @type {(input: HTMLInputElement, role: string) => string} */
function choicesBeside(input, role) {
  if (role === 'combobox') return choicesShown(input).join(', ');
  const backing = askWidgets('backingOf', input);
  return backing instanceof HTMLSelectElement ? textInField(backing) : '';
}

/** Less a prompt such as "Choose one". A drawn list has them only while it is open. @type {(dropdown: Element) => string[]} */
function optionsOf(dropdown) {
  const native = dropdown instanceof HTMLInputElement ? dropdown.list : dropdown;
  if (native instanceof HTMLSelectElement || native instanceof HTMLDataListElement)
    return [...native.options]
      .filter(each => each.value && !each.hidden)
      .map(each => squeeze(each.label || each.value));
  return everyNode(listsOf(dropdown).flatMap(nodesOf)).flatMap(({ role, name }) => (role === 'option' ? name : []));
}

/** @param {{ id: number }} target */
export function inspect({ id }) {
  refresh('changed');
  const element = elementOf(id);
  const control = controlOf(element);
  const node = describe(element);
  const checked = checkedState(control);
  const role = roleOf(control);
  const choice = control instanceof HTMLInputElement && !control.value && choicesBeside(control, role);
  return {
    node: encodeTarget(node),
    text: choice ? { ...textOf(element), written: choice, drawn: choice } : textOf(element),
    value: choice || rawValueOf(control, role),
    isSecret: isSecret(control),
    isVisible: isSeen(element),
    isEnabled: !isDisabledDeep(control),
    isReadOnly: isReadOnly(control),
    isFocused: isInside(activeElement(), control),
    isChecked: checked === null ? null : checked === 'true',
    options: role === 'combobox' || role === 'listbox' ? optionsOf(askWidgets('backingOf', control) ?? control) : [],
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
