// What a case is written against: act by visible name, then judge by what the page itself reported.
import fs from 'node:fs';
import path from 'node:path';
import { McpClient, NoAnswer, ToolError } from '../../bench/lib/mcp.mjs';
import { start } from '../../bench/lib/products.mjs';
import { LOG_SCRIPT, serve, sleep } from '../../bench/lib/site.mjs';

// Without --timed, these only keep a broken case from hanging the run.
const PATIENCE_MS = 20_000;
const ANSWER_MS = 60_000;

const POLL_MS = 20;
/** An event that must not come gives nothing to wait for, so the page is watched for this long. */
const STRAY_EVENT_MS = 150;

/** A reply that says what the browser cannot tell has failed its case, but not in silence. */
const ADMISSION = /\(as served\)|this browser does not (tell|measure)/;

/** The product reported success, but the page or the reply shows otherwise. */
class Wrong extends Error {}
class NotListed extends Error {}
class TillerOnly extends Error {}

class Trial {
  #product;
  #site;
  #options;
  #reply = '';
  /** The time limits that were exceeded, in a run that does not enforce them. */
  overruns = [];

  constructor(product, site, options) {
    this.#options = options;
    this.#product = product;
    this.#site = site;
  }

  async ref(label) {
    const ref = await this.#product.ref(label);
    if (!ref) throw new NotListed(`no ref for "${label}" in the snapshot`);
    return { ref };
  }

  async #act(verb, targets, ...args) {
    const refs = [];
    for (const target of targets) refs.push((target.ref ? target : await this.ref(target)).ref);
    this.#reply = await this.#product[verb](...refs, ...args);
  }

  open = (route = '/') => this.#act('open', [], this.#site.home + route);
  back = () => this.#act('back', []);
  click = target => this.#act('click', [target]);
  doubleClick = target => this.#act('doubleClick', [target]);
  hover = target => this.#act('hover', [target]);
  fill = (target, text) => this.#act('fill', [target], text);
  select = (target, text) => this.#act('select', [target], text);
  press = key => this.#act('press', [], key);
  drag = (from, to) => this.#act('drag', [from, to]);
  dialog = (accept, text) => this.#act('dialog', [], accept, text);
  followPopup = () => this.#act('followPopup', []);
  snapshot = () => this.#product.snapshot();

  /** Any tool of tiller's, and any of its operations. A case that uses these cannot run on a peer. */
  async call(tool, args) {
    if (!this.#product.call) throw new TillerOnly();
    return (this.#reply = await this.#product.call(tool, args));
  }

  act = (...ops) => this.call('act', { ops });

  /** Runs `body` with further tiller servers in the case's folder: for replies with images, or two clients at once. */
  async withServers(count, body) {
    await this.attempt(() => this.call('get_project_info', {}));
    const { tiller, browser, answerMs } = this.#options;
    const settings = { cwd: this.dir, env: { TILLER_BROWSER_PATH: browser }, answerMs };
    const servers = Array.from({ length: count }, () => new McpClient([path.resolve(tiller), 'mcp'], settings));
    try {
      for (const server of servers) await server.initialize();
      await body(...servers);
    } finally {
      for (const server of servers) await server.close();
    }
  }

  get reply() {
    return this.#reply;
  }
  get home() {
    return this.#site.home;
  }
  get dir() {
    return this.#product.dir;
  }

  upload(target, name, content) {
    const file = path.join(this.#product.dir, name);
    fs.writeFileSync(file, content);
    return this.#act('upload', [target], file);
  }

  /** Runs an action whose reply may be a success or an error, as when it opens a dialog. */
  async attempt(action) {
    try {
      await action();
      return true;
    } catch (error) {
      if (!(error instanceof ToolError || error instanceof NotListed)) throw error;
      this.#reply = error.message;
      return false;
    }
  }

  /** tiller must fail with one of the error `codes`, which have | between them. "unlisted" is for a target with no ref. */
  async refuses(action, codes) {
    this.require(!(await this.attempt(action)), 'an impossible action was reported as done');
    const reply = this.#reply.replace(/^no ref for/, 'unlisted: $&');
    if (this.#product.call && !new RegExp(`\\b(${codes}): `).test(reply))
      throw new Error(`it should fail as ${codes}, not: ${reply}`);
  }

  /** A speed target, which fails the case only with --timed. */
  async within(ms, action) {
    const began = performance.now();
    await action();
    const took = performance.now() - began;
    if (took <= ms) return;
    const overrun = `took ${Math.round(took)} ms, allowed ${ms}`;
    if (this.#options.timed) throw new NoAnswer(overrun);
    this.overruns.push(overrun);
  }

  /** Waits until `holds()`, and returns whether it came to. The limit is `ms` with --timed, and else a generous one. */
  async until(ms, holds) {
    const deadline = performance.now() + (this.#options.timed ? ms : PATIENCE_MS);
    while (!holds()) {
      if (performance.now() > deadline) return false;
      await sleep(POLL_MS);
    }
    return true;
  }

  /** The page must have reported exactly these events, in any order. */
  logged = (...expected) => this.loggedWithin(2000, ...expected);

  async loggedWithin(ms, ...expected) {
    const { events } = this.#site;
    await this.until(ms, () => events.length >= expected.length);
    await sleep(STRAY_EVENT_MS);
    const [got, want] = [events, expected].map(list => JSON.stringify([...list].sort()));
    this.require(got === want, `the page reported ${got}, expected ${want}`);
  }

  /** The last reply, or a snapshot taken at once, must show the text: there is no waiting here. */
  async sees(text) {
    this.require(this.#reply.includes(text) || (await this.snapshot()).includes(text), `"${text}" is not shown`);
  }

  async hides(text) {
    this.require(!(await this.snapshot()).includes(text), `"${text}" is shown`);
  }

  told(text) {
    this.require(this.#reply.includes(text), `the reply does not mention "${text}": ${this.#reply}`);
  }

  require(holds, otherwise) {
    if (!holds) throw ADMISSION.test(this.#reply) ? new Error(otherwise) : new Wrong(otherwise);
  }
}

/** Runs one case on a fresh server. The outcome is pass, wrong (silently), error (reported), slow or skipped. */
export async function runCase({ page, routes, manual, run }, productName, given) {
  const options = { ...given, answerMs: given.timed ? undefined : ANSWER_MS };
  const site = await serve({ '/': page, ...routes }, { head: LOG_SCRIPT });
  let product;
  try {
    product = await start(productName, options);
    const trial = new Trial(product, site, options);
    if (!manual) await trial.open();
    await run(trial);
    return { outcome: 'pass', overrun: trial.overruns[0] };
  } catch (error) {
    if (error instanceof TillerOnly) return { outcome: 'skipped' };
    const outcome = error instanceof Wrong ? 'wrong' : error instanceof NoAnswer ? 'slow' : 'error';
    return { outcome, why: error.message.replace(/\s+/g, ' ').slice(0, 700) };
  } finally {
    await product?.stop();
    site.close();
  }
}
