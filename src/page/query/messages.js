// Messages that a step describes, as in: a success message "Saved". The describing word is tested too.
import { markupWords } from '../dom/attributes.js';
import { queryAll, selfAndAncestors } from '../dom/flat_tree.js';
import { setOf, squeeze } from '../dom/strings.js';
import { textOf } from '../model/text.js';
import { fold } from './match.js';
import { elementsShowing } from './texts.js';

/** The names that style sheets give to the two kinds that contradict each other. */
const TONES = [
  ['success', 'positive'],
  ['error', 'errors', 'errorlist', 'danger', 'invalid', 'negative', 'failure', 'fail'],
];

/** Tones that are neither of those. */
const MILD = ['warning', 'warn', 'info'];

/** Names for a message of any tone. */
const NEUTRAL = setOf('flash toast notice notification status alert snackbar');

/** The words with which an element's markup describes it. @type {(element: Element) => string[]} */
const marksOf = element =>
  [...element.attributes].flatMap(({ name, value }) =>
    /^(class|id|role|type|variant|severity|data-.*)$/.test(name)
      ? markupWords(value.replace(/\bno[nt]?[-_]\S+/g, ''))
      : [],
  );

/** A button, a link or a form may be styled as a message is. @param {Element} element */
const mayBeMessage = element =>
  !element.closest('a, button, [role=button]') &&
  !element.matches('input, select, textarea, :has(input, select, textarea)');

/** What has words and no controls, and is marked in one of these ways. @param {string[]} marks */
function markedAs(marks) {
  const selector = marks.map(mark => `[class*="${CSS.escape(mark)}" i], [role="${CSS.escape(mark)}"]`).join();
  const marked = queryAll(`${selector}, [role=alert], [role=status]`).filter(
    each =>
      marksOf(each).some(word => marks.includes(word)) &&
      mayBeMessage(each) &&
      !each.closest('label') &&
      /\p{L}{2}/u.test(textOf(each).written),
  );
  return marked.filter(each => !marked.some(other => other !== each && other.contains(each)));
}

/** The tone that an element's letters or its background have: red for an error, and green for a success. @param {Element} element */
function toneOfColour(element) {
  const paper = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d'));
  const { color, backgroundColor } = getComputedStyle(element);
  for (const colour of [color, backgroundColor]) {
    paper.clearRect(0, 0, 1, 1);
    paper.fillStyle = colour;
    paper.fillRect(0, 0, 1, 1);
    const [red, green, blue] = paper.getImageData(0, 0, 1, 1).data;
    if (red > 1.5 * Math.max(green, blue)) return TONES[1];
    if (green > 1.2 * Math.max(red, blue)) return TONES[0];
  }
  return null;
}

/**
 * With no `text`, all that are marked as that `kind`. Else the elements that show `text` in a message of that `kind`. A
 * success or an error must be marked or coloured as one, or else be announced as a message. Where the page does not give
 * its kind, the text must be a whole sentence or clause, since a part of one may say the opposite: "saved" is in "Your
 * changes were not saved".
 * @type {(kind: string, text: string) => Element[]}
 */
export function messagesOf(kind, text) {
  const own = TONES.find(tone => tone.includes(kind)) ?? (NEUTRAL.has(kind) ? [...NEUTRAL] : [kind]);
  if (!text) return markedAs(own);
  const opposite = TONES.includes(own) ? [...TONES.filter(tone => tone !== own).flat(), ...MILD] : [];
  /** @type {(text: string) => string} */
  const clausesOf = whole =>
    `|${fold(whole)
      .replace(/\s*(?:[.!?:;,…]+(?:\s+|$)|\s[-–—]\s)/g, '|')
      .replace(/^\P{L}+(?=\p{L})|[|\s×✕]+$/gu, '')}|`;
  return elementsShowing(text).flatMap(({ element }) => {
    const line = selfAndAncestors(element).filter(each => each !== document.body && each !== document.documentElement);
    const marks = line
      .filter(mayBeMessage)
      .map(marksOf)
      .find(words => words.some(word => own.includes(word) || opposite.includes(word)));
    if (marks) return marks.some(word => own.includes(word)) ? element : [];
    const block = line.find(each => getComputedStyle(each).display !== 'inline') ?? element;
    if (opposite.length) {
      const tone = element.closest('a, button, [role=button]') ? null : (toneOfColour(element) ?? toneOfColour(block));
      const isAnnounced = line.some(each => marksOf(each).some(word => NEUTRAL.has(word)) || each.ariaLive);
      if (tone ? tone !== own : !isAnnounced) return [];
    }
    const lines = textOf(block).written.split('\n');
    return lines.some(each => clausesOf(squeeze(each)).includes(clausesOf(text))) ? element : [];
  });
}
