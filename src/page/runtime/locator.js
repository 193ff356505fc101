// The locator engine's half in the page: runs a locator's steps in this document. find.js answers each query.
import { childrenOf, lineOf, queryAll } from './dom.js';
import { surfaceOf } from './editors.js';
import { matchesOf } from './find.js';
import { elementOf } from './ids.js';
import { doubtAbout, notePassingKinds } from './kinds.js';
import { NO_MATCH, fold, hasWords } from './match.js';
import { encode } from './node.js';
import { isAtRest } from './settle.js';
import { textsShownIn } from './text.js';
import { describe, refresh } from './tree.js';
import { currentView } from './view.js';
import { meetsTheEye } from './visibility.js';
import { contextOf } from './within.js';

/** @typedef {import('runtime').Step} Step */
/** @typedef {{ elements: Element[], tier: number, hidden: number, doubt?: string }} Selection */

const MOST_IN_ANY_ORDER = 8;

const wholePage = () => ({ modal: null, nodes: refresh('mutated') });

/** As they are drawn: a shadow root's content stands where its host does. @type {(elements: Element[]) => Element[]} */
function inPageOrder(elements) {
  if (elements.length < 2) return elements;
  const left = new Set(elements);
  const ordered = [];
  /** @type {Node[]} */
  const stack = [document.documentElement];
  for (let node; left.size && (node = stack.pop());) {
    if (!(node instanceof Element)) continue;
    if (left.delete(node)) ordered.push(node);
    for (const child of childrenOf(node).reverse()) stack.push(child);
  }
  return [...ordered, ...left];
}

/** @type {(elements: Element[], wanted: string) => boolean[]} */
const showWords = (elements, wanted) =>
  textsShownIn(elements).map(({ written }) => hasWords(fold(written), fold(wanted)));

/** @type {(elements: Element[], steps: Step[], view: ReturnType<typeof currentView>) => boolean[]} */
function holdMatches(elements, steps, view) {
  const page = view.modal ? wholePage() : view;
  return elements.map(element => select(steps, page, false, [element]).elements.length > 0);
}

/**
 * @param {Step[]} steps
 * @param {ReturnType<typeof currentView>} view
 * @param {boolean} includesHidden Of the last query's matches.
 * @param {Element[] | null} scopes Null for the whole document.
 * @returns {Selection}
 */
function select(steps, view, includesHidden, scopes) {
  /** @type {Selection} */
  let found = { elements: [], tier: 0, hidden: 0 };
  const lastQuery = steps.findLast(step => step.query);
  for (const step of steps) {
    const { elements } = found;
    if (step.id !== null) {
      found.elements = step.id ? [elementOf(step.id)] : [];
    } else if (step.query) {
      found = matchesOf(step.query, view, includesHidden && step === lastQuery, step === steps[0] ? scopes : elements);
      const isFound = found.elements.length > 0;
      // "No checkbox in the first row" is understood on a page that has checkboxes elsewhere.
      if (!isFound && step !== steps[0] && step.query.matching === 'described')
        doubtAbout(step.query, matchesOf(step.query, view, false, null).elements.length > 0);
      found.doubt = doubtAbout(step.query, isFound);
    } else if (step.nth !== null) {
      const one = inPageOrder(elements).at(step.nth);
      found = { ...found, elements: one ? [one] : [], hidden: 0 };
    } else {
      const holds = step.hasText !== null ? showWords(elements, step.hasText) : holdMatches(elements, step.has, view);
      found = { ...found, elements: elements.filter((_, at) => holds[at] !== step.negated), hidden: 0 };
    }
  }
  return found;
}

/** @type {import('runtime').Methods['find']} */
export function find({ steps, includesHidden, most, withTexts, isForCheck }) {
  notePassingKinds();
  const view = currentView('changed');
  let found = select(steps, view, includesHidden, null);
  // What a modal covers cannot be used, but has not gone.
  if (isForCheck && view.modal && !found.elements.length)
    found = select(structuredClone(steps), wholePage(), includesHidden, null);
  const { tier, hidden, doubt = '' } = found;
  const elements = isForCheck ? found.elements.filter(each => meetsTheEye(surfaceOf(each) ?? each)) : found.elements;
  const isList = most > MOST_IN_ANY_ORDER;
  const listed = (isList ? inPageOrder(elements) : elements).slice(0, most);
  const contexts = withTexts
    ? textsShownIn(listed).map(({ written }) => written)
    : listed.map(element => (elements.length > 1 && !isList ? contextOf(element) : ''));
  return {
    tier: elements.length ? tier : NO_MATCH,
    count: elements.length,
    hidden,
    doubt,
    isSettled: elements.length < 2 || isAtRest(),
    matches: listed.map((element, at) => ({ node: encode(describe(element), 0), context: contexts[at] })),
  };
}

/** Where a frame stands among the matches, and among the other frames. @type {import('runtime').Methods['placeOfFrame']} */
export function placeOfFrame({ id, steps }) {
  const frame = elementOf(id);
  const matches = new Set(select(steps, currentView('changed'), false, null).elements);
  const frames = new Set(queryAll('iframe, frame, object, embed'));
  const order = inPageOrder([...new Set([...matches, ...frames, frame])]);
  const upToFrame = order.slice(0, order.indexOf(frame) + 1);
  return {
    isInside: lineOf(frame).some(each => matches.has(each)),
    matchesBefore: upToFrame.filter(each => matches.has(each)).length,
    framesBefore: upToFrame.filter(each => frames.has(each)).length - 1,
  };
}
