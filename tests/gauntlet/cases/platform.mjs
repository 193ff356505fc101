// Kinds of fault that Playwright's page tests and the web platform's name and role tests brought out, each written afresh.
// A plain Error thrown here counts as a reported failure: the product did not do the job, but said so.
import fs from 'node:fs';
import path from 'node:path';

const css = value => ({ by: 'css', value });
const role = value => ({ by: 'role', value });
const check = (t, conditions) => t.act({ type: 'expect', timeout: 500, ...conditions });

export default {
  // ---- Checks
  // The slot for a message is always in the page. While it is empty it has no size, and nobody sees it.
  'empty-element-is-not-visible': {
    page: '<button>Save</button><div id=thanks></div>',
    async run(t) {
      await t.click('Save');
      t.require(
        !(await t.attempt(() => check(t, { ...css('#thanks'), state: 'visible' }))),
        'an empty box of no height was found visible',
      );
    },
  },
  'emptied-element-is-hidden': {
    page: `<span id=problem>Postcode missing</span> <button onclick="problem.textContent = ''">Dismiss</button>`,
    async run(t) {
      await t.click('Dismiss');
      await check(t, { ...css('#problem'), state: 'hidden' });
    },
  },
  // The snapshot lists these options, and a person sees them on opening the list.
  'state-of-an-option': {
    page: '<select aria-label=Size><option>Small<option id=large disabled>Large</select>',
    run: t => check(t, { ...css('#large'), state: 'disabled' }),
  },
  'option-is-not-absent': {
    page: '<select aria-label=Role><option>Reader<option>Owner</select>',
    async run(t) {
      t.require(
        !(await t.attempt(() => check(t, { ...role('option "Owner"'), count: 0 }))),
        'a choice that the list offers was found absent',
      );
    },
  },

  // ---- Pointer
  // A mouse that has no sensor reports 0.5 while a button is down. Drawing surfaces take 0 for a pen in the air.
  'pressure-of-a-held-button': {
    page: `<canvas id=pad width=300 height=120 style="border:1px solid"></canvas><script>let ink = 0;
      pad.onpointerdown = pad.onpointermove = event => { if (event.buttons) ink += event.pressure; };
      pad.onpointerup = () => log(ink > 0 ? 'signed' : 'blank');</script>`,
    async run(t) {
      await t.act({ type: 'drag_and_drop', ...css('#pad'), x: 20, y: 60, dx: 200, dy: 10 });
      await t.logged('signed');
    },
  },
  'divider-one-pixel-wide': {
    page: `<div style="display:flex;height:200px"><div style="width:200px">Folders</div>
      <div id=divider style="width:1px;background:grey;cursor:col-resize" ondblclick="log('reset')"></div><div>Mail</div></div>`,
    async run(t) {
      await t.act({ type: 'double_click', ...css('#divider'), timeout: 1000 });
      await t.logged('reset');
    },
  },
  // Frameworks drop an attribute whose value is false or undefined. ARIA then takes a checkbox as not ticked.
  'checkbox-with-no-state-yet': {
    page: `<span role=checkbox tabindex=0 onclick="this.ariaChecked = true; log('ticked')">Gift wrap</span>`,
    async run(t) {
      await t.act({ type: 'set_checked', ...(await t.ref('Gift wrap')), checked: true, timeout: 1000 });
      await t.logged('ticked');
    },
  },

  // ---- Keys
  'number-pad-digit': {
    page: '<p>Camera</p><script>onkeydown = event => log(event.code)</script>',
    async run(t) {
      await t.press('Numpad7');
      await t.logged('Numpad7');
    },
  },
  'keys-by-their-codes': {
    page: '<p>Till</p><script>onkeydown = event => log(event.code)</script>',
    async run(t) {
      const codes = ['NumpadEnter', 'ShiftRight', 'ControlLeft', 'Slash'];
      for (const code of codes) await t.press(code);
      await t.logged(...codes);
    },
  },
  'side-of-a-modifier': {
    page: `<p>Pinball</p><script>onkeydown = event => log(['neither', 'left', 'right'][event.location])</script>`,
    async run(t) {
      await t.press('Shift');
      await t.logged('left');
    },
  },

  // ---- Navigation
  // The browser stays where it was when the answer is "no content".
  'answer-with-no-content': {
    page: '<h1>Basket</h1>',
    routes: { '/receipt': (_, response) => response.writeHead(204).end() },
    async run(t) {
      const isDone = await t.attempt(() => t.open('/receipt'));
      t.require(
        !isDone || !/navigated to \S+\/receipt/.test(t.reply),
        `the page never changed, but the reply is: ${t.reply}`,
      );
    },
  },

  // ---- Files
  // Files that are built in the page, as for a paste or for an upload to a browser given by address, are dated now.
  'date-of-a-copied-file': {
    page: `<textarea aria-label=Note onpaste="log(new Date(event.clipboardData.files[0].lastModified).getUTCFullYear())"></textarea>`,
    async run(t) {
      const filePath = path.join(t.dir, 'minutes.txt'),
        then = new Date('2019-06-15');
      fs.writeFileSync(filePath, 'agreed');
      fs.utimesSync(filePath, then, then);
      await t.attempt(() => t.act({ type: 'paste', ...css('textarea'), filePath }));
      await t.logged('2019');
    },
  },

  // ---- Roles and names
  'header-at-the-start-of-a-row': {
    page: '<table><tr><th>Plan<th>Price<tr><th>Basic<td>4<tr><th>Plus<td>9</table>',
    async run(t) {
      t.require(
        !(await t.attempt(() => check(t, { ...role('columnheader'), count: 4 }))),
        'a table of two columns has four column headers',
      );
      await check(t, role('rowheader "Plus"'));
    },
  },
  'cell-of-a-grid': {
    page: `<table role=grid aria-label=March><tr>${[11, 12, 13].map(day => `<td tabindex=-1 onclick="log(${day})">${day}`).join('')}</table>`,
    async run(t) {
      await t.act({ type: 'click_element', ...role('gridcell "12"'), timeout: 1000 });
      await t.logged('12');
    },
  },
  'named-by-a-field': {
    page: ['Lease', 'Invoice']
      .map(
        name => `<p><input id=f${name} value=${name}>
      <button id=b${name} aria-labelledby="b${name} f${name}" onclick="log('${name}')">Discard</button>`,
      )
      .join(''),
    async run(t) {
      await t.act({ type: 'click_element', ...role('button "Discard Invoice"'), timeout: 1000 });
      await t.logged('Invoice');
    },
  },
  'named-by-a-dropdown': {
    page: '<span id=w>Weight in</span> <select id=u><option>grams<option selected>ounces<option>stones</select> <input aria-labelledby="w u">',
    async run(t) {
      const line = (await t.snapshot()).split('\n').find(each => each.includes('textbox'));
      t.require(line.includes('"Weight in ounces"'), `the field is named for choices that were not made: ${line}`);
    },
  },
  // A soft hyphen shows only where the line breaks, and nobody types it.
  'soft-hyphen-in-a-name': {
    page: `<button onclick="log('saved')">Einstel&shy;lungen speichern</button>`,
    async run(t) {
      await t.act({ type: 'click_element', ...role('button "Einstellungen speichern"'), timeout: 1000 });
      await t.logged('saved');
    },
  },
  // Graphviz names its links in this way.
  'title-of-a-link-in-a-drawing': {
    page: `<svg width=200 height=80>${['Harbour', 'Old town']
      .map(
        (name, at) =>
          `<a href=#${at} xlink:title="${name}" onclick="log('${name}')"><rect x=${at * 100} width=90 height=80 fill=teal /></a>`,
      )
      .join('')}</svg>`,
    async run(t) {
      await t.act({ type: 'click_element', ...role('link "Old town"'), timeout: 1000 });
      await t.logged('Old town');
    },
  },
  'words-for-a-generated-picture': {
    page: `<style>button::before { content: url(/bell.svg) / "Alerts" }</style><button onclick="log('opened')"></button>`,
    routes: {
      '/bell.svg': (_, response) =>
        response
          .writeHead(200, { 'content-type': 'image/svg+xml' })
          .end('<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"><circle cx="8" cy="8" r="7"/></svg>'),
    },
    async run(t) {
      await t.act({ type: 'click_element', ...role('button "Alerts"'), timeout: 1000 });
      await t.logged('opened');
    },
  },
};
