// Mixed operations, some of them cancelled, on three drivers and two shell sessions, while browsers and renderers are
// killed at random. Every reply must be right, or an error that says what died.
// Usage: node bench/soak.mjs [--minutes 15] [--seed 1] [--tiller PATH]
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, readdirSync, readlinkSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { McpClient, ToolError } from './lib/mcp.mjs';
import { sleep } from './lib/site.mjs';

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
  if (url === '/never') return;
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
const counts = { calls: 0, commands: 0, cancellations: 0, kills: 0, losses: 0 };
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

/** @param {string} driver_id */
async function cancelNavigation(driver_id) {
  const requestId = `cancelled-${++counts.cancellations}`;
  const params = { name: 'act', arguments: { driver_id, ops: [{ type: 'navigate', url: `${url}never` }] } };
  client.process.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: requestId, method: 'tools/call', params })}\n`);
  await sleep(random(60));
  client.notify('notifications/cancelled', { requestId });
}

/** `timeout` interrupts it. @type {(words: string[], timeout?: number) => Promise<string>} */
const command = (words, timeout = 90_000) =>
  new Promise(done => {
    const env = { ...process.env, TILLER_MODEL: 'none', TMPDIR: folder, XDG_RUNTIME_DIR: folder };
    counts.commands++;
    execFile(resolve(options.tiller), words, { cwd: folder, env, timeout, killSignal: 'SIGINT' }, (_, out, error) =>
      done(out + error),
    );
  });

/** One shell session, from open to close. @param {string} name */
async function visitFromShell(name) {
  const killsBefore = counts.kills;
  /** @type {(wanted: string, ...words: string[]) => Promise<boolean>} */
  const holds = async (wanted, ...words) => {
    const reply = await command(['-s', name, ...words]);
    if (reply.includes(wanted)) return true;
    const followsKill = counts.kills > killsBefore || Date.now() - lastKill < 10_000;
    if (followsKill && /crashed|browser/.test(reply)) counts.losses++;
    else faults.push(`wrong: ${words} gave ${reply}`);
    return false;
  };
  let isWell = await holds('button "Send"', 'open', url);
  for (let turn = 0; isWell && turn < 10; turn++) {
    if (random(5) === 0 && ++counts.cancellations) await command(['-s', name, 'goto', `${url}never`], 1 + random(200));
    const word = `${name}${counts.commands}`;
    isWell = (await holds('filled', 'fill', 'Word', word)) && (await holds(`got ${word}`, 'click', 'Send'));
  }
  await command(['-s', name, 'close']);
}

/** The sessions' background process, which runs in this folder with its lock open. */
const background = () =>
  readdirSync('/proc').flatMap(id => {
    try {
      return readlinkSync(`/proc/${id}/fd/3`).startsWith(`${folder}/tiller/`) ? Number(id) : [];
    } catch {
      return [];
    }
  });

/** One driver, from its start to its stop. */
async function visit() {
  const killsBefore = counts.kills;
  let driver_id;
  let reply = '';
  try {
    driver_id = JSON.parse(await client.call('start_driver', {}, 90_000)).driver_id;
    await client.call('act', { driver_id, ops: [{ type: 'navigate', url }] }, 90_000);
    for (let turn = 0; turn < 20; turn++) {
      if (random(10) === 0) await cancelNavigation(driver_id);
      const [ops, wanted] = TASKS[random(TASKS.length)](`w${++counts.calls}`);
      reply = await client.call('act', { driver_id, ops }, 90_000);
      // A cancelled navigation may have replaced a dead tab with a blank one. The next reply must say so.
      if (/crashed|browser had closed/.test(reply)) throw new ToolError(reply);
      if (!reply.includes(wanted)) faults.push(`wrong: ${JSON.stringify(ops)} gave ${reply}`);
    }
  } catch (error) {
    const followsKill = counts.kills > killsBefore || Date.now() - lastKill < 10_000;
    if (error instanceof ToolError && followsKill && /crashed|browser/.test(error.message)) counts.losses++;
    else faults.push(`${error}\nThe reply before it was: ${reply}`);
  }
  if (driver_id) await client.call('stop_driver', { driver_id }, 90_000).catch(error => faults.push(String(error)));
}

let lastKill = 0;
const killer = setInterval(() => {
  const victims = random(3) ? family(pid).slice(1) : background().flatMap(id => family(id).slice(random(3) ? 1 : 0));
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
  [visit, visit, visit, () => visitFromShell('a'), () => visitFromShell('b')].map(async each => {
    while (Date.now() < end) await each();
  }),
);
clearInterval(killer);
clearInterval(reporter);
console.log(JSON.stringify(counts), usage());
const remaining = await client.call('stop_driver', {}).catch(String);
if (!remaining.includes('no driver is open')) faults.push(`a driver was left: ${remaining}`);
await client.close();
await command(['close', '--all']);
site.closeAllConnections();
site.close();
faults.push(
  ...[...readdirSync(folder).filter(name => name.startsWith('tiller-')), ...readdirSync(`${folder}/tiller`)].map(
    name => `left behind: ${name}`,
  ),
);
if (client.process.exitCode !== 0) faults.push(`tiller ended with ${client.process.exitCode}`);
rmSync(folder, { recursive: true });
console.log(faults.join('\n') || 'no hang, wrong result or leftover');
process.exitCode = faults.length ? 1 : 0;
