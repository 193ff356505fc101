// Tells the isolated world of files and the clipboard, and puts the one file picker that no driver can answer in the
// form of one that it can.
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
  for (const name of ['files', 'items']) watchAccessor(DataTransfer.prototype, name, 'get', () => tell('files-read'));
  wrap(window.Clipboard?.prototype, 'writeText', (native, self, args) =>
    then(apply(native, self, args), () => tell('copied', `${args[0]}`)),
  );
  wrap(window.Clipboard?.prototype, 'write', (native, self, args) =>
    then(apply(native, self, args), () => tell('copied', '')),
  );
}
