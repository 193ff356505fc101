// The locator engine's half in the page: runs a locator's steps in this document. find.js answers each query.
import { queryAll, selfAndAncestors } from '../dom/flat_tree.js';
import { elementOf } from '../dom/ids.js';
import { squeeze } from '../dom/strings.js';
import { readerOf, textsOf } from './properties.js';
import { contextOf } from '../model/context.js';
import { encode } from '../model/node.js';
import { GRIDS, inPageOrder } from '../model/order.js';
import { textOf } from '../model/text.js';
import { describe, refresh } from '../model/tree.js';
import { currentView } from '../model/view.js';
import { isBroken, isSeen } from '../model/visibility.js';
import { isWindowed, titleOf } from './columns.js';
import { matchesOf } from './find.js';
import { NOT_UNDERSTOOD, doubtAbout, isKind, noteTemporaryKinds } from './kinds.js';
import { NO_MATCH, hasWords, regexOf } from './match.js';
import { isScopeShown } from './within.js';

/** @typedef {import('runtime').Step} Step */

/** @typedef {{ elements: Element[], tier: number, hidden: number, doubt?: string }} Selection */

const MOST_IN_ANY_ORDER = 8;

const MISSING_SCOPE = 'what it should be in is not on the page either';

/** Why what was found in a scope may not be all that is there, or "". @type {(query: import('runtime').Query, found: Selection) => string} */
function doubtAboutScope({ by, value, within }, { elements }) {
  if (by === 'role' && (value === 'datarow' || value === 'datacell' || value === 'entry')) {
    const tables = elements.length ? [elements[0].closest(GRIDS) ?? []].flat() : queryAll(GRIDS).filter(isSeen);
    return tables.some(isWindowed) ? 'a table draws only some of its rows' : '';
  }
  // What a row or a message is `within` says which one it is.
  const isScoped = within && !(by === 'role' && (isKind(value) || value === 'message'));
  return isScoped && !elements.length && !isScopeShown(within) ? MISSING_SCOPE : '';
}

const wholePage = () => ({ modal: null, nodes: refresh('mutated') });

/** @type {(elements: Element[], steps: Step[], view: import('../model/view.js').View) => boolean[]} */
function holdMatches(elements, steps, view) {
  const page = view.modal ? wholePage() : view;
  return elements.map(element => select(steps, page, false, [element]).elements.length > 0);
}

/** @type {(element: Element, step: Step, withHidden: boolean) => boolean} */
function hasText(element, { hasText: wanted, flags }, withHidden) {
  const text = textOf(element).written || (withHidden ? (element.textContent ?? '') : '');
  if (flags === null) return hasWords(text, wanted ?? '');
  return [text, squeeze(text), ...textsOf(element)].some(each => regexOf(wanted ?? '', flags).test(each));
}

/**
 * @param {Step[]} steps
 * @param {import('../model/view.js').View} view
 * @param {boolean} includesHidden Of the last query's matches.
 * @param {Element[] | null} scopes Null for the whole document.
 * @returns {Selection}
 */
function select(steps, view, includesHidden, scopes) {
  /** @type {Selection} */
  let found = { elements: [], tier: 0, hidden: 0 };
  const lastQuery = steps.findLast(step => step.query);
  // A program's chain of locators may ask that its start is gone too.
  const isSpoken = steps.some(({ query }) => query?.matching === 'quoted' || query?.matching === 'described');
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
      found.doubt =
        (step !== steps[0] && !elements.length && isSpoken ? MISSING_SCOPE : doubtAboutScope(step.query, found)) ||
        doubtAbout(step.query, isFound, step === steps[0] && !scopes);
    } else if (step.nth !== null) {
      const one = inPageOrder(elements).at(step.nth);
      found = { ...found, elements: one ? [one] : [], hidden: 0 };
    } else if (step.inEach.length) {
      const inner = elements.flatMap(element => select(step.inEach, view, includesHidden, [element]).elements);
      found = { elements: [...new Set(inner)], tier: 0, hidden: 0 };
    } else if (step.either.length || step.both.length) {
      const others = new Set(select([...step.either, ...step.both], view, false, scopes).elements);
      const all = step.both.length ? elements.filter(each => others.has(each)) : [...new Set([...elements, ...others])];
      found = { elements: all, tier: 0, hidden: 0 };
    } else {
      const [property, value] = step.state;
      const holds = property
        ? elements.map(element => JSON.stringify(readerOf(property)(element, '')) === value)
        : step.hasText !== null
          ? elements.map(element => hasText(element, step, lastQuery?.query?.withHidden ?? false))
          : holdMatches(elements, step.has, view);
      found = { ...found, elements: elements.filter((_, at) => holds[at] !== step.negated), hidden: 0 };
    }
  }
  return found;
}

/** @type {(request: Parameters<import('runtime').Methods['find']>[0]) => Omit<import('runtime').Found, 'isSettled'>} */
export function locate({ steps, includesHidden, most, withTexts, isForCheck }) {
  noteTemporaryKinds();
  const view = currentView('changed');
  let found = select(steps, view, includesHidden, null);
  // What a modal covers cannot be used, but has not gone.
  if (isForCheck && view.modal && !found.elements.length)
    found = select(structuredClone(steps), wholePage(), includesHidden, null);
  const { tier, hidden, doubt = '' } = found;
  const wantsHidden = steps.some(({ query, state }) => query?.withHidden || state[0] === 'drawn');
  const elements = isForCheck && !wantsHidden ? found.elements.filter(isSeen) : found.elements;
  const isList = most > MOST_IN_ANY_ORDER;
  const listed = (isList ? inPageOrder(elements) : elements).slice(0, most);
  const contexts = withTexts
    ? listed.map(element => (steps.at(-1)?.query?.value === 'column' ? titleOf(element) : textOf(element).written))
    : listed.map(element => (elements.length > 1 && !isList ? contextOf(element) : ''));
  return {
    tier: elements.length ? tier : NO_MATCH,
    count: elements.length,
    hidden,
    doubt: elements.length && elements.every(isBroken) ? 'its picture did not load' : doubt,
    knowsNothing: doubt === MISSING_SCOPE || doubt === NOT_UNDERSTOOD,
    first: listed.map((element, at) => ({ node: encode(describe(element), 0), context: contexts[at] })),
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
    isInside: selfAndAncestors(frame).some(each => matches.has(each)),
    matchesBefore: upToFrame.filter(each => matches.has(each)).length,
    framesBefore: upToFrame.filter(each => frames.has(each)).length - 1,
  };
}
