// Keys go out together, and the page may move the focus between two of them, or not be done with the first. This guard
// tests each as it comes. From the first that would go astray it keeps them all from the page, and the driver sends
// those again when the field is ready.
import { activeElement, isInside, selfAndAncestors } from '../dom/flat_tree.js';
import { isReacting, pendingWork } from '../dom/link.js';
import { until } from '../dom/waiting.js';
import { nameOf } from '../model/names.js';
import { roleOf } from '../model/roles.js';
import { conceal, isSecret } from '../model/secrets.js';
import { isBystander, swallow } from './guard.js';
import { notePlace, successorOf } from './successors.js';

const MODIFIERS = /^(Shift|Control|Alt|Meta)$/;
const LONGEST_KEY_WORK_MS = 150;
const LONGEST_ADVANCE_MS = 600;
const FEWEST_CODE_BOXES = 4;

/**
 * @typedef {object} Typing
 * @property {HTMLElement} first The field that the driver named.
 * @property {HTMLElement[]} fields Those that have got keys, the current one last.
 * @property {string} name
 * @property {boolean} isRaw The keys are as a person's, who does not go back to a field that lost the focus.
 * @property {Element | null} ledTo What the page focused in answer to a key.
 * @property {boolean} isArmed
 * @property {boolean} hasBegun
 * @property {boolean} isKeyDown
 * @property {boolean} heedsReactions
 * @property {boolean} wereWithheld
 * @property {number} passed
 */
/** @type {Typing | null} */
let typing = null;

/** @type {(state: Typing) => HTMLElement} */
const currentField = ({ fields }) => fields[fields.length - 1];

/** Nothing more can be typed at its caret. @type {(field: Element) => boolean} */
const isFull = field =>
  field instanceof HTMLInputElement && field.maxLength > 0 && (field.selectionStart ?? 0) >= field.maxLength;

/** One of a row of boxes, each for a character or a group of a code. @type {(field: Element) => boolean} */
export function isCodeBox(field) {
  if (!(field instanceof HTMLInputElement)) return false;
  const others = Math.max(
    ...selfAndAncestors(field)
      .slice(1, 3)
      .map(each => each.querySelectorAll('input').length),
    0,
  );
  return field.maxLength > 0
    ? others > 1 && field.maxLength <= 6
    : others >= FEWEST_CODE_BOXES && field.clientWidth < 3 * field.clientHeight;
}

/** @type {(focused: Element | null, field: HTMLElement) => boolean} */
export const hasTheFocus = (focused, field) =>
  isInside(focused, field) || (focused instanceof HTMLElement && focused.isContentEditable && isInside(field, focused));

/**
 * Follows the focus where the page plainly means that: on from a full box, into a field that was drawn again, and for
 * raw keys into the field that a key led to.
 * @param {Typing} state
 */
function keepsFocus(state) {
  const [focused, field] = [activeElement(), currentField(state)];
  if (hasTheFocus(focused, field)) return true;
  if (!(focused instanceof HTMLElement)) return false;
  const isNew = state.hasBegun && !state.fields.includes(focused);
  const wasLed = state.isRaw && isNew && focused === state.ledTo && focused.matches(':read-write');
  if (!wasLed && focused.localName !== field.localName) return false;
  const isRedrawn = !field.isConnected && nameOf(focused, roleOf(focused)) === state.name;
  const isDone =
    field instanceof HTMLInputElement &&
    (field.maxLength > 0
      ? field.value.length >= field.maxLength
      : field.value !== '' && isCodeBox(field) && isCodeBox(focused));
  if (!isRedrawn && !(isDone && isNew) && !wasLed) return false;
  if (isSecret(field)) conceal(focused);
  if (isRedrawn) state.fields.pop();
  else if (isDone && focused instanceof HTMLInputElement) focused.select();
  state.fields.push(focused);
  return true;
}

/** @param {Event} event */
function inspectKey(event) {
  if (!event.isTrusted || (event instanceof KeyboardEvent && MODIFIERS.test(event.key))) return;
  if (isBystander()) return swallow(event);
  const state = typing;
  if (!state?.isArmed) return;
  if (state.isKeyDown) return void (state.isKeyDown = event.type !== 'keyup');
  if (event.type !== 'keyup') {
    const isCharacter = event instanceof KeyboardEvent && event.key.length === 1 && !event.ctrlKey;
    state.wereWithheld ||=
      !keepsFocus(state) ||
      (isCharacter && isFull(currentField(state))) ||
      (state.passed > 0 && state.heedsReactions && isReacting());
  }
  if (state.wereWithheld) return swallow(event);
  state.hasBegun = true;
  if (event.type !== 'keydown') return;
  state.isKeyDown = true;
  state.passed++;
}

function noteFocus() {
  if (typing?.isArmed && typing.isRaw && (typing.isKeyDown || isReacting())) typing.ledTo = activeElement();
}

/** For an insertion that fires no `beforeinput`, as Firefox's does not: whether it may go on. */
export function admitsInsertion() {
  if (isBystander()) return false;
  if (!typing?.isArmed) return true;
  typing.wereWithheld ||= !keepsFocus(typing);
  typing.hasBegun ||= !typing.wereWithheld;
  return !typing.wereWithheld;
}

/** Before the page's own listeners, when called as the document starts. */
export function installKeyGuard() {
  for (const type of ['keydown', 'keyup', 'beforeinput']) addEventListener(type, inspectKey, true);
  addEventListener('focusin', noteFocus, true);
}

/** Until the action ends. @param {HTMLElement} field */
export function guardKeys(field, isRaw = false) {
  installKeyGuard(); // document.open() removes every listener.
  notePlace(field);
  typing = {
    first: field,
    fields: [field],
    name: nameOf(field, roleOf(field)),
    isRaw,
    ledTo: null,
    isArmed: true,
    hasBegun: false,
    isKeyDown: false,
    heedsReactions: true,
    wereWithheld: false,
    passed: 0,
  };
}

export function releaseKeys() {
  if (typing) typing.isArmed = false;
}

/** Where the last text for a field went. @type {(field: HTMLElement) => HTMLElement[]} */
export function fieldsTypedFor(field) {
  return (typing?.first === field ? typing.fields : [field]).map(each => successorOf(each) ?? each);
}

/** The field in which typing goes on, with the focus given back to it unless the keys are raw. @param {HTMLElement} first */
export function resumeIn(first) {
  if (typing?.first === first && typing.isRaw) return keepsFocus(typing) ? currentField(typing) : null;
  const field = fieldsTypedFor(first).at(-1) ?? first;
  if (!hasTheFocus(activeElement(), field)) refocus(field);
  return field;
}

/** With the caret where it was, whatever the page does on focus. @param {HTMLElement} field */
function refocus(field) {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    const { selectionStart, selectionEnd } = field;
    field.focus({ preventScroll: true });
    if (selectionStart !== null) field.setSelectionRange(selectionStart, selectionEnd);
    return;
  }
  const hadCaret = field.contains(getSelection()?.anchorNode ?? null);
  field.focus({ preventScroll: true });
  if (!hadCaret && field.isContentEditable) getSelection()?.collapse(field, field.childNodes.length);
}

/** @type {(state: Typing) => Promise<import('runtime').Standing>} */
async function readyAgain(state) {
  // A page that is never done is not waited for at each key.
  if (state.heedsReactions) state.heedsReactions = await until(() => !isReacting(), LONGEST_KEY_WORK_MS);
  const staysFull = () => keepsFocus(state) && isFull(currentField(state));
  await until(() => !staysFull() || !pendingWork().length, LONGEST_ADVANCE_MS);
  if (!keepsFocus(state) && !state.isRaw && currentField(state).isConnected) refocus(currentField(state));
  if (!keepsFocus(state)) return 'lost';
  return state.wereWithheld && staysFull() ? 'full' : 'ready';
}

/** How many keys have reached the page since the last call. @type {import('runtime').Methods['countKeys']} */
export async function countKeys({ hasMore }) {
  const state = typing;
  if (!state) return { passed: 0, wereWithheld: false, standing: 'lost' };
  const { passed, wereWithheld } = state;
  const standing = hasMore || wereWithheld ? await readyAgain(state) : 'ready';
  Object.assign(state, { passed: 0, wereWithheld: false, isKeyDown: false });
  return { passed, wereWithheld, standing };
}
