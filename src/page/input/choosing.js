// Dropdowns: native ones are set here; for the others, this finds the option that the driver should click.
import { controlOf } from '../dom/attributes.js';
import { Failure } from '../dom/failure.js';
import { activeElement, isInside, selfAndAncestors } from '../dom/flat_tree.js';
import { overlap } from '../dom/geometry.js';
import { elementOf, idOf, lastKnown } from '../dom/ids.js';
import { setOf, squeeze } from '../dom/strings.js';
import { labelWithGroup } from '../model/build.js';
import { contextOf, encodeTarget } from '../model/context.js';
import { nameOf } from '../model/names.js';
import { encode, everyNode, makeNode } from '../model/node.js';
import { TEXT_ENTRY_ROLES, roleOf } from '../model/roles.js';
import { plainTextOf, textInField } from '../model/text.js';
import { describe } from '../model/tree.js';
import { currentView } from '../model/view.js';
import { SHOWN } from '../model/visibility.js';
import { choicesShown, isInTags, listsOf, takesSeveral } from '../widgets/choice_lists.js';
import { DECORATED, NO_MATCH, bestOf, fold, hasWords, likeness, matcherFor } from '../query/match.js';
import { elementsShowing } from '../query/texts.js';
import { beginAction } from './action.js';
import { awaitCorrection } from './corrections.js';
import { announceChange } from './fields.js';
import { reachWhenStill, requireUsable } from './point.js';
import { successorOf } from './successors.js';
import { commitTo, targetOf } from './target.js';

const OPTION_ROLES = setOf('option menuitem menuitemradio menuitemcheckbox treeitem');

/** @type {(names: string[], wanted: string) => import('../model/node.js').TreeNode[]} */
const likeliest = (names, wanted) =>
  (names.length > 8 ? names.toSorted((left, right) => likeness(right, wanted) - likeness(left, wanted)) : names)
    .slice(0, 8)
    .map(name => makeNode('option', name));

/** @type {(select: HTMLSelectElement | HTMLDataListElement, text: string) => HTMLOptionElement} */
function nativeOption(select, text) {
  const tierOf = matcherFor(text);
  const options = [...select.options];
  const matches = options.map(option => ({
    option,
    tier: Math.min(
      tierOf(squeeze(option.label)),
      tierOf(labelWithGroup(option)),
      option.value === text ? DECORATED : NO_MATCH,
    ),
  }));
  const best = bestOf(matches.filter(({ tier }) => tier <= DECORATED)).map(({ option }) => option);
  const usable = best.filter(each => !each.matches(':disabled, [hidden]'));
  if (new Set(usable.map(each => each.value)).size > 1) {
    throw new Failure(
      'ambiguous',
      `${usable.length} of its options have that text; give one of these names or values`,
      {
        related: usable.slice(0, 8).map(each => ({ ...makeNode('option', labelWithGroup(each)), value: each.value })),
      },
    );
  }
  const option = usable[0] ?? best[0];
  if (!option) {
    throw new Failure('not_found', `it has no option ${JSON.stringify(text)}`, {
      temporary: true,
      related: likeliest(
        options.map(each => squeeze(each.label || each.value)),
        text,
      ),
    });
  }
  if (option.matches(':disabled'))
    throw new Failure('disabled', `its option ${JSON.stringify(text)} is disabled`, { temporary: true });
  return option;
}

/** Null when the element is no <select>, and has no <datalist>. @param {{ id: number, found?: boolean, texts: string[] }} target */
export async function prepareSelect(target) {
  const { element, node } = targetOf(target);
  const select = controlOf(element);
  if (select instanceof HTMLInputElement && select.list) {
    if (target.texts.length > 1) throw new Failure('invalid', 'it takes only one option');
    const { value } = nativeOption(select.list, target.texts[0]);
    return { id: idOf(select), node: encodeTarget(node), wanted: value, isTyped: true, prompt: null };
  }
  if (!(select instanceof HTMLSelectElement)) return null;
  requireUsable(select);
  if (target.texts.length > 1 && !select.multiple) throw new Failure('invalid', 'it takes only one option');
  const chosen = target.texts.map(text => nativeOption(select, text));
  await reachWhenStill(select);
  commitTo(select);
  beginAction();
  select.focus({ preventScroll: true });
  await awaitCorrection();
  return {
    id: idOf(select),
    node: encodeTarget(node),
    isTyped: false,
    prompt: select.selectedIndex === 0 && (!select.value || select.options[0].disabled) ? textInField(select) : null,
    wanted: labelsOfOptions(chosen.toSorted((left, right) => left.index - right.index)),
  };
}

/** @type {(options: HTMLOptionElement[]) => string} */
const labelsOfOptions = options => options.map(option => squeeze(option.label)).join(', ');

/** @type {import('runtime').Methods['selectOptions']} */
export function selectOptions({ id, texts }) {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id));
  const chosen = texts.map(text => nativeOption(select, text));
  if (select.multiple) for (const option of select.options) option.selected = chosen.includes(option);
  else chosen[0].selected = true;
  announceChange(select);
}

/** @type {(text: string) => import('../query/texts.js').TextMatch[]} */
const seenShowing = text => elementsShowing(text).filter(({ visibility }) => visibility === SHOWN);

/** Its choices, or else the text in it. @type {(dropdown: Element) => string[]} */
function shownValues(dropdown) {
  const choices = choicesShown(dropdown, true);
  return choices.length || !(dropdown instanceof HTMLInputElement) ? choices : [dropdown.value];
}

/** What was on show before the dropdown was opened cannot be one of its options. @type {WeakSet<Element>} */
let shownBefore = new WeakSet();

/** @param {{ id: number, text: string }} target */
export function inspectDropdown({ id, text }) {
  const dropdown = elementOf(id);
  const isOpen = roleOf(dropdown) === 'listbox' || dropdown.getAttribute('aria-expanded') === 'true';
  const options = everyNode(currentView('changed').nodes).flatMap(
    node => ((OPTION_ROLES.has(node.role) || TEXT_ENTRY_ROLES.has(node.role)) && node.element) || [],
  );
  shownBefore = new WeakSet(
    isOpen
      ? []
      : [
          ...options,
          ...text
            .split(' > ')
            .concat(text)
            .flatMap(seenShowing)
            .map(({ element }) => element),
        ],
  );
  return {
    isOpen,
    node: encodeTarget(describe(dropdown)),
    shown: shownValues(dropdown).join(', '),
  };
}

/** The field that narrows an open dropdown's list: itself, one in it, or one that came or took the focus with the list. @type {import('runtime').Methods['searchBoxOf']} */
export function searchBoxOf({ id }) {
  const dropdown = elementOf(id);
  const lists = listsOf(dropdown);
  const fields = everyNode(currentView('changed').nodes).flatMap(({ role, element }) =>
    TEXT_ENTRY_ROLES.has(role) && element?.matches('input:read-write, textarea:read-write') ? element : [],
  );
  /** @type {(field: Element) => boolean} */
  const servesIt = field =>
    isInside(field, dropdown) ||
    listsOf(field).some(list => lists.includes(list)) ||
    lists.some(list => isInside(field, list));
  const box = fields.find(servesIt) ?? fields.find(field => field === activeElement() && !shownBefore.has(field));
  return box ? encode(describe(box), 0) : null;
}

/** @type {(dropdown: Element) => import('../model/node.js').TreeNode[]} */
function optionsOf(dropdown) {
  const all = everyNode(currentView('changed').nodes).filter(
    ({ role, element }) =>
      OPTION_ROLES.has(role) && element && element.localName !== 'option' && !isInTags(element, dropdown),
  );
  const lists = listsOf(dropdown);
  const own = all.filter(node => lists.some(list => isInside(node.element, list)));
  return own.length ? own : all.filter(node => node.element && !shownBefore.has(node.element));
}

/** A style may add words, such as "Press to select", to its name. @type {(option: import('../model/node.js').TreeNode, tierOf: import('../query/match.js').Matcher) => number} */
function tierOfOption({ name, hint, element }, tierOf) {
  const group = element?.parentElement?.closest('[role=group]');
  const texts = [name, hint, squeeze(element?.textContent ?? ''), group && `${nameOf(group, 'group')} > ${name}`];
  return Math.min(...texts.map(text => tierOf(text)));
}

/** @type {(element: Element) => Element} */
const blockAround = element =>
  selfAndAncestors(element).find(each => getComputedStyle(each).display !== 'inline') ?? element;

/** Of the list that was last searched, which may since have closed. */
let isOfSeveral = false;

/** @param {{ id: number, text: string }} target */
export function findOption({ id, text }) {
  const dropdown = elementOf(id);
  const tierOf = matcherFor(text);
  const options = optionsOf(dropdown);
  const named = options.map(node => ({
    element: /** @type {Element} */ (node.element),
    tier: tierOfOption(node, tierOf),
  }));
  isOfSeveral = selfAndAncestors(options[0]?.element ?? null).some(takesSeveral);
  const tags = shownValues(dropdown);
  const shown = tags.join(', ');
  const showsAnother = options.some(({ name }) => name === shown && tierOf(name) > DECORATED);
  const twins = bestOf(named.filter(({ tier }) => tier <= DECORATED)).filter(
    ({ element }, _, all) => !all.some(other => other.element !== element && isInside(other.element, element)),
  );
  if (twins.length > 1) {
    throw new Failure('ambiguous', `${twins.length} of its options have that text; it is open, so click one`, {
      related: twins.slice(0, 8).map(({ element }) => ({ ...describe(element), hint: contextOf(element) })),
    });
  }
  // Some libraries give the options that they draw no role, and keep an invisible list for screen readers.
  const drawn = () =>
    seenShowing(text).filter(
      ({ element }) =>
        !shownBefore.has(element) &&
        !(isInside(element, dropdown) && overlap(element.getBoundingClientRect(), dropdown.getBoundingClientRect())) &&
        // A list marks the part of each option that was searched for.
        tierOf(plainTextOf(blockAround(element))) <= DECORATED,
    );
  const isGood = (/** @type {{ tier: number }} */ { tier }) => tier <= DECORATED;
  const match = bestOf(named.filter(isGood))[0] ?? bestOf(drawn().filter(isGood))[0];
  // Some lists leave out what is chosen already, and show it as a tag.
  const tag = tags.find(each => fold(each) === fold(text) && each !== /** @type {HTMLInputElement} */ (dropdown).value);
  if (!match && tag) return { option: encode(makeNode('option', tag), 0), isChosen: true, showsAnother, others: [] };
  if (!match)
    return {
      option: null,
      isChosen: false,
      showsAnother,
      others: likeliest(
        options.map(node => node.name),
        text,
      ).map(node => encode(node, 0)),
    };
  return {
    option: encode(describe(match.element), 0),
    isChosen: isOneOfSeveralChosen(match.element, dropdown),
    showsAnother,
    others: [],
  };
}

/** In a list of single choice, aria-selected may mark only where the keyboard is. @param {Element} option */
const isMarked = option =>
  option.getAttribute('aria-selected') === 'true' && selfAndAncestors(option).some(takesSeveral);

/** In a list of several, a single marked option counts only if the dropdown shows its text. @type {(option: Element, dropdown: Element) => boolean} */
const isOneOfSeveralChosen = (option, dropdown) =>
  isMarked(option) &&
  (hasWords(shownValues(dropdown).join(', '), plainTextOf(option)) ||
    optionsOf(dropdown).some(({ element }) => element && element !== option && isMarked(element)));

/** How a dropdown stands to the options that were asked for. @param {{ id: number, texts: string[] }} target */
export function choicesOf({ id, texts }) {
  const dropdown = successorOf(lastKnown(id)) ?? elementOf(id);
  const shown = shownValues(dropdown).join(', ');
  const shows = texts.map(text =>
    hasWords(shown.replaceAll('/', ' / '), (text.split(' > ').at(-1) ?? '').replaceAll('/', ' / ')),
  );
  const isOpen = dropdown.getAttribute('aria-expanded') === 'true' && roleOf(dropdown) !== 'listbox';
  const options = isOpen || roleOf(dropdown) === 'listbox' ? optionsOf(dropdown) : [];
  const marked = options.filter(({ element }) => element && isMarked(element));
  const marks = texts
    .map(text => matcherFor(text))
    .map(tierOf => marked.filter(option => tierOfOption(option, tierOf) <= DECORATED));
  const others = marked.filter(
    option => !marks.flat().includes(option) && option.element && isOneOfSeveralChosen(option.element, dropdown),
  );
  return {
    isOpen,
    shown,
    isGone: false,
    isOfSeveral,
    showsAll: shows.every(Boolean),
    marksAll: marks.every(found => found.length > 0),
    // "+2" or "3 selected" may stand for the rest.
    showsLastAlone:
      texts.length > 1 && shows.indexOf(true) === texts.length - 1 && !/\+ ?\d|\d (more|sel)/i.test(shown),
    others: others.map(node => encode(node, 0)),
  };
}

/** A long list draws only the options in view. @param {{ id: number, fromTop: boolean }} target @returns {boolean} Whether it moved. */
export function scrollOptions({ id, fromTop }) {
  const dropdown = elementOf(id);
  const start = optionsOf(dropdown)[0]?.element ?? listsOf(dropdown)[0];
  // The list that is drawn may stand beside the one for screen readers.
  const beside = [...(listsOf(dropdown)[0]?.parentElement?.querySelectorAll('div, ul') ?? [])].slice(0, 20);
  const list = [...selfAndAncestors(start ?? null).slice(0, 6), ...beside].find(
    each =>
      each.clientHeight > 0 &&
      each !== document.documentElement &&
      each.scrollHeight > each.clientHeight + 8 &&
      getComputedStyle(each).overflowY !== 'visible',
  );
  if (!list) return false;
  const before = list.scrollTop;
  beginAction();
  list.scrollTo({ top: fromTop ? 0 : before + list.clientHeight * 0.9, behavior: 'instant' });
  return fromTop || list.scrollTop !== before;
}
