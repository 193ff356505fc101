// Reductions of public bug reports, each written afresh. The reports are from the trackers of Playwright, Puppeteer,
// Cypress, Selenium, agent-browser, browser-use and other projects.
// A plain Error thrown here counts as a reported failure: the product did not do the job, but said so.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import zlib from 'node:zlib';
import { sleep } from '../../../bench/lib/site.mjs';

const hit = label => async t => {
  await t.click(label);
  await t.logged('hit');
};
const OUT = '<p id=out></p>';
const GET = `${OUT}<script>const get = (ms, text) => fetch('/slow?ms=' + ms + '&text=' + text).then(r => r.text());</script>`;
const SEND = value => `<button onclick="log(${value})">Send</button>`;
const raw = (type, body, headers) => (_, response) =>
  response.writeHead(200, { 'content-type': type, ...headers }).end(body);
const PDF =
  '%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n' +
  '3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R>>';
const square = colour =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300"><rect width="400" height="300" fill="${colour}"/></svg>`;

/** The text is there, or else the reply owned up that the page was not finished. */
async function seesOrWarned(t, text) {
  const { reply } = t;
  if (reply.includes(text) || (await t.snapshot()).includes(text)) return;
  if (/still|pending|loading|waiting/i.test(reply)) throw new Error(`not shown, but warned: ${reply}`);
  t.require(false, `"${text}" is not shown, and the reply gave no warning`);
}

/** Decodes an 8-bit RGB or RGBA PNG. */
function png(bytes) {
  const [width, height, step] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20), bytes[25] == 6 ? 4 : 3];
  const parts = [];
  for (let at = 8; at < bytes.length; at += 12 + bytes.readUInt32BE(at))
    if (bytes.toString('latin1', at + 4, at + 8) == 'IDAT')
      parts.push(bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at)));
  const data = zlib.inflateSync(Buffer.concat(parts)),
    row = width * step + 1;
  for (let y = 0; y < height; y++)
    for (let x = 1, filter = data[y * row]; filter && x < row; x++) {
      const at = y * row + x,
        a = x > step ? data[at - step] : 0,
        b = y ? data[at - row] : 0,
        c = y && x > step ? data[at - row - step] : 0;
      const [pa, pb, pc] = [Math.abs(b - c), Math.abs(a - c), Math.abs(a + b - 2 * c)];
      data[at] +=
        filter == 1 ? a : filter == 2 ? b : filter == 3 ? (a + b) >> 1 : pa <= pb && pa <= pc ? a : pb <= pc ? b : c;
    }
  const at = (x, y) => {
    const from = Math.floor(y) * row + 1 + Math.floor(x) * step;
    return [...data.subarray(from, from + 3)].join();
  };
  const find = colour => {
    for (let y = 0; y < height; y += 2) for (let x = 0; x < width; x += 2) if (at(x, y) == colour) return { x, y };
  };
  return { width, height, at, find };
}
async function shot(t, fields) {
  const outputPath = path.join(t.dir, 'shot.png');
  await t.act({ type: 'take_screenshot', outputPath, ...fields });
  return png(fs.readFileSync(outputPath));
}
async function picture(server, args = {}) {
  const { content } = await server.request('tools/call', { name: 'get_screenshot', arguments: args }, 60_000);
  return png(Buffer.from(content.find(part => part.type == 'image').data, 'base64'));
}

/** A download that holds the text must be complete, somewhere in the case's folder. */
async function saved(t, text) {
  const holdsText = name => {
    const file = path.join(t.dir, name);
    return (
      !/\.(md|yml|log|crdownload)$/.test(name) &&
      fs.statSync(file).isFile() &&
      fs.readFileSync(file, 'latin1').includes(text)
    );
  };
  const isSaved = () => {
    try {
      return fs.readdirSync(t.dir, { recursive: true }).some(holdsText);
    } catch (error) {
      if (error.code === 'ENOENT') return false; // Renamed while it was being looked at.
      throw error;
    }
  };
  t.require(await t.until(300, isSaved), `no saved file holds "${text}"`);
}

/** The id of each live process, with that of its parent. */
function processes() {
  const parents = new Map();
  for (const id of fs.readdirSync('/proc').filter(name => /^\d+$/.test(name))) {
    try {
      const [state, parent] = fs.readFileSync(`/proc/${id}/stat`, 'latin1').split(') ').at(-1).split(' ');
      if (state !== 'Z') parents.set(Number(id), Number(parent));
    } catch {
      // It has ended.
    }
  }
  return parents;
}

/** Kills a server outright, and gives its browser the time to follow. A browser that stays is the next server's to deal with. */
async function crash(t, server) {
  const before = [...processes()];
  const family = [server.process.pid];
  for (const member of family) family.push(...before.filter(([, parent]) => parent === member).map(([id]) => id));
  server.process.kill('SIGKILL');
  await server.exited;
  await t.until(2000, () => ![...processes().keys()].some(id => family.includes(id)));
}

export default {
  // ---- Pointer
  'modifier-click': {
    page: `<div role=listbox aria-multiselectable=true>${['Oak', 'Elm'].map(n => `<div role=option onclick="log(textContent + ':' + event.ctrlKey)">${n}</div>`).join('')}</div>`,
    async run(t) {
      await t.act({ type: 'click_element', ...(await t.ref('Elm')), modifiers: ['Control'] });
      await t.logged('Elm:true');
    },
  },
  'image-map': {
    page: `<img src=/plan.svg usemap=#m alt=Plan width=400 height=300><map name=m>
      <area shape=poly coords="0,0,400,0,400,40,40,40,40,300,0,300" href=#h alt=Hallway onclick="log('hit')">
      <area shape=rect coords="60,60,400,300" href=#k alt=Kitchen onclick="log('kitchen')"></map>`,
    routes: { '/plan.svg': raw('image/svg+xml', square('tan')) },
    run: hit('Hallway'),
  },
  'svg-curve': {
    page: `<svg width=600 height=400 onclick="event.target == this && log('background')"><path role=button aria-label="Revenue line"
      d="M20 20 C 20 480, 300 380, 580 300" fill=none stroke=teal stroke-width=4 style="cursor:pointer" onclick="log('hit')"/></svg>`,
    run: hit('Revenue line'),
  },
  'canvas-terminal': {
    page: `<body style="margin:0"><canvas id=c tabindex=0 width=400 height=200></canvas><script>let line = '';
      c.onclick = e => log(e.offsetX + ',' + e.offsetY); c.onkeydown = e => e.key == 'Enter' ? log(line) : e.key.length == 1 && (line += e.key);</script>`,
    async run(t) {
      await t.act(
        { type: 'click_at', x: 310, y: 44 },
        { type: 'type_text', text: 'ls -A ~' },
        { type: 'press_key', key: 'Enter' },
      );
      await t.logged('310,44', 'ls -A ~');
    },
  },
  'control-in-middle-of-card': {
    page: `<div role=button tabindex=0 aria-label="Open invoice" onclick="log('hit')" style="width:420px;height:90px;border:1px solid;display:grid;place-items:center">
      <button onclick="event.stopPropagation(); log('deleted')">Delete</button></div>`,
    run: hit('Open invoice'),
  },
  'link-in-middle-of-label': {
    page: `<label style="display:inline-block"><input type=checkbox aria-label=Consent style="position:absolute;opacity:0;width:0;height:0" onchange="log('hit')">
      <span style="border:1px solid;padding:0 8px"></span> I accept <a href=#terms onclick="log('terms')">the conditions of this sale</a> in full</label>`,
    run: hit('Consent'),
  },
  'smooth-snap-carousel': {
    page: `<style>html, #c { scroll-behavior: smooth } #c { display: flex; overflow: auto; width: 600px; scroll-snap-type: x mandatory }
      #c div { flex: 0 0 600px; height: 200px; scroll-snap-align: start; text-align: right }</style><div style="height:2000px"></div>
      <div id=c>${[1, 2, 3, 4, 5, 6].map(n => `<div><button onclick="log(${n})">Buy ${n}</button></div>`).join('')}</div><div style="height:2000px"></div>`,
    async run(t) {
      await t.click('Buy 5');
      await t.click('Buy 2');
      await t.logged('5', '2');
    },
  },
  'hover-menu-below-the-fold': {
    page: `<div style="height:640px"></div><div style="position:relative;width:120px" onmouseenter="m.hidden = false" onmouseleave="m.hidden = true"><button>Pricing</button>
      <div id=m hidden style="position:absolute;background:#eee;width:120px">${['Free', 'Team', 'School', 'Charity'].map(n => `<a href=#${n} style="display:block;height:50px" onclick="log('${n}')">${n}</a>`).join('')}</div></div>
      <div style="height:1500px"></div>`,
    async run(t) {
      await t.hover('Pricing');
      await t.click('Charity');
      await t.logged('Charity');
    },
  },
  'drag-beyond-the-fold': {
    page: `<div role=button draggable=true style="height:60px;border:1px solid" ondragstart="event.dataTransfer.setData('text', 'task')">Task</div>
      ${Array.from({ length: 30 }, (_, n) => `<div role=button style="height:100px;border:1px solid" ondragover="return false" ondrop="log(event.dataTransfer.getData('text') + ${n}); return false">Week ${n}.</div>`).join('')}`,
    async run(t) {
      await t.drag('Task', 'Week 25.');
      await t.logged('task25');
    },
  },
  'aria-slider': {
    page: `<div id=s role=slider tabindex=0 aria-label=Score aria-valuemin=0 aria-valuemax=10 aria-valuenow=2 style="width:200px;height:20px;background:#ccc"
      onkeydown="ariaValueNow = +ariaValueNow + ({ ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key] ?? 0)"></div>${SEND('s.ariaValueNow')}`,
    async run(t) {
      await t.fill('Score', '7');
      await t.click('Send');
      await t.logged('7');
    },
  },
  'view-transition': {
    page: `<style>::view-transition-group(root), ::view-transition-old(root), ::view-transition-new(root) { animation-duration: 2s }</style>
      <button onclick="document.startViewTransition(() => b.hidden = false)">Details</button><button id=b hidden onclick="log('hit')">Reserve</button>`,
    async run(t) {
      await t.click('Details');
      await hit('Reserve')(t);
    },
  },

  // ---- Keys and fields
  'copy-and-paste-keys': {
    page: `<input aria-label=From value=KX-204><input id=i aria-label=To>${SEND('i.value')}`,
    async run(t) {
      await t.click('From');
      await t.press('Control+a');
      await t.press('Control+c');
      await t.click('To');
      await t.press('Control+v');
      await t.click('Send');
      await t.logged('KX-204');
    },
  },
  'copy-button-then-paste': {
    page: `<button onclick="navigator.clipboard.writeText('invite-' + 77)">Copy code</button><input id=i aria-label=Code>${SEND("'[' + i.value + ']'")}`,
    async run(t) {
      await t.click('Copy code');
      if (/denied|NotAllowed/.test(t.reply))
        throw new Error(`the page may not copy, and the reply shows it: ${t.reply}`);
      await t.click('Code');
      await t.press('Control+v');
      await t.click('Send');
      await t.logged('[invite-77]');
    },
  },
  'select-all-is-blocked': {
    page: `<input id=i aria-label=Token value=111 onkeydown="if (event.ctrlKey || event.metaKey) return false" onpaste="return false">${SEND('i.value')}`,
    async run(t) {
      await t.fill('Token', '222');
      await t.fill('Token', '333');
      await t.click('Send');
      await t.logged('333');
    },
  },
  'newline-in-chat-box': {
    page: `<textarea id=i aria-label=Message onkeydown="if (event.key == 'Enter' && !event.shiftKey) { log('early:' + value); value = ''; return false; }"></textarea>${SEND('JSON.stringify(i.value)')}`,
    async run(t) {
      await t.fill('Message', 'Hello\nsecond line');
      await t.click('Send');
      await t.logged('"Hello\\nsecond line"');
    },
  },
  'tab-in-text': {
    page: `<textarea id=i aria-label=Rows></textarea><input id=j aria-label=Title value=keep>${SEND('JSON.stringify([i.value, j.value])')}`,
    async run(t) {
      await t.fill('Rows', 'a\tb');
      await t.click('Send');
      await t.logged('["a\\tb","keep"]');
    },
  },
  'change-only-listener': {
    page: `<input aria-label=First onchange="window.a = value"><input aria-label=Again onchange="window.b = value">${SEND("window.a + '/' + window.b")}`,
    async run(t) {
      await t.fill('First', 'x1');
      await t.fill('Again', 'x2');
      await t.click('Send');
      await t.logged('x1/x2');
    },
  },
  'focus-stolen-while-typing': {
    page: `<input id=i aria-label=Arrival oninput="if (value.length == 2 && p.hidden) { p.hidden = false; y.focus(); }"><p id=p hidden><input id=y aria-label=Year></p>${SEND("i.value + '/' + y.value")}`,
    async run(t) {
      await t.fill('Arrival', '14 March');
      await t.click('Send');
      await t.logged('14 March/');
    },
  },
  'field-redrawn-on-each-key': {
    page: `<div id=f></div>${SEND('state')}<script>let state = '';
      function draw() { f.innerHTML = '<input aria-label=Email>'; const i = f.firstChild; i.value = state; i.oninput = () => { state = i.value; draw().focus(); }; return i; } draw();</script>`,
    async run(t) {
      await t.fill('Email', 'kim@example.test');
      await t.click('Send');
      await t.logged('kim@example.test');
    },
  },
  'echo-arrives-late': {
    page: `<input id=i aria-label=Address oninput="const v = value; setTimeout(() => { if (i.value != v) i.value = v; }, 15)">${SEND('i.value')}`,
    async run(t) {
      await t.fill('Address', '500 Long Meadow Road');
      await t.click('Send');
      await t.logged('500 Long Meadow Road');
    },
  },
  'code-boxes-advance-late': {
    page: `<div id=c>${[1, 2, 3, 4, 5, 6].map(n => `<input maxlength=1 size=1 aria-label="Digit ${n}" oninput="setTimeout(() => this.nextSibling?.focus(), 30)">`).join('')}</div>
      ${SEND("[...c.children].map(box => box.value).join('')")}`,
    async run(t) {
      await t.fill('Digit 1', '482193');
      await t.click('Send');
      await t.logged('482193');
    },
  },
  'editor-closes-brackets': {
    page: `<textarea id=i aria-label=Source></textarea>${SEND('i.value')}<script>i.onkeydown = e => { const close = { '(': ')', '[': ']' }[e.key];
      if (close) { const at = i.selectionStart; i.setRangeText(close, at, at, 'start'); } };</script>`,
    async run(t) {
      await t.fill('Source', 'sum([1, 2])');
      if (t.reply.includes('sum([1, 2]))') || t.reply.includes('sum([1, 2])]'))
        throw new Error(`other text resulted; success, but the reply shows it: ${t.reply}`);
      await t.click('Send');
      await t.logged('sum([1, 2])');
    },
  },
  'edit-context-editor': {
    page: `<div id=e role=textbox aria-label=Script style="height:80px;border:1px solid"></div>${SEND('context.text')}<script>const context = e.editContext = new EditContext();
      context.ontextupdate = () => e.textContent = context.text;</script>`,
    async run(t) {
      await t.fill('Script', 'let n = 3');
      await t.click('Send');
      await t.logged('let n = 3');
    },
  },
  'design-mode-frame': {
    page: `<iframe id=f title="Article body"></iframe>${SEND('f.contentDocument.body.innerText.trim()')}
      <script>const d = f.contentDocument; d.open(); d.write('<body><p>Old words</p>'); d.close(); d.designMode = 'on';</script>`,
    async run(t) {
      await t.fill('Article body', 'New words');
      await t.click('Send');
      await t.logged('New words');
    },
  },
  'value-the-field-cannot-hold': {
    page: `<input type=number aria-label=Guests><input type=color aria-label=Shade><input type=range max=50 aria-label=Radius>`,
    async run(t) {
      for (const [label, text] of [
        ['Guests', 'few'],
        ['Shade', 'reddish'],
        ['Radius', '80'],
      ]) {
        const ref = await t.ref(label);
        await t.refuses(() => t.fill(ref, text));
      }
    },
  },
  'debounce-over-a-second': {
    page: `${GET}<input aria-label=Patient oninput="clearTimeout(window.wait); window.wait = setTimeout(async () => out.textContent = await get(100, 'Match-' + value), 1500)">
      <script>out.textContent = 'No results'</script>`,
    async run(t) {
      const field = await t.ref('Patient');
      await t.fill(field, 'Ng');
      if (!/still|pending/.test(t.reply))
        t.require((await t.snapshot()).includes('Match-Ng'), 'the old "No results" is shown, with no warning');
    },
  },
  datalist: {
    page: `<input id=i list=l aria-label=Fruit><datalist id=l><option value=Quince><option value=Medlar></datalist>${SEND('i.value')}`,
    async run(t) {
      await t.select('Fruit', 'Medlar');
      await t.click('Send');
      await t.logged('Medlar');
    },
  },
  'select-label-beats-value': {
    page: `<select aria-label=Floor onchange="log(selectedOptions[0].text)"><option value=0>Choose<option value=2>1<option value=3>2<option value=4>3</select>`,
    async run(t) {
      await t.select('Floor', '2');
      await t.logged('2');
    },
  },
  'select-twin-labels': {
    page: `<select aria-label=City onchange="log(value)"><option>Choose<optgroup label=Maine><option value=me>Portland</optgroup><optgroup label=Oregon><option value=or>Portland</optgroup></select>`,
    async run(t) {
      const city = await t.ref('City');
      if (await t.attempt(() => t.select(city, 'Portland')))
        t.require(/Maine|first of|2 /.test(t.reply), 'one of two options with that text was chosen, without saying so');
    },
  },
  'select-in-disabled-group': {
    page: `<select aria-label=Seat onchange="log(value)"><option>Choose<optgroup label="Sold out" disabled><option>Balcony</optgroup></select>`,
    async run(t) {
      const seat = await t.ref('Seat');
      await t.refuses(() => t.select(seat, 'Balcony'));
      await t.logged();
    },
  },
  'select-that-reverts': {
    page: `<select aria-label=Period onchange="setTimeout(() => selectedIndex = 0, 60)"><option>Choose<option>Hourly</select>`,
    async run(t) {
      const period = await t.ref('Period');
      if (await t.attempt(() => t.select(period, 'Hourly')))
        t.require(/value="Choose"/.test(t.reply), `the page undid the choice, and the reply was: ${t.reply}`);
    },
  },
  'clear-a-radio': {
    page: `<label><input type=radio checked>Express</label><button onclick="log('pressed')">Order</button>`,
    async run(t) {
      for (const [label, checked] of [
        ['Express', false],
        ['Order', true],
      ]) {
        const ref = await t.ref(label);
        await t.act({ type: 'list_tabs' });
        await t.refuses(() => t.act({ type: 'set_checked', ...ref, checked }));
      }
      await t.logged();
    },
  },
  'clear-a-mixed-checkbox': {
    page: `<label><input id=a type=checkbox onchange="r.checked = s.checked = checked">All rows</label><input id=r type=checkbox checked aria-label=One><input id=s type=checkbox aria-label=Two>
      ${SEND('[a.indeterminate, r.checked, s.checked]')}<script>a.indeterminate = true</script>`,
    async run(t) {
      await t.act({ type: 'set_checked', ...(await t.ref('All rows')), checked: false });
      await t.click('Send');
      await t.logged('false,false,false');
    },
  },
  'native-validation-bubble': {
    page: `<form onsubmit="log('sent'); return false"><input aria-label=Postcode pattern="[0-9]{5}" value=12 title="Five digits"><button>Register</button></form>`,
    async run(t) {
      await t.click('Register');
      await t.logged();
      t.require(
        /invalid|match the requested/i.test(t.reply),
        `the browser refused the form, and the reply was: ${t.reply}`,
      );
    },
  },
  'hydration-after-load': {
    page: `<button id=b>Subscribe</button><script>onload = () => requestIdleCallback(() => import('/app.js'))</script>`,
    routes: {
      '/app.js': (_, response) =>
        setTimeout(
          () => response.setHeader('content-type', 'text/javascript').end("b.onclick = () => log('hit')"),
          1500,
        ),
    },
    async run(t) {
      if (/still|pending/.test(t.reply)) throw new Error(`warned: ${t.reply}`);
      await hit('Subscribe')(t);
    },
  },
  'inert-field': {
    page: `<input id=o aria-label=Search><fieldset id=f><input id=i aria-label=Amount></fieldset><button onclick="f.inert = true; o.focus()">Lock</button>${SEND("o.value + '/' + i.value")}`,
    async run(t) {
      const amount = await t.ref('Amount');
      await t.click('Lock');
      await t.refuses(() => t.fill(amount, '90'));
      await t.click('Send');
      await t.logged('/');
    },
  },

  // ---- Reading
  'content-visibility': {
    page: `<h1>Manual</h1>${[1, 2, 3, 4, 5, 6].map(n => `<section style="content-visibility:auto;contain-intrinsic-size:1500px;height:1500px"><h2>Chapter ${n}</h2><button onclick="log('hit')">Mark ${n}</button></section>`).join('')}`,
    async run(t) {
      await t.sees('Chapter 6');
      await hit('Mark 6')(t);
    },
  },
  'visible-inside-hidden': {
    page: `<div style="visibility:hidden">Gone<div style="visibility:visible"><button onclick="log('hit')">Resume</button></div></div>`,
    async run(t) {
      await t.hides('Gone');
      await hit('Resume')(t);
    },
  },
  'display-contents-link': {
    page: `<a href=#x style="display:contents" onclick="log('hit')"><div style="padding:20px">Open ticket</div></a>`,
    run: hit('Open ticket'),
  },
  'shown-but-aria-hidden': {
    page: `<button onclick="m.style.display = 'block'">Pay</button><div id=m aria-hidden=true style="display:none;border:1px solid"><p>Card declined</p><button onclick="log('hit')">Try another</button></div>`,
    async run(t) {
      await t.click('Pay');
      await t.sees('Card declined');
      await hit('Try another')(t);
    },
  },
  'transparent-message': {
    page: `<button>Save</button><div style="opacity:0;transition:opacity .2s"><p>Changes stored</p></div>`,
    async run(t) {
      await t.act({ type: 'list_tabs' });
      await t.refuses(() => t.act({ type: 'expect', text: 'Changes stored', timeout: 500 }));
    },
  },
  'collapsed-panel': {
    page: `<button>Delivery</button><div style="height:0;overflow:hidden"><p>Ships on Friday</p></div>`,
    async run(t) {
      await t.act({ type: 'list_tabs' });
      await t.refuses(() =>
        t.act({ type: 'expect', by: 'text', value: 'Ships on Friday', state: 'visible', timeout: 500 }),
      );
    },
  },
  'long-data-url': {
    page: `<a id=a download=x.bin>Get file</a><img id=i alt=Chart><button onclick="fetch(a.href); console.error(a.href)">Sync</button><script>a.href = i.src = 'data:image/png;base64,' + 'QUJD'.repeat(400000)</script>`,
    async run(t) {
      await t.click('Sync');
      for (const text of [
        t.reply,
        await t.snapshot(),
        await t.act({ type: 'get_network' }),
        await t.act({ type: 'get_console' }),
      ])
        t.require(text.length < 20_000, `a reply of ${text.length} characters`);
    },
  },
  'fields-named-like-dom-members': {
    page: `<form onsubmit="log('hit'); return false"><label>Adults <input name=adults></label><label>Children <input name=children></label><label>Tag <input name=tagName></label>
      <label>Parent <input name=parentNode></label><label>Traits <input name=attributes></label><label>Matches <input name=matches></label><button>Book</button></form>`,
    async run(t) {
      await t.fill('Children', '2');
      await hit('Book')(t);
    },
  },
  'scroll-in-app-shell': {
    page: `<body style="margin:0;overflow:hidden"><h1>Inbox</h1><div id=v style="height:600px;overflow:auto"><div id=w style="height:50000px;position:relative"></div></div><script>
      (v.onscroll = () => { const top = Math.floor(v.scrollTop / 50); w.innerHTML = Array.from({ length: 13 }, (_, n) => '<div style="position:absolute;top:' + (top + n) * 50 + 'px">Thread ' + (top + n) + '.</div>').join(''); })()</script>`,
    async run(t) {
      await t.act({ type: 'scroll', direction: 'down', amount: 1000 });
      await t.sees('Thread 25.');
    },
  },
  'infinite-scroll': {
    page: `${GET}<div style="height:1200px">Feed</div><div id=end>.</div><script>new IntersectionObserver(([e]) => e.isIntersecting && get(700, 'Older-posts').then(text => end.before(text))).observe(end)</script>`,
    async run(t) {
      await t.act({ type: 'scroll', direction: 'down', amount: 1000 });
      await seesOrWarned(t, 'Older-posts');
    },
  },
  'evaluate-nan': {
    page: '<p>Total: n/a</p>',
    async run(t) {
      await t.act({ type: 'evaluate', script: "parseFloat('n/a')" });
      t.told('NaN');
      await t.act({ type: 'evaluate', script: '({ ratio: 1 / 0 })' });
      t.told('Infinity');
    },
  },
  'evaluate-set': {
    page: '<a href=/a>One</a><a href=/b>Two</a>',
    async run(t) {
      await t.act({ type: 'evaluate', script: 'new Set([...document.links].map(a => a.text))' });
      t.told('Two');
    },
  },
  'old-library-to-json': {
    page: `<button onclick="log('hit')">Go</button><script>Array.prototype.toJSON = function () { return '[' + this.join(', ') + ']'; };
      Array.from = list => { const all = []; for (let n = 0; n < list.length; n++) all.push(list[n]); return all; };</script>`,
    async run(t) {
      await hit('Go')(t);
      await t.act({ type: 'evaluate', script: "({ sizes: ['S', 'M'] })" });
      t.require(/\[\s*"S",\s*"M"\s*\]/.test(t.reply), `the array came back as ${t.reply}`);
    },
  },
  'page-with-own-timers': {
    page: `${GET}<button onclick="get(600, 'Booked').then(text => out.textContent = text)">Book</button><script>
      window.setTimeout = window.setInterval = window.requestAnimationFrame = window.queueMicrotask = () => 1; Date.now = performance.now = () => 5;</script>`,
    async run(t) {
      await t.click('Book');
      await t.sees('Booked');
    },
  },
  'request-in-legacy-charset': {
    page: '<p>Shop</p>',
    routes: { '/menu': raw('text/plain; charset=windows-1251', Buffer.from([0xd7, 0xe0, 0xe9])) },
    async run(t) {
      await t.act({ type: 'http_request', url: '/menu' });
      t.told('Чай');
    },
  },
  'page-in-legacy-charset': {
    page: raw(
      'text/html',
      Buffer.concat([
        Buffer.from('<meta charset=shift_jis><h1>'),
        Buffer.from([0x93, 0x8c, 0x8b, 0x9e]),
        Buffer.from('</h1>'),
      ]),
    ),
    run: t => t.sees('東京'),
  },
  'recorded-body-without-charset': {
    page: `<button onclick="fetch('/api').then(r => r.text())">Ask</button>`,
    routes: { '/api': raw('text/plain', 'naïve 你好') },
    async run(t) {
      await t.click('Ask');
      await t.act({ type: 'get_network', url: '/api' });
      t.told('naïve 你好');
    },
  },
  'svg-document': {
    page: raw(
      'image/svg+xml',
      `<svg xmlns="http://www.w3.org/2000/svg" width="600" height="3000"><a href="/next"><text x="20" y="2900">Next sheet</text></a></svg>`,
    ),
    routes: { '/next': '<h1>Sheet two</h1>' },
    async run(t) {
      await t.click('Next sheet');
      await t.sees('Sheet two');
    },
  },
  'xml-json-and-text-addresses': {
    page: '<p>Start</p>',
    routes: {
      '/x': raw('application/xml', '<feed><entry id="7">Harvest</entry></feed>'),
      '/j': raw('application/json', '{"crop":"Barley"}'),
      '/t': raw('text/plain', 'Millet\nSpelt'),
    },
    async run(t) {
      for (const [route, text] of [
        ['/j', 'Barley'],
        ['/t', 'Spelt'],
        ['/x', 'Harvest'],
      ]) {
        await t.open(route);
        await t.sees(text);
      }
    },
  },

  // ---- Frames and windows
  'lazy-frame': {
    page: `<h1>Venue</h1><div style="height:9000px"></div><iframe loading=lazy title=Booking src={{other}}/f></iframe>`,
    routes: { '/f': `<button onclick="log('hit')">Reserve</button>` },
    async run(t) {
      const text = await t.snapshot();
      t.require(/Reserve|Booking|frame/.test(text), 'the frame is not mentioned');
      if (!text.includes('Reserve')) await t.hover('Booking');
      await hit('Reserve')(t);
    },
  },
  'sandboxed-frame': {
    page: `<iframe sandbox=allow-forms srcdoc="<form action={{home}}/done><input name=q aria-label=Reply><button>Post</button></form>"></iframe>`,
    routes: { '/done': (request, _, html) => html(`<p>Posted ${request.url.split('=')[1]}</p>`) },
    async run(t) {
      const first = t.reply;
      await t.fill('Reply', 'yes');
      await t.click('Post');
      await t.sees('Posted yes');
      t.require(!/Blocked script/.test(first), 'the driver caused a console error');
    },
  },
  'frameset-that-never-loads': {
    page: raw(
      'text/html',
      '<frameset cols="200,*,10"><frame src=/nav><frame name=main src=/blank><frame src=/poll></frameset>',
    ),
    routes: {
      '/nav': '<a href=/ledger target=main>Ledger</a>',
      '/blank': '<p>Welcome</p>',
      '/ledger': `<button onclick="log('hit')">Close month</button>`,
      '/poll': (_, response) =>
        response.writeHead(200, { 'content-type': 'text/html' }).write('<p>' + ' '.repeat(2000)),
    },
    async run(t) {
      await t.click('Ledger');
      await hit('Close month')(t);
    },
  },
  'frame-with-pointer-cursor': {
    page: `<iframe style="cursor:pointer" src=/f></iframe>`,
    routes: { '/f': `<button onclick="log('hit')">Play</button>` },
    run: hit('Play'),
  },
  'written-popup': {
    page: `<button id=b>Preview</button><script>b.onclick = () => { const w = open('', 'p', 'width=500,height=400');
      w.document.write('<h1>Draft</h1><button onclick="opener.log(\\'hit\\')">Approve</button>'); w.document.close(); };</script>`,
    async run(t) {
      await t.click('Preview');
      await t.followPopup();
      await hit('Approve')(t);
    },
  },
  'popup-closes-itself': {
    page: `${GET}<button onclick="window.open('{{other}}/auth', 'a', 'width=400,height=400')">Connect</button><script>onmessage = e => get(600, 'Signed-' + e.data).then(text => out.textContent = text)</script>`,
    routes: { '/auth': `<button onclick="opener.postMessage('in', '*'); window.close()">Grant</button>` },
    async run(t) {
      await t.click('Connect');
      await t.followPopup();
      await t.click('Grant');
      await seesOrWarned(t, 'Signed-in');
    },
  },
  'print-dialog': {
    page: `<button onclick="window.print()">Receipt</button><button onclick="log('hit')">Finish</button>`,
    async run(t) {
      await t.click('Receipt');
      await hit('Finish')(t);
    },
  },
  'permission-prompt': {
    page: `${OUT}<button onclick="navigator.geolocation.getCurrentPosition(() => out.textContent = 'Answer' + 'ed yes', () => out.textContent = 'Answer' + 'ed no')">Near me</button>`,
    async run(t) {
      await t.click('Near me');
      if (!/permission|geolocation/i.test(t.reply)) await seesOrWarned(t, 'Answered');
    },
  },

  // ---- Files
  'blob-download': {
    page: `<button id=b>Export</button><script>b.onclick = async () => { const a = document.createElement('a');
      a.href = URL.createObjectURL(new Blob([await (await fetch('/slow?ms=400&text=id,total')).text()])); a.download = 'sales.csv'; a.click(); URL.revokeObjectURL(a.href); };</script>`,
    async run(t) {
      await t.click('Export');
      t.told('sales.csv');
      await saved(t, 'id,total');
    },
  },
  'download-in-new-tab': {
    page: `<a href=/f target=_blank>Statement</a><button onclick="log('hit')">Stay</button>`,
    routes: {
      '/f': (request, response) =>
        setTimeout(
          raw('text/csv', 'q,7', { 'content-disposition': 'attachment; filename=june.csv' }),
          400,
          request,
          response,
        ),
    },
    async run(t) {
      await t.click('Statement');
      t.told('june.csv');
      await hit('Stay')(t);
    },
  },
  'pdf-address': {
    page: '<p>Start</p>',
    routes: { '/guide.pdf': raw('application/pdf', PDF) },
    async run(t) {
      await t.open('/guide.pdf');
      await saved(t, '%PDF');
    },
  },
  'blob-pdf-in-new-tab': {
    page: `<button onclick="fetch('/g').then(r => r.blob()).then(b => window.open(window.URL.createObjectURL(b)))">Invoice</button><button onclick="log('hit')">Stay</button>`,
    routes: { '/g': raw('application/pdf', PDF) },
    async run(t) {
      await t.click('Invoice');
      t.require(/pdf/i.test(t.reply.replace(/\/g\b/g, '')), `the reply does not mention the PDF: ${t.reply}`);
      await saved(t, '%PDF');
    },
  },
  'folder-upload': {
    page: `<input type=file webkitdirectory aria-label=Album onchange="log([...files].map(f => f.webkitRelativePath).sort())">`,
    async run(t) {
      fs.mkdirSync(path.join(t.dir, 'trip/day'), { recursive: true });
      for (const name of ['a.txt', 'day/b.txt']) fs.writeFileSync(path.join(t.dir, 'trip', name), 'x');
      await t.act({ type: 'upload_file', ...(await t.ref('Album')), filePath: path.join(t.dir, 'trip') });
      await t.logged('trip/a.txt,trip/day/b.txt');
    },
  },
  'file-for-a-folder-input': {
    page: `<input type=file webkitdirectory aria-label=Album onchange="log(files.length)">`,
    async run(t) {
      const album = await t.ref('Album');
      if (await t.attempt(() => t.upload(album, 'a.txt', 'x'))) await t.logged('1');
    },
  },
  'drop-zone': {
    page: `<div role=button style="height:150px;border:2px dashed" ondragover="return false" ondrop="log(event.dataTransfer.files[0].name); return false">Drop files here</div>`,
    async run(t) {
      await t.upload('Drop files here', 'scan.txt', 'x');
      await t.logged('scan.txt');
    },
  },
  'file-system-picker': {
    page: `<button onclick="showOpenFilePicker().then(([handle]) => log(handle.name))">Import</button>`,
    async run(t) {
      await t.upload('Import', 'deck.txt', 'x');
      await t.logged('deck.txt');
    },
  },

  // ---- Navigation and network
  'reload-after-post': {
    page: `<form method=post action=/pay><button>Pay</button></form>`,
    routes: { '/pay': (request, _, html) => html(`<h1>Thanks</h1><script>log('${request.method}')</script>`) },
    async run(t) {
      await t.click('Pay');
      const done = await t.attempt(() => t.act({ type: 'reload' }));
      if (done && !/POST|again|resubmit|resent/i.test(t.reply)) await t.logged('POST');
    },
  },
  'back-to-posted-page': {
    page: `<form method=post action=/found><button>Find</button></form>`,
    routes: {
      '/found': (_, response, html) => {
        response.setHeader('cache-control', 'no-store');
        html('<h1>Results</h1><a href=/item>First</a>');
      },
      '/item': '<h1>Item</h1>',
    },
    async run(t) {
      await t.click('Find');
      await t.click('First');
      if ((await t.attempt(() => t.back())) && !/CACHE_MISS|resubmi/i.test(t.reply)) await t.sees('Results');
    },
  },
  'meta-refresh-at-once': {
    page: '<meta http-equiv=refresh content="0;url=/new">',
    routes: { '/new': (_, __, html) => setTimeout(html, 400, '<h1>Moved here</h1>') },
    run: t => seesOrWarned(t, 'Moved here'),
  },
  'meta-refresh-after-a-second': {
    page: '<meta http-equiv=refresh content="1;url=/new"><p>One moment</p>',
    routes: { '/new': '<h1>Moved here</h1>' },
    run: t => seesOrWarned(t, 'Moved here'),
  },
  'prerendered-link': {
    page: `<script type=speculationrules>{ "prerender": [{ "urls": ["/next"] }] }</script><a href=/next>Continue</a>`,
    routes: { '/next': `<button onclick="log('hit')">Finish</button>` },
    async run(t) {
      // The reader's pause, in which the browser may prerender. It need not, so there is nothing to wait for.
      await sleep(1500);
      await t.click('Continue');
      await hit('Finish')(t);
    },
  },
  'mock-behind-service-worker': {
    page: `<button id=b hidden onclick="fetch('/price').then(r => r.text()).then(log)">Quote</button>
      <script>navigator.serviceWorker.register('/sw.js'); navigator.serviceWorker.oncontrollerchange = () => b.hidden = false;</script>`,
    routes: {
      '/price': raw('text/plain', 'real'),
      '/sw.js': raw(
        'text/javascript',
        `onactivate = e => e.waitUntil(clients.claim()); onfetch = e => { if (e.request.url.endsWith('/price')) e.respondWith(fetch(e.request)); };`,
      ),
    },
    async run(t) {
      await t.act({ type: 'wait_for', text: 'Quote' }, { type: 'mock_route', url: '*/price', body: 'mocked' });
      await t.click('Quote');
      await t.logged('mocked');
    },
  },
  'self-signed-certificate': {
    manual: true,
    async run(t) {
      await t.call('start_driver', { capabilities: { acceptInsecureCerts: true } });
      const pem = execFileSync(
        'openssl',
        [
          'req',
          '-x509',
          '-newkey',
          'ec',
          '-pkeyopt',
          'ec_paramgen_curve:prime256v1',
          '-nodes',
          '-subj',
          '/CN=localhost',
          '-keyout',
          '-',
          '-out',
          '-',
        ],
        { stdio: 'pipe' },
      );
      const server = https.createServer({ key: pem, cert: pem }, raw('text/html', '<h1>Staging</h1>'));
      await new Promise(resolve => server.listen(0, '127.0.0.1', resolve));
      try {
        await t.act({ type: 'navigate', url: `https://127.0.0.1:${server.address().port}/` });
        await t.sees('Staging');
      } finally {
        server.closeAllConnections();
        server.close();
      }
    },
  },
  'thanks-page-with-status-500': {
    page: `<form method=post action=/apply><button>Apply</button></form>`,
    routes: {
      '/apply': (_, response, html) => {
        response.statusCode = 500;
        html('<h1>Application received</h1>');
      },
    },
    async run(t) {
      await t.click('Apply');
      t.require(/\b500\b/.test(t.reply), 'the reply does not mention the status');
    },
  },

  // ---- Workers, mocks and history
  'service-worker-starts': {
    page: `<p id=out>Starting</p><script>navigator.serviceWorker.register('/sw.js').then(() => navigator.serviceWorker.ready).then(() => { out.textContent = 'Shop'; log('ready'); })</script>`,
    routes: { '/sw.js': raw('text/javascript', 'onactivate = e => e.waitUntil(clients.claim());') },
    async run(t) {
      await t.loggedWithin(7000, 'ready');
    },
  },
  'shared-worker-starts': {
    page: `<p>Checking your session</p><script>new SharedWorker('/s.js').port.onmessage = e => log(e.data)</script>`,
    routes: { '/s.js': raw('text/javascript', "onconnect = e => e.ports[0].postMessage('valid')") },
    async run(t) {
      await t.loggedWithin(7000, 'valid');
    },
  },
  'worker-script-is-not-pending': {
    page: `${OUT}<button onclick="new Worker('/w.js').onmessage = e => out.textContent = e.data">Compute</button>`,
    routes: { '/w.js': raw('text/javascript', "postMessage('Sum-' + 42)") },
    async run(t) {
      await t.click('Compute');
      const { reply } = t;
      await t.sees('Sum-42');
      t.require(!/pending/.test(reply), `the script had loaded and run, yet: ${reply}`);
    },
  },
  'mock-for-a-worker': {
    page: `<button onclick="new Worker('/w.js').onmessage = e => log(e.data)">Quote</button>`,
    routes: {
      '/price': raw('text/plain', 'real'),
      '/w.js': raw('text/javascript', "fetch('/price').then(r => r.text()).then(text => postMessage(text))"),
    },
    async run(t) {
      await t.act({ type: 'mock_route', url: '*/price', body: 'mocked' });
      await t.click('Quote');
      await t.logged('mocked');
    },
  },
  'mock-across-origins': {
    page: `<button onclick="fetch('{{other}}/cars', { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' }).then(r => r.text()).then(log, () => log('failed'))">List</button>`,
    async run(t) {
      await t.act({
        type: 'mock_route',
        url: '*/cars',
        method: 'POST',
        body: 'mocked',
        headers: { 'access-control-allow-origin': '*' },
      });
      await t.click('List');
      if (/request failed/.test(t.reply))
        throw new Error(`the preflight went to the real server, and the reply shows it: ${t.reply}`);
      await t.logged('mocked');
    },
  },
  'state-kept-in-session-storage': {
    page: `<button onclick="sessionStorage.user = 'kit'">Sign in</button>`,
    async run(t) {
      await t.click('Sign in');
      await t.act({ type: 'save_state' });
      t.require(
        /\b0 |\bno |nothing|session/i.test(t.reply.replace(/\/\S+/g, '')),
        `nothing was saved, and the reply was: ${t.reply}`,
      );
    },
  },
  'scroller-driven-by-wheel': {
    page: `<div id=v role=region aria-label=Sheet tabindex=0 style="height:300px;overflow:clip;border:1px solid"></div><script>let first = 0;
      const draw = () => v.innerHTML = Array.from({ length: 10 }, (_, n) => '<div style="height:30px">Line ' + (first + n) + '.</div>').join(''); draw();
      v.onwheel = e => { e.preventDefault(); first += Math.round(e.deltaY / 30); draw(); };</script>`,
    async run(t) {
      await t.act({ type: 'scroll', by: 'id', value: 'v', direction: 'down', amount: 600 });
      await t.sees('Line 25.');
    },
  },
  'back-within-a-frame': {
    page: `<iframe src={{other}}/one></iframe>`,
    routes: { '/one': '<p>Step one</p><a href=/two>Onward</a>', '/two': '<p>Step two</p>' },
    async run(t) {
      await t.click('Onward');
      await t.sees('Step two');
      await t.within(6000, () => t.back());
      await t.sees('Step one');
    },
  },
  'link-to-an-app': {
    page: `<a href="teashop://basket/7">Open in the app</a><button onclick="log('hit')">Stay on the web</button>`,
    async run(t) {
      await t.attempt(() => t.click('Open in the app'));
      await hit('Stay on the web')(t);
    },
  },
  'object-prototype-extended': {
    page: `<button onclick="log('hit')">Go</button><script>Object.prototype.extend = function () {};</script>`,
    async run(t) {
      await t.click('Go');
      const { reply } = t;
      await t.logged('hit');
      t.require(!/pending/.test(reply), `nothing was pending, yet: ${reply}`);
    },
  },

  // ---- Pictures
  'picture-of-element-right-to-left': {
    page: `<html dir=rtl><div style="width:3000px;height:300px;position:relative"><button aria-label=Swatch style="position:absolute;left:200px;top:50px;width:120px;height:80px;border:0;background:#f00"></button></div>`,
    async run(t) {
      const image = await shot(t, await t.ref('Swatch'));
      t.require(
        image.at(image.width / 2, image.height / 2) == '255,0,0',
        `the picture shows ${image.at(image.width / 2, image.height / 2)}, not the element`,
      );
    },
  },
  'picture-of-element-in-scroller': {
    page: `<div style="height:1500px"></div><div style="height:300px;overflow:auto"><div style="height:900px"></div><button aria-label=Swatch style="width:120px;height:80px;border:0;background:#f00"></button></div>`,
    async run(t) {
      const image = await shot(t, await t.ref('Swatch'));
      t.require(image.at(image.width / 2, image.height / 2) == '255,0,0', 'the picture does not show the element');
    },
  },
  'full-picture-of-app-shell': {
    page: `<main style="position:fixed;inset:0;overflow:auto"><div style="height:3000px">Report</div><div style="height:100px;background:#f00"></div></main>`,
    async run(t) {
      const image = await shot(t, { fullPage: true });
      t.require(
        image.find('255,0,0') || /scroll|cut|only/.test(t.reply),
        `a "full" picture of ${image.height} px lacks the page's end: ${t.reply}`,
      );
    },
  },
  'full-picture-with-lazy-images': {
    page: `<div style="height:9000px">Gallery</div><img loading=lazy src=/p.svg width=400 height=300 alt=Last>`,
    routes: {
      '/p.svg': (request, response) => setTimeout(raw('image/svg+xml', square('#f00')), 200, request, response),
    },
    async run(t) {
      const image = await shot(t, { fullPage: true });
      t.require(
        image.at(100, 9100) == '255,0,0' || /lazy|not loaded/.test(t.reply),
        `the last image is blank: ${t.reply}`,
      );
    },
  },

  // ---- Others
  'icon-only': {
    page: `<p>Draft</p><div id=d style="cursor:pointer;width:24px"><svg width=24 height=24><path d="M2 2h20v20H2z"/></svg></div><script>d.addEventListener('click', () => log('hit'))</script>`,
    async run(t) {
      const refs = [...(await t.snapshot()).matchAll(/(?:clickable.*\[(e\d+)\]|\[ref=(\w+)\] \[cursor=pointer\])/g)];
      t.require(refs.length == 1, `${refs.length} clickable elements are listed`);
      await t.click({ ref: refs[0][1] ?? refs[0][2] });
      await t.logged('hit');
    },
  },
  'tall-page': {
    page: `<body style="margin:0">${Array.from({ length: 200 }, (_, n) => `<div style="height:100px;background:rgb(${n},${255 - n},80)"></div>`).join('')}`,
    manual: true,
    run: t =>
      t.withServers(1, async server => {
        const outputPath = path.join(t.dir, 'tall.png');
        await server.call(
          'act',
          {
            ops: [
              { type: 'navigate', url: t.home },
              { type: 'take_screenshot', fullPage: true, outputPath },
            ],
          },
          60_000,
        );
        const [file, inline] = [png(fs.readFileSync(outputPath)), await picture(server, { full_page: true })];
        t.require(Math.max(inline.width, inline.height) <= 8000, 'the inline picture is too large');
        for (const image of [file, inline])
          for (const n of [0, 90, 170, 199])
            t.require(
              image.at(20, (image.height * (n + 0.5)) / 200) == `${n},${255 - n},80`,
              `band ${n} is wrong in a picture of ${image.width} by ${image.height}`,
            );
      }),
  },
  'double-density': {
    page: `<div style="position:absolute;left:900px;top:500px;width:24px;height:24px;background:#f00" onclick="log('hit')"></div>`,
    manual: true,
    run: t =>
      t.withServers(1, async server => {
        await server.call('start_driver', {
          capabilities: { viewport: { width: 1280, height: 720, deviceScaleFactor: 2 } },
        });
        await server.call('act', { ops: [{ type: 'navigate', url: t.home }] });
        const clickIn = image => {
          const { x, y } = image.find('255,0,0');
          return server.call('act', { ops: [{ type: 'click_at', x: x + 8, y: y + 8 }] });
        };
        await clickIn(await picture(server));
        const outputPath = path.join(t.dir, 'dense.png');
        await server.call('act', { ops: [{ type: 'take_screenshot', outputPath }] });
        await clickIn(png(fs.readFileSync(outputPath)));
        await t.logged('hit', 'hit');
      }),
  },
  'two-servers-one-folder': {
    page: '<h1>Shared</h1>',
    manual: true,
    run: t =>
      t.withServers(2, async (one, two) => {
        const open = async server =>
          t.require(
            (await server.call('act', { ops: [{ type: 'navigate', url: t.home }] }, 60_000)).includes('Shared'),
            'no page',
          );
        const named = server => server.call('start_driver', { capabilities: { profile: 'work' } }, 60_000);
        await open(one);
        await open(two);
        for (const server of [one, two]) await server.call('stop_driver');
        await named(one);
        await open(one);
        await t.refuses(() => named(two));
        t.told('profile');
        await crash(t, one);
        await named(two);
        await open(two);
      }),
  },
  'arguments-as-strings': {
    page: `<input id=i aria-label=Note><label><input id=c type=checkbox checked>Urgent</label>${SEND("i.value + '/' + c.checked")}`,
    async run(t) {
      await t.call('snapshot', { max_tokens: '500' });
      await t.call('act', {
        ops: JSON.stringify([
          { type: 'send_keys', ...(await t.ref('Note')), text: '["007"]', timeout: '5000' },
          { type: 'set_checked', ...(await t.ref('Urgent')), checked: 'false' },
        ]),
      });
      await t.call('get_screenshot', { full_page: 'false' });
      await t.click('Send');
      await t.logged('["007"]/false');
    },
  },
};
