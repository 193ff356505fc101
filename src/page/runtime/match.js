// How well a text matches what was asked for. A lower tier is a better match, and only the best tier counts.
import { squeeze } from './dom.js';

export const EXACT = 0;
export const LOOSE = 1;
/** The same but for a count or a mark, as "Basket (2)" is "Basket". */
export const DECORATED = 2;
export const PARTIAL = 3;
export const NO_MATCH = 99;

/** @type {(text: string) => string} */
export const fold = text =>
  squeeze(text)
    .normalize('NFC')
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/(?<=.)[\s:*.…]+$|^\* ?(?=.)/g, '');

/** @type {(text: string, part: string) => boolean} */
export function hasWords(text, part) {
  // Scripts written without spaces have no word boundaries to respect.
  const joins = /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]{2}$/u;
  for (let at = text.indexOf(part); part && at >= 0; at = text.indexOf(part, at + 1)) {
    const end = at + part.length;
    if (!joins.test(text.slice(Math.max(at - 1, 0), at + 1).padStart(2)) && !joins.test(text.slice(end - 1, end + 1)))
      return true;
  }
  return false;
}

/** @type {(wanted: string) => (text: string | null | undefined) => number} */
export function matcherFor(wanted) {
  const [exact, folded] = [squeeze(wanted), fold(wanted)];
  return text => {
    if (!text) return NO_MATCH;
    if (text === exact) return EXACT;
    const other = fold(text);
    if (other === folded) return LOOSE;
    if (!hasWords(other, folded)) return NO_MATCH;
    return /^[^\p{L}\d]*(\(\d+\))?[^\p{L}\d]*$/u.test(other.replace(folded, '')) && !/^[-+−]$/.test(other[0])
      ? DECORATED
      : PARTIAL;
  };
}

/** From 0 to 1: the share of letter pairs that two texts have in common. @type {(left: string, right: string) => number} */
export function likeness(left, right) {
  /** @type {(text: string) => Set<string>} */
  const pairsOf = text =>
    new Set([...` ${fold(text.slice(0, 100))}`].map((letter, at, all) => letter + (all[at + 1] ?? ' ')));
  const [ours, theirs] = [pairsOf(left), pairsOf(right)];
  return (2 * [...ours].filter(pair => theirs.has(pair)).length) / (ours.size + theirs.size);
}
