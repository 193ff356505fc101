// Parts of a page that people name by their titles: "the Billing section", "3 orders in the table".
import { markupWords } from '../dom/attributes.js';
import { queryAll, selfAndAncestors } from '../dom/flat_tree.js';
import { textBefore } from '../model/hints.js';
import { nameOf } from '../model/names.js';
import { roleOf } from '../model/roles.js';
import { SECTIONS } from '../model/rows.js';
import { plainTextOf } from '../model/text.js';
import { isDrawn } from '../model/visibility.js';
import { DECORATED, fold, hasWords, matcherFor } from './match.js';

export const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading]';
const PARTS = `${SECTIONS}, nav, aside, header, footer, main, article, details, [role=navigation], [role=complementary], [role=form], [role=search], [role=toolbar]`;
/** What a page's own landmarks are called when they have no label. @type {Record<string, string>} */
const LANDMARKS = { banner: 'header', contentinfo: 'footer', complementary: 'sidebar', main: 'content' };

/** @type {(part: Element) => Element[]} */
const titlesIn = part => [...part.querySelectorAll(`${HEADINGS}, legend, summary`)].filter(isDrawn);

/** The smallest block that has more than a heading, provided that no heading of its rank follows there. @param {Element} heading */
function blockUnder(heading) {
  const block = selfAndAncestors(heading).find(each => plainTextOf(each) !== plainTextOf(heading));
  const [first, ...rest] = block ? titlesIn(block) : [];
  return block && first === heading && rest.every(other => other.localName > heading.localName) ? block : [];
}

/** The marked parts with that label or first heading, or else the blocks that such a heading begins. @type {(name: string | null) => Element[]} */
export function sectionsNamed(name) {
  if (name === null) return queryAll(SECTIONS).filter(isDrawn);
  const tierOf = matcherFor(name, true);
  /** @type {(text: string | undefined) => boolean} */
  const fits = text => tierOf(text) <= DECORATED;
  const parts = queryAll(PARTS).filter(isDrawn);
  const labelled = parts.filter(part => [nameOf(part, roleOf(part)), roleOf(part), LANDMARKS[roleOf(part)]].some(fits));
  if (labelled.length) return labelled;
  return queryAll(`${HEADINGS}, legend, summary`)
    .filter(heading => isDrawn(heading) && fits(plainTextOf(heading)))
    .flatMap(heading => {
      const own = parts.findLast(part => titlesIn(part)[0] === heading);
      return own && !own.matches('main, header') ? own : blockUnder(heading);
    });
}

/** Whether the page calls a list or a table so: by its label, its id, or the words or the heading before it. @type {(list: Element, words: string) => boolean} */
export function isTitled(list, words) {
  const heading = queryAll(HEADINGS).findLast(
    each => isDrawn(each) && each.compareDocumentPosition(list) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  const titles = [
    nameOf(list, roleOf(list)),
    markupWords(list.id).join(' '),
    textBefore(list),
    heading ? plainTextOf(heading) : '',
  ];
  // "1 order" is in the table of "Orders".
  return titles.some(title => hasWords(title, words) || hasWords(title, `${fold(words)}s`));
}
