const FORM = `<input id=i aria-label=Card><button onclick="log(i.value)">Pay</button>`;
const pays = async t => {
  await t.fill('Card', '4242');
  await t.click('Pay');
  await t.logged('4242');
};
const shadow = mode => ({
  page: `<div id=h></div><script>const root = h.attachShadow({ mode: '${mode}' });
    root.innerHTML = '<input aria-label=Card><button>Pay</button>';
    root.lastChild.onclick = () => log(root.firstChild.value);</script>`,
  run: pays,
});

export default {
  'same-origin': { page: `<iframe src=/form></iframe>`, routes: { '/form': FORM }, run: pays },
  'cross-site-nested': {
    page: `<div style="height:1100px"></div><iframe src={{other}}/mid width=700 height=400 style="margin-left:200px;border:20px solid"></iframe>`,
    routes: { '/mid': `<iframe src={{home}}/form style="margin:90px;padding:15px"></iframe>`, '/form': FORM },
    run: pays,
  },
  'cross-site-scaled': {
    page: `<iframe src={{other}}/form width=900 height=600 style="transform:scale(.5);border:30px solid"></iframe>`,
    routes: { '/form': `<div style="margin:500px 0 0 550px">${FORM}</div>` },
    run: pays,
  },
  'covered-by-parent': {
    page: `<iframe src={{other}}/form></iframe><div style="position:fixed;inset:0" onclick="log('cover')"></div>`,
    routes: { '/form': FORM },
    async run(t) {
      const pay = await t.ref('Pay');
      await t.refuses(() => t.click(pay), 'covered');
      await t.logged();
    },
  },
  removed: {
    page: `<button onclick="f.remove()">Close</button><iframe id=f src={{other}}/form></iframe>`,
    routes: { '/form': FORM },
    async run(t) {
      const pay = await t.ref('Pay');
      await t.click('Close');
      await t.refuses(() => t.click(pay), 'stale');
      await t.ref('Close');
    },
  },
  'open-shadow-root': shadow('open'),
  'closed-shadow-root': shadow('closed'),
};
