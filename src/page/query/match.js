// The one matcher: how well a text fits what was asked for. A lower tier is a better match, and only the best tier
// counts. core/matching.cpp has the same rules for apps and checks, and tests/page/matching.json tests both.
import { Failure } from '../dom/failure.js';
import { setOf, squeeze, wordsOf } from '../dom/strings.js';

const EXACT = 0;
/** In another letter case. */
export const LOOSE = 1;
/** The same but for a count or a mark, as "Basket (2)" is "Basket". */
export const DECORATED = 2;
/** Whole words of a longer text. For a name, only with the harmless additions below. */
export const PARTIAL = 3;
export const NO_MATCH = 99;

/** Words can change a name in any way ("Confirm", "opt out", "of your manager"), so these are all that may be added. */
const HARMLESS_BEFORE = setOf('please enter type choose select your my the a an i accept agree to');
const HARMLESS_AFTER = setOf('address number here required optional');

/** @type {(text: string) => string} */
export const fold = text =>
  squeeze(text)
    .normalize('NFC')
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/−/g, '-')
    .replace(/(?<=.)[\s:*.…]+$|^\* ?(?=.)/g, '');

/** A currency before its amount, in lower case: "$", "ca$", "r$ ", "usd ". */
const CURRENCY = /(?:[a-z]{0,3}\p{Sc}|[a-z]{3}) ?/u.source;
const BEFORE_DIGITS = new RegExp(`^(?:${CURRENCY})?(?=\\d)`, 'u');
const MINUS = new RegExp(`(?<![\\p{L}\\d])[-–](?:${CURRENCY})?$`, 'u');

/** Whether `part`, found at `at`, is only a piece of a number or lacks its sign. @type {(text: string, part: string, at: number) => boolean} */
function splitsNumber(text, part, at) {
  const [before, end] = [text.slice(Math.max(at - 8, 0), at), at + part.length];
  const currency = BEFORE_DIGITS.exec(part)?.[0];
  return (
    /^\d(?:[.,]\d|'\d{3})/.test(text.slice(end - 1, end + 4)) ||
    (currency === '' && /(?:\d[.,']|(?:^|\s)\.)$/.test(before)) ||
    (currency !== undefined && MINUS.test(before + currency))
  );
}

/** Whether the space at `at` stands between the thousands of a number, and not between two lines of the text as `written`. @type {(text: string, at: number, written: string) => boolean} */
const groupsDigits = (text, at, written) =>
  /^ \d{3}(?!\d)/.test(text.slice(at, at + 5)) &&
  /(?<!\d|\d[-.,:/])\d{1,3}$/.test(text.slice(Math.max(at - 5, 0), at)) &&
  !written.includes(`${text[at - 1]}\n${text.slice(at + 1, at + 4)}`);

/** A letter, mark or digit of a script that puts spaces between its words. */
const OF_WORD = String.raw`(?:(?![\u0e00-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\uff66-\uff9f\u{20000}-\u{3ffff}])[\p{L}\p{M}\p{Nd}])`;
/** What joins two words into one identifier or path. A possessive does not. */
const JOINER = String.raw`(?:(?<=${OF_WORD})(?:[-_.@+]|'(?!s(?!${OF_WORD})))(?=${OF_WORD})|(?<=\p{Nd})[,:/](?=\p{Nd})|(?<=${OF_WORD})(?<!\p{Nd})[:/](?!\p{Nd})(?=${OF_WORD}))`;
const INSIDE_WORD = String.raw`(?<=${OF_WORD})(?=${OF_WORD})`;
const CUTS_AT_START = new RegExp(`${INSIDE_WORD}|(?<=${JOINER})`, 'uy');
const CUTS_AT_END = new RegExp(`${INSIDE_WORD}|${JOINER}`, 'uy');

/** @type {(edge: RegExp, text: string, at: number) => boolean} */
function cuts(edge, text, at) {
  // Most matches end at a space, and compiling these patterns takes several milliseconds.
  if ((text[at - 1] ?? ' ') === ' ' || (text[at] ?? ' ') === ' ') return false;
  edge.lastIndex = at;
  return edge.test(text);
}

/** Where `part` is in `text` with its words, identifiers and numbers whole, or -1. Both are folded. @type {(text: string, part: string, written: string) => number} */
function placeOfWords(text, part, written) {
  for (let at = text.indexOf(part); part && at >= 0; at = text.indexOf(part, at + 1)) {
    const end = at + part.length;
    if (cuts(CUTS_AT_START, text, at) || cuts(CUTS_AT_END, text, end) || splitsNumber(text, part, at)) continue;
    if (!groupsDigits(text, at - 1, written) && !groupsDigits(text, end, written)) return at;
  }
  return -1;
}

/** @type {(text: string, part: string) => boolean} */
export const hasWords = (text, part) => placeOfWords(fold(text), fold(part), text) >= 0;

/** @typedef {(text: string | null | undefined) => number} Matcher */

/** @type {(wanted: string, isName?: boolean) => Matcher} */
export function matcherFor(wanted, isName) {
  const [exact, folded] = [squeeze(wanted), fold(wanted)];
  return text => {
    if (!text) return NO_MATCH;
    if (text === exact) return EXACT;
    const other = fold(text);
    if (other === folded) return squeeze(text) === exact ? EXACT : LOOSE;
    const at = placeOfWords(other, folded, text);
    if (at < 0) return NO_MATCH;
    const [lead, tail] = [other.slice(0, at), other.slice(at + folded.length)];
    // A mark that touches the name is part of it, as in "C++", unless it only ends a sentence.
    const isSetOff = !/[-+−#]\s*$/.test(lead) && !/^[-+#.,]\S|^[-+#]/.test(tail);
    const [before, after] = [lead, tail].map(side => wordsOf(side.replace(/\(\d+\)/, '')));
    if (isSetOff && !before.length && !after.length) return DECORATED;
    const isHarmless =
      isSetOff && before.every(word => HARMLESS_BEFORE.has(word)) && after.every(word => HARMLESS_AFTER.has(word));
    return isHarmless || !isName ? PARTIAL : NO_MATCH;
  };
}

/** @type {<T extends { tier: number }>(matches: T[]) => T[]} */
export function bestOf(matches) {
  const best = matches.reduce((lowest, { tier }) => Math.min(lowest, tier), NO_MATCH - 1);
  return matches.filter(({ tier }) => tier === best);
}

/** @type {(source: string, flags: string) => RegExp} */
export function regexOf(source, flags) {
  try {
    return new RegExp(source, flags);
  } catch {
    throw new Failure('invalid', `${JSON.stringify(source)} is not a regular expression, as JavaScript has them`);
  }
}

/** Without `flags`, it may be written as /pattern/flags, and its anchors are those of each line. @type {import('runtime').Methods['fitsPattern']} */
export function fitsPattern({ pattern, flags, text }) {
  if (typeof flags === 'string') return regexOf(pattern, flags).test(text);
  const [, source = pattern, own = ''] = /^\/(.+)\/([imsu]*)$/.exec(pattern) ?? [];
  return regexOf(source, `${own.replace('m', '')}m`).test(text);
}

/** From 0 to 1, for suggestions alone: the share of letter pairs that a text has in common with what was wanted. @type {(wanted: string, text: string) => number} */
export function likeness(wanted, text) {
  /** @type {(text: string) => Set<string>} */
  const pairsOf = each =>
    new Set([...` ${fold(each.slice(0, 100))}`].map((letter, at, all) => letter + (all[at + 1] ?? ' ')));
  const [ours, theirs] = [pairsOf(wanted), pairsOf(text)];
  const share = (2 * [...ours].filter(pair => theirs.has(pair)).length) / (ours.size + theirs.size);
  return hasWords(text, wanted) ? (1 + share) / 2 : share;
}
