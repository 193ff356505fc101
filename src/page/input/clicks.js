// Whether a press on a target became a click. A press can spoil its own click, as when a field that it blurs has the
// target disabled, covered or drawn anew. But many controls act on the press or the release, and never get a click.
import { controlOf } from '../dom/attributes.js';
import { elementAt, selfAndAncestors } from '../dom/flat_tree.js';
import { isDisabledDeep } from '../model/states.js';
import { reaches } from './hit.js';
import { successorOf } from './successors.js';

/**
 * @typedef {object} Click
 * @property {MouseEvent[]} presses A finger's mousedown comes only after its pointerup.
 * @property {Element} [control] The button or field that took the latest press, if it was enabled then.
 * @property {boolean} [submitsForm] Which only a whole click does.
 * @property {'onTarget' | 'elsewhere' | 'disabled'} [release] The first since the latest press.
 * @property {boolean} [hasLanded]
 */

/** @type {(click: Click) => boolean} */
const isNowDisabled = ({ control }) => !!control && isDisabledDeep(control);

/** Call with each event before the page hears it. @type {(click: Click, event: MouseEvent, hit: Element | null, target: Element) => void} */
export function followClick(click, event, hit, target) {
  if (click.hasLanded) return;
  if (event.type.endsWith('down')) {
    const taker = selfAndAncestors(hit).find(each => each.matches('button, input, label'));
    const control = /** @type {HTMLButtonElement | undefined} */ (taker && controlOf(taker));
    click.presses.push(event);
    click.control = control && !isDisabledDeep(control) ? control : undefined;
    click.submitsForm = control?.type === 'submit' && !!control.form;
    click.release = undefined;
  } else if (event.type.endsWith('up')) {
    // Something else may have captured the pointer.
    const isOver = () => reaches(hit, target) || reaches(elementAt(event.clientX, event.clientY), target);
    click.release ??= isNowDisabled(click) ? 'disabled' : isOver() ? 'onTarget' : 'elsewhere';
  } else if (event.type === 'click') {
    click.hasLanded = click.release !== 'disabled' && reaches(hit, target);
  }
}

/** Once the button has been let go. @type {(click: Click, target: Element) => 'hit' | 'pressOnly' | 'releaseMissed'} */
export function outcomeOf(click, target) {
  const { presses, release, submitsForm, hasLanded } = click;
  // A page that handles touches itself keeps the browser from making mouse events of them.
  const isBareTouch = presses.every(each => each instanceof PointerEvent && each.pointerType === 'touch');
  if (hasLanded || isBareTouch || presses[0].button !== 0) return 'hit';
  const hasActedOnPress = presses.some(each => each.defaultPrevented);
  if (submitsForm || (release ? release === 'disabled' : isNowDisabled(click)))
    return hasActedOnPress ? 'pressOnly' : 'releaseMissed';
  if (target.isConnected) return hasActedOnPress && release !== 'onTarget' ? 'hit' : 'pressOnly';
  // What was only drawn anew has not been used up.
  return (hasActedOnPress || release === 'onTarget') && !successorOf(target) ? 'hit' : 'pressOnly';
}
