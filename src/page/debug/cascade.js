// Which declarations won, given the rules that the browser has matched to an element.
import { elementOf } from '../dom/ids.js';

/** @typedef {import('runtime').Declaration & { longhands: string[], rank: number[] }} Declaration */

/** The properties that are inherited, as CSS defines them. */
const INHERITED =
  /^(--|color$|color-scheme|font|line-height|letter-|word-|white-space|text-(align|indent|transform|shadow|wrap)|visibility|cursor|pointer-events|direction|list-style|overflow-wrap|hyphens|tab-size|writing-mode|border-(collapse|spacing)|caret-color|accent-color|fill|stroke)/;

/** @type {(name: string) => string[]} */
function longhandsOf(name) {
  const { style } = /** @type {HTMLElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', 'div'));
  style.setProperty(name, 'inherit');
  return style.length ? [...style] : [name];
}

/** Of one element, from the strongest. `distance` counts the way up to an ancestor. @type {(matched: any, distance: number) => Declaration[]} */
function declarationsIn({ matchedCSSRules = [], inlineStyle, attributesStyle }, distance) {
  const rules = matchedCSSRules.map((/** @type {any} */ { rule, matchingSelectors }) => ({
    style: rule.style,
    isBrowsers: rule.origin === 'user-agent',
    layer: (rule.layers ?? []).map((/** @type {any} */ { text }) => text).join('.'),
    selector: [
      ...(rule.media ?? []).map((/** @type {any} */ { text }) => `@media ${text}`),
      rule.selectorList.selectors[matchingSelectors[0]]?.text ?? rule.selectorList.text,
    ].join(' '),
  }));
  const all = [
    ...rules.filter((/** @type {any} */ rule) => rule.isBrowsers),
    { style: attributesStyle, selector: 'its attributes', layer: '@' },
    ...rules.filter((/** @type {any} */ rule) => !rule.isBrowsers),
    { style: inlineStyle && { ...inlineStyle, styleSheetId: '' }, selector: 'its style attribute', isInline: true },
  ];
  const declarations = all.flatMap(({ style, selector, isBrowsers = false, layer, isInline }, order) => {
    /** @type {any[]} */
    const listed = style?.cssProperties ?? [];
    // What was written has a place. The rest are its longhands again.
    const written = listed.some(({ range }) => range)
      ? listed.filter(({ range, disabled }) => range && !disabled)
      : listed;
    // Among important declarations, the browser's come first, and then the earlier layers.
    const precedence = isBrowsers ? 2 : isInline ? 1 : -all.findIndex(each => !each.isBrowsers && each.layer === layer);
    return written.map(({ name, value, important, parsedOk, range }, at) => ({
      name,
      value,
      selector,
      sheet: style.styleSheetId ?? '',
      place: {
        function: '',
        url: '',
        line: range ? range.startLine + 1 : 0,
        column: range ? range.startColumn + 1 : 0,
      },
      standing: /** @type {import('runtime').StyleStanding} */ (parsedOk === false ? 'invalid' : 'overridden'),
      isInherited: distance > 0,
      isBrowsers,
      longhands: longhandsOf(name),
      rank: important ? [1, precedence, order, at] : [0, 0, order, at],
    }));
  });
  return declarations
    .filter(({ name }) => distance === 0 || INHERITED.test(name))
    .sort((one, other) => other.rank.map((part, at) => part - one.rank[at]).find(Boolean) ?? 0);
}

/** With no `properties`, those that the page's own rules set on the element. @type {import('runtime').Methods['cascade']} */
export function cascade({ id, matchedStyles, properties }) {
  const matched = JSON.parse(matchedStyles);
  const declarations = [matched, ...(matched.inherited ?? [])].flatMap(declarationsIn);
  // What a reset sets on every element says nothing about this one.
  const own = declarations.filter(each => !each.isInherited && !each.isBrowsers && each.selector !== '*');
  const computed = getComputedStyle(elementOf(id));
  return [...new Set(properties.length ? properties : own.map(({ name }) => name))].map(name => {
    const wanted = longhandsOf(name);
    const open = new Set(wanted);
    const bearing = declarations
      .filter(each => each.longhands.some(longhand => wanted.includes(longhand)))
      .map(each => {
        const hasWon =
          each.standing !== 'invalid' && each.longhands.filter(longhand => open.delete(longhand)).length > 0;
        return hasWon ? { ...each, standing: /** @type {const} */ ('won') } : each;
      });
    const isKnown = name.startsWith('--') || CSS.supports(name, 'inherit');
    return {
      name,
      value: isKnown ? computed.getPropertyValue(name) : '(no such property)',
      // The browser's defaults and an ancestor's values matter only where they won.
      declarations: bearing.filter(each => each.standing === 'won' || !(each.isInherited || each.isBrowsers)),
    };
  });
}
