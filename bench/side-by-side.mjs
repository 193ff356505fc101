// Times MCP servers on the same pages and the same browser, and prints a Markdown table of p50 (p95).
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { chart } from './lib/chart.mjs';
import { timeBareClick } from './lib/floor.mjs';
import { format, ordersPage, requireText, spreadOf, time } from './lib/measure.mjs';
import { OPTIONS, PRODUCTS, defaultBrowser, start } from './lib/products.mjs';
import { serve, sleep } from './lib/site.mjs';

const { values: options } = parseArgs({
  options: {
    ...OPTIONS,
    product: { type: 'string', default: Object.keys(PRODUCTS).join() },
    chart: { type: 'string' },
  },
});
const { encode } = createRequire(path.resolve(options.peers, 'x.js'))('gpt-tokenizer');
const site = await serve({ '/': ordersPage(50), '/large': ordersPage(1000) });

/** Resident megabytes of everything started in `dir`, the browser aside. @param {string} dir */
function serverMegabytes(dir) {
  const rows = execFileSync('ps', ['-eo', 'pid=,rss=,comm='])
    .toString()
    .trim()
    .split('\n')
    .map(row => row.trim().split(/\s+/));
  /** @param {string} pid */
  const isInDir = pid => {
    try {
      return fs.readlinkSync(`/proc/${pid}/cwd`) === dir;
    } catch {
      return false;
    }
  };
  return rows
    .filter(([pid, , name]) => isInDir(pid) && !/^chrom(ium|e_crash|e$|e-headless)/.test(name))
    .reduce((sum, [, kilobytes]) => sum + Number(kilobytes) / 1024, 0);
}

/** @type {(product: any, runs: number) => Promise<{ spread: import('./lib/measure.mjs').Spread, tokens: number }>} */
async function clicks(product, runs) {
  const add = await product.ref('Add');
  let reply = '';
  const spread = await time(
    runs,
    async run => (reply = requireText(await product.clickAndLook(add), `Basket ${run + 1} items`)),
  );
  return { spread, tokens: encode(reply).length };
}

/** @param {string} name */
async function measure(name) {
  const [ready, firstPage] = /** @type {number[][]} */ ([[], []]);
  for (let run = 0; run < 5; run++) {
    const began = performance.now();
    const product = await start(name, { ...options, coreTools: true });
    ready.push(performance.now() - began);
    await product.open(site.home).then(() => product.ref('Add'));
    firstPage.push(performance.now() - began);
    await product.stop();
  }
  /** @type {Record<string, number | import('./lib/measure.mjs').Spread>} */
  const row = { 'Start to tool list, ms': spreadOf(ready), 'Start to first page read, ms': spreadOf(firstPage) };
  const product = await start(name, { ...options, coreTools: true });
  try {
    await product.open(site.home);
    await sleep(1000);
    row['Navigate and read, ms'] = await time(9, run => product.open(`${site.home}/?${run}`).then(product.snapshot));
    const page = requireText(await product.snapshot(), 'Refund 49');
    const click = await clicks(product, 21);
    row['Click and see the result, ms'] = click.spread;
    const search = await product.ref('Search');
    row['Fill 12 characters, ms'] = await time(11, run => product.fill(search, `green tea ${run + 10}`));
    row['Screenshot, ms'] = await time(5, product.screenshot);
    await product.open(`${site.home}/large`);
    row['Snapshot, 1,000 rows, ms'] = await time(3, async () =>
      requireText(await (product.wholeSnapshot ?? product.snapshot)(), 'Refund 999'),
    );
    row['Click and see, 1,000 rows, ms'] = (await clicks(product, 5)).spread;
    row['Server memory, MB'] = serverMegabytes(product.dir);
    row['Tool list, tokens'] = encode(JSON.stringify(product.tools)).length;
    row['50-row page, tokens'] = encode(page).length;
    row['Click and see the result, tokens'] = click.tokens;
  } finally {
    await product.stop();
  }
  return row;
}

/** @type {Record<string, Awaited<ReturnType<typeof measure>>>} */
const results = {};
for (const name of options.product.split(',')) results[name] = await measure(name);
const figures = Object.keys(Object.values(results)[0]);
const floor = await timeBareClick(options.browser ?? defaultBrowser(), site.home);
site.close();

const names = Object.keys(results);
console.log(`| | ${names.join(' | ')} |\n|---|${'---|'.repeat(names.length)}`);
for (const figure of figures)
  console.log(`| ${figure} | ${names.map(name => format(results[name][figure])).join(' | ')} |`);
console.log(`\nA click and a read over bare CDP: ${format(floor)} ms`);
if (options.chart) {
  const charted = figures.filter(figure => /^(Click|Navigate|Snapshot).*ms$/.test(figure));
  fs.writeFileSync(
    options.chart,
    chart(charted.map(figure => [figure, names.map(name => [name, /** @type {any} */ (results[name][figure]).p50])])),
  );
}
