// Public bug reports, each reduced and written afresh: keys and fields.
import { GET, SEND, hit, fills } from '../../support/pages.mjs';

export default {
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
    run: fills('Message', 'Hello\nsecond line', '"Hello\\nsecond line"'),
  },
  'tab-in-text': {
    page: `<textarea id=i aria-label=Rows></textarea><input id=j aria-label=Title value=keep>${SEND('JSON.stringify([i.value, j.value])')}`,
    run: fills('Rows', 'a\tb', '["a\\tb","keep"]'),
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
    run: fills('Arrival', '14 March', '14 March/'),
  },
  'field-redrawn-on-each-key': {
    page: `<div id=f></div>${SEND('state')}<script>let state = '';
      function draw() { f.innerHTML = '<input aria-label=Email>'; const i = f.firstChild; i.value = state; i.oninput = () => { state = i.value; draw().focus(); }; return i; } draw();</script>`,
    run: fills('Email', 'kim@example.test', 'kim@example.test'),
  },
  'echo-arrives-late': {
    page: `<input id=i aria-label=Address oninput="const v = value; setTimeout(() => { if (i.value != v) i.value = v; }, 15)">${SEND('i.value')}`,
    run: fills('Address', '500 Long Meadow Road', '500 Long Meadow Road'),
  },
  'code-boxes-advance-late': {
    page: `<div id=c>${[1, 2, 3, 4, 5, 6].map(n => `<input maxlength=1 size=1 aria-label="Digit ${n}" oninput="setTimeout(() => this.nextSibling?.focus(), 30)">`).join('')}</div>
      ${SEND("[...c.children].map(box => box.value).join('')")}`,
    run: fills('Digit 1', '482193', '482193'),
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
    run: fills('Script', 'let n = 3', 'let n = 3'),
  },
  'design-mode-frame': {
    page: `<iframe id=f title="Article body"></iframe>${SEND('f.contentDocument.body.innerText.trim()')}
      <script>const d = f.contentDocument; d.open(); d.write('<body><p>Old words</p>'); d.close(); d.designMode = 'on';</script>`,
    run: fills('Article body', 'New words', 'New words'),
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
        await t.refuses(() => t.fill(ref, text), 'mismatch|invalid');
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
      await t.refuses(() => t.select(seat, 'Balcony'), 'disabled');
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
        await t.refuses(() => t.act({ type: 'set_checked', ...ref, checked }), 'invalid');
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
      await t.refuses(() => t.fill(amount, '90'), 'covered');
      await t.click('Send');
      await t.logged('/');
    },
  },
};
