// Further members of the kinds that the page's model must get right.
import fs from 'node:fs';

const text = value => ({ by: 'text', value });
const label = value => ({ by: 'label', value });
const SPANS = `<table><tr><th>Kind<th>Name<th>Do<tr><td rowspan=2>Fruit<td>Apple<td><button onclick="log('apple')">Drop</button>
  <tr><td>Pear<td><button onclick="log('pear')">Drop</button><tr><td colspan=2>Other<td><button>Drop</button></table>`;

/** The height of the PNG that a reply names. */
const heightOf = reply => fs.readFileSync(/\S+\.png/.exec(reply)[0]).readUInt32BE(20);

export default {
  'spanned-cell-is-in-each-of-its-rows': {
    page: SPANS,
    async run(t) {
      await t.sees('Fruit | Pear | button');
      await t.sees('Other |  | button');
      await t.refuses(
        () => t.act({ type: 'click_element', ...text('Drop'), within: 'Fruit', timeout: 0 }),
        'ambiguous',
      );
      await t.logged();
    },
  },
  'dialog-shows-from-inside-a-folded-panel': {
    page: `<div id=panel style="height:0;overflow:hidden">Folded words<div><button>Hidden</button>
      <div style="position:fixed;top:90px"><button onclick="panel.style.height='auto'">Unfold</button></div></div></div>`,
    async run(t) {
      await t.sees('Unfold');
      await t.act({ type: 'expect', text: 'Folded words', not: true });
      await t.act({ type: 'expect', ...text('Hidden'), state: 'hidden' });
      await t.click('Unfold');
      t.require(/Folded words/.test(t.reply) && /Hidden/.test(t.reply), `the reply lacks what unfolded: ${t.reply}`);
    },
  },
  'marked-part-of-a-name-is-not-the-name': {
    page: `<ul><li><mark>prod-db</mark>-backup <button onclick="log('backup')">Delete</button>
      <li><span>Ann</span><span style="margin:6px">new</span> <button onclick="log('Ann')">Delete</button></ul>`,
    async run(t) {
      const deleting = within => t.act({ type: 'click_element', ...text('Delete'), within, timeout: 0 });
      await t.refuses(() => deleting('prod-db'), 'not_found');
      await deleting('Ann');
      await t.logged('Ann');
    },
  },
  'list-drawn-beside-a-hidden-select': {
    page: `<label for=s>Country</label><select id=s style="display:none" onchange="log(value)"><option>Chile<option>Peru</select>
      <div id=box style="position:relative;width:120px"><span id=face>Chile</span><ul id=list hidden style="position:absolute;margin:0"><li>Chile<li>Peru</ul></div>
      <script>face.onmousedown = () => list.hidden = false; box.onmousedown = e => { if (e.target == box) list.hidden = false; };
      list.onmouseup = e => { s.value = face.textContent = e.target.textContent; s.dispatchEvent(new Event('change')); list.hidden = true; };</script>`,
    async run(t) {
      await t.act(
        { type: 'select_option', ...label('Country'), text: 'Peru' },
        { type: 'expect', ...label('Country'), hasValue: 'Peru' },
      );
      await t.logged('Peru');
    },
  },
  'cascading-list': {
    page: `<label>Place <input id=f readonly onclick="draw([])"></label><div id=pop style="position:absolute;display:flex"></div><script>
      const tree = { Europe: { Norway: { Oslo: 0, Bergen: 0 } }, Asia: { Japan: { Osaka: 0 } } };
      function draw(path) {
        const levels = path.reduce((all, name) => [...all, all.at(-1)[name]], [tree]);
        if (!levels.at(-1)) { log(f.value = path.join(' / ')); return pop.replaceChildren(); }
        pop.innerHTML = levels.map(level => '<ul role=menu>' + Object.keys(level).map(name => '<li role=menuitem>' + name).join('') + '</ul>').join('');
        [...pop.children].forEach((list, at) => list.onclick = e => draw([...path.slice(0, at), e.target.textContent]));
      }</script>`,
    async run(t) {
      await t.select('Place', 'Europe > Norway > Bergen');
      t.told('selected');
      await t.logged('Europe / Norway / Bergen');
    },
  },
  'offers-of-a-datalist': {
    page: '<input aria-label=Town list=l><datalist id=l><option value=Bergen><option value=Bodø></datalist>',
    run: t => t.sees('Bergen | Bodø'),
  },
  'slides-turned-by-the-wheel': {
    page: `<style>html, body { overflow: hidden; margin: 0 } section { height: 100vh }</style><section>One</section><section>Two</section>
      <script>addEventListener('wheel', e => log(e.deltaY > 0 ? 'next' : 'back'))</script>`,
    async run(t) {
      await t.act({ type: 'scroll', direction: 'down' });
      await t.logged('next');
    },
  },
  'editor-painted-on-a-canvas': {
    page: `<div style="position:relative;width:300px"><canvas width=300 height=80 onmousedown="keys.focus(); return false"></canvas>
      <textarea id=keys aria-label=Code style="position:absolute;left:0;top:0;width:1px;height:1px;opacity:0"></textarea></div>
      <button onclick="log(model)">Run</button><script>let model = ''; keys.oninput = () => { model += keys.value; keys.value = ''; };</script>`,
    async run(t) {
      await t.fill('Code', 'a = 1');
      t.told('unverified');
      await t.click('Run');
      await t.logged('a = 1');
    },
  },
  'flyout-inside-a-scroller': {
    page: `<style>li { position: relative; width: 100px; height: 30px } li div { display: none; position: absolute; left: 100px; top: 0; background: #eee }
      li:hover div { display: block } a { display: block; height: 40px; width: 100px }</style>
      <ul style="height:150px;width:260px;overflow:auto"><li>Files<li>Mail<li>Reports<div>${[
        'Day',
        'Week',
        'Month',
        'Quarter',
        'Year',
      ]
        .map(name => `<a href=# onclick="log('${name}')">${name}</a>`)
        .join('')}</div><li>Help</ul>`,
    async run(t) {
      await t.act({ type: 'hover', ...text('Reports') });
      await t.click('Year');
      await t.logged('Year');
    },
  },
  'refresh-header-that-is-due': {
    page: '<a href=/wait>Export</a>',
    routes: {
      '/wait': (_, response) =>
        response.writeHead(200, { 'content-type': 'text/html', refresh: '4; url=/' }).end('Preparing'),
    },
    async run(t) {
      await t.click('Export');
      t.told('refresh');
    },
  },
  'file-saved-through-the-picker': {
    page: `<button onclick="window.showSaveFilePicker?.({ suggestedName: 'scene.txt' }).then(async file => { const out = await file.createWritable();
      await out.write('drawn twice'); await out.truncate(5); await out.close(); })">Save</button>`,
    async run(t) {
      await t.click('Save');
      await t.act({ type: 'expect', download: 'scene.txt', hasValue: 'drawn' });
    },
  },
  'full-picture-of-a-body-that-scrolls': {
    page: `<style>html { height: 100%; overflow: hidden } body { height: 100%; overflow: auto; margin: 0 }</style>
      <div style="height:2900px">Top</div><div id=end style="height:100px"></div>
      <script>new IntersectionObserver(([seen]) => seen.isIntersecting && !end.textContent && log(end.textContent = 'reached')).observe(end)</script>`,
    async run(t) {
      await t.act({ type: 'take_screenshot', fullPage: true });
      t.require(heightOf(t.reply) === 3000, `the picture is ${heightOf(t.reply)} pixels tall`);
      await t.logged('reached');
      await t.act({
        type: 'expect',
        script: 'document.body.clientHeight == innerHeight && document.body.scrollTop == 0',
      });
    },
  },
  'closed-drawer-is-not-on-the-page': {
    page: `<button onclick="document.body.className = 'open'">Menu</button><style>.open nav { translate: 0 }</style>
      <nav style="position:fixed;right:0;top:0;width:200px"><a href=#>Log out</a></nav><style>:where(nav) { translate: 100% }</style>`,
    async run(t) {
      await t.hides('Log out');
      await t.act({ type: 'expect', text: 'Log out', not: true, timeout: 0 });
      await t.click('Menu');
      t.told('Log out');
    },
  },
  'search-of-the-snapshot-in-another-letter-case': {
    page: '<p>ÉTÉ</p>',
    async run(t) {
      await t.call('snapshot', { query: 'été' });
      t.told('1 line');
    },
  },
  'wrapper-that-cuts-nothing-off': {
    page: `<div style="overflow:hidden"><main style="position:absolute;top:0"><h1>Media files</h1></main></div>
      <div style="overflow:hidden;position:relative;height:0"><p style="position:absolute;bottom:0">Folded away</p></div>
      <div style="overflow:hidden;position:relative"><p style="position:fixed;top:90px">Floating note</p></div>`,
    async run(t) {
      await t.sees('Media files');
      await t.sees('Floating note');
      await t.hides('Folded away');
    },
  },
  'panel-outside-a-fixed-bar': {
    page: `<div style="position:fixed;left:0;bottom:0;width:100%"><div style="position:relative">Console
      <div style="position:absolute;left:100%;width:900px">Some error <button>Retry</button></div></div></div>`,
    run: t => t.act({ type: 'expect', text: 'Some error', not: true, timeout: 0 }),
  },
  'names-made-longer-by-icons-and-badges': {
    page: `<p><a href=# onclick="log('deleted')"><img alt=Delete width=16 height=16> Delete</a>
      <p><a href=#>Inbox<span style="display:inline-block;margin-left:9px">5</span></a>
      <p><button title="Bold text [B]" accesskey=b style="padding:9px" onclick="log('bold')"></button> <a href=#>Archive all</a>`,
    async run(t) {
      const absent = value => t.act({ type: 'expect', by: 'role', value, state: 'hidden', timeout: 0 });
      await t.refuses(() => absent('link "Delete"'), 'mismatch');
      await t.refuses(() => absent('link "Inbox"'), 'ambiguous');
      await absent('link "Archive"');
      for (const value of ['link "Delete"', 'button "Bold text"'])
        await t.act({ type: 'click_element', by: 'role', value });
      await t.logged('deleted', 'bold');
    },
  },
  'states-that-are-not-on-a-control': {
    page: `<table><tr aria-selected=true><td>Cara<td>Lunch<tr><td>Dan<td>Report</table><table></table>
      <a href=# style="pointer-events:none">Threads</a> <ul role=menu><li role=menuitem><button disabled>Delete</button></ul>`,
    run: t =>
      t.act(
        ...[
          { value: 'datarow', within: 'Cara', state: 'selected' },
          { value: 'link "Threads"', state: 'disabled' },
          { value: 'menuitem "Delete"', state: 'disabled' },
          { value: 'tabular', itemCount: 2 },
        ].map(check => ({ type: 'expect', by: 'role', timeout: 0, ...check })),
      ),
  },
  'hidden-text-in-code': {
    page: '<p>Query: <code><span hidden>DROP </span>SELECT 1</code>',
    async run(t) {
      await t.call('snapshot', { markdown: true });
      t.told('`SELECT 1`');
    },
  },
  'header-is-pressed-on-its-link': {
    page: `<table width=900><tr><th align=left><a href=# onclick="log('sorted')">Amount</a><th>Name<tr><td>900<td>Ann</table>`,
    async run(t) {
      await t.act({ type: 'click_element', by: 'role', value: 'columnheader "Amount"' });
      await t.logged('sorted');
    },
  },
  'script-that-validates-refuses-no-form': {
    page: `<form><input required aria-label=Name><button type=button onclick="form.checkValidity(); log('hit')">Move</button></form>`,
    async run(t) {
      await t.click('Move');
      await t.logged('hit');
      if (t.reply.includes('refused the form')) throw new Error(t.reply);
    },
  },
  'tags-beside-a-search-box': {
    page: `<label for=s>Tags</label><div><b>export</b> <label for=q style="position:absolute;left:-9999px">Tags</label><input id=q></div>
      <select id=s multiple hidden><option selected>export<option>retail</select>
      <div style="border:1px solid"><span>Tools</span><div><input role=combobox aria-label=Tools style="border:0"></div></div>`,
    run: t =>
      t.act(
        { type: 'expect', by: 'label', value: 'Tags', hasValue: 'export', timeout: 0 },
        { type: 'expect', by: 'label', value: 'Tools', hasValue: '', timeout: 0 },
      ),
  },
};
