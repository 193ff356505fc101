// Faults met in more real applications, reduced. Every page is written from scratch; the comment names where it was seen.
const SEND = value => `<button onclick="log(${value})">Send</button>`;
const cells = (...texts) =>
  texts.map(text => `<div role=gridcell tabindex=-1 style="width:150px;height:40px">${text}</div>`).join('');
const row = (index, ...texts) => `<div role=row aria-rowindex=${index} style="display:flex">${cells(...texts)}</div>`;

// The drop zone for a CSV file lies between the grid and its rows, and listens for clicks.
const SHEET = `<div role=grid aria-label=Stock style="width:300px"><div role=none id=zone>
  ${row(1, 'item', 'qty')}${row(2, 'tea', '1')}${row(3, 'milk', '2')}<input type=file hidden></div></div>
  <script>zone.addEventListener('click', () => {}); zone.addEventListener('drop', () => {});
  ondblclick = k => log('edit ' + k.target.textContent);</script>`;

export default {
  // Gradio's Dataframe. The grid becomes one "clickable", so "milk" means its middle: another row's cell is edited, with no error.
  'text-in-a-listening-wrapper-hits-another-cell': {
    page: SHEET,
    async run(t) {
      await t.act({ type: 'double_click', by: 'text', value: 'milk' });
      await t.logged('edit milk');
    },
  },
  'grid-in-a-listening-wrapper-loses-its-rows': {
    page: SHEET,
    async run(t) {
      const shown = await t.snapshot();
      t.require(
        !/tea.*milk/.test(shown),
        `the rows are run together: ${shown.split('\n').find(line => line.includes('milk'))}`,
      );
    },
  },

  // MLflow's runs, an AG Grid with pinned columns. One row is two elements with the same aria-rowindex.
  'pinned-columns-split-each-row': {
    page: `<div role=grid style="display:flex"><div role=rowgroup>${row(1, 'run-a')}${row(2, 'run-b')}</div>
      <div role=rowgroup>${row(1, '0.94', 'five')}${row(2, '0.87', 'three')}</div></div>`,
    async run(t) {
      t.require(/run-b.*0\.87/.test(await t.snapshot()), 'a run and its values are on different lines');
    },
  },

  // Roundcube's To and Cc. The labelled field is off screen, and hands the focus to the visible box of tokens.
  'labelled-field-hands-the-focus-on': {
    page: `<label for=to>Recipient</label><textarea id=to tabindex=-1 style="position:absolute;opacity:0;left:-5000px;width:10px" onfocus="box.focus()"></textarea>
      <ul style="border:1px solid"><li><input id=box onblur="to.value = value"></ul>${SEND('to.value')}`,
    async run(t) {
      await t.fill('Recipient', 'bea@example.test');
      await t.click('Send');
      await t.logged('bea@example.test');
    },
  },

  // Roundcube's "Add field...". The list is a menu of commands, and goes back to its prompt. It worked, yet the step fails.
  'select-that-is-a-command-menu': {
    page: `<select aria-label="More fields" onchange="log(value); more.innerHTML = '<input aria-label=' + value + '>'; selectedIndex = 0">
      <option value="">Add field...<option>Nickname<option>Organization</select><div id=more></div>`,
    async run(t) {
      await t.select('More fields', 'Organization');
      await t.logged('Organization');
    },
  },

  // Label Studio. The page turns the selection into a label and clears it. It worked, yet the step fails.
  'selection-becomes-a-label': {
    page: `<p id=p>Ann Lee joined Acme in Paris.</p><script>p.onmouseup = () => {
      const s = getSelection(); if (s.isCollapsed) return;
      log('label ' + s); s.getRangeAt(0).surroundContents(document.createElement('mark')); s.removeAllRanges(); };</script>`,
    async run(t) {
      await t.act({ type: 'select_text', by: 'text', value: 'joined Acme', text: 'Acme' });
      await t.logged('label Acme');
    },
  },

  // phpMyAdmin's Insert form. The filled field keeps the focus, so its tooltip stays over the next one. Leaving the field removes it.
  'tooltip-of-the-filled-field-covers-the-next': {
    page: `<form><p><input aria-label=Placed onfocus="tip.hidden = false" onblur="tip.hidden = true"></p>
      <p><select aria-label=Status onchange="log(value)"><option><option>new<option>paid</select></p></form>
      <div id=tip role=tooltip hidden style="position:absolute;left:0;top:44px;width:300px;height:50px;background:#555">Any date may be typed</div>`,
    async run(t) {
      await t.fill('Placed', '2026-12-24');
      await t.select('Status', 'paid');
      await t.logged('paid');
    },
  },

  // phpMyAdmin's grid. After one cell is edited, the refs of the row's other cells are "stale", though it is the same record.
  'editing-a-cell-spoils-the-rows-refs': {
    page: `<table>${[
      [3, 'new', '5.00'],
      [4, 'paid', '99.00'],
    ]
      .map(
        ([id, status, total]) => `<tr><td><a href=# onclick="log('copy ${id}'); return false">Copy</a>
      <td>${id}<td>2026-03-0${id}<td id=status${id}>${status}<td>${total}`,
      )
      .join('')}</table><button onclick="status3.textContent = 'sent'">Save cell</button>`,
    async run(t) {
      const link = await t.ref('Copy');
      await t.click('Save cell');
      await t.click(link);
      await t.logged('copy 3');
    },
  },
  // Roundcube's list. Under the mouse a row shows its size in place of its date, which is enough to spoil its refs.
  'hover-spoils-the-rows-refs': {
    page: `<style>.size, tr:hover .date { display: none } tr:hover .size { display: inline }</style><table>${[
      [1031, 15, 669],
      [1019, 3, 663],
    ]
      .map(
        ([number, day, size]) =>
          `<tr><td>Acme Billing <span class=date>2026-12-${day} 23:35</span><span class=size>${size} B</span>
      <a href=# onclick="log(${number}); return false">Invoice ${number}</a>`,
      )
      .join('')}</table><p><button>Folders</button>`,
    async run(t) {
      await t.hover('Invoice 1031');
      const link = await t.ref('Invoice 1031');
      await t.click('Folders');
      await t.click(link);
      await t.logged('1031');
    },
  },

  // Roundcube's Send. The only confirmation shows for half a second before the inbox loads, and the reply leaves it out.
  'notice-just-before-a-navigation': {
    page: `<button onclick="fetch('/slow?ms=30').then(() => { n.innerHTML = '<div role=alert>Message sent successfully.</div>'; setTimeout(() => location = '/inbox', 500); })">Send</button><div id=n></div>`,
    routes: { '/inbox': '<h1>Inbox</h1>' },
    async run(t) {
      await t.click('Send');
      t.told('Inbox');
      t.told('Message sent successfully');
    },
  },

  // Label Studio's data manager. Each request of a long start-up is made once, yet the last "keeps repeating" and is not waited for.
  'chain-of-different-requests-is-no-poll': {
    page: `<button onclick="load()">Open</button><p id=p></p><script>async function load() {
      p.textContent = 'Loading';
      for (const name of 'save project ml columns meta users views whoami tab tasks'.split(' ')) await (await fetch('/api/' + name)).text();
      p.textContent = 'Two tasks'; }</script>`,
    routes: {
      '*': (request, response) => setTimeout(() => response.end('{}'), request.url.endsWith('tasks') ? 600 : 30),
    },
    async run(t) {
      await t.click('Open');
      t.told('Two tasks');
    },
  },

  // Excalidraw's styles. The only name of each choice is the title of its label, so three radios read the same.
  'radio-named-by-its-labels-title': {
    page: ['Solid', 'Dashed', 'Dotted']
      .map(
        name => `<label title=${name}><input type=radio name=style onchange="log('${name}')">
      <svg aria-hidden=true width=16 height=16><circle cx=8 cy=8 r=8 /></svg></label>`,
      )
      .join(''),
    run: t => t.sees('Dashed'),
  },

  // Excalidraw's Save and Export. The advice is to upload a file to a Save button; that fails too, and nothing can be saved.
  'save-picker-is-called-an-upload': {
    page: `<button onclick="showSaveFilePicker({ suggestedName: 'scene.txt' }).then(async file => {
      const out = await file.createWritable(); await out.write('drawn'); await out.close(); }, () => {})">Save to file</button>`,
    async run(t) {
      await t.attempt(() => t.click('Save to file'));
      t.require(!/upload_file/.test(t.reply), `the advice is wrong: ${t.reply}`);
    },
  },

  // MLflow's column picker, an Ant Design tree. Ticked and clear boxes differ only by class, and read the same.
  'checkbox-state-is-only-a-class': {
    page: `<style>.tree-checkbox { display:inline-block;width:14px;height:14px;border:1px solid;cursor:pointer } .tree-checkbox-checked { background:blue }</style>
      <div><span class="tree-checkbox tree-checkbox-checked"></span> Source</div><div><span class=tree-checkbox></span> Version</div>
      <script>for (const box of document.querySelectorAll('.tree-checkbox')) box.onclick = () => box.classList.toggle('tree-checkbox-checked');</script>`,
    run: t => t.sees('checked'),
  },

  // phpMyAdmin's Insert form. A list in a table's row has no "options:" line, though the same list outside one has.
  'options-of-a-list-in-a-row': {
    page: `<table><tr><th>Column<th>Type<th>Value<tr><td>status<td>enum<td><select><option><option>new<option>refunded</select></table>`,
    run: t => t.sees('refunded'),
  },
};
