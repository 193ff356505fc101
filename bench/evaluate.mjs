#!/usr/bin/env node
// Measures do, check and get: with no model, with the model that the TILLER_* variables name, and on replay.
// Usage: evaluate.mjs [--miniwob DIR] [--tasks sample|tune|all] [--seeds N] [--only REGEX] [--modes LIST].
// docs/evaluation.md gives the method.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { ownCases } from './evaluation/own-cases.mjs';
import { miniwobCases } from './evaluation/miniwob.mjs';
import { McpClient, ToolError } from './lib/mcp.mjs';

const { values: options } = parseArgs({
  options: {
    tiller: { type: 'string', default: 'build/tiller' },
    miniwob: { type: 'string' },
    tasks: { type: 'string', default: 'sample' },
    seeds: { type: 'string', default: '1' },
    only: { type: 'string', default: '' },
    home: { type: 'string' },
    modes: { type: 'string', default: 'no model,model,replay,replay after changes' },
  },
});
const CALL_LIMIT = 30 * 60_000;
const home = path.resolve(options.home ?? fs.mkdtempSync(path.join(os.tmpdir(), 'tiller-evaluation-')));
const suite = options.miniwob
  ? await miniwobCases(options.miniwob, options.tasks, Number(options.seeds))
  : await ownCases();
const cases = suite.cases.filter(({ name }) => new RegExp(options.only).test(name));

/** @typedef {import('./evaluation/own-cases.mjs').Case} Case */

/** @type {(client: McpClient, each: Case, changed: boolean) => Promise<{ right: boolean, claimed: boolean, verified: boolean, calls: number, tokens: number, ms: number, said: string }>} */
async function attempt(client, each, changed) {
  /** @type {(op: object) => Promise<string>} */
  const act = op => client.call('act', { ops: [op] });
  /** @type {(script: string) => Promise<any>} */
  const evaluate = async script =>
    JSON.parse((await act({ type: 'evaluate', script })).split('\n')[0].slice('evaluated to '.length));
  const argument = await each.prepare({ act, evaluate, changed });
  const began = performance.now();
  let said;
  let reply = null;
  try {
    reply = JSON.parse((said = await client.call(each.tool, argument, CALL_LIMIT)));
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    said = error.message;
  }
  const ms = performance.now() - began;
  const right = await each.judge({ reply, evaluate, changed });
  const claimed = reply !== null && reply.result !== 'failure' && reply.value !== null;
  const { total } = JSON.parse(
    await client.call('stop_driver', { save_cache: !changed && options.modes.includes('replay') }, CALL_LIMIT),
  ).token_usage;
  return {
    right,
    claimed,
    verified: reply?.verified === true,
    calls: total.calls,
    tokens: total.total_tokens,
    ms,
    said,
  };
}

/** @type {Record<string, object>} */
const table = {};
const record = path.join(home, 'passed.json');
for (const mode of options.modes.split(',')) {
  const env = {
    TILLER_HOME: mode === 'no model' ? path.join(home, 'empty') : home,
    TILLER_TIMEOUT: '1000',
    ...(mode === 'model' ? {} : { TILLER_MODEL: 'none' }),
  };
  const client = new McpClient([path.resolve(options.tiller), 'mcp'], { env });
  await client.initialize();
  const changed = mode === 'replay after changes';
  /** @type {string[]} */
  const passed = mode.startsWith('replay') ? JSON.parse(fs.readFileSync(record, 'utf8')) : [];
  const chosen = mode.startsWith('replay')
    ? cases.filter(each => passed.includes(each.name) && !each.isImpossible && (!changed || each.canChange))
    : cases;
  const results = [];
  for (const each of chosen) {
    const result = { ...(await attempt(client, each, changed)), name: each.name, tool: each.tool };
    console.error(
      `${mode}: ${result.right ? 'right' : result.claimed ? 'FALSE PASS' : 'failed'}: ${each.name}: ${result.said.slice(0, 200)}`,
    );
    results.push(result);
  }
  await client.close();
  if (mode === 'model')
    fs.writeFileSync(record, JSON.stringify(results.filter(({ right }) => right).map(({ name }) => name)));
  for (const tool of new Set(results.map(result => result.tool))) {
    const own = results.filter(result => result.tool === tool);
    /** @type {(key: 'calls' | 'tokens' | 'ms') => number} */
    const mean = key =>
      Number((own.reduce((sum, result) => sum + result[key], 0) / own.length).toFixed(key === 'calls' ? 2 : 0));
    table[`${mode}: ${tool}`] = {
      cases: own.length,
      right: own.filter(({ right }) => right).length,
      'false passes': own.filter(({ right, claimed }) => claimed && !right).length,
      'of those, verified': own.filter(({ right, verified }) => verified && !right).length,
      'calls a case': mean('calls'),
      'tokens a case': mean('tokens'),
      'ms a case': mean('ms'),
    };
  }
}
suite.close();
console.table(table);
