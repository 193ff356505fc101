// What being watched costs a page: processor time for a fixed amount of work, under tiller and in a plain browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { format } from './lib/measure.mjs';
import { OPTIONS, defaultBrowser, start } from './lib/products.mjs';
import { serve, sleep } from './lib/site.mjs';

const { values: options } = parseArgs({ options: OPTIONS });
const CHAINED = 'Changes 1,000 attributes, in a chain of timers';
/** Each is done every 20 ms. */
const WORK = {
  'Changes 500 texts': 'for (const cell of cells) cell.firstChild.data = ++count',
  'Changes 500 attributes': 'for (const cell of cells) cell.dataset.tick = ++count',
  [CHAINED]: 'for (const cell of cells) cell.dataset.tick = cell.dataset.tock = ++count',
  'Replaces 200 rows': `list.innerHTML = ('<li><b>Row</b> ' + ++count).repeat(200)`,
  'Logs 100 objects': `for (let n = 0; n < 100; n++) console.log('tick', { count: ++count, list: [1, 2, 3] })`,
};
const site = await serve(
  Object.fromEntries(
    Object.entries(WORK).map(([title, work], at) => [
      `/${at}`,
      `<ul id=list></ul><p>${'<span>0</span> '.repeat(500)}<script>
       let count = 0, ticks = 0; const cells = document.querySelectorAll('span');
       const chain = (tick, ms) => setTimeout(() => { tick(); chain(tick, ms); }, ms);
       ${title === CHAINED ? 'chain' : 'setInterval'}(() => { ${work}; if (++ticks === 200 || ticks === 350) navigator.sendBeacon('/log', ticks) }, 20)</script>`,
    ]),
  ),
);

/** Milliseconds that a process and all below it have used. @type {(pid: number | string) => number} */
function processorTime(pid) {
  const [user, system] = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  const children = fs
    .readdirSync(`/proc/${pid}/task`)
    .flatMap(task => fs.readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? []);
  return children.reduce((sum, child) => sum + processorTime(child), 10 * (Number(user) + Number(system)));
}

/** Between the page's two beacons. @param {number} pid */
async function timeOfWork(pid) {
  while (site.events.length < 1) await sleep(10);
  const before = processorTime(pid);
  while (site.events.length < 2) await sleep(10);
  site.events.length = 0;
  return processorTime(pid) - before;
}

/** @param {string} url */
async function inPlainBrowser(url) {
  const profile = fs.mkdtempSync(path.join(os.tmpdir(), 'plain-'));
  const flags = ['--headless', '--disable-gpu', '--disable-background-networking', '--window-size=1280,720'];
  if (process.getuid?.() === 0) flags.push('--no-sandbox');
  // The pipe only keeps the browser alive; nothing is sent over it.
  flags.push('--remote-debugging-pipe', `--user-data-dir=${profile}`, url);
  const browser = spawn(options.browser ?? defaultBrowser(), flags, {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
  });
  const ms = await timeOfWork(Number(browser.pid));
  /** @type {import('node:stream').Writable} */ (browser.stdio[3]).end();
  await once(browser, 'exit');
  fs.rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  return ms;
}

/** @param {string} url */
async function underTiller(url) {
  const tiller = await start('tiller', options);
  await tiller.open(url);
  const ms = await timeOfWork(Number(tiller.client.process.pid));
  await tiller.stop();
  return ms;
}

console.log('| Every 20 ms, the page | Plain, ms | Under tiller, ms | Ratio |\n|---|---|---|---|');
for (const [at, title] of Object.keys(WORK).entries()) {
  const plain = await inPlainBrowser(`${site.home}/${at}`);
  const watched = await underTiller(`${site.home}/${at}`);
  console.log(`| ${title} | ${[plain, watched, watched / plain].map(format).join(' | ')} |`);
}
site.close();
