// The in-page runtime: one copy in each document, in a world that the page cannot reach. The driver calls
// tiller(method, argumentsAsJson) and gets JSON back: {value} or {failure}, and the last element id in use.
import { boxesOf, revealBox, revealPoint } from './boxes.js';
import { choicesOf, findOption, isOpenDropdown, scrollOptions, selectNative } from './choices.js';
import { countRootChildren, noteRoot } from './dom.js';
import { aimAtField, fieldOutcome, fileInputFor, prepareField, retypeField } from './fields.js';
import { find, nearest } from './find.js';
import { aimThroughFrame, frameOrigin } from './frames.js';
import { installGuard, wasDragStarted } from './guard.js';
import { elementOf, idOf, lastId } from './ids.js';
import { inspect, prepareKeys } from './inspect.js';
import { connectToMainWorld } from './link.js';
import { Failure } from './obstacle.js';
import { aimAt, aimAtDropTarget } from './point.js';
import { scroll } from './scroll.js';
import { beginAction, endAction, framesPassed, holdPress, settle, untilChange, watchActivity } from './settle.js';
import { pageText } from './text.js';
import { changes, isInView, read } from './view.js';

/** @type {Record<string, (args: any) => unknown>} */
const METHODS = {
  aimAt,
  aimAtDropTarget,
  aimAtField,
  aimThroughFrame,
  beginAction,
  boxesOf,
  changes: () => {
    endAction();
    return changes();
  },
  choicesOf,
  countRootChildren,
  endAction,
  fieldOutcome,
  fileInputFor,
  find,
  findOption,
  frameOrigin,
  framesPassed: ({ count }) => framesPassed(count),
  holdPress,
  inspect,
  isInView,
  isOpenDropdown,
  nearest,
  pageText,
  prepareField,
  prepareKeys,
  read,
  retypeField,
  revealBox,
  revealPoint,
  scroll,
  scrollOptions,
  selectNative,
  settle,
  title: () => document.title,
  untilChange,
  wasDragStarted,
};

/** @type {(method: string, argumentsAsJson: string) => Promise<string>} */
async function tiller(method, argumentsAsJson) {
  try {
    const value = await METHODS[method](JSON.parse(argumentsAsJson));
    return JSON.stringify({ lastId: lastId(), value });
  } catch (error) {
    const failure =
      error instanceof Failure ? error.details : { code: 'script', reason: `reading the page failed: ${error}` };
    return JSON.stringify({ lastId: lastId(), failure });
  }
}

// These take or give nodes, which the driver passes as handles.
tiller.element = elementOf;
/** @param {Element} element */
tiller.identify = element => JSON.stringify({ value: idOf(element), lastId: lastId() });
/** @param {Node} node */
tiller.noteRootOf = node => {
  const root = node.getRootNode();
  if (root instanceof ShadowRoot && root.ownerDocument === document) noteRoot(root);
};

if (!Object.hasOwn(globalThis, 'tiller')) {
  Object.defineProperty(globalThis, 'tiller', { value: tiller, configurable: true });
  connectToMainWorld();
  installGuard();
  watchActivity();
}
