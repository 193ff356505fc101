// Times MCP servers on pages made with real libraries: from the call until a reply shows the result.
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { chart } from './lib/chart.mjs';
import { LIBRARY_PAGES, libraryRoutes } from './lib/library-pages.mjs';
import { format, msUntil, spreadOf } from './lib/measure.mjs';
import { OPTIONS, start } from './lib/products.mjs';
import { serve, sleep } from './lib/site.mjs';

const { values: options } = parseArgs({
  options: {
    ...OPTIONS,
    product: { type: 'string', default: 'tiller,playwright-nosettle,devtools,agent-browser' },
    only: { type: 'string', default: '' },
    chart: { type: 'string' },
  },
});
const RUNS = 7;
const site = await serve(libraryRoutes(options.peers));
const names = options.product.split(',');

/** Medians, in the order of `names`. @type {Record<string, number[]>} */
const table = {};
/** The page's own time for each click, under the first product. @type {Record<string, number>} */
const ownTimes = {};
for (const name of names) {
  const product = await start(name, { ...options, coreTools: true });
  for (const [at, [title, { ready, click, shows }]] of Object.entries(LIBRARY_PAGES).entries()) {
    if (!title.includes(options.only)) continue;
    const [opens, steps] = /** @type {number[][]} */ ([[], []]);
    for (let run = 0; run < RUNS; run++) {
      opens.push(await msUntil(product, ready, () => product.open(`${site.home}/${at}?${run}`)));
      await sleep(300);
      const ref = await product.ref(click);
      steps.push(await msUntil(product, shows, () => product.clickAndLook(ref)));
    }
    await product.open(`${site.home}/slow?ms=100`);
    const reported = site.events.splice(0).map(Number);
    ownTimes[title] ??= spreadOf(reported).p50;
    (table[`${title.split(',')[0]}, open`] ??= []).push(spreadOf(opens).p50);
    (table[title] ??= []).push(spreadOf(steps).p50);
  }
  await product.stop();
}
site.close();

/** @param {string} title */
const leadOf = title => Math.min(...table[title].slice(1)) / table[title][0];
console.log(
  `| ms | The page | ${names.join(' | ')} | Against the best peer |\n|---|${'---|'.repeat(names.length + 2)}`,
);
for (const [title, times] of Object.entries(table))
  console.log(`| ${title} | ${[ownTimes[title], ...times, leadOf(title)].map(format).join(' | ')} |`);
const groups = {
  'Clicks that call a server': Object.keys(ownTimes).filter(title => LIBRARY_PAGES[title].callsServer),
  'All clicks': Object.keys(ownTimes),
  Opening: Object.keys(table).filter(title => !(title in ownTimes)),
};
for (const [group, titles] of Object.entries(groups)) {
  const mean = Math.exp(titles.reduce((sum, title) => sum + Math.log(leadOf(title)), 0) / titles.length);
  console.log(`${group}: ${format(mean)} times as fast as the best peer, by the geometric mean`);
}
if (options.chart) {
  const clicks = Object.keys(LIBRARY_PAGES);
  fs.writeFileSync(
    options.chart,
    chart(clicks.map(title => [title, names.map((name, at) => [name, table[title][at]])])),
  );
}
