// Finds elements by the text that they draw.
import { queryAll, selfAndAncestors } from '../dom/flat_tree.js';
import { memoized } from '../dom/memo.js';
import { inLines, squeeze } from '../dom/strings.js';
import { entryOf } from '../model/entries.js';
import { areJoined } from '../model/joints.js';
import { CONTROL_ROLES, FIELD_ROLES, roleOf } from '../model/roles.js';
import { drawingOf, plainTextOf, textNodesIn } from '../model/text.js';
import { FOR_READERS, SHOWN, isDrawn } from '../model/visibility.js';
import { NO_MATCH, bestOf, fold, hasWords, matcherFor } from './match.js';

/** @typedef {import('../model/text.js').Drawing} Drawing */
/** @typedef {{ element: Element, tier: number, visibility: number }} TextMatch */

const pageDrawing = memoized(() => drawingOf(document.body ?? document.documentElement));

const textNodesOfBlock = memoized((/** @type {Drawing} */ block) => textNodesIn(block));

/** With what they run into, since markup may split a word: a search marks "prod-db" in "prod-db-backup". @type {(nodes: Text[], block: Drawing) => string} */
function withRestOfWords(nodes, block) {
  const all = nodes.length ? textNodesOfBlock(block) : [];
  const [start, end] = [all.indexOf(nodes[0]), all.lastIndexOf(nodes[nodes.length - 1])];
  if (start < 0 || end < 0) return '';
  let [first, last] = [start, end];
  while (areJoined(all[first - 1], all[first])) first--;
  while (areJoined(all[last], all[last + 1])) last++;
  return last - first === end - start
    ? ''
    : all
        .slice(first, last + 1)
        .map(node => node.data)
        .join('');
}

/** The innermost elements that draw the text, shown or not. What fields hold counts only `withValues`. @type {(wanted: string, withValues?: boolean) => TextMatch[]} */
export function elementsShowing(wanted, withValues) {
  const tierOf = matcherFor(wanted);
  const needle = fold(wanted);
  /** @type {(text: string) => boolean} */
  const holdsIt = text => text.length >= needle.length && fold(text.replace(/[\ufdd0-\ufdd2]/g, ' ')).includes(needle);
  /** @type {(text: string, nodes: Text[], block: Drawing) => number} */
  const tierIn = (text, nodes, block) => {
    const tier = tierOf(text);
    const longer = tier === NO_MATCH ? '' : withRestOfWords(nodes, block);
    return longer && !hasWords(longer, wanted) ? NO_MATCH : tier;
  };
  /** @type {(drawing: Drawing, outer: number, around: Drawing) => TextMatch[]} */
  function search(drawing, outer, around) {
    const block = drawing.isInline ? around : drawing;
    const { element, text, aside, parts } = drawing;
    const isValue = element.matches('input, textarea, select') && roleOf(element) !== 'button';
    if ((isValue && !withValues) || !(holdsIt(text) || holdsIt(aside))) return [];
    const visibility = Math.max(outer, drawing.visibility);
    const inner = parts.flatMap(part => (part instanceof Text ? [] : search(part, visibility, block)));
    const isInChild = parts.some(part => !(part instanceof Text) && part.visibility === SHOWN && holdsIt(part.text));
    const runs = parts.flatMap(part =>
      part instanceof Text && holdsIt(part.data) ? tierIn(squeeze(part.data), [part], block) : [],
    );
    const tier = Math.min(
      ...runs,
      runs.length || !isInChild ? tierIn(inLines(text), drawing.isInline ? textNodesIn(drawing) : [], block) : NO_MATCH,
    );
    if (tier === NO_MATCH) return inner;
    // A slot has no box, so its text is that of the component's part around it.
    const holder = selfAndAncestors(element).find(each => each.localName !== 'slot') ?? element;
    return [{ element: holder, tier, visibility }, ...inner];
  }
  return needle ? search(pageDrawing(), SHOWN, pageDrawing()) : [];
}

/** Text in a control stands for the control. Words for screen readers stand for nothing else. @type {(wanted: string) => { element: Element, tier: number }[]} */
export const targetsShowing = wanted =>
  elementsShowing(wanted).flatMap(({ element, tier, visibility }) => {
    const control = selfAndAncestors(element).find(each => {
      const { role = '', name = '' } = entryOf(each)?.node ?? {};
      // A box that only listens for clicks may do something else for each text in it.
      if (role === 'clickable') return each === element || name === plainTextOf(element);
      return CONTROL_ROLES.has(role) && !FIELD_ROLES.has(role);
    });
    return control || visibility < FOR_READERS ? { element: control ?? element, tier } : [];
  });

/** The elements that best show a text or have it as their name. Those that `isPreferred` win a tie. @type {(text: string, isPreferred?: (element: Element) => boolean) => Element[]} */
export function anchorsOf(text, isPreferred = () => false) {
  const tierOf = matcherFor(text);
  const named = queryAll('[aria-label], img[alt]')
    .map(element => ({ element, tier: tierOf(element.getAttribute('aria-label') ?? element.getAttribute('alt')) }))
    .filter(({ tier, element }) => tier !== NO_MATCH && isDrawn(element));
  const best = bestOf([...elementsShowing(text, true), ...named]).map(({ element }) => element);
  return best.some(isPreferred) ? best.filter(isPreferred) : best;
}
