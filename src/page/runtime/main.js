// The in-page runtime: one copy in each document, in a world that the page cannot reach. The driver calls
// tiller(method, argumentsAsJson) and gets JSON back: {value} or {failure}, and the last element id in use.
// protocol/page.json defines the methods.
import { layoutOf, revealBox, revealPoint } from './boxes.js';
import { watchCauses } from './causes.js';
import {
  choicesOf,
  findOption,
  inspectDropdown,
  prepareSelect,
  scrollOptions,
  searchBoxOf,
  selectOptions,
} from './choices.js';
import { copyOut, noteCopy, paste, selectText, selectedText } from './clipboard.js';
import { countRootChildren, noteRoot } from './dom.js';
import { aimAtField, assignValue, fieldOutcome, prepareField, returnToField, sliderValue } from './fields.js';
import { awaitReceipt, chooserInput, expectDrop, fileInputFor, giveFiles, keptFiles, noteChooser } from './files.js';
import { blurSecrets } from './filming.js';
import { nearest } from './find.js';
import { watchForms } from './forms.js';
import { aimThroughFrame, frameOrigin } from './frames.js';
import { armGuard, installGuard, pressVerdict, suppressClick, wasDragStarted } from './guard.js';
import { elementOf, idOf, lastId } from './ids.js';
import { attributeOf, inspect, inspectSuccessor, prepareKeys } from './inspect.js';
import { watchCorrections } from './corrections.js';
import { admitsInsertion, countKeys, installKeyGuard } from './keyguard.js';
import { connectToMainWorld } from './link.js';
import { find, placeOfFrame } from './locator.js';
import { readMarkdown } from './markdown.js';
import { copyMarkup } from './markup.js';
import { guardMembers } from './members.js';
import { Failure } from './obstacle.js';
import { supplyMissingBuiltIns } from './older.js';
import { aimAt, aimAtDropTarget } from './point.js';
import { scopesOf } from './recorded.js';
import { watchForFloods } from './restless.js';
import { aimWheel, scroll, scrollOutcome } from './scroll.js';
import {
  beginAction,
  endAction,
  framesPassed,
  holdPress,
  settle,
  untilChange,
  watchActivity,
  dwell,
} from './settle.js';
import { pageText } from './text.js';
import { isInView, read, readChanges } from './view.js';
import { watchChoices } from './watch.js';

/** @type {import('runtime').Methods} */
const METHODS = {
  aimAt,
  aimAtDropTarget,
  aimAtField,
  aimThroughFrame,
  aimWheel,
  assignValue,
  attributeOf,
  awaitReceipt,
  beginAction: ({ guards }) => {
    beginAction();
    if (guards) armGuard(null);
  },
  choicesOf,
  chooserInput,
  copyMarkup,
  copyOut,
  countKeys,
  countRootChildren,
  endAction,
  dwell,
  expectDrop,
  fieldOutcome,
  fileInputFor,
  find,
  findOption,
  frameOrigin,
  framesPassed: ({ count }) => framesPassed(count),
  holdPress,
  inspect,
  inspectDropdown,
  inspectSuccessor,
  isInView,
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
  read,
  readChanges,
  readMarkdown,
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
  settle,
  sliderValue,
  stored: ({ inSession, key }) => (inSession ? sessionStorage : localStorage).getItem(key),
  suppressClick,
  title: () => document.title,
  untilChange,
  wasDragStarted,
};

/** @type {(method: keyof typeof METHODS, argumentsAsJson: string) => Promise<string>} */
async function tiller(method, argumentsAsJson) {
  try {
    const value = await METHODS[method](JSON.parse(argumentsAsJson));
    return JSON.stringify({ lastId: lastId(), value });
  } catch (error) {
    const failure = error instanceof Failure ? error : new Failure('script', `reading the page failed: ${error}`);
    return JSON.stringify({ lastId: lastId(), failure: failure.details });
  }
}

tiller.admitsInsertion = admitsInsertion;
tiller.blurSecrets = blurSecrets;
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

if (!Object.hasOwn(globalThis, 'tiller')) {
  Object.defineProperty(globalThis, 'tiller', { value: tiller, configurable: true });
  supplyMissingBuiltIns();
  guardMembers();
  connectToMainWorld();
  installGuard();
  installKeyGuard();
  watchActivity();
  watchCauses();
  watchChoices();
  watchCorrections();
  watchForFloods();
  watchForms();
  addEventListener('click', noteChooser, true);
  for (const type of ['copy', 'cut']) addEventListener(type, noteCopy);
}
