// Public bug reports about ordinary sites. Fields that reformat, move or depend on one another.
import { SAVE } from '../../support/business.mjs';

export default {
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
};
