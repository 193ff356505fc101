// A copy of the document as it stands, for a trace. What a secret field holds never leaves the page.
import { shadowOf } from '../dom/flat_tree.js';
import { idOf, lastKnown } from '../dom/ids.js';
import { isSecret } from '../model/secrets.js';

/** Between the parts, each of which begins with its kind. core/types.hpp lists the kinds. */
const PART_END = '\u001f';
const UNDRAWN = /^(script|noscript|template|meta|base)$/;
const HIDDEN_VALUE = '••••••';

/** @type {(sheet: CSSStyleSheet | null) => CSSRule[]} */
function rulesOf(sheet) {
  try {
    return sheet ? [...sheet.cssRules] : [];
  } catch {
    return []; // It is another origin's.
  }
}

/** @type {(sheet: CSSStyleSheet | null) => string} */
const textOfSheet = sheet =>
  rulesOf(sheet)
    .map(rule => rule.cssText)
    .join('\n');

/** The address of a sheet and of those that it imports. @type {(sheet: CSSStyleSheet | null) => string[]} */
function addressesOf(sheet) {
  if (!sheet) return [];
  const imports = rulesOf(sheet).filter(rule => rule instanceof CSSImportRule);
  return [...(sheet.href ? [sheet.href] : []), ...imports.flatMap(rule => addressesOf(rule.styleSheet))];
}

/** What the attributes do not say, under the names that the trace viewer knows. @type {(element: Element) => Record<string, unknown>} */
function liveStateOf(element) {
  /** @type {Record<string, unknown>} */
  const state = {};
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) {
    state.checked_ = element.checked;
  } else if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    if (!/^(hidden|file)$/.test(element.type))
      state.value_ = isSecret(element) ? element.value && HIDDEN_VALUE : element.value;
  } else if (element instanceof HTMLOptionElement) {
    state.selected_ = element.selected;
  } else if (element instanceof HTMLImageElement && element.currentSrc) {
    state.current_src__ = element.currentSrc;
  } else if (element instanceof HTMLDialogElement && element.open) {
    state.dialog_open_ = element.matches(':is(:modal)') ? 'modal' : 'true';
  }
  if (element.hasAttribute('popover') && element.matches(':is(:popover-open)')) state.popover_open_ = true;
  if (element.scrollTop) state.scroll_top_ = element.scrollTop;
  if (element.scrollLeft) state.scroll_left_ = element.scrollLeft;
  return state;
}

class Copy {
  /** @type {string[]} */
  parts = [];
  /** @type {string[]} */
  styleSheets = [];
  /** @type {string[]} */
  media = [];

  /** @param {Element | null} target @param {boolean} inlinesStyles */
  constructor(target, inlinesStyles) {
    this.target = target;
    this.inlinesStyles = inlinesStyles;
  }

  /** @param {string[]} parts */
  add(...parts) {
    for (const part of parts) this.parts.push(part.replaceAll(PART_END, ''));
  }

  /** @param {Element | ShadowRoot} parent */
  addChildren(parent) {
    for (let child = parent.firstChild; child; child = child.nextSibling) {
      if (child instanceof Element) this.addElement(child);
      else if (child instanceof Text) this.add(`"${child.data}`);
    }
  }

  /** @param {Document | ShadowRoot} root */
  addAdoptedSheets(root) {
    for (const sheet of root.adoptedStyleSheets ?? []) this.add('<STYLE', `"${textOfSheet(sheet)}`, '>');
  }

  /** Libraries that make styles insert rules, and leave the element empty. @param {HTMLStyleElement | HTMLLinkElement} element */
  addStyle(element) {
    const { sheet } = element;
    if (!sheet || sheet.disabled) return;
    this.styleSheets.push(...addressesOf(sheet));
    const isLinked = sheet.href && !this.inlinesStyles;
    this.add(isLinked ? '<LINK' : '<STYLE', `@media ${sheet.media.mediaText}`);
    if (isLinked) this.add('@rel stylesheet', `@href ${sheet.href}`, '>');
    else this.add(`"${element.textContent?.trim() || textOfSheet(sheet)}`, '>');
  }

  /** @param {Element} element */
  addElement(element) {
    const tag = element.localName;
    if (UNDRAWN.test(tag)) return;
    if (element instanceof HTMLStyleElement || element instanceof HTMLLinkElement) return this.addStyle(element);
    const isFrame = tag === 'iframe' || tag === 'frame';
    const holdsSecret = isSecret(element) || element.matches('input[type=hidden]');
    this.add(`<${element.nodeName}`);
    for (const name of Element.prototype.getAttributeNames.call(element)) {
      const isLeftOut = (holdsSecret && /value/.test(name)) || (isFrame && /^src(doc)?$/.test(name));
      if (!isLeftOut) this.add(`@${name} ${element.getAttribute(name)}`);
    }
    for (const [name, value] of Object.entries(liveStateOf(element))) this.add(`@__playwright_${name} ${value}`);
    if (element === this.target) this.add('*');
    if (element instanceof HTMLImageElement) this.media.push(element.currentSrc);
    if (isFrame) return this.add(`#${idOf(element)}`, '>');
    if (tag === 'head') this.add('<BASE', `@href ${document.baseURI}`, '>');
    const shadow = shadowOf(element);
    if (shadow && !holdsSecret) {
      this.add('<template', '@__playwright_shadow_root_ open');
      this.addChildren(shadow);
      this.addAdoptedSheets(shadow);
      this.add('>');
    }
    if (!holdsSecret) this.addChildren(element);
    if (tag === 'head') this.addAdoptedSheets(document);
    this.add('>');
  }
}

/** @type {import('runtime').Methods['copyMarkup']} */
export function copyMarkup({ target, inlinesStyles }) {
  const copy = new Copy(target ? lastKnown(target) : null, inlinesStyles);
  if (document.documentElement) copy.addElement(document.documentElement);
  // The fonts and backgrounds that style sheets have loaded.
  const loaded = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType('resource'));
  const media = [...copy.media, ...loaded.filter(each => each.initiatorType === 'css').map(each => each.name)];
  return {
    parts: copy.parts.join(PART_END),
    doctype: document.doctype?.name ?? '',
    width: innerWidth,
    height: innerHeight,
    styleSheets: copy.styleSheets,
    media: [...new Set(media)].filter(url => /^(https?|file):/.test(url)),
  };
}
