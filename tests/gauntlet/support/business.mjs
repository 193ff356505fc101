// What the `business` cases share. They are reductions of public bug reports about ordinary sites, each written afresh,
// under a comment that names the report. A plain Error that one throws counts as a reported failure: the product did not
// do the job, but said so.
import fs from 'node:fs';
import path from 'node:path';

export const sleep = ms => new Promise(resolve => setTimeout(resolve, ms));
export const GET = `<script>const get = (ms, text = '') => fetch('/slow?ms=' + ms + '&text=' + encodeURIComponent(text)).then(r => r.text());</script>`;
export const SAVE = value => `<button onclick="log(${value})">Save</button>`;
export const times = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join('');

export const attachment =
  (disposition, body, ms = 0) =>
  async (_, response) => {
    await sleep(ms);
    response
      .writeHead(200, { 'content-type': 'text/csv', 'content-disposition': `attachment; ${disposition}` })
      .end(body);
  };

/** The text is there, or else the reply owned up that the page was not finished. */
export async function seesOrWarned(t, text) {
  const { reply } = t;
  if (reply.includes(text) || (await t.snapshot()).includes(text)) return;
  if (/still|pending|waiting/i.test(reply)) throw new Error(`not shown, but warned: ${reply}`);
  t.require(false, `"${text}" is not shown, and the reply gave no warning`);
}

/** Plain text need not have a ref. Where a product can also name it by its words, that is as good. */
export async function onText(t, verb, type, text) {
  if (await t.attempt(() => t.ref(text))) return t[verb](text);
  await t.act({ type, by: 'text', value: text });
}

/** The name of the saved file that holds the text. */
export async function savedAs(t, text) {
  for (let waited = 0; waited < 1500; waited += 100, await sleep(100)) {
    const file = fs
      .readdirSync(t.dir, { recursive: true })
      .map(name => path.join(t.dir, name))
      .find(
        file =>
          !/\.(md|yml|log|crdownload)$/.test(file) &&
          fs.statSync(file, { throwIfNoEntry: false })?.isFile() &&
          fs.readFileSync(file, 'utf8').includes(text),
      );
    if (file) return path.basename(file);
  }
  t.require(false, `no saved file holds "${text}"`);
}
