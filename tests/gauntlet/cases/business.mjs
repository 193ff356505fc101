// Reductions of public bug reports about ordinary sites, each written afresh. A comment names the report.
// A plain Error thrown here counts as a reported failure: the product did not do the job, but said so.
import crypto from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

const sleep = ms => new Promise(resolve => setTimeout(resolve, ms));
const OUT = '<p id=out></p>';
const GET = `<script>const get = (ms, text = '') => fetch('/slow?ms=' + ms + '&text=' + encodeURIComponent(text)).then(r => r.text());</script>`;
const SAVE = value => `<button onclick="log(${value})">Save</button>`;
const PHONE = '<meta name=viewport content="width=device-width, initial-scale=1">';
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join('');
const bodyOf = async request => new URLSearchParams(Buffer.concat(await request.toArray()).toString());
const attachment =
  (disposition, body, ms = 0) =>
  async (_, response) => {
    await sleep(ms);
    response
      .writeHead(200, { 'content-type': 'text/csv', 'content-disposition': `attachment; ${disposition}` })
      .end(body);
  };

/** The text is there, or else the reply owned up that the page was not finished. */
async function seesOrWarned(t, text) {
  const { reply } = t;
  if (reply.includes(text) || (await t.snapshot()).includes(text)) return;
  if (/still|pending|waiting/i.test(reply)) throw new Error(`not shown, but warned: ${reply}`);
  t.require(false, `"${text}" is not shown, and the reply gave no warning`);
}

/** The snapshot gives these texts in this order. */
async function inOrder(t, ...texts) {
  const snapshot = await t.snapshot();
  const read = texts.filter(text => snapshot.includes(text)).sort((a, b) => snapshot.indexOf(a) - snapshot.indexOf(b));
  t.require(read.join() == texts.join(), `the snapshot reads ${read.join(', ')}; the screen reads ${texts.join(', ')}`);
}

/** Plain text need not have a ref. Where a product can also name it by its words, that is as good. */
async function onText(t, verb, type, text) {
  if (await t.attempt(() => t.ref(text))) return t[verb](text);
  await t.act({ type, by: 'text', value: text });
}

/** The name of the saved file that holds the text. */
async function savedAs(t, text) {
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

/** A page whose server also takes a WebSocket. `answer` gets each short text message, and a function to reply with. */
const withSocket = (page, answer) => (request, _, html) => {
  const { server } = request.socket;
  if (!server.listenerCount('upgrade'))
    server.on('upgrade', ({ headers }, socket) => {
      const accept = crypto
        .createHash('sha1')
        .update(headers['sec-websocket-key'] + '258EAFA5-E914-47DA-95CA-C5AB0DC85B11')
        .digest('base64');
      socket
        .on('error', () => {})
        .unref()
        .write(
          `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
        );
      const reply = text =>
        socket.write(Buffer.concat([Buffer.from([0x81, Buffer.byteLength(text)]), Buffer.from(text)]));
      socket.on(
        'data',
        frame =>
          frame[0] == 0x81 &&
          answer(
            Buffer.from(frame.subarray(6, 6 + (frame[1] & 127)).map((byte, n) => byte ^ frame[2 + (n % 4)])).toString(),
            reply,
          ),
      );
    });
  html(page);
};

async function onPhone(t) {
  await t.call('start_driver', { capabilities: { device: 'Pixel 7' } });
  await t.open();
}

export default {
  // ---- Forms
  // cypress-io/cypress/issues/5662
  'hint-on-blur-moves-the-button': {
    page: `<form onsubmit="log('sent:' + nick.value); return false"><label>Nickname <input id=nick onblur="hint.hidden = false"></label>
      <p id=hint hidden style="margin:12px 0">That nickname is free.</p><div><button>Join</button></div></form>`,
    async run(t) {
      await t.fill('Nickname', 'heron');
      await t.click('Join');
      await t.logged('sent:heron');
    },
  },
  // ls1intum/Artemis/pull/9289
  'submit-enabled-on-blur': {
    page: `<form onsubmit="log('sent:' + code.value); return false"><label>Voucher <input id=code onblur="go.disabled = value.length < 4"></label>
      <button id=go disabled>Redeem</button></form>`,
    async run(t) {
      await t.fill('Voucher', 'MAPLE9');
      await t.click('Redeem');
      await t.logged('sent:MAPLE9');
    },
  },
  // kiesraad/abacus/issues/1487
  'separators-dropped-on-focus': {
    page: `<label>Votes <input id=votes value="12.480" onfocus="value = value.replaceAll('.', '')" onblur="value = Number(value).toLocaleString('nl-NL')"></label>${SAVE('votes.value')}`,
    async run(t) {
      await t.fill('Votes', '3075');
      await t.click('Save');
      await t.logged('3.075');
    },
  },
  // webdriverio/webdriverio/issues/1140
  'emptied-quantity-snaps-back': {
    page: `<label>Parcels <input id=parcels type=number min=1 value=3 oninput="value = Math.max(1, parseInt(value) || 1)"></label>${SAVE('parcels.value')}`,
    async run(t) {
      await t.fill('Parcels', '25');
      await t.click('Save');
      await t.logged('25');
    },
  },
  // microsoft/playwright/issues/33623
  'money-field-writes-its-own-keys': {
    page: `<label>Budget <input id=f role=spinbutton inputmode=decimal value="$40.00"></label>${SAVE('amount')}<script>let amount = 40;
      const put = (text, digitsBefore, inCents) => {
        const [whole, cents = ''] = text.replace(/[^\\d.]/g, '').split('.');
        amount = Number((whole || 0) + '.' + cents.slice(0, 2));
        f.value = amount.toLocaleString('en-US', { style: 'currency', currency: 'USD' });
        let at = 1; for (let seen = 0; seen < digitsBefore; at++) seen += /\\d/.test(f.value[at]) || at > 30;
        f.setSelectionRange(at, at);
      };
      f.onkeypress = e => {
        e.preventDefault();
        const { value, selectionStart: from, selectionEnd: to } = f, point = value.indexOf('.');
        if (e.key == '.') return f.setSelectionRange(point + 1, point + 1);
        if (!/\\d/.test(e.key)) return;
        const head = value.slice(0, from) + e.key;
        put(head + value.slice(to), head.replace(/\\D/g, '').length);
      };
      f.onkeydown = e => { if (/Backspace|Delete/.test(e.key) && f.selectionEnd - f.selectionStart == f.value.length) { e.preventDefault(); f.value = ''; amount = null; } };
      f.oninput = () => f.value = amount == null ? '' : amount.toLocaleString('en-US', { style: 'currency', currency: 'USD' });</script>`,
    async run(t) {
      await t.fill('Budget', '1250.75');
      await t.click('Save');
      await t.logged('1250.75');
    },
  },
  // rubycdp/cuprite/issues/160
  'card-mask-restores-the-caret-late': {
    page: `<iframe title=Payment src="{{other}}/card" width=420 height=80></iframe>`,
    routes: {
      '/card': `<input id=c aria-label="Card number" inputmode=numeric size=24>${SAVE('c.value')}<script>c.oninput = () => {
      const typed = c.value.slice(0, c.selectionStart).replace(/\\D/g, '').length, caret = typed + Math.floor(Math.max(0, typed - 1) / 4);
      c.value = c.value.replace(/\\D/g, '').slice(0, 16).replace(/(....)(?=.)/g, '$1 ');
      requestAnimationFrame(() => c.setSelectionRange(caret, caret));
    };</script>`,
    },
    async run(t) {
      await t.fill('Card number', '4000123456789017');
      await t.click('Save');
      await t.logged('4000 1234 5678 9017');
    },
  },
  // catamphetamine/react-phone-number-input/issues/348
  'phone-keeps-its-country-code': {
    page: `<label>Mobile <input id=tel type=tel value="+1 202 555 0143"></label>${SAVE("tel.value.replaceAll(' ', '')")}<script>tel.oninput = () => {
      const national = tel.value.replace(/^\\+1?/, '').replace(/\\D/g, '').slice(0, 10);
      tel.value = '+1 ' + [national.slice(0, 3), national.slice(3, 6), national.slice(6)].filter(Boolean).join(' ');
    };</script>`,
    async run(t) {
      await t.fill('Mobile', '4155550198');
      await t.click('Save');
      await t.logged('+14155550198');
    },
  },
  // web-infra-dev/midscene/issues/1866
  'second-search-keeps-the-first-chip': {
    page: `<div style="border:1px solid;width:300px"><span id=chips></span><input id=q role=combobox aria-label=Wards aria-controls=list aria-expanded=false></div>
      <ul id=list role=listbox aria-multiselectable=true hidden></ul>${SAVE('chosen.join()')}<script>const chosen = [];
      const draw = () => { chips.textContent = chosen.map(c => c + ' ×').join(' '); list.hidden = !q.value; q.ariaExpanded = !!q.value;
        list.innerHTML = ['Cardiology', 'Maternity', 'Oncology'].filter(w => !chosen.includes(w) && w.toLowerCase().includes(q.value.toLowerCase())).map(w => '<li role=option>' + w).join(''); };
      q.oninput = draw; q.onkeydown = e => { if (/Backspace|Delete/.test(e.key) && !q.value) { chosen.pop(); draw(); } };
      list.onclick = e => { chosen.push(e.target.textContent); q.value = ''; draw(); q.focus(); };</script>`,
    async run(t) {
      await t.fill('Wards', 'card');
      await t.click('Cardiology');
      await t.fill('Wards', 'mat');
      await t.click('Maternity');
      await t.click('Save');
      await t.logged('Cardiology,Maternity');
    },
  },
  // cypress-io/cypress/issues/26155
  'editor-that-draws-from-its-model': {
    page: `<div id=ed contenteditable role=textbox aria-multiline=true aria-label=Description style="border:1px solid;min-height:60px;white-space:pre-wrap">Old wording</div>${SAVE('text')}<script>
      let text = ed.textContent, from = 0, to = 0, timer;
      const offset = (node, at) => { const range = new Range; range.setStart(ed, 0); range.setEnd(node, at); return range.toString().length; };
      const read = range => { if (ed.contains(range?.startContainer)) [from, to] = [offset(range.startContainer, range.startOffset), offset(range.endContainer, range.endOffset)]; };
      const draw = () => { ed.textContent = text; getSelection().collapse(ed.firstChild ?? ed, from); };
      ed.onbeforeinput = e => { e.preventDefault(); read(e.getTargetRanges()[0]);
        const typed = e.data ?? (/Paragraph|LineBreak/.test(e.inputType) ? '\\n' : '');
        text = text.slice(0, from) + typed + text.slice(to); from = to = from + typed.length; draw(); };
      ed.oninput = draw;</script>`,
    async run(t) {
      await t.fill('Description', 'Oak desk, two drawers');
      await t.click('Save');
      await t.logged('Oak desk, two drawers');
    },
  },

  // ---- Pickers
  // mui/mui-x/issues/9165
  'date-in-editable-sections': {
    page: `<div role=group aria-label=Deadline id=g style="border:1px solid;display:inline-block;padding:6px">${[
      ['Month', '03', 12],
      ['Day', '09', 31],
      ['Year', '2029', 9999],
    ]
      .map(
        ([name, now, max]) =>
          `<span role=spinbutton contenteditable inputmode=numeric aria-label=${name} aria-valuemin=1 aria-valuemax=${max} aria-valuenow=${+now}>${now}</span>`,
      )
      .join('/')}</div>${SAVE('g.textContent')}<script>
      const parts = [...g.children]; let query = '';
      for (const [n, part] of parts.entries()) {
        const width = part.textContent.length, show = text => { part.textContent = text; getSelection().selectAllChildren(part); };
        part.onfocus = part.onclick = () => { query = ''; getSelection().selectAllChildren(part); };
        part.oninput = () => {
          const key = part.textContent;
          if (!key) { query = ''; part.ariaValueNow = null; return show(part.ariaLabel[0].repeat(width)); }
          if (!/^\\d+$/.test(key)) return show((part.ariaValueNow ?? '').padStart(width, 0));
          query = +(query + key) > part.ariaValueMax ? key : query + key;
          part.ariaValueNow = +query; show(query.padStart(width, 0));
          if (query.length >= width || query * 10 > part.ariaValueMax) { query = ''; parts[n + 1]?.focus(); }
        };
      }</script>`,
    async run(t) {
      await t.fill('Month', '11');
      await t.fill('Day', '24');
      await t.fill('Year', '2031');
      await t.click('Save');
      await t.logged('11/24/2031');
    },
  },
  // cypress-io/cypress/issues/2926
  'read-only-date-with-a-calendar': {
    page: `<style>#cal td { padding: 6px; cursor: pointer }</style><label>Pick-up <input id=day readonly onclick="cal.hidden = false"></label>${SAVE('day.value')}
      <table id=cal hidden style="position:absolute;background:#fff;border:1px solid"><caption>June</caption>${times(4, week => `<tr>${times(7, n => `<td><div>${week * 7 + n + 1}</div></td>`)}</tr>`)}</table>
      <script>document.addEventListener('click', e => { const cell = e.target.closest('td'); if (cell) { day.value = 'June ' + cell.textContent; cal.hidden = true; } });</script>`,
    async run(t) {
      await t.refuses(() => t.fill('Pick-up', 'June 18'), 'disabled');
      await t.click('Pick-up');
      // A cell's ref may stand before its text, where a search by name would find the next cell's.
      const before = /cell \[(e\d+)\] 18\b/.exec(await t.snapshot());
      await t.click(before ? { ref: before[1] } : '18');
      await t.click('Save');
      await t.logged('June 18');
    },
  },
  // ant-design/ant-design/issues/57892
  'options-with-a-role-are-not-the-ones-shown': {
    page: `<div id=box style="position:relative;width:200px;height:30px;border:1px solid;cursor:pointer"><input id=q role=combobox type=search readonly aria-label=Carrier aria-haspopup=listbox aria-controls=ghost aria-expanded=false
      style="position:absolute;inset:0;opacity:0;cursor:pointer"><span id=shown>Choose</span></div>
      <div id=pop hidden style="position:absolute;width:200px;background:#fff;border:1px solid"><div id=ghost role=listbox style="height:0;width:0;overflow:hidden">
      <div role=option id=o0 aria-label="Road freight" aria-selected=false>1</div><div role=option id=o1 aria-label="Rail freight" aria-selected=false>2</div></div>
      ${['Road freight', 'Rail freight', 'Sea freight', 'Air freight'].map(name => `<div class=item title="${name}" aria-selected=false style="padding:5px;cursor:pointer"><div>${name}</div></div>`).join('')}</div><script>
      const show = on => { pop.hidden = !on; q.ariaExpanded = on; on ? q.setAttribute('aria-activedescendant', 'o0') : q.removeAttribute('aria-activedescendant'); };
      box.onmousedown = () => show(pop.hidden); pop.onmousedown = e => e.preventDefault();
      pop.onclick = e => { log(shown.textContent = e.target.closest('.item').title); show(false); };</script>`,
    async run(t) {
      await t.select('Carrier', 'Sea freight');
      await t.logged('Sea freight');
    },
  },
  // microsoft/playwright/issues/14734
  'option-far-down-a-windowed-list': {
    page: `<button id=b role=combobox aria-label="Year of birth" aria-haspopup=listbox aria-controls=list aria-expanded=false>Choose</button>
      <div id=list role=listbox hidden style="height:200px;width:140px;overflow:auto;border:1px solid"><div id=rows style="position:relative;height:2500px"></div></div><script>
      const draw = () => { const first = Math.floor(list.scrollTop / 25); rows.innerHTML = Array.from({ length: Math.min(10, 100 - first) }, (_, n) => first + n)
        .map(n => '<div role=option style="position:absolute;height:25px;width:100%;top:' + n * 25 + 'px">' + (2020 - n) + '</div>').join(''); };
      b.onclick = () => { b.ariaExpanded = !(list.hidden = !list.hidden); draw(); }; list.onscroll = draw;
      list.onclick = e => { log(b.textContent = e.target.textContent); list.hidden = true; b.ariaExpanded = false; };</script>`,
    async run(t) {
      await t.select('Year of birth', '1968');
      await t.logged('1968');
    },
  },
  // goodwill/capybara-select2/issues/30
  'remote-search-needs-three-letters': {
    page: `${GET}<label for=real>Supplier</label> <select id=real aria-hidden=true tabindex=-1 style="position:absolute;width:1px;height:1px;clip:rect(0 0 0 0)" onchange="log(value)"></select>
      <span id=face role=combobox tabindex=0 aria-haspopup=true aria-expanded=false aria-label=Supplier style="display:inline-block;width:200px;border:1px solid">Choose</span><script>
      const shut = () => { window.drop?.remove(); face.ariaExpanded = false; face.removeAttribute('aria-owns'); }; let timer;
      face.onmousedown = e => {
        e.preventDefault(); if (window.drop) return shut();
        document.body.insertAdjacentHTML('beforeend', '<div id=drop style="position:absolute;border:1px solid;background:#fff"><input id=q type=search role=searchbox aria-controls=found><ul id=found role=listbox></ul></div>');
        const note = text => found.innerHTML = '<li role=option aria-disabled=true>' + text;
        face.ariaExpanded = true; face.setAttribute('aria-owns', 'found'); note('Type three letters or more'); q.focus();
        q.oninput = () => { clearTimeout(timer); if (q.value.length < 3) return note('Type three letters or more'); note('Searching…');
          timer = setTimeout(async () => { const term = q.value.toLowerCase(); await get(500);
            found.innerHTML = ['Northgate Paper', 'Northgate Paper Mills', 'Norwood Inks'].filter(name => name.toLowerCase().includes(term)).map(name => '<li role=option>' + name).join(''); }, 250); };
        found.onmouseup = ({ target }) => { if (target.ariaDisabled) return; real.replaceChildren(new Option(face.textContent = target.textContent)); real.dispatchEvent(new Event('change')); shut(); };
      };</script>`,
    async run(t) {
      await t.select('Supplier', 'Northgate Paper');
      await t.logged('Northgate Paper');
    },
  },
  // open-metadata/OpenMetadata/pull/32506
  'list-closes-on-any-scroll': {
    page: `<div style="height:1800px">Rule details</div><button id=b aria-haspopup=listbox aria-expanded=false aria-label=Severity>Choose</button><div style="height:900px"></div>
      <div id=list role=listbox hidden style="position:fixed;background:#fff;border:1px solid">${['Minor', 'Major', 'Critical'].map(name => `<div role=option style="padding:6px">${name}</div>`).join('')}</div><script>
      const show = on => { list.hidden = !on; b.ariaExpanded = on; const box = b.getBoundingClientRect(); list.style.top = (box.bottom + 100 > innerHeight ? box.top - 95 : box.bottom) + 'px'; };
      b.onpointerdown = () => show(list.hidden); addEventListener('scroll', () => show(false), true);
      list.onclick = e => { log(b.textContent = e.target.textContent); show(false); };</script>`,
    async run(t) {
      await t.click('Severity');
      await t.click('Critical');
      await t.logged('Critical');
    },
  },
  // selenide/selenide/issues/167
  'dependent-select-is-redrawn': {
    page: `${GET}<div id=panel></div><script>const towns = { '': [], Norway: ['Bergen', 'Oslo'], Portugal: ['Braga', 'Porto'] };
      const options = (names, chosen) => names.map(name => '<option' + (name == chosen ? ' selected>' : '>') + name).join('');
      const draw = country => { panel.innerHTML = '<label>Country <select id=c>' + options(Object.keys(towns), country) + '</select></label><label>Town <select id=w>' + options(['', ...towns[country]]) + '</select></label>';
        c.onchange = () => setTimeout(async () => draw(await get(600, c.value))); w.onchange = () => log(c.value + '/' + w.value); }; draw('');</script>`,
    async run(t) {
      await t.select('Country', 'Portugal');
      await t.select('Town', 'Porto');
      await t.logged('Portugal/Porto');
    },
  },
  // microsoft/playwright/issues/23618
  'native-list-left-open': {
    page: `<label>Period <select onchange="log(value)"><option>Daily<option>Weekly<option>Yearly</select></label><div style="height:1500px"></div><button onclick="log('run')">Run report</button>`,
    async run(t) {
      await t.click('Period');
      await t.select('Period', 'Yearly');
      await t.click('Run report');
      await t.logged('Yearly', 'run');
    },
  },
  // microsoft/playwright-mcp/issues/568
  'options-outside-the-modal': {
    page: `<main aria-hidden=true><h1>Staff</h1></main><div id=layer style="position:fixed;inset:0;pointer-events:none"><div style="position:absolute;inset:0;background:#0006;pointer-events:auto"></div>
      <div role=dialog aria-modal=true aria-label="New colleague" style="position:absolute;left:300px;top:100px;padding:30px;background:#fff;pointer-events:auto">
      <div id=s role=combobox tabindex=0 aria-label=Team aria-haspopup=listbox aria-expanded=false style="border-bottom:1px solid;width:160px">None</div>${SAVE('s.textContent')}</div></div><script>
      s.onclick = () => { s.ariaExpanded = true;
        layer.insertAdjacentHTML('beforeend', '<div id=pane style="position:absolute;inset:0;pointer-events:auto"><div role=listbox style="position:absolute;left:330px;top:150px;width:160px;background:#eee">' +
          ['Finance', 'Legal', 'Logistics'].map(name => '<div role=option style="padding:8px">' + name + '</div>').join('') + '</div></div>');
        pane.animate({ opacity: [0, 1] }, 120);
        pane.onclick = async e => { if (e.target.role == 'option') s.textContent = e.target.textContent; s.ariaExpanded = false; await pane.animate({ opacity: 0 }, 125).finished; pane.remove(); }; };</script>`,
    async run(t) {
      await t.click('Team');
      await t.click('Logistics');
      await t.click('Save');
      await t.logged('Logistics');
    },
  },

  // ---- Tables
  // cypress-io/cypress/issues/8021
  'rows-sorted-by-transform': {
    page: `<div role=grid aria-label=Stock><div role=row aria-rowindex=1><span role=columnheader>Item</span> <span role=columnheader><button id=b>Price</button></span></div>
      <div role=rowgroup id=rows style="position:relative;height:90px">${[
        ['Kettle', 45],
        ['Toaster', 19],
        ['Blender', 32],
      ]
        .map(
          ([name, price], n) =>
            `<div role=row aria-rowindex=${n + 2} style="position:absolute;transform:translateY(${n * 30}px)"><span role=gridcell>${name}</span> <span role=gridcell>${price}</span></div>`,
        )
        .join('')}</div></div><script>
      b.onclick = () => { [...rows.children].sort((x, y) => x.lastChild.textContent - y.lastChild.textContent).forEach((row, n) => { row.ariaRowIndex = n + 2; row.style.transform = 'translateY(' + n * 30 + 'px)'; }); log('sorted'); };</script>`,
    async run(t) {
      await t.click('Price');
      await t.logged('sorted');
      await inOrder(t, 'Toaster', 'Blender', 'Kettle');
    },
  },
  // kpmck/ag-grid-testing/issues/60
  'pinned-column-splits-the-rows': {
    page: `<div role=grid aria-label=Accounts style="display:flex">${[
      [['Alder Ltd'], ['Birch Ltd'], ['Cedar Ltd']],
      [
        ['Settled', '120'],
        ['Overdue', '870'],
        ['Disputed', '45'],
      ],
    ]
      .map(
        (rows, side) =>
          `<div role=rowgroup>${rows
            .map(
              (cells, n) =>
                `<div role=row aria-rowindex=${n + 1} style="display:flex;height:30px">${cells
                  .map(
                    (cell, m) => `<div role=gridcell aria-colindex=${side + m + 1} style="width:120px">${cell}</div>`,
                  )
                  .join('')}</div>`,
            )
            .join('')}</div>`,
      )
      .join('')}</div>`,
    run: t => inOrder(t, 'Alder Ltd', 'Settled', 'Birch Ltd', 'Overdue', 'Cedar Ltd', 'Disputed'),
  },
  // e2e-test-quest/uuv/issues/1078
  'cell-edited-in-place': {
    page: `<div role=grid id=g aria-label=Fleet>${[
      ['Van', '48200'],
      ['Truck', '91350'],
    ]
      .map(
        cells =>
          `<div role=row style="display:flex">${cells.map(cell => `<div role=gridcell tabindex=-1 style="width:160px;height:28px">${cell}</div>`).join('')}</div>`,
      )
      .join('')}</div><script>
      g.ondblclick = ({ target: cell }) => {
        if (cell.role != 'gridcell') return;
        const old = cell.textContent, field = Object.assign(document.createElement('input'), { value: old, ariaLabel: 'Cell editor' });
        const end = text => { field.onblur = null; cell.textContent = text; cell.focus(); };
        field.onblur = () => end(old); field.onkeydown = e => { if (e.key == 'Enter') { log(old + '>' + field.value); end(field.value); } };
        cell.replaceChildren(field); field.select(); field.focus();
      };</script>`,
    async run(t) {
      await onText(t, 'doubleClick', 'double_click', '91350');
      await t.fill('Cell editor', '92010');
      await t.press('Enter');
      await t.logged('91350>92010');
    },
  },
  // Talend/ui/pull/763
  'row-action-shown-on-hover': {
    page: `<style>td { padding: 8px 30px } td button { visibility: hidden } tr:hover button { visibility: visible }</style>
      <table>${times(40, n => `<tr><td>Dataset ${101 + n}</td><td><button onclick="log(${101 + n})">Archive</button></td></tr>`)}</table>`,
    async run(t) {
      await onText(t, 'hover', 'hover', 'Dataset 133');
      await t.click('Archive');
      await t.logged('133');
    },
  },

  // ---- Signing in
  // cypress-io/cypress/issues/26020
  'sign-in-through-another-site': {
    page: `<a href=/start>Company sign-in</a>`,
    routes: {
      '/start': (request, response) =>
        response.writeHead(302, { location: `http://localhost:${request.socket.localPort}/provider` }).end(),
      '/provider': `<form method=post action=/assert><label>Staff number <input name=who></label><button>Continue</button></form>`,
      '/assert': async (request, _, html) =>
        html(
          `<body onload="document.forms[0].submit()"><form method=post action="{{home}}/callback"><input type=hidden name=who value="${(await bodyOf(request)).get('who')}"></form>`,
        ),
      '/callback': async (request, _, html) =>
        html(
          `${GET}One moment<script>get(500, '${(await bodyOf(request)).get('who')}').then(who => { sessionStorage.who = who; location.replace('/desk'); });</script>`,
        ),
      '/desk': `${GET}${OUT}<script>get(400, 'Desk of ' + sessionStorage.who).then(text => log(out.textContent = text));</script>`,
    },
    async run(t) {
      await t.click('Company sign-in');
      await t.fill('Staff number', 'S204');
      await t.click('Continue');
      await seesOrWarned(t, 'Desk of S204');
      await t.logged('Desk of S204');
    },
  },
  // microsoft/playwright/issues/12515
  'password-step-slides-in': {
    page: `${GET}<form id=f style="width:320px;overflow:hidden"><div id=step><label>Account <input id=who></label>
      <input type=password aria-hidden=true tabindex=-1 placeholder=Password style="position:fixed;right:0;bottom:0;width:0;height:0;opacity:0"><button>Next</button></div></form><script>
      f.onsubmit = async e => {
        e.preventDefault(); if (window.pass) return log('in:' + pass.value);
        await get(300); await step.animate({ transform: 'translateX(-200px)', opacity: 0 }, 250).finished;
        step.innerHTML = '<input id=pass type=password placeholder=Password><button>Sign in</button>';
        await step.animate({ transform: ['translateX(200px)', 'none'], opacity: [0, 1] }, 400).finished;
        pass.value = ''; pass.focus();
      };</script>`,
    async run(t) {
      await t.fill('Account', 'clerk7');
      await t.click('Next');
      await t.fill('Password', 'plum-tree-4');
      await t.click('Sign in');
      await t.logged('in:plum-tree-4');
    },
  },
  // puppeteer/puppeteer/issues/9856
  'link-to-a-basic-challenge': {
    page: `<a href=/staging>Preview site</a><button onclick="log('hit')">Carry on</button>`,
    routes: {
      '/staging': (_, response) =>
        response
          .writeHead(401, { 'www-authenticate': 'Basic realm="preview"', 'content-type': 'text/html' })
          .end('<h1>Members only</h1>'),
    },
    async run(t) {
      await t.within(8000, () => t.attempt(() => t.click('Preview site')));
      t.require(
        /\b401\b|auth|credentials/i.test(t.reply),
        `the reply does not say that a password is wanted: ${t.reply}`,
      );
      await t.open();
      await t.click('Carry on');
      await t.logged('hit');
    },
  },

  // ---- Frames and navigation
  // dbalatero/cypress-plugin-stripe-elements/issues/6
  'bank-challenge-in-nested-frames': {
    page: `${GET}<button id=pay>Pay now</button>${OUT}<script>
      pay.onclick = async () => { await get(300); document.body.insertAdjacentHTML('beforeend', '<iframe id=veil src="{{other}}/veil" style="position:fixed;inset:0;width:100%;height:100%;border:0"></iframe>'); };
      onmessage = async e => { veil.remove(); log(out.textContent = await get(600, 'Order ' + e.data)); };</script>`,
    routes: {
      '/veil': `<body style="background:#0008"><iframe name=bank style="margin:80px 300px;background:#fff" width=400 height=300></iframe>
        <form method=post target=bank action="{{home}}/bank"></form><script>document.forms[0].submit();</script>`,
      '/bank': async (_, __, html) => {
        await sleep(400);
        html(`<form method=post action="{{other}}/done"><button>Approve payment</button></form>`);
      },
      '/done': `<script>top.postMessage('confirmed', '*');</script>`,
    },
    async run(t) {
      await t.click('Pay now');
      await t.click('Approve payment');
      await seesOrWarned(t, 'Order confirmed');
      await t.logged('Order confirmed');
    },
  },
  'messages-go-to-and-fro-between-sites': {
    page: `${GET}<iframe title=Card src="{{other}}/card"></iframe>${OUT}<script>
      onmessage = async ({ data, source }) => data < 5 ? source.postMessage(data + 1, '*') : out.textContent = await get(300, 'Card saved');</script>`,
    routes: {
      '/card': `<button onclick="top.postMessage(0, '*')">Save card</button><script>onmessage = e => top.postMessage(e.data + 1, '*');</script>`,
    },
    async run(t) {
      await t.click('Save card');
      await seesOrWarned(t, 'Card saved');
    },
  },
  // puppeteer/puppeteer/issues/10592
  'frame-sends-the-whole-page-away': {
    page: `<h1>Booking</h1><iframe title=Slots src="{{other}}/widget"></iframe>`,
    routes: {
      '/widget': `${GET}<button onclick="log('hit'); get(300).then(() => top.location = '{{home}}/booked')">Take this slot</button>`,
      '/booked': async (_, __, html) => {
        await sleep(400);
        html('<h1>Slot is yours</h1>');
      },
    },
    async run(t) {
      await t.click('Take this slot');
      await seesOrWarned(t, 'Slot is yours');
      await t.logged('hit');
    },
  },
  // teamcapybara/capybara/issues/2651
  'form-sent-by-fetch-swaps-the-body': {
    page: `<form method=post action=/requests><label>Reason <input name=reason></label><button>Request access</button></form><script>
      addEventListener('submit', async e => {
        e.preventDefault(); e.submitter.disabled = true;
        const response = await fetch(e.target.action, { method: 'POST', body: new URLSearchParams(new FormData(e.target)) }), next = new DOMParser().parseFromString(await response.text(), 'text/html');
        await new Promise(requestAnimationFrame); history.pushState({}, '', response.url); await new Promise(requestAnimationFrame); document.body.replaceWith(next.body);
      });</script>`,
    routes: {
      '/requests': async (_, response) => {
        await sleep(700);
        response.writeHead(303, { location: '/requests/58' }).end();
      },
      '/requests/58': async (_, __, html) => {
        await sleep(500);
        html(`<h1>Request 58 is open</h1><button onclick="log('hit')">Withdraw</button>`);
      },
    },
    async run(t) {
      await t.fill('Reason', 'audit');
      await t.click('Request access');
      t.told('/requests/58');
      await t.sees('Request 58 is open');
      await t.click('Withdraw');
      await t.logged('hit');
    },
  },
  // alumnium-hq/alumnium/issues/137
  'twin-link-in-a-closed-drawer': {
    page: `<nav style="position:fixed;top:0;bottom:0;left:0;width:260px;transform:translateX(-100%);background:#eee"><a href=#m onclick="log('drawer')">Log in</a></nav>
      <header style="text-align:right"><a href=#d onclick="log('header')">Log in</a></header>`,
    async run(t) {
      await t.click('Log in');
      await t.logged('header');
    },
  },

  // ---- Waiting
  // microsoft/playwright/issues/22417
  'answer-comes-over-a-socket': {
    page: withSocket(
      `<button onclick="live.send('quote')">Get a quote</button>${OUT}<script>const live = new WebSocket('ws://' + location.host); live.onmessage = e => log(out.textContent = e.data);</script>`,
      (_, reply) => setTimeout(reply, 1500, 'Premium is 312'),
    ),
    async run(t) {
      await sleep(300);
      await t.click('Get a quote');
      await seesOrWarned(t, 'Premium is 312');
      await t.logged('Premium is 312');
    },
  },
  // phoenixframework/phoenix_live_view/issues/2497
  'page-is-dead-until-its-socket-joins': {
    page: withSocket(
      `<button id=b>New entry</button><script>const live = new WebSocket('ws://' + location.host); live.onopen = () => live.send('join'); live.onmessage = () => b.onclick = () => log('hit');</script>`,
      (_, reply) => setTimeout(reply, 1500, 'joined'),
    ),
    async run(t) {
      await t.click('New entry');
      await t.logged('hit');
    },
  },
  // cypress-io/cypress/issues/3175
  'modal-ignores-close-while-fading': {
    page: `<button id=b>Show terms</button><div id=m role=dialog aria-modal=true aria-label=Terms hidden style="position:fixed;inset:0;background:#0007;opacity:0;transition:opacity .5s">
      <div style="margin:100px auto;width:300px;padding:20px;background:#fff">Goods stay ours until paid for. <button id=x>Dismiss</button></div></div><script>let busy;
      b.onclick = () => { busy = true; setTimeout(() => { m.hidden = false; m.offsetWidth; m.style.opacity = 1; }, 150); }; m.ontransitionend = () => busy = false;
      x.onclick = () => { if (!busy) { m.hidden = true; log('closed'); } };</script>`,
    async run(t) {
      await t.click('Show terms');
      await t.click('Dismiss');
      await t.logged('closed');
    },
  },
  // tinyhumansai/opencompany/issues/1303
  'toast-lingers-under-the-pointer': {
    page: `<div style="position:fixed;right:20px;bottom:20px"><button id=a>Apply</button> <button onclick="log('hit')">Publish</button></div>
      <div id=toast role=status hidden style="position:fixed;right:10px;bottom:10px;width:300px;height:60px;background:#cfc">Changes applied</div><script>let timer;
      const count = () => timer = setTimeout(() => toast.hidden = true, 3000);
      a.onclick = () => { toast.hidden = false; count(); }; toast.onmouseenter = () => clearTimeout(timer); toast.onmouseleave = count;</script>`,
    async run(t) {
      await t.click('Apply');
      await t.click('Publish');
      await t.logged('hit');
    },
  },

  // ---- Files
  // microsoft/playwright/issues/38755
  'same-file-given-twice': {
    page: `<label>Price list <input id=f type=file></label>${OUT}<script>f.onchange = async () => { const [file] = f.files; f.value = ''; log(out.textContent = 'Imported ' + await file.text()); };</script>`,
    async run(t) {
      await t.upload('Price list', 'prices.csv', 'draft');
      await t.logged('Imported draft');
      await t.upload('Price list', 'prices.csv', 'corrected');
      await t.logged('Imported draft', 'Imported corrected');
    },
  },
  // microsoft/playwright/issues/15555
  'two-files-from-one-click': {
    page: `${GET}<button id=b>Get documents</button><script>b.onclick = async () => { for (const href of ['/invoice', '/label']) { await get(250); Object.assign(document.createElement('a'), { href, download: '' }).click(); } };</script>`,
    routes: {
      '/invoice': attachment('filename=invoice-31.csv', 'net,gross'),
      '/label': attachment('filename=label-31.csv', 'street,town'),
    },
    async run(t) {
      await t.click('Get documents');
      t.told('invoice-31.csv');
      t.told('label-31.csv');
      await savedAs(t, 'net,gross');
      await savedAs(t, 'street,town');
    },
  },
  // browser-use/browser-use/issues/3722
  'export-posted-to-a-hidden-frame': {
    page: `<form method=post action=/export target=sink onsubmit="log('asked')"><button>Export ledger</button></form><iframe name=sink hidden></iframe>`,
    routes: { '/export': attachment('filename=ledger.csv', 'debit,credit', 1800) },
    async run(t) {
      await t.click('Export ledger');
      if (!t.reply.includes('ledger.csv') && /still|pending|waiting/i.test(t.reply))
        throw new Error(`no file yet, but warned: ${t.reply}`);
      t.told('ledger.csv');
      await savedAs(t, 'debit,credit');
      await t.logged('asked');
    },
  },

  // ---- Reading, and other languages
  // mozilla/geckodriver/issues/1879
  'words-drawn-by-the-style-sheet': {
    page: `<style>.gone::after { content: "Sold out" } .owed::before { content: "-" }</style><ul><li>Linen shirt <span class=gone></span></li><li>Balance <span class=owed>35.20</span></li></ul>`,
    async run(t) {
      await t.sees('Sold out');
      await t.sees('-35.20');
    },
  },
  // microsoft/playwright-dotnet/issues/3182
  'download-with-an-accented-name': {
    page: `<a href=/f>Übersicht laden</a>`,
    routes: { '/f': attachment(`filename*=UTF-8''${encodeURIComponent('Gebühren_März.csv')}`, 'Betrag;Datum') },
    async run(t) {
      await t.click('Übersicht laden');
      const name = await savedAs(t, 'Betrag;Datum');
      t.require(/Gebühren.März/.test(name.normalize()), `saved as "${name}"`);
    },
  },
  // cypress-io/cypress/issues/16045
  'option-with-hard-spaces': {
    page: `<label>Konto <select onchange="log(value)"><option value=0>Erlöse<option value=4400>&nbsp;&nbsp;&nbsp;4400&nbsp;Erlöse (19&nbsp;%)<option value=4300>&nbsp;&nbsp;&nbsp;4300&nbsp;Erlöse (7&nbsp;%)</select></label>`,
    async run(t) {
      await t.select('Konto', '4300 Erlöse (7 %)');
      await t.logged('4300');
    },
  },
  // cypress-io/cypress/issues/6959
  'french-price-checked-with-plain-spaces': {
    page: `${OUT}<button onclick="log('hit')">Confirmer&#8239;?</button><script>out.textContent = 'Total\\u00a0: ' + (1234.5).toLocaleString('fr-FR', { style: 'currency', currency: 'EUR' });</script>`,
    async run(t) {
      await t.act(
        { type: 'expect', text: 'Total : 1 234,50 €', timeout: 500 },
        { type: 'expect', text: '1\u202f234,50\u00a0€', timeout: 500 },
        { type: 'click_element', by: 'text', value: 'Confirmer ?' },
      );
      await t.logged('hit');
    },
  },

  // ---- Phones
  // vercel-labs/agent-browser/issues/1971
  'phone-page-wider-than-the-screen': {
    manual: true,
    page: `${PHONE}<div style="width:900px;height:40px;background:#ddd">A wide table</div>${times(60, n => `<button style="display:block;height:44px;width:200px" onclick="log(${n})">Stop ${n}.</button>`)}`,
    async run(t) {
      await onPhone(t);
      await t.click('Stop 57.');
      await t.click('Stop 31.');
      await t.logged('57', '31');
    },
  },
  // microsoft/playwright/issues/2426
  'phone-button-hears-only-touches': {
    manual: true,
    page: `${PHONE}<div id=b style="padding:16px;background:#fc0">Check in</div><script>b.addEventListener('touchend', e => { e.preventDefault(); log('hit'); });</script>`,
    async run(t) {
      await onPhone(t);
      await onText(t, 'click', 'click_element', 'Check in');
      await t.logged('hit');
    },
  },
  // getgauge/taiko/issues/411
  'phone-swipe-removes-a-row': {
    manual: true,
    page: `${PHONE}<div id=row role=button style="padding:20px;background:#eee;touch-action:pan-y">Buy stamps</div><script>let from;
      row.addEventListener('touchstart', e => from = e.touches[0].clientX); row.addEventListener('touchmove', e => row.style.translate = e.touches[0].clientX - from + 'px');
      row.addEventListener('touchend', e => { row.style.translate = ''; if (from - e.changedTouches[0].clientX > 100) { row.remove(); log('removed'); } });</script>`,
    async run(t) {
      await onPhone(t);
      await t.act({ type: 'drag_and_drop', ...(await t.ref('Buy stamps')), dx: -160, dy: 0 });
      await t.logged('removed');
    },
  },
};
