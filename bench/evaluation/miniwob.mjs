// A fixed sample of MiniWoB++, from the `miniwob` package on PyPI (Farama Foundation, MIT), judged by its own reward.
import fs from 'node:fs';
import path from 'node:path';
import { serve } from '../lib/site.mjs';

const SEED = 1;
/** @type {Record<string, string>} */
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

/** The score panel holds a running clock, and is no part of a task. */
const START = `Math.seedrandom(${SEED}); core.EPISODE_MAX_TIME = 1e9; core.startEpisodeReal();
  for (const id of ['reward-display', 'click-canvas']) document.getElementById(id)?.style.setProperty('display', 'none');
  core.getUtterance().utterance ?? core.getUtterance()`;

/**
 * The tasks, in alphabetical order, are dealt into six samples. The first and fourth are for tuning, and the sixth is
 * reported.
 * @param {string} folder The package's `html` folder.
 * @param {string} half
 * @returns {Promise<{ cases: import('./own-cases.mjs').Case[], close: () => void }>}
 */
export async function miniwobCases(folder, half) {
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
  const sample = tasks.filter((_, at) => (half === 'tune' ? at % 3 === 0 : at % 6 === 5));
  return {
    close: site.close,
    cases: sample.map(task => ({
      name: task,
      tool: 'do',
      async prepare({ act, evaluate }) {
        await act({ type: 'navigate', url: `${site.home}/miniwob/${task}` });
        return { goal: await evaluate(START) };
      },
      judge: ({ evaluate }) => evaluate('window.WOB_DONE_GLOBAL === true && WOB_RAW_REWARD_GLOBAL === 1'),
    })),
  };
}
