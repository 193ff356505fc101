// A click and its result from the shell, as whole processes: tiller against agent-browser's and Playwright's commands.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { format, ordersPage, requireText, time } from './lib/measure.mjs';
import { OPTIONS, defaultBrowser } from './lib/products.mjs';
import { serve } from './lib/site.mjs';

const { values: options } = parseArgs({ options: OPTIONS });
const browser = options.browser ?? defaultBrowser();
const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'shell-'));
const site = await serve({ '/': ordersPage(50) });
const env = {
  ...process.env,
  TILLER_BROWSER_PATH: browser,
  AGENT_BROWSER_EXECUTABLE_PATH: browser,
  AGENT_BROWSER_NAMESPACE: path.basename(cwd),
  PLAYWRIGHT_MCP_EXECUTABLE_PATH: browser,
  PLAYWRIGHT_MCP_BROWSER: 'chromium',
  NO_UPDATE_NOTIFIER: '1',
  ...(process.getuid?.() === 0 && { AGENT_BROWSER_ARGS: '--no-sandbox', PLAYWRIGHT_MCP_SANDBOX: 'false' }),
};

/** @typedef {(...words: string[]) => Promise<string>} Run */
/** @type {Record<string, { program: string, clickAndLook: (run: Run, ref: string) => Promise<string> }>} */
const COMMANDS = {
  tiller: { program: options.tiller, clickAndLook: (run, ref) => run('click', ref) },
  'agent-browser': {
    program: `${options.peers}/agent-browser/bin/agent-browser-linux-${os.arch()}`,
    clickAndLook: (run, ref) => run('click', `@${ref}`).then(() => run('snapshot')),
  },
  'playwright-cli': {
    program: `${options.peers}/.bin/playwright-cli`,
    clickAndLook: async (run, ref) =>
      fs.readFileSync(path.join(cwd, /\[Snapshot\]\((.+)\)/.exec(await run('click', ref))?.[1] ?? ''), 'utf8'),
  },
};

for (const [name, { program, clickAndLook }] of Object.entries(COMMANDS)) {
  /** @type {Run} */
  const run = async (...words) => (await promisify(execFile)(path.resolve(program), words, { cwd, env })).stdout;
  try {
    await run('open', site.home);
    const ref = /"Add".*?\b(e\d+)/.exec(await run('snapshot'))?.[1] ?? '';
    const spread = await time(21, async at => requireText(await clickAndLook(run, ref), `Basket ${at + 1} items`));
    console.log(`${name}: ${format(spread)} ms`);
  } finally {
    await run('close');
  }
}
site.close();
fs.rmSync(cwd, { recursive: true });
