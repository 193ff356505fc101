import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { inReadingOrder } from '../../src/page/dom/geometry.js';
import { HELD_BREAK, holdLayout, inLines } from '../../src/page/dom/strings.js';
import { diffLists } from '../../src/page/export/diff.js';
import { isSameRecord } from '../../src/page/model/identity.js';
import { makeNode } from '../../src/page/model/node.js';
import { layOut } from '../../src/page/model/tables.js';
import { forManySeeds } from './random.mjs';

test('no module of the runtime needs a browser to be loaded', async () => {
  for (const folder of ['dom', 'model', 'widgets', 'query', 'input', 'settle', 'export']) {
    const place = new URL(`../../src/page/${folder}/`, import.meta.url);
    for (const file of fs.readdirSync(place)) assert(Object.keys(await import(new URL(file, place))).length > 0, file);
  }
});

test('boxes are read line by line, whatever their order in the markup', () =>
  forManySeeds(({ below, shuffled, times }) => {
    const [columns, isFromRight] = [1 + below(4), below(2) === 0];
    const items = times(12, at => {
      const [left, top] = [(at % columns) * (isFromRight ? -50 : 50), Math.floor(at / columns) * 30 + below(5)];
      return { at, box: { left, top, right: left + 50, bottom: top + 25 } };
    });
    assert.deepEqual(inReadingOrder(shuffled(items), isFromRight), items);
  }));

test('each cell of a table stands in the rows that it spans, under its own column', () =>
  forManySeeds(({ below, times }) => {
    const [height, width] = [1 + below(5), 1 + below(5)];
    const truth = times(height, () => Array(width));
    const rows = times(height, top =>
      times(width, left => {
        if (truth[top][left] !== undefined) return [];
        const across = left + 1 < width && truth[top][left + 1] === undefined ? 1 + below(2) : 1;
        const cell = { top, left, across, down: 1 + below(height - top) };
        for (const line of truth.slice(top, top + cell.down))
          line.splice(left, across, ...[cell, null].slice(0, across));
        return cell;
      }).flat(),
    );
    assert.deepEqual(
      layOut(rows, cell => cell),
      truth,
    );
  }));

test('a row stays the same record through an edit, and not when it is reused', () => {
  const same = (was, now, shared = ['Copy', 'paid']) =>
    isSameRecord(was.split('|'), now.split('|'), text => shared.includes(text));
  assert(same('Ann|new|5', 'Ann|sent|7'));
  assert(same('Copy|3|2031-03-03|new|5.00', 'Copy|3|2031-03-03|sent|5.00'));
  assert(same('new|Ann', 'paid|Ann'));
  assert(!same('Ann|Oslo|30', 'Bo|Oslo|30'));
  assert(!same('prod-db|eu|5', 'prod-db-backup|eu|5'));
  assert(!same('1|Ann', '1|Bo'));
  assert(!same('Copy|Ann', 'Copy|paid'));
});

test('a diff holds what was removed and added, and little else', () =>
  forManySeeds(({ below, times }) => {
    const before = times(below(12), at => makeNode('text', `old ${at}`));
    const after = before.flatMap((node, at) => [[node], [node], [], [makeNode('text', `new ${at}`), node]][below(4)]);
    const deltas = [];
    diffLists(before, after, null, deltas);
    assert.deepEqual(
      deltas.flatMap(delta => delta.before),
      before.filter(node => !after.includes(node)),
    );
    assert.deepEqual(
      deltas.flatMap(delta => delta.after),
      after.filter(node => !before.includes(node)),
    );
  }));

test('a text keeps the white space that is part of it', () => {
  const kept = { getPropertyValue: () => 'preserve' };
  assert.equal(inLines(`\n a  b \n\n${holdLayout('if x:\n  y', kept)}\n${HELD_BREAK}\nc`), 'a b\nif x:\n  y\n\nc');
});
