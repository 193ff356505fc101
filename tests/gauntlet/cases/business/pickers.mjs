// Public bug reports about ordinary sites. Dates, and lists of options.
import { GET, SAVE, times } from '../../support/business.mjs';

export default {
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
};
