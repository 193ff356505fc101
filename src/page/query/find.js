// Finds the elements that one query of a locator matches.
import { labelsOf, referencedBy } from '../dom/attributes.js';
import { Failure } from '../dom/failure.js';
import { queryAll, selfAndAncestors } from '../dom/flat_tree.js';
import { setOf, squeeze } from '../dom/strings.js';
import { contextOf } from '../model/context.js';
import { textBefore } from '../model/hints.js';
import { encode, everyNode } from '../model/node.js';
import { holdersOf } from '../model/order.js';
import {
  CELL_ROLES,
  CONTROL_ROLES,
  FIELD_ROLES,
  ROW_ROLES,
  TEXT_ENTRY_ROLES,
  TOGGLE_ROLES,
  isListedRole,
} from '../model/roles.js';
import { plainTextOf } from '../model/text.js';
import { describe } from '../model/tree.js';
import { currentView } from '../model/view.js';
import { isDrawn, isUsable } from '../model/visibility.js';
import { columnNameOf, ofColumns, titleOf } from './columns.js';
import { fitsInside, namesScope } from './css.js';
import { isKind, ofKind, valuesLabelled } from './kinds.js';
import { DECORATED, LOOSE, NO_MATCH, PARTIAL, bestOf, fold, hasWords, likeness, matcherFor } from './match.js';
import { messagesOf } from './messages.js';
import { candidatesForProgram, isForProgram } from './programs.js';
import { recordedMatches } from './recorded.js';
import { sectionsNamed } from './sections.js';
import { SELECTORS, byIdOrName, bySelectorIn, byTagsIn, isIdentifier } from './selectors.js';
import { targetsShowing } from './texts.js';
import { narrowWithin } from './within.js';

/** @typedef {import('../model/node.js').TreeNode} TreeNode */
/** @typedef {{ element: Element, tier: number }} Match */
/** @typedef {import('runtime').Query} Query */

/** Added to the tier of a match that is right by name but not by kind, or by what is known only from a hint. */
const SECOND_CHOICE = 0.5;
const LAST_RESORT = 4;

const FIELD_KINDS = setOf('field dropdown picklist toggle');

/** Roles for what people say: "the Email field", "Click Save". @type {Record<string, (node: TreeNode) => boolean>} */
const LOOSE_ROLES = {
  field: ({ role }) => FIELD_ROLES.has(role),
  toggle: ({ role, element }) => TOGGLE_ROLES.has(role) || element?.hasAttribute('aria-pressed') === true,
  dropdown: ({ role, element }) =>
    role === 'combobox' || role === 'listbox' || element?.hasAttribute('aria-haspopup') === true,
  picklist: ({ role, element }) => (role === 'combobox' || role === 'listbox') && !element?.matches(':read-write'),
  submit: ({ element }) => element?.matches('form :is([type=submit], [type=image], button:not([type]))') === true,
  control: ({ role, id }) => id !== 0 && role !== 'iframe',
  any: ({ source }) => source !== null,
  cell: ({ role }) => role === 'cell' || role === 'gridcell',
};

/** @type {(name: string, element: Element) => string} */
const withoutAccessKey = (name, element) => (element.hasAttribute('accesskey') ? name.replace(/ ?\[.+\]$/, '') : name);

/** How well a node answers to a name: by its own, or by what a person sees on or beside it. @type {(node: TreeNode, tierOf: import('./match.js').Matcher, wanted: string) => number} */
function tierOfNode(node, tierOf, wanted) {
  const { element, role } = node;
  if (!element) return NO_MATCH;
  const isPart = (CELL_ROLES.has(role) || ROW_ROLES.has(role) || role === 'alert' || role === 'status') && !node.name;
  const own = tierOf(!isPart ? node.name : role === 'columnheader' ? titleOf(element) : plainTextOf(element));
  if (!FIELD_ROLES.has(role) && !TOGGLE_ROLES.has(role)) {
    // An icon's label, or a hint at an access key, makes a name longer than what a person would call the control.
    const holdsMore = node.id && own === NO_MATCH && hasWords(node.name, wanted);
    const plainer = holdsMore ? [plainTextOf(element), withoutAccessKey(node.name, element)] : [];
    return Math.min(own, ...[node.hint, ...plainer].map(text => tierOf(text) + SECOND_CHOICE));
  }
  const others = [
    node.hint,
    element.getAttribute('placeholder'),
    ...[...labelsOf(element), ...referencedBy(element, 'aria-labelledby')].map(plainTextOf),
    !node.name && !TOGGLE_ROLES.has(role) ? textBefore(element) : '',
    !node.name && TOGGLE_ROLES.has(role) ? squeeze(element.nextSibling?.textContent ?? '') : '',
    node.name ? '' : columnNameOf(element),
  ];
  return Math.min(own, ...others.map(text => tierOf(text) + SECOND_CHOICE));
}

/** Where the matches are to be `narrowed` afterwards, a poor one may turn out the best. @type {(nodes: TreeNode[], role: string, name: string | null, isLenient: boolean, isNarrowed?: boolean) => Match[]} */
function byRole(nodes, role, name, isLenient, isNarrowed) {
  const isLoose = Object.hasOwn(LOOSE_ROLES, role);
  if (!isLoose && !isListedRole(role))
    throw new Failure('invalid', `${JSON.stringify(role)} is not a role that a snapshot shows`);
  const fitting = nodes.filter(node => node.element && (isLoose ? LOOSE_ROLES[role](node) : node.role === role));
  if (name === null) return fitting.map(node => ({ element: /** @type {Element} */ (node.element), tier: 0 }));
  const tierOf = matcherFor(name, !ROW_ROLES.has(role));
  // "Email" may mean "Email address", but "Delete" must never mean "Delete account".
  const mayBePart = FIELD_KINDS.has(role) || ROW_ROLES.has(role);
  const worst = mayBePart ? PARTIAL : DECORATED;
  const matches = fitting
    .map(node => {
      const isWrapper = role === 'any' && !node.id && !node.name;
      return {
        element: /** @type {Element} */ (node.element),
        tier: isWrapper
          ? NO_MATCH
          : tierOfNode(node, tierOf, name) + (role === 'any' && !node.id ? SECOND_CHOICE / 2 : 0),
      };
    })
    .filter(({ tier }) => tier < worst + 1);

  /** @type {(more: Match[], worstOfThem: number) => void} */
  const addLastResorts = (more, worstOfThem) => {
    for (const { element, tier } of more)
      if (tier < worstOfThem + 1) matches.push({ element, tier: tier + LAST_RESORT });
  };
  if (role === 'field' && name.toLowerCase() === 'search') {
    const isForSearch = (/** @type {TreeNode} */ node) =>
      node.role === 'searchbox' ||
      fold(node.name || node.hint).startsWith('search ') ||
      node.element?.matches('[type=search], [name=q], search *, [role=search] *');
    addLastResorts(
      fitting
        .filter(node => TEXT_ENTRY_ROLES.has(node.role) && isForSearch(node))
        .map(node => ({ element: /** @type {Element} */ (node.element), tier: 0 })),
      0,
    );
  }
  if (isLenient && !matches.length && (role === 'button' || role === 'link')) {
    // People call anything that looks like a button a button.
    const lookalikes = nodes.filter(
      node => node.role === 'button' || node.role === 'link' || node.role === 'clickable',
    );
    addLastResorts(
      lookalikes.map(node => ({
        element: /** @type {Element} */ (node.element),
        tier: tierOfNode(node, tierOf, name),
      })),
      DECORATED,
    );
  }
  if ((role === 'control' || role === 'any') && (isNarrowed || !matches.length))
    addLastResorts(targetsShowing(name), LOOSE);
  return matches;
}

/** A field of that name, or else a value beside that label. @type {(nodes: TreeNode[], label: string) => Match[]} */
function byLabelOfValue(nodes, label) {
  const fields = byRole(nodes, 'field', label, false);
  return fields.length ? fields : valuesLabelled(label).map(element => ({ element, tier: 0 }));
}

/** @type {(query: Query, nodes: TreeNode[], scopes: Element[] | null) => Match[]} */
function byRoleOrKind({ value: role, name, within, matching }, nodes, scopes) {
  /** @type {(elements: Element[]) => Match[]} */
  const alike = elements => elements.map(element => ({ element, tier: 0 }));
  if (isKind(role)) return alike(ofKind(role, within || name || '', nodes, Boolean(scopes)));
  switch (role) {
    case 'message':
      return alike(messagesOf(fold(name ?? ''), within));
    case 'labelled':
      return byLabelOfValue(nodes, name ?? '');
    case 'section':
      return alike(sectionsNamed(name));
    case 'selected':
      return alike(bySelectorIn(name ?? '', scopes));
    case 'column':
      return ofColumns(name, 'header');
    case 'datacell': {
      const underHeader = ofColumns(name, 'cells');
      return underHeader.length || name === null ? underHeader : byRole(nodes, 'cell', name, false);
    }
    default:
      return byRole(nodes, role, name, matching !== 'strict' && matching !== 'exact', Boolean(within || scopes));
  }
}

/** What a quotation finds as a selector, which counts beside a name, or else as an id, a field's name or a tag. @type {(query: Query, named: Match[], scopes: Element[] | null) => Element[]} */
function otherReadings({ value: role, name }, named, scopes) {
  const selected = name ? bySelectorIn(name, scopes) : [];
  if (!name || named.length || selected.length) return selected;
  if (FIELD_KINDS.has(role) || role === 'radio' || role === 'labelled') {
    const fits = LOOSE_ROLES[role] ?? LOOSE_ROLES[role === 'radio' ? 'toggle' : 'field'];
    return byIdOrName(name).filter(element => fits(describe(element)));
  }
  const isContainer = role === 'any' || role === 'section' || role === 'tabular';
  const tagged = isContainer ? byTagsIn(name, scopes) : [];
  // The button that is named "delete" in the markup may be "Delete all".
  const coded = byIdOrName(name).filter(
    each => isIdentifier(name) || (isContainer && !CONTROL_ROLES.has(describe(each).role)),
  );
  return tagged.length ? tagged : role === 'datacell' || role === 'column' ? [] : coded;
}

/** The markup may spell a text otherwise than it shows. What shows it is added, unless a match is in or around it. @type {(written: Match[], shown: Match[]) => Match[]} */
function withWhatShows(written, shown) {
  const found = new Set(written.filter(({ tier }) => tier < NO_MATCH).map(({ element }) => element));
  const holders = new Set([...found].flatMap(selfAndAncestors));
  return written.concat(
    shown.filter(({ element }) => !holders.has(element) && !selfAndAncestors(element).some(each => found.has(each))),
  );
}

/** @type {(query: Query, nodes: TreeNode[], includeHidden: boolean, scopes: Element[] | null) => Match[]} */
function candidatesOf(query, nodes, includeHidden, scopes) {
  if (query.withHidden && (query.by === 'text' || query.by === 'label')) {
    const shown = candidatesOf({ ...query, withHidden: false }, nodes, false, scopes);
    return withWhatShows(candidatesForProgram(query, nodes, scopes), shown);
  }
  if (isForProgram(query)) return candidatesForProgram(query, nodes, scopes);
  const { by, value } = query;
  const tierOf = matcherFor(value, by === 'label');
  /** @type {(elements: Element[], tier: number) => Match[]} */
  const ifUsable = (elements, tier) =>
    elements.map(element => ({ element, tier: isUsable(element) ? tier : includeHidden ? tier + 1 : -1 }));
  switch (by) {
    case 'role': {
      const named = byRoleOrKind(query, nodes, scopes);
      const others = query.matching === 'quoted' ? otherReadings(query, named, scopes) : [];
      return [...named, ...ifUsable(others, bestOf(named)[0]?.tier ?? 0)];
    }
    case 'text':
      return targetsShowing(value);
    case 'placeholder':
      return queryAll('[placeholder]')
        .filter(isDrawn)
        .map(element => ({ element, tier: tierOf(element.getAttribute('placeholder')) }));
    case 'label': {
      const hiddenUploads = includeHidden ? queryAll('input[type=file]').map(describe) : [];
      const isLabelled = (/** @type {TreeNode} */ { role: own, element }) =>
        FIELD_ROLES.has(own) ||
        TOGGLE_ROLES.has(own) ||
        element?.matches('input, output, [aria-label], [aria-labelledby]');
      return [...nodes.filter(isLabelled), ...hiddenUploads].map(node => ({
        element: /** @type {Element} */ (node.element),
        tier: tierOfNode(node, tierOf, value),
      }));
    }
    default:
      return ifUsable(SELECTORS[by](value, scopes), 0);
  }
}

/** A tab or menu item that only wraps a link is, to a person, that link. @type {(elements: Element[]) => Element[]} */
function withoutWrappers(elements) {
  const all = new Set(elements);
  const wrappers = new Set(
    elements.flatMap(inner =>
      selfAndAncestors(inner).filter(
        outer => outer !== inner && all.has(outer) && plainTextOf(outer) === plainTextOf(inner),
      ),
    ),
  );
  return elements.filter(element => !wrappers.has(element));
}

/** A nested list's items are not the outer list's. @type {(matches: Match[]) => Match[]} */
function outermost(matches) {
  const all = new Set(matches.map(({ element }) => element));
  return matches.filter(
    ({ element }) =>
      !selfAndAncestors(element)
        .slice(1)
        .some(each => all.has(each)),
  );
}

/** `has` asks one query of every row, so its candidates are found once. @type {WeakMap<Query, Map<Element, Match[]>>} */
const candidatesByHolder = new WeakMap();

/** @type {(query: Query, view: import('../model/view.js').View, includeHidden: boolean, scopes: Element[] | null) => Match[]} */
function candidatesInside(query, view, includeHidden, scopes) {
  const all = () => candidatesOf(query, everyNode(view.nodes), includeHidden, scopes);
  // These are run from each scope, and an XPath may lead out of it.
  if (!scopes || query.by === 'xpath' || (query.by === 'css' && namesScope(query.value))) return all();
  let holders = candidatesByHolder.get(query);
  if (!holders) {
    candidatesByHolder.set(query, (holders = new Map()));
    for (const match of all()) {
      // A text may be the scope's own.
      for (const holder of holdersOf(match.element).slice(query.by === 'text' ? 0 : 1)) {
        if (!holders.has(holder)) holders.set(holder, []);
        holders.get(holder)?.push(match);
      }
    }
  }
  const fits = query.by === 'css' ? fitsInside(query.value) : () => true;
  return [...new Set(scopes.flatMap(scope => holders.get(scope)?.filter(({ element }) => fits(element, scope)) ?? []))];
}

/**
 * The best matches of a query, in no set order.
 * @param {Query} query
 * @param {import('../model/view.js').View} view
 * @param {boolean} includeHidden
 * @param {Element[] | null} scopes What the matches must be inside; null for the whole document.
 */
export function matchesOf(query, view, includeHidden, scopes) {
  if (query.matching === 'recorded') return { elements: recordedMatches(query, view.nodes), tier: 0, hidden: 0 };
  const isSelector = query.by in SELECTORS;
  const worst = query.matching === 'exact' && !isSelector ? LOOSE : NO_MATCH;
  const candidates = candidatesInside(query, view, includeHidden, scopes).filter(({ tier }) => tier < worst);
  let matches = candidates.filter(({ tier }) => tier >= 0);
  const hidden = candidates.length - matches.length;
  if (view.modal?.element && !isSelector && !query.withHidden) {
    const tops = new Set(view.nodes.map(node => node.element));
    matches = matches.filter(({ element }) => selfAndAncestors(element).some(each => tops.has(each)));
  }
  const isOfKind = query.by === 'role' && isKind(query.value);
  if (isOfKind && !query.within) matches = outermost(matches);
  if (query.within && !isOfKind && !(query.by === 'role' && query.value === 'message')) {
    const inside = new Set(
      narrowWithin(
        matches.map(({ element }) => element),
        query.within,
      ),
    );
    matches = matches.filter(({ element }) => inside.has(element));
  }
  const best = bestOf(matches);
  const distinct = [...new Set(best.map(({ element }) => element))];
  return {
    elements: query.name && !bySelectorIn(query.name, scopes).length ? withoutWrappers(distinct) : distinct,
    tier: best[0]?.tier ?? NO_MATCH,
    hidden,
  };
}

/** The controls most like what was not found. @type {import('runtime').Methods['nearest']} */
export function nearest({ query: { by, value, name } }) {
  const wanted = name ?? value;
  const role = by === 'role' ? value : '';
  const fits = Object.hasOwn(LOOSE_ROLES, role)
    ? LOOSE_ROLES[role]
    : (/** @type {TreeNode} */ node) => node.role === role;
  const isNarrow = FIELD_KINDS.has(role);
  const scored = everyNode(currentView('mutated').nodes)
    .filter(node => node.id && node.element)
    .map(node => ({
      node,
      score:
        Math.max(likeness(wanted, node.name), likeness(wanted, node.hint)) + (fits(node) ? (isNarrow ? 0.4 : 0.2) : 0),
    }))
    .filter(({ score }) => score >= 0.2)
    .sort((left, right) => right.score - left.score)
    .slice(0, 4);
  /** @type {(node: TreeNode) => boolean} */
  const isRepeated = node => scored.some(other => other.node !== node && other.node.name === node.name);
  return scored.map(({ node }) => ({
    node: encode(node, 0),
    context: isRepeated(node) && node.element ? contextOf(node.element) : '',
  }));
}
