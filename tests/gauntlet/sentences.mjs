// Runs steps as people word them, each as a one-step suite with no model, and judges by what the page received.
// A row of sentences.json is [kind, step, expected]: "pass", "fail", or the fields, events, scroll and address that must
// have changed. A `common` step must run. A `trap` may be declined. Neither may be misread.
// The kinds and the expected results are model-labelled.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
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
    steps.map(([kind, step, expected]) => [`sentences/${name}/${step}`, { html, kind, step, expected }]),
  );
}

/** Runs one row in a folder of its own. The outcomes are those of runCase. */
export async function runSentence({ html, kind, step, expected }, productName, { tiller, browser, timed }) {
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
    // A trap often waits out its timeout. A step that must run is given the time that a loaded machine needs.
    const timeout = kind === 'common' && !timed ? '10000' : '500';
    const child = spawn(
      path.resolve(tiller),
      ['test', 'row.test.md', '--base-url', site.home, '--timeout', timeout, '--no-screenshots'],
      { cwd: dir, env: { ...process.env, TILLER_BROWSER_PATH: browser }, stdio: 'ignore', timeout: 60_000 },
    );
    const [status, signal] = await once(child, 'close');
    if (child.killed) return { outcome: 'slow', why: 'the run did not end' };
    if (signal) return { outcome: 'error', why: `ended by ${signal}` };
    if (status !== 0) return kind === 'trap' ? { outcome: 'pass' } : { outcome: 'error', why: 'declined' };
    const [got] = site.events;
    const isRight = expected === 'pass' || (expected !== 'fail' && matches(got && JSON.parse(got), expected));
    return isRight ? { outcome: 'pass' } : { outcome: 'wrong', why: `misread; the page got ${got}` };
  } finally {
    site.close();
    fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  }
}
