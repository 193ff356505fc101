// Faults met in real applications, reduced. Every page is written from scratch; the comment names where it was seen.
import { SEND } from '../support/pages.mjs';

const script = source => (_, response) => response.setHeader('content-type', 'text/javascript').end(source);

// A notebook cell: Enter breaks the line, Shift+Enter runs it and leaves the cell, and outside a cell letters are commands.
const NOTEBOOK = `<div id=e contenteditable=plaintext-only role=textbox aria-multiline=true aria-label=Cell style="white-space:pre;border:1px solid"></div>
  ${SEND("'cell ' + JSON.stringify(e.innerText.trimEnd())")}<script>let deleted;
  e.onkeydown = k => { k.stopPropagation(); if (k.key == 'Enter' && k.shiftKey) { k.preventDefault(); log('ran the cell'); e.blur(); } };
  onkeydown = k => { if (k.key == 'x' && !deleted) log(deleted = 'cut a cell'); };</script>`;
const fillsCell = text => async t => {
  await t.attempt(() => t.fill('Cell', text));
  await t.click('Send');
  await t.logged(`cell ${JSON.stringify(text)}`);
};

const CODE = 'def f(a):\n    # halve it\n    return a / 2\nprint(f(4))';
const keepsLayout = text => /halve it(\n|\\n)/.test(text) && text.includes('    return');

export default {
  // JupyterLab. "\n" is sent as Shift+Enter, and the rest goes to the notebook as shortcuts.
  'newline-runs-the-cell': { page: NOTEBOOK, run: fillsCell('t = 0\nx = t + 1') },
  // In the last cell, running it opens a new one. Then the reply is "filled", though the cell holds only the first line.
  'newline-runs-the-last-cell': {
    page:
      NOTEBOOK.replace('e.blur()', 'next.hidden = false; next.focus()') +
      '<div id=next hidden contenteditable role=textbox aria-label=Below onkeydown="event.stopPropagation()"></div>',
    async run(t) {
      await t.fill('Cell', 't = 0\ny = t + 1');
      await t.click('Send');
      await t.logged('cell "t = 0\\ny = t + 1"');
    },
  },
  'newline-runs-the-cell-long-text': { page: NOTEBOOK, run: fillsCell(`title = "${'a'.repeat(100)}"\nx = len(title)`) },

  // JupyterLab. The rest of the text must not be typed elsewhere. Here no newline is involved.
  'focus-leaves-while-typing': {
    page: `<div id=e contenteditable role=textbox aria-label=Cell style="border:1px solid"></div><script>let told;
      e.onkeydown = k => k.stopPropagation();
      e.oninput = () => { if (e.textContent.endsWith(';')) e.blur(); };
      onkeydown = k => { if (k.key == 'x' && !told) log(told = 'cut a cell'); };</script>`,
    async run(t) {
      await t.attempt(() => t.fill('Cell', 'a; x'));
      await t.logged();
    },
  },

  // JupyterLab's terminal. The field hands each key on and stays empty, so tiller sends the whole command again.
  'terminal-gets-the-command-twice': {
    page: `<textarea id=i aria-label="Terminal input"></textarea>${SEND('line')}<script>let line = '';
      i.onkeydown = k => { if (k.key.length == 1 && !k.ctrlKey) line += k.key; if (k.key != 'Tab') k.preventDefault(); };
      i.oninput = k => { line += k.data ?? ''; i.value = ''; };</script>`,
    async run(t) {
      await t.attempt(() => t.fill('Terminal input', 'make clean'));
      await t.click('Send');
      await t.logged('make clean');
    },
  },

  // Monaco in Node-RED and Gitea. Input goes through a 1-pixel textarea under the drawn text.
  'editor-with-one-pixel-textarea': {
    page: `<div style="position:relative;overflow:hidden;width:400px;height:100px;border:1px solid" onmousedown="event.preventDefault(); i.focus()">
      <textarea id=i aria-label="Editor content" oninput="v.textContent = value"
        style="position:absolute;left:40px;top:0;width:1px;height:1px;padding:0;border:0;margin:0;resize:none;overflow:hidden">old</textarea>
      <pre id=v aria-hidden=true style="position:absolute;inset:0;margin:0;background:#fff">old</pre></div>${SEND('i.value')}`,
    async run(t) {
      await t.fill('Editor content', 'x = 2');
      await t.click('Send');
      await t.logged('x = 2');
    },
  },

  // Monaco 0.54. Input goes through an EditContext on a div of no width.
  'editor-with-edit-context': {
    page: `<div style="position:relative;width:400px;height:100px;border:1px solid" onmousedown="event.preventDefault(); i.focus()">
      <div id=i role=textbox tabindex=0 aria-multiline=true aria-label="Editor content" style="position:absolute;width:0;height:19px"></div>
      <pre id=v aria-hidden=true></pre></div>${SEND('c.text')}
      <script>const c = i.editContext = new EditContext(); c.ontextupdate = () => { v.textContent = c.text; };</script>`,
    async run(t) {
      await t.fill('Editor content', 'x = 2');
      await t.click('Send');
      await t.logged('x = 2');
    },
  },

  // Monaco 0.54. The code on screen is aria-hidden, so the editor reads as empty.
  'editor-text-is-aria-hidden': {
    page: `<div role=code><div role=textbox tabindex=0 aria-label="Editor content" style="width:0;height:19px"></div>
      <div aria-hidden=true><div>old = 1</div><div>print(old)</div></div></div>`,
    run: t => t.sees('print(old)'),
  },

  // Monaco and CodeMirror. Enter indents, so typed code becomes a staircase; nothing offers to insert text as it is.
  'editor-indents-typed-lines': {
    page: `<textarea id=i aria-label=Code rows=6></textarea>${SEND('i.value')}<script>
      i.onkeydown = k => { if (k.key != 'Enter') return; k.preventDefault();
        const last = i.value.split('\\n').pop();
        document.execCommand('insertText', false, '\\n' + /^ */.exec(last)[0] + (last.endsWith(':') ? '    ' : '')); };</script>`,
    async run(t) {
      await t.fill('Code', CODE);
      await t.click('Send');
      await t.logged(CODE);
    },
  },

  // Python's manual, Gitea's file view and diff, Jupyter's output. Code becomes one line, and a comment swallows the rest.
  'pre-in-snapshot': {
    page: `<pre>${CODE}</pre>`,
    async run(t) {
      const shown = await t.snapshot();
      t.require(keepsLayout(shown), `the code lost its layout: ${shown.split('\n').pop()}`);
    },
  },
  'pre-in-get-element-text': {
    page: `<pre>${CODE}</pre>`,
    async run(t) {
      await t.act({ type: 'get_element_text', by: 'css', value: 'pre' });
      t.require(keepsLayout(t.reply), `the code lost its layout: ${t.reply.split(': "').pop()}`);
    },
  },

  // Gitea's diff. The + and - are generated content, and are dropped, though line numbers made the same way are kept.
  'diff-signs': {
    page: `<style>i::before { content: attr(data-sign) }</style><table>
      <tr><td><i data-sign=-></i><td>debug = True<tr><td><i data-sign=+></i><td>debug = False</table>`,
    async run(t) {
      t.require(/\+.*debug = False/s.test(await t.snapshot()), 'nothing tells the added line from the removed one');
    },
  },

  // Gitea. The account menu, "Create…" and each comment's menu are focusable role=menu elements holding an icon.
  'icon-menu-trigger-is-missing': {
    page: `<nav><a href=#>Home</a> <div role=menu tabindex=0 aria-label=Account aria-expanded=false style="cursor:pointer;width:30px" onclick="log('opened')">
      <svg aria-hidden=true width=16 height=16><circle cx=8 cy=8 r=8 /></svg><div hidden><a role=menuitem href=#out>Sign out</a></div></div></nav>`,
    async run(t) {
      await t.click('Account');
      await t.logged('opened');
    },
  },
  'text-menu-trigger-has-no-ref': {
    page: `<div role=menu tabindex=0 aria-expanded=false style="cursor:pointer;width:90px" onclick="log('opened')">Add File
      <div hidden><a role=menuitem href=#new>New File</a></div></div>`,
    async run(t) {
      await t.click('Add File');
      await t.logged('opened');
    },
  },

  // Gitea, on every page once signed in. The worker's script has loaded, but is "still pending" for the whole 3 s.
  'shared-worker-costs-three-seconds': {
    manual: true,
    page: `<a href=/next>Next</a>`,
    routes: {
      '/next': `<h1>Arrived</h1><script>new SharedWorker('/w.js').port.start()</script>`,
      '/w.js': script('onconnect = () => {};'),
    },
    async run(t) {
      await t.open();
      await t.click('Next');
      t.require(
        !/still pending.*w\.js/.test(t.reply),
        `waited for a loaded script: ${/still pending.*/.exec(t.reply)}`,
      );
    },
  },
  // Node-RED, on opening a node's editor.
  'dedicated-worker-costs-three-seconds': {
    page: `<button onclick="const s = document.createElement('script'); s.src = '/boot.js'; document.head.append(s)">Edit</button>`,
    routes: {
      '/boot.js': script(`new Worker('/w.js').postMessage(1)`),
      '/w.js': script('onmessage = () => postMessage(2);'),
    },
    async run(t) {
      await t.click('Edit');
      t.require(
        !/still pending.*w\.js/.test(t.reply),
        `waited for a loaded script: ${/still pending.*/.exec(t.reply)}`,
      );
    },
  },

  // Streamlit. The visible label is aria-hidden and the field's own name is generic, so two fields look the same.
  'visible-label-is-aria-hidden': {
    page: ['Check-in', 'Check-out']
      .map(name => `<div><label aria-hidden=true>${name}</label><div><input aria-label="Select a date."></div></div>`)
      .join(''),
    run: t => t.sees('Check-out'),
  },

  // Streamlit's st.dataframe. A canvas holds its content as a table for assistive technology.
  'canvas-fallback-table': {
    page: `<canvas id=c width=200 height=40><table role=grid><tr><td role=gridcell>north<td role=gridcell>120</table></canvas>
      <script>c.getContext('2d').fillText('north    120', 5, 20)</script>`,
    run: t => t.sees('north'),
  },

  // Streamlit. The slider shows a key's effect a moment later; tiller stops short and leaves another value.
  'slider-that-updates-a-moment-later': {
    page: `<div id=s role=slider tabindex=0 aria-label=Rate aria-valuemin=0 aria-valuemax=50 aria-valuenow=20 style="width:16px;height:16px;background:red"></div>
      ${SEND('s.ariaValueNow')}<script>let value = 20;
      s.onkeydown = k => { value += { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[k.key] ?? 0; setTimeout(() => { s.ariaValueNow = value; }, 40); };</script>`,
    async run(t) {
      await t.fill('Rate', '30');
      await t.click('Send');
      await t.logged('30');
    },
  },

  // Python's manual. Following a link to a section gives the top of the page, 6,000 tokens without the section.
  'fragment-is-ignored': {
    manual: true,
    page: Array.from(
      { length: 900 },
      (_, n) => `<h2 id=s${n}>Section ${n}</h2><p>What there is to say about topic number ${n}, at some length.</p>`,
    ).join(''),
    async run(t) {
      await t.open('/#s700');
      await t.sees('topic number 700,');
    },
  },

  // Django admin's autocomplete. The list is paged and has its own search box; tiller says there is no such option.
  'select-with-a-search-box': {
    page: `<span id=b role=combobox tabindex=0 aria-label=Customer aria-haspopup=true aria-expanded=false aria-owns=l style="border:1px solid;padding:4px 40px"></span>
      <div id=p hidden><input id=q type=search role=searchbox aria-controls=l><ul id=l role=listbox></ul></div><script>
      const all = Array.from({ length: 60 }, (_, n) => 'Customer ' + n);
      const show = async () => { await fetch('/slow?ms=20'); l.innerHTML = all.filter(name => name.includes(q.value)).slice(0, 10).map(name => '<li role=option>' + name).join(''); };
      b.onclick = () => { p.hidden = false; b.ariaExpanded = true; q.focus(); show(); }; q.oninput = show;
      l.onclick = k => { log(b.textContent = k.target.textContent); p.hidden = true; b.ariaExpanded = false; };</script>`,
    async run(t) {
      await t.select('Customer', 'Customer 47');
      await t.logged('Customer 47');
    },
  },

  // Node-RED. A node's ports take the mouse (cursor: crosshair) but have no refs, and a drag cannot start at a point.
  'diagram-ports-have-no-refs': {
    page: `<svg width=400 height=100>${['Source', 'Sink']
      .map(
        (name, n) => `<g transform="translate(${20 + n * 200},20)">
      <rect width=100 height=30 fill=#eda style="cursor:move" /><text x=10 y=20 style="pointer-events:none">${name}</text>
      <rect class=port x=${n ? -5 : 95} y=10 width=10 height=10 style="cursor:crosshair" /></g>`,
      )
      .join('')}</svg>
      <script>for (const shape of document.querySelectorAll('rect')) for (const type of ['mousedown', 'mouseup']) shape.addEventListener(type, () => {});</script>`,
    async run(t) {
      const shown = await t.call('snapshot', {});
      t.require(/port/.test(shown), `no port is listed: ${shown.split('\n').slice(1).join(' / ')}`);
    },
  },

  // JupyterLab. Three settled elements match; the answer comes only after the whole timeout.
  'ambiguous-takes-five-seconds': {
    page: '<button>draft.txt</button><a href=#>draft.txt</a><div role=tab>draft.txt</div>',
    run: t => t.within(2500, () => t.attempt(() => t.act({ type: 'right_click', by: 'text', value: 'draft.txt' }))),
  },
};
