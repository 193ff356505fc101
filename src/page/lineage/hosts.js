// Follows the other ways in which the browser calls a page back: storage, files, dialogs, observers and history.
import { apply, requestFrame, setTimer, wrap } from './natives.js';
import { awaitEvent } from './network.js';
import { followPromises } from './promises.js';
import { FRAME_TIMEOUT } from './timers.js';
import { SMALL_STEP, isCausedByAction, startWork } from './work.js';

const TIMEOUT = 1000;

/** @type {(owner: unknown, names: string[], after: (self: any, result: any) => void) => void} */
function afterEach(owner, names, after) {
  for (const name of names) {
    wrap(owner, name, (native, self, args) => {
      const result = apply(native, self, args);
      after(self, result);
      return result;
    });
  }
}

/** Observers and scroll listeners are called with the next frame. */
function awaitNextFrame() {
  if (!isCausedByAction()) return;
  const work = startWork('a frame', SMALL_STEP, FRAME_TIMEOUT);
  requestFrame(() => setTimer(work.done));
}

/** Firefox answers the driver while a dialog blocks the page, and may do so before it has told of that dialog. */
function followDialogs() {
  for (const name of ['alert', 'confirm', 'prompt']) {
    wrap(window, name, (native, self, args) => {
      const work = startWork('a dialog', 0);
      try {
        return apply(native, self, args);
      } finally {
        work.done();
      }
    });
  }
}

export function followHostCallbacks() {
  followDialogs();
  const quickWork = () => startWork('a background task', SMALL_STEP, TIMEOUT);
  const host = /** @type {any} */ (window);
  followPromises(Blob.prototype, ['text', 'arrayBuffer'], quickWork);
  followPromises(host.Scheduler?.prototype, ['postTask', 'yield'], quickWork);
  followPromises(host.Clipboard?.prototype, ['writeText', 'write', 'readText'], quickWork);
  followPromises(
    host.SubtleCrypto?.prototype,
    ['digest', 'encrypt', 'decrypt', 'sign', 'deriveKey', 'deriveBits', 'importKey'],
    quickWork,
  );

  const readers = ['readAsText', 'readAsDataURL', 'readAsArrayBuffer'];
  afterEach(FileReader.prototype, readers, reader => awaitEvent(reader, ['loadend'], 'reading a file', TIMEOUT));
  afterEach(IDBFactory.prototype, ['open'], (_, request) =>
    awaitEvent(request, ['success', 'error'], 'IndexedDB', TIMEOUT),
  );
  afterEach(IDBDatabase.prototype, ['transaction'], (_, transaction) =>
    awaitEvent(transaction, ['complete', 'abort'], 'IndexedDB', TIMEOUT),
  );
  afterEach(History.prototype, ['back', 'forward', 'go'], () =>
    awaitEvent(window, ['popstate'], 'a step in history', 300),
  );

  afterEach(IntersectionObserver.prototype, ['observe'], awaitNextFrame);
  afterEach(ResizeObserver.prototype, ['observe'], awaitNextFrame);
  afterEach(Element.prototype, ['scrollIntoView', 'scrollTo', 'scrollBy', 'scroll'], awaitNextFrame);
  afterEach(window, ['scrollTo', 'scrollBy', 'scroll'], awaitNextFrame);
  afterEach(Document.prototype, ['startViewTransition'], awaitNextFrame);
}
