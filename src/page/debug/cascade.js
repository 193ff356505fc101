// Which declarations won, given the rules that the browser has matched to an element.
import { selfAndAncestors } from '../dom/flat_tree.js';
import { elementOf } from '../dom/ids.js';

/** @typedef {import('runtime').Declaration & { longhands: string[], rank: number[] }} Declaration */

/** The properties that are inherited, as CSS defines them. */
const INHERITED =
  /^(--|color$|color-scheme|font|line-height|letter-|word-|white-space|text-(align|indent|transform|shadow|wrap)|visibility|cursor|pointer-events|direction|list-style|overflow-wrap|hyphens|tab-size|writing-mode|border-(collapse|spacing)|caret-color|accent-color|fill|stroke)/;

/** The side or size that a logical property stands for. @type {(name: string, style: CSSStyleDeclaration) => string} */
function physical(name, { writingMode, direction }) {
  const isUpright = writingMode === 'horizontal-tb';
  const [across, down] = [
    ['left', 'right'],
    ['top', 'bottom'],
  ];
  const inline = direction === 'rtl' ? (isUpright ? across : down).toReversed() : isUpright ? across : down;
  const block = isUpright ? down : writingMode.endsWith('rl') ? across.toReversed() : across;
  /** @type {(axis: string, edge: string) => string} */
  const side = (axis, edge) => (axis === 'inline' ? inline : block)[edge === 'start' ? 0 : 1];
  return name
    .replace(/(?:^inset-)?(inline|block)-(start|end)/, (_, axis, edge) => side(axis, edge))
    .replace(/(inline|block)-size/, (_, axis) => ((axis === 'inline') === isUpright ? 'width' : 'height'))
    .replace(/(?<=^overflow-)(inline|block)/, axis => ((axis === 'inline') === isUpright ? 'x' : 'y'))
    .replace(/(start|end)-(start|end)(?=-radius)/, (_, first, second) =>
      (isUpright
        ? [side('block', first), side('inline', second)]
        : [side('inline', second), side('block', first)]
      ).join('-'),
    );
}

/** @type {(name: string, computed: CSSStyleDeclaration) => string[]} */
function longhandsOf(name, computed) {
  const { style } = /** @type {HTMLElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', 'div'));
  style.setProperty(name, 'inherit');
  const all = () => [...computed].filter(each => !/^(--|direction$|unicode-bidi$)/.test(each));
  return (name === 'all' ? all() : style.length ? [...style] : [name]).map(each => physical(each, computed));
}

/** What animations and transitions set, in the form of a matched rule. @param {Element} element */
const animationsOf = element =>
  element.getAnimations().map(animation => {
    const frames = animation.effect instanceof KeyframeEffect ? animation.effect.getKeyframes() : [];
    const names = frames.flatMap(Object.keys).filter(key => !/^(offset|computedOffset|easing|composite)$/.test(key));
    const isTransition = animation instanceof CSSTransition;
    const cssProperties = [...new Set(names)].map(key => {
      const name = key.startsWith('--') ? key : key.replace(/[A-Z]/g, '-$&').toLowerCase();
      return { name, value: getComputedStyle(element).getPropertyValue(name) };
    });
    const called = animation instanceof CSSAnimation ? `the animation ${animation.animationName}` : 'an animation';
    return { style: { cssProperties }, selector: isTransition ? 'a transition' : called, isTransition };
  });

/** Of one element, from the strongest. `distance` counts the way up to an ancestor. @type {(matched: any, distance: number, element: Element) => Declaration[]} */
function declarationsIn({ matchedCSSRules = [], inlineStyle, attributesStyle }, distance, element) {
  const computed = getComputedStyle(element);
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
    ...animationsOf(selfAndAncestors(element)[distance] ?? element),
  ];
  const declarations = all.flatMap(({ style, selector, isBrowsers = false, layer, isInline, isTransition }, order) => {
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
      longhands: longhandsOf(name, computed),
      rank: important ? [1, precedence, order, at] : [isTransition ? 2 : 0, 0, order, at],
    }));
  });
  return declarations
    .filter(({ name }) => distance === 0 || INHERITED.test(name))
    .sort((one, other) => other.rank.map((part, at) => part - one.rank[at]).find(Boolean) ?? 0);
}

/** With no `properties`, those that the page's own rules set on the element. @type {import('runtime').Methods['cascade']} */
export function cascade({ id, matchedStyles, properties }) {
  const matched = JSON.parse(matchedStyles);
  const declarations = [matched, ...(matched.inherited ?? [])].flatMap((each, distance) =>
    declarationsIn(each, distance, elementOf(id)),
  );
  // What a reset sets on every element says nothing about this one.
  const own = declarations.filter(each => !each.isInherited && !each.isBrowsers && each.selector !== '*');
  const computed = getComputedStyle(elementOf(id));
  return [...new Set(properties.length ? properties : own.map(({ name }) => name))].map(name => {
    const wanted = longhandsOf(name, computed);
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
