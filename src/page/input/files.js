// Finds where files go, and sees whether the page received them.
import { controlOf } from '../dom/attributes.js';
import { Failure } from '../dom/failure.js';
import { idOf } from '../dom/ids.js';
import { transfers } from '../dom/link.js';
import { delay, until } from '../dom/waiting.js';
import { encodeTarget } from '../model/context.js';
import { pageText } from '../model/text.js';
import { describe } from '../model/tree.js';
import { beginAction } from './action.js';
import { announceChange } from './fields.js';
import { targetOf } from './target.js';

/** The browser lists a folder before it tells the page. */
const RECEIPT_TIMEOUT_MS = 3000;
const DROP_TIMEOUT_MS = 500;

/** What is expected, and what has come. A page may empty its input as soon as it has the files. @type {{ input: HTMLInputElement | null, names: string[] | null, stop: AbortController } | null} */
let delivery = null;

/** @type {(input: HTMLInputElement | null) => NonNullable<typeof delivery>} */
function expectDelivery(input) {
  delivery?.stop.abort();
  return (delivery = { input, names: null, stop: new AbortController() });
}

/** Files' own, or their folder's. @type {(files: FileList | null | undefined) => string[]} */
const namesOf = files => [...(files ?? [])].map(file => file.webkitRelativePath.split('/')[0] || file.name);

/** @type {(input: HTMLInputElement, node: import('../model/node.js').TreeNode) => import('runtime').FileInput} */
function watchInput(input, node) {
  const own = expectDelivery(input);
  for (const type of ['input', 'cancel'])
    input.addEventListener(type, () => (own.names = namesOf(input.files)), { capture: true, signal: own.stop.signal });
  return { id: idOf(input), multiple: input.multiple, takesFolder: input.webkitdirectory, node: encodeTarget(node) };
}

/** Null when the element has to be clicked, or dropped on. @type {import('runtime').Methods['fileInputFor']} */
export function fileInputFor(target) {
  const { element, node } = targetOf(target);
  const inner = element.querySelectorAll('input[type=file]');
  const input = controlOf(inner.length === 1 && element.localName !== 'label' ? inner[0] : element);
  transfers.chooser = null;
  if (!(input instanceof HTMLInputElement) || input.type !== 'file') return null;
  if (input.matches(':disabled')) throw new Failure('disabled', 'it is disabled', { temporary: true });
  beginAction();
  return watchInput(input, node);
}

/** @param {Event} click */
export function noteChooser(click) {
  const [input] = click.composedPath();
  if (input instanceof HTMLInputElement && input.type === 'file') transfers.chooser = input;
}

/** The input whose chooser is open, if that is known. @type {import('runtime').Methods['chooserInput']} */
export function chooserInput() {
  delivery = null;
  return transfers.chooser && watchInput(transfers.chooser, describe(transfers.chooser));
}

/** A drop has been received when the page has asked it for its files: many pages cancel every drop, and take none. */
export function expectDrop() {
  beginAction();
  const own = expectDelivery(null);
  const { signal } = own.stop;
  /** @param {DragEvent} event */
  const noteDrop = event => {
    const [names, reads] = [namesOf(event.dataTransfer?.files), transfers.reads];
    delay().then(() => (own.names = transfers.reads > reads ? names : []));
  };
  addEventListener('drop', noteDrop, { capture: true, signal });
  // The browser would open a file that nothing takes.
  for (const type of ['dragover', 'drop']) addEventListener(type, event => event.preventDefault(), { signal });
}

/** @type {import('runtime').Methods['awaitReceipt']} */
export async function awaitReceipt({ names }) {
  const own = delivery;
  if (!own) return 'unknown';
  /** @type {(got: string[] | null) => boolean} */
  const isWhole = got => got !== null && names.every(name => got.some(each => each.normalize() === name.normalize()));
  await until(() => own.names !== null, own.input ? RECEIPT_TIMEOUT_MS : DROP_TIMEOUT_MS);
  own.stop.abort();
  // An input says nothing when it is given the files that it has.
  return isWhole(own.names ?? namesOf(own.input?.files)) ? 'received' : 'missed';
}

/** A page empties its input when it refuses files, but also when it has taken them, and then mostly lists them. */
export function keptFiles() {
  if (!delivery?.input || delivery.input.files?.length) return true;
  const shown = pageText().written;
  return (delivery.names ?? []).every(name => shown.includes(name));
}

/** @type {(files: import('runtime').PackedFile[], transfer?: DataTransfer) => DataTransfer} */
export function transferOf(files, transfer = new DataTransfer()) {
  for (const { name, type, lastModified, base64 } of files)
    transfer.items.add(
      new File([Uint8Array.from(atob(base64), letter => letter.charCodeAt(0))], name, { type, lastModified }),
    );
  return transfer;
}

/** For a browser that cannot read the driver's disk. @type {(input: HTMLInputElement, files: import('runtime').PackedFile[]) => void} */
export function giveFiles(input, files) {
  input.files = transferOf(files).files;
  announceChange(input);
}
