// Runs steps as people word them, each as a one-step suite with no model, and judges by what the page received.
// A row of sentences.json is [kind, step, expected, code]. `expected` is "pass", "fail", or the fields, events, scroll and
// address that must have changed. Without a `code` the step must run. With one it may instead fail with that error, having
// changed nothing, and where "fail" is expected it must. A fifth member says what a step changes before it fails.
// A `trap` is a step that is easily misread.
// The kinds and the expected results are model-labelled.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { serve } from '../../bench/lib/site.mjs';

/* global addEventListener, document, location, scrollY, window */
/** Runs in the page. */
function record() {
  const events = [];
  const valueOf = field =>
    ['checkbox', 'radio'].includes(field.type)
      ? field.checked
      : field.type === 'file'
        ? [...field.files].map(file => file.name).join()
        : field.value;
  const before = new Map(
    [...document.querySelectorAll('input, select, textarea')].map(field => [field, valueOf(field)]),
  );
  for (const type of ['click', 'dblclick', 'contextmenu'])
    addEventListener(
      type,
      event => {
        const named = event.target.closest('[id]');
        if (named && !named.matches('input, select, textarea, label'))
          events.push((type === 'click' ? '' : `${type}:`) + named.id);
        if (event.target.closest('a')) event.preventDefault();
      },
      true,
    );
  addEventListener(
    'keydown',
    ({ key }) => {
      if (['Enter', 'Tab', 'Escape'].includes(key)) events.push(`key:${key}`);
    },
    true,
  );
  addEventListener('submit', event => event.preventDefault(), true);
  window.report = () => {
    const changed = Object.fromEntries(
      [...before].filter(([field, value]) => value !== valueOf(field)).map(([field]) => [field.id, valueOf(field)]),
    );
    if (events.length) changed.events = events.join(' ');
    if (scrollY) changed.scrolled = Math.round(scrollY);
    if (location.pathname !== '/page') changed.url = location.pathname + location.search;
    return fetch('/log', { method: 'POST', body: JSON.stringify(changed) }).then(() => true);
  };
}

const matches = (got, expected) =>
  got &&
  Object.keys({ ...got, ...expected }).every(
    key => key in got && (expected[key] === '*' || got[key] === expected[key]),
  );

/** Each row, as [name, row]. */
export function loadSentences() {
  const pages = JSON.parse(fs.readFileSync(new URL('sentences.json', import.meta.url), 'utf8'));
  return pages.flatMap(({ name, html, steps }) =>
    steps.map(([, step, expected, code, before = {}]) => [
      `sentences/${name}/${step}`,
      { html, step, expected, code, before },
    ]),
  );
}

/** Runs one row in a folder of its own. The outcomes are those of runCase. */
export async function runSentence({ html, step, expected, code, before }, productName, { tiller, browser, timed }) {
  if (productName !== 'tiller') return { outcome: 'skipped' };
  const site = await serve({
    '*': (request, response) =>
      response
        .setHeader('content-type', 'text/html; charset=utf-8')
        .end(
          `<!doctype html><title>Case page</title>${request.url === '/page' ? html : '<p>Elsewhere</p>'}<script>(${record})()</script>`,
        ),
  });
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'gauntlet-'));
  try {
    fs.writeFileSync(path.join(dir, 'a.png'), 'x');
    fs.writeFileSync(
      path.join(dir, 'row.test.md'),
      `## Row\n- Go to /page\n- ${step.replace('{{home}}', site.home)}\n\n## After each\n- Run the script \`report()\`\n`,
    );
    // A step that fails often waits out its timeout. One that must run is given the time that a loaded machine needs.
    const timeout = !code && !timed ? '10000' : '500';
    const child = spawn(
      path.resolve(tiller),
      ['test', 'row.test.md', '--base-url', site.home, '--timeout', timeout, '--no-screenshots', '--json'],
      {
        cwd: dir,
        env: { ...process.env, TILLER_BROWSER_PATH: browser },
        stdio: ['ignore', 'pipe', 'ignore'],
        timeout: 60_000,
      },
    );
    const [output, [status, signal]] = await Promise.all([text(child.stdout), once(child, 'close')]);
    if (child.killed) return { outcome: 'slow', why: 'the run did not end' };
    if (signal) return { outcome: 'error', why: `ended by ${signal}` };
    const [got] = site.events;
    if (!got) return { outcome: 'error', why: `the page never reported: ${output}` };
    if (status !== 0) {
      const { error } = JSON.parse(output).tests[0];
      if (!matches(JSON.parse(got), before)) return { outcome: 'wrong', why: `it failed, but the page got ${got}` };
      return code && new RegExp(`\\b${code}: `).test(error) ? { outcome: 'pass' } : { outcome: 'error', why: error };
    }
    const isRight = expected === 'pass' || (expected !== 'fail' && matches(JSON.parse(got), expected));
    return isRight ? { outcome: 'pass' } : { outcome: 'wrong', why: `misread; the page got ${got}` };
  } finally {
    site.close();
    fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  }
}
