// Tells the isolated world of files and the clipboard. The file pickers that no driver can answer become a file input
// and a download, which it can.
import { pass, tell } from './channel.js';
import { Promise, apply, listen, then, watchAccessor, wrap } from './natives.js';

/** Enough of a handle to read its file. @type {(file: File) => unknown} */
const handleFor = file => ({
  __proto__: FileSystemFileHandle.prototype,
  kind: 'file',
  name: file.name,
  getFile: async () => file,
  queryPermission: async () => 'granted',
  requestPermission: async () => 'granted',
});

/** @type {(options?: { multiple?: boolean }) => Promise<unknown[]>} */
const pickThroughInput = options =>
  new Promise(resolve => {
    const input = document.createElement('input');
    input.type = 'file';
    input.multiple = Boolean(options?.multiple);
    listen(input, 'change', () => resolve([...(input.files ?? [])].map(handleFor)));
    input.click();
  });

/** What is written to it is downloaded when the stream is closed. @type {(name: string) => unknown} */
function handleForSaving(name) {
  let saved = new File([], name);
  /** @type {(options?: { keepExistingData?: boolean }) => Promise<WritableStream>} */
  async function createWritable(options) {
    let content = new Blob(options?.keepExistingData ? [saved] : []);
    let at = 0;
    /** @type {(size: number) => Blob} */
    const sized = size => new Blob([content.slice(0, size), new Uint8Array(Math.max(0, size - content.size))]);
    const stream = new WritableStream({
      write(chunk) {
        const isCommand = typeof chunk?.type === 'string' && !(chunk instanceof Blob);
        const { type = 'write', position = at, size = 0, data = chunk } = isCommand ? chunk : {};
        const written = new Blob(type === 'write' ? [data] : []);
        if (type === 'truncate') content = sized(size);
        if (type === 'write') content = new Blob([sized(position), written, content.slice(position + written.size)]);
        at = type === 'truncate' ? Math.min(at, size) : position + written.size;
      },
      close() {
        saved = new File([content], name);
        Object.assign(document.createElement('a'), { href: URL.createObjectURL(saved), download: name }).click();
      },
    });
    /** @param {unknown} chunk */
    function write(chunk) {
      const writer = stream.getWriter();
      const writing = writer.write(chunk);
      writer.releaseLock();
      return writing;
    }
    return Object.assign(stream, {
      write,
      seek: (/** @type {number} */ position) => write({ type: 'seek', position }),
      truncate: (/** @type {number} */ size) => write({ type: 'truncate', size }),
    });
  }
  return Object.assign(/** @type {object} */ (handleFor(saved)), { getFile: async () => saved, createWritable });
}

export function followTransfers() {
  const { HTMLInputElement } = window;
  /** An input that is in no document opens a chooser too. @type {(native: Function, self: any, args: any[]) => unknown} */
  const announceChooser = (native, self, args) => {
    if (self instanceof HTMLInputElement && self.type === 'file') pass('chooser', self);
    return apply(native, self, args);
  };
  wrap(HTMLElement.prototype, 'click', announceChooser);
  wrap(HTMLInputElement.prototype, 'showPicker', announceChooser);
  wrap(window, 'showOpenFilePicker', (_, __, args) => pickThroughInput(args[0]));
  wrap(window, 'showSaveFilePicker', async (_, __, args) => handleForSaving(args[0]?.suggestedName || 'download'));
  for (const name of ['files', 'items']) watchAccessor(DataTransfer.prototype, name, 'get', () => tell('files-read'));
  wrap(window.Clipboard?.prototype, 'writeText', (native, self, args) =>
    then(apply(native, self, args), () => tell('copied', `${args[0]}`)),
  );
  wrap(window.Clipboard?.prototype, 'write', (native, self, args) =>
    then(apply(native, self, args), () => tell('copied', '')),
  );
}
