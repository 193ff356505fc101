// How well a text matches what was asked for. A lower tier is a better match, and only the best tier counts.
import { squeeze } from './dom.js';

const EXACT = 0;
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
    .replace(/−/g, '-')
    .replace(/(?<=.)[\s:*.…]+$|^\* ?(?=.)/g, '');

/** A currency before its amount, in lower case: "$", "ca$", "r$ ", "usd ". */
const CURRENCY = /(?:[a-z]{0,3}\p{Sc}|[a-z]{3}) ?/u.source;
const BEFORE_DIGITS = new RegExp(`^(?:${CURRENCY})?(?=\\d)`, 'u');
const MINUS = new RegExp(`(?<![\\p{L}\\d])[-–](?:${CURRENCY})?$`, 'u');

/** Whether `part`, found at `at`, is only a piece of a number or lacks its sign, as core::find_shown has it. @type {(text: string, part: string, at: number) => boolean} */
function splitsNumber(text, part, at) {
  const [before, end] = [text.slice(Math.max(at - 8, 0), at), at + part.length];
  const currency = BEFORE_DIGITS.exec(part)?.[0];
  return (
    /^\d(?:[.,]\d|'\d{3})/.test(text.slice(end - 1, end + 4)) ||
    (currency === '' && /(?:\d[.,']|(?:^|\s)\.)$/.test(before)) ||
    (currency !== undefined && MINUS.test(before + currency))
  );
}

/** A letter, mark or digit of a script that puts spaces between its words. */
const OF_WORD = String.raw`(?:(?![\u0e00-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\uff66-\uff9f\u{20000}-\u{3ffff}])[\p{L}\p{M}\p{Nd}])`;
/** What joins two words into one identifier. A possessive does not. */
const JOINER = String.raw`(?:(?<=${OF_WORD})(?:[-_.@+]|'(?!s(?!${OF_WORD})))(?=${OF_WORD})|(?<=\p{Nd})[,:/](?=\p{Nd})|(?<=\p{L})[:/](?=\p{L}))`;
const INSIDE_WORD = String.raw`(?<=${OF_WORD})(?=${OF_WORD})`;
const CUTS_AT_START = new RegExp(`${INSIDE_WORD}|(?<=${JOINER})`, 'uy');
const CUTS_AT_END = new RegExp(`${INSIDE_WORD}|${JOINER}`, 'uy');

/** @type {(edge: RegExp, text: string, at: number) => boolean} */
function cuts(edge, text, at) {
  edge.lastIndex = at;
  return edge.test(text);
}

/** Whether `part` is in `text` with its words, identifiers and numbers whole, as core::find_shown has it. @type {(text: string, part: string) => boolean} */
export function hasWords(text, part) {
  for (let at = text.indexOf(part); part && at >= 0; at = text.indexOf(part, at + 1))
    if (!cuts(CUTS_AT_START, text, at) && !cuts(CUTS_AT_END, text, at + part.length) && !splitsNumber(text, part, at))
      return true;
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
    const [lead, tail] = textAround(other, folded);
    // A mark that touches the name is part of it, as in "C++", unless it only ends a sentence.
    const isSetOff = !/[-+−#]\s*$/.test(lead) && !/^[-+#.,]\S|^[-+#]/.test(tail);
    return isSetOff && /^[^\p{L}\d]*(\(\d+\))?[^\p{L}\d]*$/u.test(lead + tail) ? DECORATED : PARTIAL;
  };
}

/** @type {(text: string, part: string) => [string, string]} */
function textAround(text, part) {
  const at = text.indexOf(part);
  return [text.slice(0, at), text.slice(at + part.length)];
}

// Words can change a name in any way ("Confirm", "Do not", "Billing"), so only those known to be harmless are allowed.
/** Words that only address the reader: "Please enter your", "I agree to the". */
const ADDRESSING =
  /^(?:(?:please|enter|type|choose|select|pick|your|my|our|a|an|the|i|yes|have|read|and|accept|agree|to|with|subscribe|receive|send|me)\b[\s,]*)*$/;
/** A remark, a qualifying phrase, or the kind of data: "(optional)", "on this device", "address". */
const QUALIFYING =
  /^\s*(?:$|[(,:*–—[]|- |(?:address|number|here|required|optional)$|(?:of|to|for|on|in|by|and|&|or)\s)/;
const REVERSING = /\b(?:again|confirm\w*|repeat\w*|not|no|never)\b/;

/** Whether a longer name still means `wanted`: "Your email address" does, but "Confirm email" does not. @type {(name: string, wanted: string) => boolean} */
function meansTheSame(name, wanted) {
  const [lead, tail] = textAround(fold(name), fold(wanted));
  // A verb's object does not make it another verb: "Search products".
  const isSearch = !lead && fold(wanted) === 'search';
  return (
    ADDRESSING.test(lead.replace(/^[^\p{L}\d]+/u, '')) && (isSearch || QUALIFYING.test(tail)) && !REVERSING.test(tail)
  );
}

/** As matcherFor, for the name of a control. @type {typeof matcherFor} */
export function nameMatcherFor(wanted) {
  const tierOf = matcherFor(wanted);
  return text => {
    const tier = tierOf(text);
    return tier === PARTIAL && !meansTheSame(text ?? '', wanted) ? NO_MATCH : tier;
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
