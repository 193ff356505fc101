// Tables and forms whose truth is known by construction, dressed at random. The snapshot, locators, checks and Markdown
// must each agree with that truth. GAUNTLET_SEEDS sets how many of each there are.
import { randomFrom } from '../../page/random.mjs';

const SEEDS = Number(process.env.GAUNTLET_SEEDS ?? 12);
const WORDS = 'alder birch cedar größe élan fjord ясень берёза δάφνη hazel maple olive rowan spruce'.split(' ');
const AT_ONCE = { timeout: 0 };
const capital = word => word[0].toUpperCase() + word.slice(1);

/** Markup that draws exactly `text`. No reading may show the word "decoy". */
function dressed(text, { pick, below }) {
  const cut = 1 + below(text.length - 1);
  const [head, tail] = [text.slice(0, cut), text.slice(cut)];
  return pick([
    text,
    `<b>${head}</b>${tail}`,
    `${head}<span hidden>decoy</span>${tail}`,
    `${head}&shy;${tail}`,
    `<span style="display:contents">${text}</span>`,
    `${text}<span style="position:absolute;left:-9999px">decoy</span>`,
    `<span style="visibility:hidden"><span style="visibility:visible">${text}</span> decoy</span>`,
    `<span><template shadowrootmode=open>${head}<slot></slot></template>${tail}</span>`,
  ]);
}

function wrapped(html, { pick }) {
  return pick([
    html,
    `<main style="height:90px;overflow:auto">${html}</main>`,
    `<div><template shadowrootmode=open>${html}</template></div>`,
    `<section><template shadowrootmode=open><div><slot></slot></div></template>${html}</section>`,
    `<div dir=rtl>${html}</div>`,
    `<nav style="position:fixed;top:0;left:0;width:200px;translate:-100%"><button>decoy</button></nav>${html}`,
  ]);
}

/** Each takes the header and the rows, as the markup of their cells. */
function tableLayouts({ shuffled, below }) {
  const cells = (texts, role = 'gridcell') =>
    texts.map(text => `<div role=${role} style="width:130px">${text}</div>`).join('');
  const row = (texts, style = '', more = '') =>
    `<div role=row ${more} style="display:flex;height:30px;${style}">${cells(texts)}</div>`;
  const header = texts => `<div role=row style="display:flex;height:30px">${cells(texts, 'columnheader')}</div>`;
  const grid = (head, body) => `<div role=grid>${header(head)}${body}</div>`;
  const placed = rows =>
    `<div role=rowgroup style="position:relative;height:${rows.length * 30}px;width:${rows[0].length * 130}px">${shuffled(
      rows.map((texts, at) =>
        row(texts, `position:absolute;transform:translateY(${at * 30}px)`, `aria-rowindex=${at + 2}`),
      ),
    ).join('')}</div>`;
  const pinned = (rows, draw) => {
    const cut = 1 + below(2);
    return `<div style="display:flex">${draw(rows.map(texts => texts.slice(0, cut)))}${draw(rows.map(texts => texts.slice(cut)))}</div>`;
  };
  return [
    (head, rows) =>
      `<table><tr><th>${head.join('<th>')}${rows.map(texts => `<tr><td>${texts.join('<td>')}`).join('')}</table>`,
    (head, rows) => grid(head, `<div onclick="">${rows.map(texts => row(texts)).join('')}</div>`),
    (head, rows) => grid(head, placed(rows)),
    (head, rows) =>
      grid(
        head,
        `<div style="display:grid">${shuffled(rows.map((texts, at) => row(texts, `order:${at}`))).join('')}</div>`,
      ),
    (head, rows) => grid(head, pinned(rows, placed)),
    (head, rows) =>
      grid(
        head,
        pinned(rows, part => `<div role=rowgroup>${part.map(texts => row(texts)).join('')}</div>`),
      ),
  ];
}

function tableCase(seed) {
  const random = randomFrom(seed);
  const words = random.shuffled(WORDS);
  // Each name is the start of the next, so that a near match has something to take.
  const records = random.shuffled(
    random.times(3 + random.below(3), at => [
      at % 2 ? `${words[at - 1]}-backup` : words[at],
      `${words[at + 6]} ${10 + at}`,
    ]),
  );
  const button = name => `<button onclick="log('${name}')">Delete</button>`;
  const rows = records.map(record => [...record.map(text => dressed(text, random)), button(record[0])]);
  const layouts = tableLayouts(random);
  return {
    page: wrapped(layouts[seed % layouts.length](['Name', 'Note', 'Action'], rows), random),
    async run(t) {
      const linesOf = text => text.split('\n').filter(line => records.some(([name]) => line.includes(name)));
      const agrees = (reading, text) =>
        t.require(
          !text.includes('decoy') &&
            linesOf(text).length === records.length &&
            linesOf(text).every((line, at) => line.includes(records[at].join(' | '))),
          `the ${reading} is not ${records.join('; ')}: ${text}`,
        );
      agrees('snapshot', await t.call('snapshot', {}));
      agrees('Markdown', (await t.call('snapshot', { markdown: true })).replaceAll('**', ''));
      const [name, note] = random.pick(records);
      const place = 1 + random.below(records.length);
      await t.act(
        ...[
          { type: 'expect', by: 'role', value: 'tabular', items: records.map(record => record[1]) },
          { type: 'expect', items: records.map(record => record[1]) },
          { type: 'expect', text: 'decoy', not: true },
          { type: 'expect', by: 'role', value: 'datarow', count: records.length },
          { type: 'expect', by: 'role', value: 'datarow', within: name, text: note },
          { type: 'expect', by: 'text', value: note, count: 1 },
        ].map(check => ({ ...check, ...AT_ONCE })),
        { type: 'click_element', by: 'role', value: 'button "Delete"', within: name },
        { type: 'click_element', by: 'role', value: 'button "Delete"', nth: place },
      );
      await t.refuses(
        () => t.act({ type: 'click_element', by: 'text', value: 'Delete', within: 'backup', ...AT_ONCE }),
        'not_found',
      );
      await t.logged(name, records[place - 1][0]);
    },
  };
}

function formCase(seed) {
  const random = randomFrom(seed + 1000);
  const names = random.shuffled(WORDS).slice(0, 4).map(capital);
  const harmless = name =>
    random.pick([name, `${name}:`, `${name} *`, `Your ${name.toLowerCase()}`, `${name} (optional)`]);
  const harmful = name =>
    random.pick([
      `Confirm ${name}`,
      `${name} of your manager`,
      `${name} (old)`,
      `${name}-2`,
      `Un${name.toLowerCase()}`,
    ]);
  let fields = 0;
  function field(label, key) {
    const [id, input] = [`f${fields++}`, `input oninput="value.endsWith('!') && log('${key}=' + value)"`];
    const drawn = dressed(label, random).replace(/<span style="position:absolute.*/, '');
    return `<div>${random.pick([
      `<label>${drawn} <${input}></label>`,
      `<label for=${id}>${drawn}</label> <${input} id=${id}>`,
      `<span id=${id}>${drawn}</span> <${input} aria-labelledby=${id}>`,
      `<${input} aria-label="${label}">`,
      `<${input} placeholder="${label}">`,
      `<label for=${id}>${drawn}</label><input type=hidden id=${id}><span><${input}></span>`,
    ])}</div>`;
  }
  const [missing, ...present] = names;
  const all = [
    ...present.map(name => field(harmless(name), name)),
    ...names.map(name => field(harmful(name), 'wrong')),
  ];
  return {
    page: wrapped(`<form>${random.shuffled(all).join('')}</form>`, random),
    async run(t) {
      const shown = await t.call('snapshot', {});
      t.require(
        shown.match(/textbox "/g)?.length === all.length && !shown.includes('decoy'),
        `the fields are not as made: ${shown}`,
      );
      for (const name of present) {
        const target = { by: 'label', value: name };
        await t.act(
          { type: 'send_keys', ...target, text: 'hi!' },
          { type: 'expect', ...target, hasValue: 'hi!', ...AT_ONCE },
        );
      }
      await t.refuses(
        () => t.act({ type: 'send_keys', by: 'label', value: missing, text: 'hi!', ...AT_ONCE }),
        'not_found',
      );
      t.require(
        t.reply.toLowerCase().split(missing.toLowerCase()).length > 2,
        `the longer name is not offered: ${t.reply}`,
      );
      await t.logged(...present.map(name => `${name}=hi!`));
    },
  };
}

export default Object.fromEntries(
  Array.from({ length: SEEDS }, (_, seed) => [
    [`table-${seed}`, tableCase(seed)],
    [`form-${seed}`, formCase(seed)],
  ]).flat(),
);
