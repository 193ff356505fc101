// Mixed operations on four drivers, while browsers and renderers are killed at random. Every reply must be right, or
// an error that says what died. Usage: node bench/soak.mjs [--minutes 15] [--seed 1] [--tiller PATH]
import { mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { McpClient, ToolError } from './lib/mcp.mjs';

const { values: options } = parseArgs({
  options: {
    minutes: { type: 'string', default: '15' },
    seed: { type: 'string', default: '1' },
    tiller: { type: 'string', default: 'build/tiller' },
  },
});
const PAGE = `<title>Soak</title><link rel=icon href=data:,><input aria-label=Word><p id=out>none</p>
  <button onclick="fetch('/echo?' + document.querySelector('input').value).then(r => r.text()).then(t => out.textContent = t)">Send</button>
  <button onclick="out.textContent = 'answer ' + confirm('Sure?')">Ask</button><a href=/next target=_blank>More</a><iframe src=/frame></iframe>`;

let state = Number(options.seed);
/** @type {(count: number) => number} */
const random = count => (state = (state * 48271) % 2147483647) % count;

/** The process and all that it has started. @type {(id: number) => number[]} */
function family(id) {
  try {
    const children = readdirSync(`/proc/${id}/task`).map(task =>
      readFileSync(`/proc/${id}/task/${task}/children`, 'utf8'),
    );
    return [id, ...children.join(' ').split(' ').filter(Boolean).map(Number).flatMap(family)];
  } catch {
    return [];
  }
}

const site = createServer(({ url = '' }, response) => {
  response.setHeader('content-type', 'text/html');
  response.end(url.startsWith('/echo?') ? `got ${url.slice(6)}` : url === '/' ? PAGE : `<p>At ${url}`);
});
await new Promise(listening => site.listen(0, '127.0.0.1', () => listening(null)));
const url = `http://127.0.0.1:${/** @type {any} */ (site.address()).port}/`;
const folder = mkdtempSync(`${tmpdir()}/soak-`);
const client = new McpClient([resolve(options.tiller), 'mcp'], {
  cwd: folder,
  env: { TILLER_MODEL: 'none', TMPDIR: folder },
});
await client.initialize();
const pid = client.process.pid ?? 0;
const end = Date.now() + Number(options.minutes) * 60_000;
const counts = { calls: 0, kills: 0, losses: 0 };
/** @type {string[]} */
const faults = [];

/** @type {(name: string) => object} */
const click = name => ({ type: 'click_element', by: 'text', value: name });
/** Operations, and what their reply must hold. @type {((word: string) => [object[], string])[]} */
const TASKS = [
  word => [[{ type: 'send_keys', by: 'label', value: 'Word', text: word }, click('Send')], `got ${word}`],
  () => [
    [click('Ask'), { type: 'handle_dialog' }, { type: 'get_element_text', by: 'id', value: 'out' }],
    'answer true',
  ],
  () => [[click('More'), { type: 'expect', text: 'At /next' }, { type: 'close_tab' }], 'closed the tab'],
  () => [[{ type: 'navigate', url: `${url}other` }, { type: 'go_back' }], 'At /frame'],
  () => [[{ type: 'take_screenshot', outputPath: 'shot.png' }], 'saved a screenshot'],
];

/** One driver, from its start to its stop. */
async function visit() {
  const killsBefore = counts.kills;
  let driver_id;
  try {
    driver_id = JSON.parse(await client.call('start_driver', {}, 90_000)).driver_id;
    await client.call('act', { driver_id, ops: [{ type: 'navigate', url }] }, 90_000);
    for (let turn = 0; turn < 20; turn++) {
      const [ops, wanted] = TASKS[random(TASKS.length)](`w${++counts.calls}`);
      const reply = await client.call('act', { driver_id, ops }, 90_000);
      if (!reply.includes(wanted) && !/crashed/.test(reply)) faults.push(`wrong: ${JSON.stringify(ops)} gave ${reply}`);
    }
  } catch (error) {
    const followsKill = counts.kills > killsBefore || Date.now() - lastKill < 10_000;
    if (error instanceof ToolError && followsKill && /crashed|browser/.test(error.message)) counts.losses++;
    else faults.push(String(error));
  }
  if (driver_id) await client.call('stop_driver', { driver_id }, 90_000).catch(error => faults.push(String(error)));
}

let lastKill = 0;
const killer = setInterval(() => {
  const victims = family(pid).slice(1);
  try {
    const renderers = victims.filter(id => readFileSync(`/proc/${id}/cmdline`, 'utf8').includes('--type=renderer'));
    const chosen = random(3) === 0 ? victims : renderers.splice(random(renderers.length || 1), 1);
    counts.kills++;
    lastKill = Date.now();
    for (const id of chosen) process.kill(id, 'SIGKILL');
  } catch {
    // It had ended by itself.
  }
}, 7000);
const usage = () =>
  `${/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]} kB, ${readdirSync(`/proc/${pid}/fd`).length} descriptors`;
const reporter = setInterval(() => console.log(JSON.stringify(counts), usage()), 60_000);

await Promise.all(
  Array.from({ length: 4 }, async () => {
    while (Date.now() < end) await visit();
  }),
);
clearInterval(killer);
clearInterval(reporter);
console.log(JSON.stringify(counts), usage());
await client.close();
site.close();
faults.push(
  ...readdirSync(folder)
    .filter(name => name.startsWith('tiller'))
    .map(name => `left behind: ${name}`),
);
if (client.process.exitCode !== 0) faults.push(`tiller ended with ${client.process.exitCode}`);
rmSync(folder, { recursive: true });
console.log(faults.join('\n') || 'no hang, wrong result or leftover');
process.exitCode = faults.length ? 1 : 0;
