// The in-page runtime: one copy in each document, in a world that the page cannot reach. The driver calls
// tiller(method, argumentsAsJson) and gets JSON back: {value} or {failure}, and the last element id in use.
// protocol/page.json defines the methods.
import { watchForFloods } from './dom/busy_regions.js';
import { Failure } from './dom/failure.js';
import { countRootChildren, noteRoot } from './dom/flat_tree.js';
import { elementOf, idOf, lastId } from './dom/ids.js';
import { connectToMainWorld, tellDriver } from './dom/link.js';
import { guardMembers } from './dom/members.js';
import { forgetMemos } from './dom/memo.js';
import { watchChoices } from './dom/mutations.js';
import { supplyMissingBuiltIns } from './dom/polyfills.js';
import { framesPassed, untilChange } from './dom/waiting.js';
import { encode } from './model/node.js';
import { blurSecrets } from './model/secrets.js';
import { pageText } from './model/text.js';
import { installWidgets } from './widgets/index.js';
import { nearest } from './query/find.js';
import { locate, placeOfFrame } from './query/locator.js';
import { fitsPattern } from './query/match.js';
import { scopesOf } from './query/recorded.js';
import { beginAction, endAction, hasPageChanged, holdPress, watchScrolling } from './input/action.js';
import {
  choicesOf,
  findOption,
  inspectDropdown,
  prepareSelect,
  scrollOptions,
  searchBoxOf,
  selectOptions,
} from './input/choosing.js';
import { copyOut, noteCopy, paste, selectText, selectedText } from './input/clipboard.js';
import { watchCorrections } from './input/corrections.js';
import {
  aimAtField,
  assignValue,
  fieldOutcome,
  prepareField,
  prepareKeys,
  returnToField,
  sliderValue,
} from './input/fields.js';
import {
  awaitReceipt,
  chooserInput,
  expectDrop,
  fileInputFor,
  giveFiles,
  keptFiles,
  noteChooser,
} from './input/files.js';
import { watchForms } from './input/forms.js';
import { aimThroughFrame, frameOrigin } from './input/frames.js';
import { armGuard, installGuard, pressVerdict, suppressClick, wasDragStarted, wakeListeners } from './input/guard.js';
import { admitsInsertion, countKeys, installKeyGuard } from './input/keyguard.js';
import { watchPasswords } from './input/passwords.js';
import { aimAt, aimAtDropTarget } from './input/point.js';
import { aimWheel, scroll, scrollOutcome } from './input/scroll.js';
import { watchCauses } from './settle/causes.js';
import { dwell, isAtRest, settle, watchDownloads, watchMessages } from './settle/settle.js';
import { awaitTails, watchTimers } from './settle/tails.js';
import { restoreLayout } from './export/full_page.js';
import { attributeOf, inspect, inspectSuccessor } from './export/inspect.js';
import { readMarkdown } from './export/markdown.js';
import { copyMarkup } from './export/markup.js';
import { layoutOf, revealBox, revealPoint } from './export/pictures.js';
import { propertyOf } from './query/properties.js';
import { aimBlindly, chooseOptions, setFocus, writeDocument } from './input/raw.js';
import { recordInput } from './export/recording.js';
import { isInView, read, readChanges } from './export/snapshot.js';
import { auditAccessibility } from './debug/accessibility.js';
import { cascade } from './debug/cascade.js';
import { auditLayout, examine } from './debug/layout.js';
import { auditPerformance, hasLongTasks } from './debug/performance.js';

/** @param {boolean} inSession */
const storageOf = inSession => (inSession ? sessionStorage : localStorage);

/** @type {import('runtime').Methods} */
const METHODS = {
  aimAt,
  aimAtDropTarget,
  aimAtField,
  aimBlindly,
  aimThroughFrame,
  aimWheel,
  assignValue,
  attributeOf,
  auditAccessibility,
  auditLayout,
  auditPerformance,
  awaitReceipt,
  awaitTails,
  beginAction: ({ guards }) => {
    beginAction();
    if (guards) armGuard(null);
  },
  cascade,
  choicesOf,
  chooseOptions,
  chooserInput,
  copyMarkup,
  copyOut,
  countKeys,
  countRootChildren,
  endAction,
  dwell,
  examine,
  expectDrop,
  fieldOutcome,
  fileInputFor,
  find(request) {
    const found = locate(request);
    return { ...found, isSettled: found.count < 2 || isAtRest() };
  },
  findOption,
  fitsPattern,
  frameOrigin,
  framesPassed: ({ count }) => framesPassed(count),
  holdPress,
  inspect,
  inspectDropdown,
  inspectSuccessor,
  isInView,
  hasLongTasks,
  hasPageChanged,
  keptFiles,
  layoutOf,
  nearest,
  pageText,
  paste,
  placeOfFrame,
  prepareField,
  prepareKeys,
  prepareSelect,
  pressVerdict,
  propertyOf,
  read,
  readChanges,
  readMarkdown,
  restoreLayout,
  returnToField,
  revealBox,
  revealPoint,
  scopesOf,
  scroll,
  scrollOptions,
  scrollOutcome,
  searchBoxOf,
  selectOptions,
  selectText,
  selectedText,
  setContent: ({ html }) => writeDocument(html, listenToWindow),
  setFocus,
  settle,
  sliderValue,
  store: ({ inSession, key, value }) =>
    value === null ? storageOf(inSession).removeItem(key) : storageOf(inSession).setItem(key, value),
  stored: ({ inSession, key }) => storageOf(inSession).getItem(key),
  storedKeys({ inSession }) {
    const storage = storageOf(inSession);
    return Array.from({ length: storage.length }, (_, at) => storage.key(at) ?? '').sort();
  },
  suppressClick,
  title: () => document.title,
  untilChange,
  wasDragStarted,
};

/** @type {(method: keyof typeof METHODS, argumentsAsJson: string) => Promise<string>} */
async function tiller(method, argumentsAsJson) {
  forgetMemos();
  wakeListeners();
  try {
    const value = await METHODS[method](JSON.parse(argumentsAsJson));
    return JSON.stringify({ lastId: lastId(), value });
  } catch (error) {
    const { code, message, more } =
      error instanceof Failure ? error : new Failure('script', `reading the page failed: ${error}`);
    /** @type {import('runtime').Failure} */
    const failure = {
      code,
      reason: message,
      isTemporary: more.temporary ?? false,
      subject: more.subject ? encode(more.subject, 0) : null,
      related: more.related?.map(node => encode(node, 0)) ?? [],
      retreat: more.retreat ?? null,
    };
    return JSON.stringify({ lastId: lastId(), failure });
  }
}

tiller.admitsInsertion = admitsInsertion;
tiller.blurSecrets = blurSecrets;
tiller.recordInput = recordInput;
// These take or give nodes, which the driver passes as handles.
tiller.element = elementOf;
tiller.giveFiles = giveFiles;
/** @param {Element} element */
tiller.identify = element => JSON.stringify({ value: idOf(element), lastId: lastId() });
/** @param {Node} node */
tiller.noteRootOf = node => {
  const root = node.getRootNode();
  if (root instanceof ShadowRoot && root.ownerDocument === document) noteRoot(root);
};

function listenToWindow() {
  installGuard();
  installKeyGuard();
  watchPasswords();
  watchScrolling();
  watchCauses();
  watchChoices();
  watchCorrections();
  watchForms();
  watchMessages();
  addEventListener('click', noteChooser, true);
  for (const type of ['copy', 'cut']) addEventListener(type, noteCopy);
  addEventListener('tiller-call', event =>
    tellDriver('call', { text: `${/** @type {CustomEvent} */ (event).detail}` }),
  );
}

if (!Object.hasOwn(globalThis, 'tiller')) {
  Object.defineProperty(globalThis, 'tiller', { value: tiller, configurable: true });
  supplyMissingBuiltIns();
  guardMembers();
  connectToMainWorld();
  listenToWindow();
  installWidgets();
  watchDownloads();
  watchForFloods();
  watchTimers();
}
