// A page's main content as Markdown (CommonMark, with GitHub's tables).
import { queryAll } from '../dom/flat_tree.js';
import { flowsInline, runsOn } from '../dom/geometry.js';
import { elementOf } from '../dom/ids.js';
import { squeeze, withoutFillers } from '../dom/strings.js';
import { childrenSeen } from '../model/order.js';
import { roleOf } from '../model/roles.js';
import { isSecret } from '../model/secrets.js';
import { TABLE_ROLES, cellsOf, layOut, spanOf } from '../model/tables.js';
import { jointAfter, jointBefore } from '../model/joints.js';
import { editedText, plainTextOf } from '../model/text.js';
import { rawValueOf } from '../model/values.js';
import { AWAITS_SCROLL, drawsLetters, isDrawn, ownVisibility, visibilityInside } from '../model/visibility.js';

const FURNITURE =
  'nav, [role=navigation], [role=search], search, [role=banner], [role=contentinfo], [role=complementary], [role=toolbar], dialog:not(:is(:modal)), :is(header, footer, aside):not(:is(main, article, section, [role=main]) *)';
const WORDLESS = 'script, style, template, noscript, svg, canvas, video, audio, button, datalist';
/** Stands around each block until the blocks are joined. */
const BREAK = '\ufdd3';

/** A page's own text must not turn into markup. @type {(text: string) => string} */
const escaped = text => text.replace(/[\\`*[\]<]|(?<![\p{L}\d])_|_(?![\p{L}\d])|&(?=#?\w+;)|~(?=~)/gu, '\\$&');

/** @type {(text: string) => string} */
const block = text => BREAK + text + BREAK;

/** @type {(markdown: string) => string[]} */
const blocksOf = markdown =>
  markdown
    .split(BREAK)
    .map(part => part.replace(/^ +|\s+$/g, ''))
    .filter(Boolean);

/** @type {(markdown: string) => string} */
const onOneLine = markdown => squeeze(blocksOf(markdown).join(' ').replaceAll('\\\n', ' '));

/** @type {(address: string) => string} */
const destination = address =>
  address.replace(/[\s()<>]/g, mark => (/[()]/.test(mark) ? `\\${mark}` : encodeURIComponent(mark)));

/** @type {(text: string, least: number) => string} */
const fenceFor = (text, least) =>
  '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));

/** The spaces stay outside the marks. @type {(markdown: string, wrap: (words: string) => string) => string} */
function wrapped(markdown, wrap) {
  const words = onOneLine(markdown);
  return words && `${/^\s/.test(markdown) ? ' ' : ''}${wrap(words)}${/\s$/.test(markdown) ? ' ' : ''}`;
}

/** @type {(element: Element) => string} */
function contentOf(element) {
  const style = getComputedStyle(element);
  const showsText = drawsLetters(element, style);
  const keepsLines = style.getPropertyValue('white-space-collapse') !== 'collapse';
  let markdown = '';
  // What a closed <details> holds is part of the document that a reader asked for.
  for (const child of element.localName === 'details' ? element.childNodes : childrenSeen(element)) {
    if (child instanceof Element) markdown += markdownOf(child);
    if (!(child instanceof Text) || !showsText) continue;
    let text = escaped(withoutFillers(child.data))
      .replace(/[^\S\n]+/g, ' ')
      .replace(/ ?\n\s*/g, keepsLines ? '\\\n' : ' ');
    const isAtStart = /(^|[\n\ufdd3]) *$/.test(markdown.slice(-3));
    if (markdown.endsWith(' ')) text = text.trimStart();
    const opensBlock =
      isAtStart && !flowsInline(style)
        ? /(^ ?|\n)(\d+(?=[.)] )|(?=[#>]|[-+=]+(\s|$)))/g
        : /(\n)(\d+(?=[.)] )|(?=[#>]|[-+=]+(\s|$)))/g;
    markdown += text.replace(opensBlock, '$1$2\\');
  }
  return markdown;
}

/** @type {(list: Element) => string} */
function listOf(list) {
  const step = list.matches('[reversed]') ? -1 : 1;
  const first = step < 0 && !list.hasAttribute('start') ? list.childElementCount : null;
  let number = list instanceof HTMLOListElement ? (first ?? list.start) : 0;
  const items = childrenSeen(list).flatMap(child => {
    const parts = child instanceof Element ? blocksOf(markdownOf(child)) : [];
    if (child instanceof HTMLLIElement && child.hasAttribute('value')) number = child.value;
    const bullet = list instanceof HTMLOListElement ? `${number}. ` : '- ';
    if (parts.length) number += step;
    const text = parts
      .reduce((all, part) => `${all}${/^(-|\d+\.) /.test(part) ? '\n' : '\n\n'}${part}`, '')
      .trimStart();
    return text ? bullet + text.replace(/\n(?=.)/g, `\n${' '.repeat(bullet.length)}`) : [];
  });
  return block(items.join('\n'));
}

/** @type {(table: Element) => string} */
function tableOf(table) {
  const rows = cellsOf(table);
  // One that holds others, or has a single column, only lays the page out.
  if (table.querySelector('table, pre') || rows.every(cells => cells.length < 2)) return block(contentOf(table));
  const grid = layOut(rows, spanOf).map(places =>
    places.map(cell =>
      cell && visibilityInside(cell) <= AWAITS_SCROLL ? onOneLine(contentOf(cell)).replaceAll('|', '\\|') : '',
    ),
  );
  const width = grid.reduce((most, line) => Math.max(most, line.length), 0);
  if (!rows[0].some(cell => roleOf(cell) === 'columnheader')) grid.unshift([]);
  grid.splice(1, 0, Array(width).fill('---'));
  const lines = grid.map(line => `| ${Array.from({ length: width }, (_, at) => line[at] ?? '').join(' | ')} |`);
  const caption = table.querySelector(':scope > caption');
  return block(caption ? contentOf(caption) : '') + block(lines.join('\n'));
}

/** @type {(element: Element) => string} */
function codeBlockOf(element) {
  const code = editedText(element);
  const marked =
    element.querySelector('[class*=language-]') ?? element.closest('[class*=language-], [class*=highlight-]');
  const language = /(?:language|highlight)-([\w+#-]+)/.exec(marked?.getAttribute('class') ?? '')?.[1] ?? '';
  const fence = fenceFor(code, 3);
  return code && block(`${fence}${language}\n${code}\n${fence}`);
}

/** Null for an element that is only its content. @type {(element: Element) => string | null} */
function inlineOf(element) {
  if (element instanceof HTMLImageElement) {
    const source = element.src.startsWith('data:') ? '' : destination(element.src);
    return element.alt ? `![${escaped(squeeze(element.alt))}](${source})` : '';
  }
  if (element instanceof HTMLIFrameElement) return `[frame: ${escaped(element.title)}](${destination(element.src)})`;
  if (element instanceof HTMLInputElement && element.type === 'checkbox') return element.checked ? '[x] ' : '[ ] ';
  if (element.matches('input, select, textarea'))
    return isSecret(element) ? '' : ` ${escaped(squeeze(rawValueOf(element, '') ?? ''))} `;
  if (element.matches('code, kbd, samp, tt')) {
    const code = plainTextOf(element);
    const [fence, gap] = [fenceFor(code, 1), code.includes('`') ? ' ' : ''];
    return code && fence + gap + code + gap + fence;
  }
  if (
    element instanceof HTMLAnchorElement &&
    /^(https?|mailto|tel|file):/.test(element.href) &&
    !element.querySelector('h1, h2, h3, h4, p, ul, table')
  )
    return wrapped(contentOf(element), words => `[${words}](${destination(element.href)})`);
  const mark = element.matches('strong, b')
    ? '**'
    : element.matches('em, i')
      ? '*'
      : element.matches('del, s')
        ? '~~'
        : '';
  return mark ? wrapped(contentOf(element), words => mark + words + mark) : element.localName === 'br' ? '\\\n' : null;
}

/** @type {(element: Element, isRoot?: boolean) => string} */
function markdownOf(element, isRoot) {
  const style = getComputedStyle(element);
  const isFolded = element.closest('details:not([open])') !== null && style.display !== 'none';
  const isHidden = !isFolded && element.localName !== 'br' && ownVisibility(element, style) > AWAITS_SCROLL;
  if (isHidden || (!isRoot && element.matches(`${FURNITURE}, ${WORDLESS}`))) return '';
  const level =
    /^h([1-6])$/.exec(element.localName)?.[1] ?? (element.matches('[role=heading]') && (element.ariaLevel ?? 2));
  if (level)
    return block(wrapped(contentOf(element), words => `${'#'.repeat(Math.min(Number(level) || 2, 6))} ${words}`));
  if (element.localName === 'pre') return codeBlockOf(element);
  if (element.localName === 'hr') return block('***');
  if (element.matches('ul, ol')) return listOf(element);
  if (TABLE_ROLES.has(roleOf(element))) return tableOf(element);
  if (element.localName === 'blockquote')
    return block(
      blocksOf(contentOf(element))
        .join('\n\n')
        .replace(/^(?=[^])/gm, '> '),
    );
  const markdown = inlineOf(element) ?? contentOf(element);
  if (!flowsInline(style)) return block(markdown);
  const isStruck = style.textDecorationLine.includes('line-through') && !element.matches('del, s');
  const marked = isStruck ? wrapped(markdown, words => `~~${words}~~`) : markdown;
  if (runsOn(style)) return jointBefore(element, style) + marked + jointAfter(element, style);
  return /^\d/.test(markdown) ? ` ${marked}` : marked;
}

/** What the page marks as its main content, if that is a fair share of its words. */
function mainContent() {
  const body = document.body ?? document.documentElement;
  const size = (/** @type {Element} */ element) => (element instanceof HTMLElement ? element.innerText.length : 0);
  const marked = ['main, [role=main]', 'article'].map(selector =>
    queryAll(selector).filter(each => isDrawn(each) && !each.parentElement?.closest(selector)),
  );
  return (
    marked.find(found => found.length === 1 && size(found[0]) > (found === marked[0] ? 0 : size(body) / 3))?.[0] ?? body
  );
}

/** @type {import('runtime').Methods['readMarkdown']} */
export function readMarkdown({ id }) {
  const blocks = blocksOf(markdownOf(id ? elementOf(id) : mainContent(), true));
  const markdown = blocks
    .map(each => each.replace(/^(\\\n)+|(?<!\\)(\\\n)*\\$/g, ''))
    .filter(Boolean)
    .join('\n\n');
  return { title: document.title, nodes: markdown ? [markdown] : [], start: [] };
}
