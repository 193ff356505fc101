// White space. Where it is part of a text, as in code, it is held as noncharacters on its way through squeeze().

const PLAIN = ' \n\t';
const HELD = '\ufdd0\ufdd1\ufdd2';
export const HELD_BREAK = HELD[1];

/** @type {(words: string) => Set<string>} */
export const setOf = words => new Set(words.split(' '));

/** Without the characters that draw nothing: soft hyphens and spaces of no width. @type {(text: string) => string} */
export const withoutFillers = text => text.replace(/[\u00ad\u200b\ufeff]/g, '');

/** @type {(text: string) => string} */
export const squeeze = text =>
  (/[^\S ]|[\u00ad\u200b]| {2}/.test(text) ? withoutFillers(text).replace(/\s+/g, ' ') : text).trim();

/** The runs of letters and digits. @type {(text: string) => string[]} */
export const wordsOf = text => text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** @type {(text: string, style: CSSStyleDeclaration) => string} */
export function holdLayout(text, style) {
  if (!/[\n\t]| {2}|^[ \u00a0]/.test(text)) return text;
  const collapse = style.getPropertyValue('white-space-collapse');
  if (collapse === 'collapse') return text;
  const kept = collapse === 'preserve-breaks' ? /\n/g : /[ \n\t\u00a0]/g;
  return text.replace(kept, space => HELD[Math.max(PLAIN.indexOf(space), 0)]);
}

/** An editor writes a typed space as a hard one wherever a plain one would collapse. @type {(text: string) => string} */
export const holdHardSpaces = text => text.replaceAll('\u00a0', HELD[0]);

/** Squeezed, but for what was held. @type {(run: string) => string} */
function released(run) {
  const text = squeeze(run);
  if (!/[\ufdd0-\ufdd2]/.test(text)) return text;
  /** @type {(line: string) => string} */
  const restore = line => line.trim().replace(/[\ufdd0\ufdd2]/g, space => PLAIN[HELD.indexOf(space)]);
  return text
    .split(HELD_BREAK)
    .map(line => restore(line).trimEnd())
    .join('\n');
}

/** One run of text, as a snapshot lists it. @type {(run: string) => string} */
export const laidOut = run => released(run).replace(/^\n+|^ (?=\S.*$)|\n+$/g, '');

/** A line or more for each block. In `text`, a plain line break stands between blocks. @type {(text: string) => string} */
export const inLines = text =>
  text
    .split('\n')
    .map(released)
    .flatMap(block => (block ? block.replace(/\n$/, '') : []))
    .join('\n')
    .replace(/^\n+/, '')
    .trimEnd();
