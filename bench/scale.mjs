// tiller alone: large pages, long sessions, and many drivers.
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { timeBareClick } from './lib/floor.mjs';
import { format, ordersPage, requireText, time } from './lib/measure.mjs';
import { OPTIONS, defaultBrowser, start } from './lib/products.mjs';
import { serve } from './lib/site.mjs';

const { values: options } = parseArgs({ options: OPTIONS });
const site = await serve({
  '/': ordersPage(50),
  '/rows': (request, _, html) => html(ordersPage(Number(request.url?.split('?')[1]))),
  '/churn': `<button onclick="list.innerHTML = '<li><a href=#>Item ' + ++count + '</a>'">Add</button><ul id=list></ul><script>let count = 0</script>`,
});
// The wrapper turns on what the page needs to collect its garbage and report its heap exactly.
const wrapper = `${fs.mkdtempSync('build/scale-')}/browser`;
fs.writeFileSync(
  wrapper,
  `#!/bin/sh\nexec ${options.browser ?? 'chromium-headless-shell'} --js-flags=--expose-gc --enable-precise-memory-info "$@"\n`,
  { mode: 0o755 },
);
process.env.TILLER_MODEL = 'llamacpp';
process.env.TILLER_LLM_ENDPOINT = `${site.home}/never?/v1`;
const tiller = await start('tiller', { ...options, browser: fs.realpathSync(wrapper) });
/** @type {(name: string, args?: object) => Promise<string>} */
const call = (name, args) => tiller.client.call(name, args, 120_000);

for (const rows of [1000, 10_000, 16_667]) {
  const open = await time(1, () => call('act', { ops: [{ type: 'navigate', url: `${site.home}/rows?${rows}` }] }));
  const whole = await time(5, async () =>
    requireText(await call('snapshot', { max_tokens: 1e7 }), `Refund ${rows - 1}"`),
  );
  const afresh = await time(3, async () =>
    requireText(await call('snapshot', { query: `Refund ${rows - 1}` }), 'Order'),
  );
  const add = await tiller.ref('Add');
  const click = await time(21, async run => requireText(await tiller.click(add), `Basket ${run + 1} items`));
  const bare = await timeBareClick(options.browser ?? defaultBrowser(), `${site.home}/rows?${rows}`, 2000 + rows / 2);
  console.log(
    `${rows} rows, ${6 * rows} elements: open ${format(open.p50)}, snapshot ${format(whole.p50)}, read afresh ${format(afresh.p50)}, click ${format(click.p50)}, bare click ${format(bare.p50)} ms`,
  );
}
await tiller.stop();

const fresh = await start('tiller', { ...options, browser: fs.realpathSync(wrapper) });
/** @param {string} when */
async function printMemory(when) {
  const heap = await fresh.client.call('act', {
    ops: [
      {
        type: 'evaluate',
        script: 'await gc({ type: "major", execution: "async" }); performance.memory.usedJSHeapSize',
      },
    ],
  });
  const kilobytes = /VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${fresh.client.process.pid}/status`, 'utf8'))?.[1];
  console.log(
    `${when}: tiller ${format(Number(kilobytes) / 1024)} MB, the page's heap ${format(Number(/\d+/.exec(heap)?.[0]) / 2 ** 20)} MB`,
  );
}
await fresh.open(`${site.home}/churn`);
const add = await fresh.ref('Add');
for (let step = 1; step <= 10_000; step++) {
  requireText(await fresh.click(add), `Item ${step}"`);
  if ([2000, 10_000].includes(step)) await printMemory(`${step} steps`);
}
for (let step = 1; step <= 500; step++) {
  await fresh.open(`${site.home}/?${step}`);
  if ([100, 500].includes(step)) await printMemory(`then ${step} navigations`);
}
await fresh.client.call('stop_driver');

const drivers = [];
for (let count = 0; count < 16; count++) {
  drivers.push(JSON.parse(await fresh.client.call('start_driver')).driver_id);
  await fresh.client.call('act', { driver_id: drivers.at(-1), ops: [{ type: 'navigate', url: site.home }] });
}
const [watched, ...others] = drivers;
const clicks = () =>
  time(100, () => fresh.client.call('act', { driver_id: watched, ops: [{ type: 'click_element', ref: 'e1' }] }));
console.log(`A click beside 15 idle drivers: ${format(await clicks())} ms`);
others.forEach((driver_id, at) =>
  fresh.client.call('do', { driver_id, goal: at % 2 ? `Go to ${site.home}/never` : 'Do something' }).catch(() => {}),
);
console.log(`A click beside 15 that wait for a page or a model: ${format(await clicks())} ms`);
await fresh.stop();
site.close();
