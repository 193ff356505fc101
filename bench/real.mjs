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
    (table[`${title.split(',')[0]}, open`] ??= []).push(spreadOf(opens).p50);
    (table[title] ??= []).push(spreadOf(steps).p50);
  }
  await product.stop();
}
site.close();

console.log(`| ms | ${names.join(' | ')} | Against the best peer |\n|---|${'---|'.repeat(names.length + 1)}`);
for (const [title, [own, ...peers]] of Object.entries(table))
  console.log(`| ${title} | ${[own, ...peers, Math.min(...peers) / own].map(format).join(' | ')} |`);
if (options.chart) {
  const clicks = Object.keys(LIBRARY_PAGES);
  fs.writeFileSync(
    options.chart,
    chart(clicks.map(title => [title, names.map((name, at) => [name, table[title][at]])])),
  );
}
