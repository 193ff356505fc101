// Runs the gauntlet's cases and sentences against tiller or its peers. See docs/gauntlet.md.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { OPTIONS, PRODUCTS, defaultBrowser } from '../../bench/lib/products.mjs';
import { loadSentences, runSentence } from './sentences.mjs';
import { runCase } from './trial.mjs';

const LIST = 'known-failures.txt';

function refuse(message) {
  console.error(`gauntlet: ${message}`);
  process.exit(2);
}

function readOptions() {
  const { values } = parseArgs({
    options: {
      ...OPTIONS,
      only: { type: 'string', default: '' },
      jobs: { type: 'string', default: '1' },
      all: { type: 'boolean', default: false },
      timed: { type: 'boolean', default: false },
    },
  });
  const products = values.product.split(',');
  for (const name of products)
    if (!Object.hasOwn(PRODUCTS, name))
      throw new Error(`--product takes ${Object.keys(PRODUCTS).join(', ')}; not "${name}"`);
  if (!/^[1-9]\d*$/.test(values.jobs)) throw new Error('--jobs takes a whole number from 1 up');
  if (products.includes('tiller')) fs.accessSync(values.tiller, fs.constants.X_OK);
  const browser = values.browser ?? defaultBrowser();
  return { ...values, products, browser, jobs: Number(values.jobs), only: new RegExp(values.only) };
}

/** Every case and sentence by name, as a function of the product's name and the options. */
async function loadCases() {
  const cases = new Map();
  const add = (name, run) => (cases.has(name) ? refuse(`two cases are named ${name}`) : cases.set(name, run));
  const folder = new URL('cases/', import.meta.url);
  for (const file of fs.readdirSync(folder, { recursive: true }).filter(name => name.endsWith('.mjs'))) {
    const { default: group } = await import(new URL(file, folder).href);
    for (const [name, body] of Object.entries(group))
      add(`${path.basename(file.split(path.sep)[0], '.mjs')}/${name}`, runCase.bind(null, body));
  }
  for (const [name, row] of loadSentences()) add(name, runSentence.bind(null, row));
  return cases;
}

/** Only a whole line is a comment, since a sentence may hold a #. */
function readList() {
  const lines = fs.readFileSync(new URL(LIST, import.meta.url), 'utf8').split('\n');
  return new Set(lines.map(line => line.trim()).filter(line => line && !line.startsWith('#')));
}

/** Runs the cases against one product, printing what needs a look as it is found. */
async function runProduct(product, cases, listed, options) {
  const counts = { pass: 0, wrong: 0, error: 0, slow: 0, skipped: 0, known: 0 };
  const queue = cases.values();
  async function work() {
    for (const [name, run] of queue) {
      const isListed = listed.has(name);
      const { outcome, why, overrun } = isListed && !options.all ? { outcome: 'skipped' } : await run(product, options);
      counts[outcome]++;
      if (outcome === 'skipped') continue;
      if (outcome !== 'pass') {
        if (isListed) counts.known++;
        console.log(`${isListed ? 'known' : 'FAILED'} ${product} ${name}: ${outcome}: ${why}`);
      } else if (overrun) console.log(`late ${product} ${name}: ${overrun}, which fails only with --timed`);
      else if (isListed) console.log(`NOW PASSES ${name}: take it off ${LIST}`);
    }
  }
  await Promise.all(Array.from({ length: options.jobs }, work));
  return counts;
}

let options;
try {
  options = readOptions();
} catch (error) {
  refuse(error.message);
}
// No case may lean on a model, or on the settings of whoever runs it.
for (const name of ['TILLER_HOME', 'TILLER_BASE_URL', 'TILLER_LLM_ENDPOINT']) delete process.env[name];
process.env.TILLER_MODEL = 'none';

const cases = await loadCases();
const chosen = [...cases].filter(([name]) => options.only.test(name));
const total = { passed: 0, failed: 0, skipped: 0 };
for (const product of options.products) {
  const listed = product === 'tiller' ? readList() : new Set();
  for (const name of [...listed].filter(name => !cases.has(name))) {
    console.log(`FAILED ${LIST} names a case that does not exist: ${name}`);
    total.failed++;
    process.exitCode = 1;
  }
  const { pass, wrong, error, slow, skipped, known } = await runProduct(product, chosen, listed, options);
  const failed = wrong + error + slow;
  if (pass + failed === 0) console.log(`${product}: no case ran; see --only and --all`);
  else
    console.log(
      `${product}: ${pass} of ${pass + failed} pass, ${wrong} silently wrong, ${error} reported errors, ` +
        `${slow} slow or hung${known ? `; ${known} of the failures are on the list` : ''}`,
    );
  if (failed > known || pass + failed === 0) process.exitCode = 1;
  total.passed += pass;
  total.failed += failed;
  total.skipped += skipped;
}
console.log(`${total.passed} passed, ${total.failed} failed, ${total.skipped} skipped`);
