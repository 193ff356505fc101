// What tells a control apart when it has no name: its icon, or what the page's author called it.
import { selfAndAncestors } from '../dom/flat_tree.js';
import { squeeze } from '../dom/strings.js';
import { textOf } from './text.js';

const ICON_CLASS =
  /(?:^|\s)(?:fa|bi|mdi|pi|ti|ri|bx|icon|glyphicon|anticon|lucide|codicon|octicon|el-icon|ion)-(?!(?:fw|lg|sm|xs|\dx|solid|regular|light|brands|button|btn|only|wrapper)\b)([\w-]+)/;

/** @type {(address: string | null | undefined) => string} */
const lastWordOf = address =>
  address && !/^(data|javascript):/.test(address) ? (/([\w-]+)(?:\.\w+)?\/?(?:\?.*)?$/.exec(address)?.[1] ?? '') : '';

/** @type {(element: Element) => string} */
function iconOf(element) {
  return (
    element.getAttribute('data-icon') ||
    element.getAttribute('icon') ||
    ICON_CLASS.exec(element.getAttribute('class') ?? '')?.[1] ||
    (element.localName === 'svg' && element.getAttribute('data-testid')) ||
    (element.localName === 'use' && lastWordOf(element.getAttribute('href') ?? element.getAttribute('xlink:href'))) ||
    (element.localName === 'img' && lastWordOf(element.getAttribute('src'))) ||
    ''
  );
}

/** Frameworks make up ids such as ":r1:" and "css-1x2y3z". @type {(word: string | null | undefined) => string} */
const ifMeaningful = word => (word && /^[a-z][a-z_\-[\]. ]+\d?$/i.test(word) ? word : '');

const FIELDS = 'input:not([type=hidden]), select, textarea';

/** The text just before a field that has no label. @type {(field: Element) => string} */
export function textBefore(field) {
  let node = /** @type {Node | null} */ (field);
  for (let climbs = 0; node && climbs < 3; climbs++, node = node.parentNode) {
    for (let before = node.previousSibling; before; before = before.previousSibling) {
      if (before instanceof Element && (before.matches(`${FIELDS}, button`) || before.querySelector(FIELDS))) return '';
      const text =
        before instanceof Element
          ? squeeze(textOf(before).written)
          : before instanceof Text
            ? squeeze(before.data)
            : '';
      if (text) return text.length <= 40 ? text : '';
    }
  }
  return '';
}

/** Where a small part of a drawn shape lies on it, which is all that tells a diagram's ports apart. @type {(part: Element) => string} */
function sideOf(part) {
  const own = part.getBoundingClientRect();
  const isLarger = (/** @type {Element} */ each) => each.getBoundingClientRect().width > own.width * 3;
  const shape = part instanceof SVGElement && part.ownerSVGElement ? selfAndAncestors(part).find(isLarger) : null;
  if (!(shape instanceof SVGGElement)) return '';
  const box = shape.getBoundingClientRect();
  const across = (own.x + own.width / 2 - box.x) / box.width - 0.5;
  const down = (own.y + own.height / 2 - box.y) / box.height - 0.5;
  if (Math.max(Math.abs(across), Math.abs(down)) < 0.4) return '';
  return Math.abs(across) >= Math.abs(down) ? (across < 0 ? 'left' : 'right') : down < 0 ? 'top' : 'bottom';
}

/** @type {(element: Element) => string} */
export function hintOf(element) {
  const parts = [element, ...[...element.querySelectorAll('*')].slice(0, 8)];
  const hint =
    // An icon font's ligature, such as "delete", is hidden from the name.
    (element.matches('button, a, [role=button]') && squeeze(element.textContent ?? '')) ||
    parts.map(iconOf).find(Boolean) ||
    element.getAttribute('data-testid') ||
    ifMeaningful(element.getAttribute('name')) ||
    ifMeaningful(element.getAttribute('id')) ||
    lastWordOf(element.getAttribute('href')) ||
    (element.localName === 'input' ? '' : ifMeaningful(element.classList[0]));
  return [hint.slice(0, 40), element instanceof SVGElement && sideOf(element)].filter(Boolean).join(', ');
}

/** As a selector would name it, for an element that has no role. @type {(element: Element) => string} */
export function selectorOf(element) {
  const id = element.getAttribute('id');
  const classes = [...element.classList].slice(0, 2).map(name => `.${name}`);
  return `${element.localName}${id ? `#${id}` : classes.join('')}`.slice(0, 80);
}
