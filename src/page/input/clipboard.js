// Selecting, copying and pasting. The system's clipboard is shared by all of a browser's contexts, and is the user's
// own, so these give the page the events and leave that alone.
import { Failure } from '../dom/failure.js';
import { activeElement, queryAll } from '../dom/flat_tree.js';
import { elementOf } from '../dom/ids.js';
import { tellDriver, transfers } from '../dom/link.js';
import { squeeze } from '../dom/strings.js';
import { until } from '../dom/waiting.js';
import { encodeTarget } from '../model/context.js';
import { isEditingHost } from '../model/roles.js';
import { isSecret } from '../model/secrets.js';
import { drawingOf, editedText, textNodesIn } from '../model/text.js';
import { describe } from '../model/tree.js';
import { surfaceOf } from '../widgets/editors.js';
import { beginAction } from './action.js';
import { transferOf } from './files.js';
import { bringIntoView, requireUsable } from './point.js';
import { targetOf } from './target.js';

const LATE_PASTE_MS = 200;

/** @type {(element: unknown) => element is HTMLInputElement | HTMLTextAreaElement} */
const holdsPlainText = element => element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

/** Firefox leaves out the data that it is given, and has some of its own. @type {(type: string, fill: (data: DataTransfer) => void) => ClipboardEvent} */
function clipboardEvent(type, fill) {
  const event = new ClipboardEvent(type, {
    clipboardData: new DataTransfer(),
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  if (event.clipboardData) fill(event.clipboardData);
  return event;
}

/** At the focus. What the page does not take is the driver's to insert. @type {import('runtime').Methods['paste']} */
export async function paste({ text, files }) {
  const element = activeElement() ?? document.body;
  const node = encodeTarget(describe(element));
  const reads = transfers.reads;
  const event = clipboardEvent('paste', data => {
    if (text) data.setData('text/plain', text);
    transferOf(files, data);
  });
  const before = isEditingHost(element) ? editedText(element) : null;
  const watcher = new MutationObserver(() => {});
  watcher.observe(document, { subtree: true, childList: true });
  const isPrevented = !element.dispatchEvent(event);
  // An editor may put up a hidden box to catch the browser's own paste, and insert the text a moment later.
  const mayBeTaken = before !== null && !isPrevented && watcher.takeRecords().length > 0;
  watcher.disconnect();
  if (text && mayBeTaken) return { node, isTaken: await until(() => editedText(element) !== before, LATE_PASTE_MS) };
  if (!text) return { node, isTaken: transfers.reads > reads };
  if (isPrevented || !holdsPlainText(element) || !surfaceOf(element)) return { node, isTaken: isPrevented };
  // What the browser would do. A terminal has taken the text already, and knows to pass over this.
  element.setRangeText(text, element.selectionStart ?? 0, element.selectionEnd ?? 0, 'end');
  element.dispatchEvent(
    new InputEvent('input', { inputType: 'insertFromPaste', data: text, bubbles: true, composed: true }),
  );
  return { node, isTaken: true };
}

/** What an editor would put on the clipboard. @type {import('runtime').Methods['copyOut']} */
export function copyOut({ id }) {
  const editor = elementOf(id);
  const event = clipboardEvent('copy', () => {});
  editor.dispatchEvent(event);
  const own = holdsPlainText(editor) ? editor.value.slice(editor.selectionStart ?? 0, editor.selectionEnd ?? 0) : '';
  return event.clipboardData?.getData('text/plain') || own || null;
}

export function selectedText() {
  const field = activeElement();
  if (!holdsPlainText(field) || field.selectionStart === null) return squeeze(String(getSelection()));
  return isSecret(field) ? '***' : squeeze(field.value.slice(field.selectionStart, field.selectionEnd ?? 0));
}

/** Where `wanted` starts and ends in `whole`, whatever their white space; all of it for "". @type {(whole: string, wanted: string) => [number, number]} */
function placeIn(whole, wanted) {
  const words = squeeze(wanted).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const places = [...whole.matchAll(words ? new RegExp(words.replaceAll(' ', '\\s*'), 'g') : /\S([^]*\S)?/g)];
  if (!places.length)
    throw new Failure('not_found', words ? 'it does not have that text' : 'it has no text', { temporary: true });
  if (places.length > 1) throw new Failure('ambiguous', `it has that text ${places.length} times; give more of it`);
  return [places[0].index, places[0].index + places[0][0].length];
}

/** @type {(texts: Text[], offset: number, isEnd: boolean) => [Text, number]} */
function positionIn(texts, offset, isEnd) {
  let at = 0;
  while (offset > texts[at].length || (offset === texts[at].length && !isEnd)) offset -= texts[at++].length;
  return [texts[at], offset];
}

/** @type {import('runtime').Methods['selectText']} */
export function selectText(target) {
  const { element, node } = targetOf(target);
  requireUsable(element, true);
  const isDrawn = queryAll('textarea, .native-edit-context').some(proxy => surfaceOf(proxy)?.contains(element));
  if (isDrawn || surfaceOf(element))
    throw new Failure('unsupported', 'this editor keeps a selection of its own; use its keys');
  const texts = textNodesIn(drawingOf(element));
  const [start, end] = placeIn(
    holdsPlainText(element) ? element.value : texts.map(text => text.data).join(''),
    target.text,
  );
  bringIntoView(element, 'nearest');
  beginAction();
  if (holdsPlainText(element)) {
    element.focus({ preventScroll: true });
    if (element.selectionStart === null)
      throw new Failure('unsupported', 'a field of its type has no selection to set');
    element.setSelectionRange(start, end);
  } else {
    const host = element.isContentEditable ? (element.closest('[contenteditable]') ?? document.body) : null;
    if (host instanceof HTMLElement) host.focus({ preventScroll: true });
    else /** @type {HTMLElement | null} */ (activeElement())?.blur();
    getSelection()?.setBaseAndExtent(...positionIn(texts, start, false), ...positionIn(texts, end, true));
  }
  const text = selectedText();
  if (!text) throw new Failure('mismatch', 'the page does not let its text be selected');
  // Pages show what can be done with a selection when the mouse lets go of it.
  for (const type of ['pointerup', 'mouseup'])
    element.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true }));
  return { node: encodeTarget(node), text };
}

/** What a person's or a script's copy puts on the clipboard. @param {Event} event */
export function noteCopy(event) {
  if (!event.isTrusted || !(event instanceof ClipboardEvent)) return;
  const text = event.defaultPrevented ? event.clipboardData?.getData('text/plain') : selectedText();
  if (text) transfers.copied = text;
  const field = activeElement();
  const whole = holdsPlainText(field)
    ? field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? undefined)
    : String(getSelection());
  // A copy of nothing leaves the clipboard as it was.
  if (event.defaultPrevented ? event.clipboardData?.types.length : text)
    tellDriver('copied', { text: event.defaultPrevented ? text : whole });
}
