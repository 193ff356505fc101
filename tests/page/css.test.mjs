import assert from 'node:assert/strict';
import test from 'node:test';
import { parseCss } from '../../src/page/query/css_parser.js';
import { forManySeeds } from './random.mjs';

const PLAIN = [
  'a',
  '.b',
  '#\\31 2',
  '.a\\ b',
  '.a\\,',
  '[x="a > b, ]"]',
  "[x~='(']",
  ':nth-child(2n + 1 of :is(a, b))',
];

test('a selector is read into the compounds that it was written from', () =>
  forManySeeds(({ pick, below, times }) => {
    const spaced = mark => pick(['', ' ', '\n ', ' /* , */ ']) + mark + pick(['', ' ']);
    const anyList = depth =>
      times(1 + below(2), () =>
        times(1 + below(3), at => ({
          combinator: at ? pick([' ', '>', '+', '~']) : ' ',
          plain: pick(PLAIN),
          isScope: below(8) === 0,
          functions: times(depth ? below(2) : 0, () => ({ name: pick(['has', 'not']), list: anyList(depth - 1) })),
        })),
      );
    const compoundText = ({ combinator, plain, isScope, functions }) =>
      spaced(combinator) +
      plain +
      (isScope ? ':scope' : '') +
      functions.map(({ name, list }) => `:${name}(${listText(list)})`).join('');
    const listText = list => list.map(chain => chain.map(compoundText).join('')).join(spaced(','));
    const list = anyList(2);
    assert.deepEqual(parseCss(listText(list)), list);
  }));

test('a selector that begins with a combinator starts from the scope', () =>
  assert.deepEqual(parseCss('> a, + b'), parseCss(':scope > a, :scope + b')));
