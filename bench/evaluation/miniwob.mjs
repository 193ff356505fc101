// MiniWoB++, from the `miniwob` package on PyPI (Farama Foundation, MIT), judged by its own reward.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { serve } from '../lib/site.mjs';

const SAMPLE = 30;
/** @type {Record<string, string>} */
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

/** The score panel holds a running clock, and is no part of a task. @type {(seed: number) => string} */
const starting = seed => `Math.seedrandom(${seed}); core.EPISODE_MAX_TIME = 1e9; core.startEpisodeReal();
  for (const id of ['reward-display', 'click-canvas']) document.getElementById(id)?.style.setProperty('display', 'none');
  core.getUtterance().utterance ?? core.getUtterance()`;

/**
 * In alphabetical order, every second and every third task have served for tuning. The sample is drawn from the rest by
 * a hash of the name.
 * @type {Record<string, (tasks: string[]) => string[]>}
 */
const SELECTIONS = {
  all: tasks => tasks,
  tune: tasks => tasks.filter((_, at) => at % 2 === 0),
  sample: tasks =>
    tasks
      .filter((_, at) => at % 2 !== 0 && at % 3 !== 0)
      .sort((left, right) => (hash('sha1', left) < hash('sha1', right) ? -1 : 1))
      .slice(0, SAMPLE),
};

/**
 * @param {string} folder The package's `html` folder.
 * @param {string} selection
 * @param {number} seeds Each task runs with the seeds from 1 to this.
 * @returns {Promise<{ cases: import('./own-cases.mjs').Case[], close: () => void }>}
 */
export async function miniwobCases(folder, selection, seeds) {
  if (!Object.hasOwn(SELECTIONS, selection)) throw new Error(`--tasks takes ${Object.keys(SELECTIONS).join(', ')}`);
  if (!Number.isInteger(seeds) || seeds < 1) throw new Error('--seeds takes a whole number from 1');
  const site = await serve({
    '*': (request, response) => {
      const file = path.join(folder, new URL(request.url ?? '', 'http://host').pathname);
      if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return response.writeHead(404).end();
      return response
        .setHeader('content-type', TYPES[path.extname(file)] ?? 'application/octet-stream')
        .end(fs.readFileSync(file));
    },
  });
  const tasks = fs
    .readdirSync(path.join(folder, 'miniwob'))
    .filter(name => name.endsWith('.html'))
    .sort();
  const episodes = SELECTIONS[selection](tasks).flatMap(task =>
    Array.from({ length: seeds }, (_, at) => ({ task, seed: at + 1 })),
  );
  return {
    close: site.close,
    cases: episodes.map(({ task, seed }) => ({
      name: `${task} ${seed}`,
      tool: 'do',
      async prepare({ act, evaluate }) {
        await act({ type: 'navigate', url: `${site.home}/miniwob/${task}` });
        return { goal: await evaluate(starting(seed)) };
      },
      judge: ({ evaluate }) => evaluate('window.WOB_DONE_GLOBAL === true && WOB_RAW_REWARD_GLOBAL === 1'),
    })),
  };
}
