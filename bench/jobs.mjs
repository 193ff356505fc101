// Whole jobs in real applications: by tiller, by Playwright MCP, and by a hand-written Playwright script.
// A server's step is a look at the page to find the control, then the action, until its result shows.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { APPLICATIONS, serveApplication } from './lib/applications.mjs';
import { format, msUntil, spreadOf } from './lib/measure.mjs';
import { OPTIONS, defaultBrowser, start } from './lib/products.mjs';
import { sleep } from './lib/site.mjs';

const { values: options } = parseArgs({ options: OPTIONS });
const RUNS = 5;
const { chromium } = createRequire(path.resolve(options.peers, 'x.js'))('playwright-core');

/** @typedef {import('./lib/applications.mjs').Application} Application */
/** @typedef {{ work: (application: Application, url: string, name: string) => Promise<void>, stop: () => Promise<void> }} Worker */

/** @type {(name: string) => Promise<Worker>} */
async function server(name) {
  const product = await start(name, options);
  return {
    async work(application, url, title) {
      await product.open(url);
      for (const [verb, control, text] of application.steps(title)) {
        const ref = await product.ref(control);
        if (verb === 'fill') await product.fill(ref, text);
        else await msUntil(product, text, () => product.clickAndLook(ref));
      }
    },
    stop: product.stop,
  };
}

/** @returns {Promise<Worker>} */
async function script() {
  const browser = await chromium.launch({ executablePath: options.browser ?? defaultBrowser() });
  const page = await browser.newPage();
  return {
    work: (application, url, name) => page.goto(url).then(() => application.script(page, name)),
    stop: () => browser.close(),
  };
}

const WORKERS = {
  tiller: () => server('tiller'),
  'Playwright MCP': () => server('playwright'),
  'Playwright MCP, no sleep': () => server('playwright-nosettle'),
  'Playwright script': script,
};

console.log(`| ms | ${Object.keys(WORKERS).join(' | ')} |\n|---|${'---|'.repeat(Object.keys(WORKERS).length)}`);
for (const [title, application] of Object.entries(APPLICATIONS)) {
  const medians = [];
  for (const begin of Object.values(WORKERS)) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'application-'));
    const { home, stop } = await serveApplication(application, options.peers, folder);
    const worker = await begin();
    const times = [];
    for (let run = 0; run < RUNS; run++) {
      const began = performance.now();
      await worker.work(application, home + application.start, `Crew${run}`);
      times.push(performance.now() - began);
      for (let looks = 0; !(await application.data(options.peers, folder, home)).includes(`Crew${run}`); looks++) {
        if (looks === 20) throw new Error(`${title}: the application has not stored the work`);
        await sleep(200);
      }
      await sleep(1500);
    }
    medians.push(spreadOf(times).p50);
    await worker.stop();
    stop();
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  console.log(`| ${title} | ${medians.map(format).join(' | ')} |`);
}
