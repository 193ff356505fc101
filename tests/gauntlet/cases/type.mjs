import { SEND, fills } from '../support/pages.mjs';

export default {
  'replaces-text': { page: `<input id=i aria-label=City value=Oslo>${SEND('i.value')}`, run: fills('City', 'Lima') },
  unicode: { page: `<input id=i aria-label=Note>${SEND('i.value')}`, run: fills('Note', 'ąč 你好 👍🏽 "q" \\ <b>') },
  'controlled-input-cleared': {
    page: `<input id=i aria-label=City>${SEND("'[' + state + ']'")}<script>let state = '', known = '';
      const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');
      Object.defineProperty(i, 'value', { get: () => native.get.call(i), set: v => native.set.call(i, known = v) });
      i.oninput = () => { if (i.value != known) state = known = i.value; };</script>`,
    async run(t) {
      await t.fill('City', 'abc');
      await fills('City', '', '[]')(t);
    },
  },
  'keydown-mask': {
    page: `<input id=i aria-label=Phone>${SEND('digits')}<script>let digits = '';
      i.onkeydown = e => { if (/^\\d$/.test(e.key)) { e.preventDefault(); digits += e.key; i.value = digits.replace(/(...)(?=.)/g, '$1-'); } };</script>`,
    run: fills('Phone', '5550142'),
  },
  'code-boxes': {
    page: `<div id=c>${[1, 2, 3, 4].map(n => `<input maxlength=1 size=1 aria-label="Digit ${n}" oninput="this.nextSibling?.focus()">`).join('')}</div>
      ${SEND("[...c.children].map(box => box.value).join('')")}`,
    run: fills('Digit 1', '4821'),
  },
  contenteditable: {
    page: `<div id=e contenteditable role=textbox aria-label=Body onfocus="getSelection().collapse(e, e.childNodes.length)"><p>Old <b>text</b></p></div>
      ${SEND('e.innerText.trim()')}`,
    run: fills('Body', 'Fresh'),
  },
  date: { page: `<input id=i type=date aria-label=Start>${SEND('i.value')}`, run: fills('Start', '2026-03-04') },
  'date-nonsense': {
    page: `<input id=i type=date aria-label=Start>`,
    async run(t) {
      const start = await t.ref('Start');
      await t.refuses(() => t.fill(start, 'soon'), 'invalid');
    },
  },
  slider: { page: `<input id=i type=range aria-label=Volume>${SEND('i.value')}`, run: fills('Volume', '73') },
  'read-only': {
    page: `<input aria-label=Total readonly value=9>`,
    async run(t) {
      const total = await t.ref('Total');
      await t.refuses(() => t.fill(total, '1'), 'disabled');
    },
  },
  'select-by-label': {
    page: `<select aria-label=Size onchange="log(value)"><option value=s>Small<optgroup label=Big><option value=xl>Extra large</select>`,
    async run(t) {
      await t.select('Size', 'Extra large');
      await t.logged('xl');
    },
  },
  'select-missing-option': {
    page: `<select aria-label=Size onchange="log(value)"><option>Small<option>Large</select>`,
    async run(t) {
      const size = await t.ref('Size');
      await t.refuses(() => t.select(size, 'Huge'), 'not_found');
      await t.logged();
    },
  },
  'select-in-custom-dropdown': {
    page: `<div style="position:relative;width:200px" onclick="list.hidden = false">
      <div role=combobox tabindex=0 aria-labelledby=l aria-controls=list style="height:30px;border:1px solid"></div>
      <label id=l style="position:absolute;inset:0">Month</label></div>
      <div id=list role=listbox hidden onclick="log(event.target.textContent)"><div role=option>May</div><div role=option>June</div></div>`,
    async run(t) {
      await t.select('Month', 'June');
      await t.logged('June');
    },
  },
  'long-number-reads-back': {
    page: `<input type=number aria-label="Card number">`,
    async run(t) {
      await t.fill('Card number', '4111111111111111');
      t.require((await t.snapshot()).includes('4111111111111111'), 'the snapshot shows another number');
    },
  },
  'enter-submits': {
    page: `<form onsubmit="log(q.value); return false"><input id=q aria-label=Query></form>`,
    async run(t) {
      await t.fill('Query', 'India');
      await t.press('Enter');
      await t.logged('India');
    },
  },
  'password-stays-hidden': {
    page: `<input id=i type=password aria-label=Password>${SEND('i.value')}`,
    async run(t) {
      await fills('Password', 'tr0ub4dor')(t);
      await t.hides('tr0ub4dor');
    },
  },
};
