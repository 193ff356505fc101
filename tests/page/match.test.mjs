import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { NO_MATCH, hasWords, matcherFor } from '../../src/page/query/match.js';
import { forManySeeds } from './random.mjs';

const cases = JSON.parse(fs.readFileSync(new URL('matching.json', import.meta.url), 'utf8'));

test('texts match as the shared table says', () => {
  for (const [text, wanted, expected] of cases.hasWords)
    assert.equal(hasWords(text, wanted), expected, `${wanted} in ${text}`);
});

test('names match as the shared table says', () => {
  for (const [name, wanted, expected] of cases.names)
    assert.equal(matcherFor(wanted, true)(name) !== NO_MATCH, expected, `${wanted} for ${name}`);
});

test('a word matches whole in any script and letter case, and never as a piece', () =>
  forManySeeds(({ pick, below, times }) => {
    const letters = [...pick(['bcdfgéøü', 'бвгджзик', 'βγδζθλμπ', 'בגדהוזחט'])];
    const [first, second] = times(2, at => times(4 + at + 2 * below(2), () => pick(letters)).join(''));
    assert(hasWords(`${first}, ${second}!`.toUpperCase(), second));
    assert(!hasWords(first + pick(['', '-', '_', '.', '/']) + second, second));
    assert.equal(
      matcherFor(first, true)(pick([`${first} ${second}`, `${second} ${first}`, `${first} (${second})`])),
      NO_MATCH,
    );
  }));
