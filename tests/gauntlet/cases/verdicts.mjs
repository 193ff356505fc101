// Success reported for what did not happen, and checks that cannot fail.
const json = body => (_, response) => response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
const loses = (markup, text) => ({ page: markup, run: t => t.refuses(() => t.fill('Amount', text), 'mismatch') });

export default {
  'click-a-frame-once': {
    page: `<iframe id=f title=Pay srcdoc="<body style='margin:0'><button style='width:100%;height:150px' onclick='parent.log(&quot;paid&quot;)'>Pay now</button>"></iframe>`,
    async run(t) {
      await t.attempt(() => t.act({ type: 'click_element', by: 'id', value: 'f' }));
      await t.logged('paid');
    },
  },
  'cut-value-with-a-comma': loses('<input aria-label=Amount maxlength=3>', '12,345'),
  'lost-decimal-point': loses(`<input aria-label=Amount oninput="value = value.replace(/\\D/g, '')">`, '12.50'),
  'lost-minus-sign': loses(`<input aria-label=Amount oninput="value = value.replace(/\\D/g, '')">`, '-5'),
  'every-condition-counts': {
    page: '<p>Hello</p>',
    routes: { '/api': json({ name: 'Annette' }) },
    async run(t) {
      await t.act({ type: 'http_request', url: '/api' });
      await t.refuses(() => t.act({ type: 'expect', status: 200, text: 'Nowhere', timeout: 200 }), 'mismatch');
      await t.refuses(
        () => t.act({ type: 'expect', field: 'name', text: 'Ann', exact: true, timeout: 200 }),
        'mismatch',
      );
    },
  },
  'short-timeout-keeps-the-submit': {
    page: '<form method=post action=/order><button>Order</button></form>',
    routes: { '/order': (_, __, html) => setTimeout(() => html('<h1>Thank you</h1>'), 4000) },
    async run(t) {
      await t.attempt(() => t.act({ type: 'click_element', by: 'text', value: 'Order', timeout: 1000 }));
      await t.act({ type: 'wait_for', text: 'Thank you' });
    },
  },
  'absence-in-a-busy-frame': {
    page: '<iframe src={{other}}/busy></iframe>',
    routes: {
      '/busy': `<p>Card declined</p><button onclick="setTimeout(() => { log('busy'); const end = Date.now() + 9000; while (Date.now() < end); }, 1100)">Work</button>`,
    },
    async run(t) {
      await t.click('Work');
      await t.logged('busy');
      await t.refuses(() => t.act({ type: 'expect', text: 'Card declined', not: true, timeout: 1000 }), 'timeout');
    },
  },
  'table-in-a-frame-is-checked-as-on-a-page': {
    page: '<h1>Orders</h1><iframe src={{other}}/table></iframe>',
    routes: { '/table': '<table><tr><th>Id<th>Name<tr><td>1<td>Ann<tr><td>2<td>Bob</table>' },
    async run(t) {
      await t.call('do', { goal: 'Check that the table is sorted by Id' });
      await t.call('do', { goal: 'Check that the table has 2 columns' });
      t.told('2');
    },
  },
  'rows-that-a-frame-does-not-draw-are-not-absent': {
    page: '<h1>Orders</h1><iframe src={{other}}/table></iframe>',
    routes: { '/table': '<table aria-rowcount=90><tr><th>Id<th>Name<tr><td>1<td>Ann<tr><td>2<td>Bob</table>' },
    async run(t) {
      await t.refuses(() => t.call('do', { goal: 'Check that the table has 2 rows' }), 'ambiguous');
      t.told('draws only some');
    },
  },
  'missing-scope-beside-a-frame': {
    page: '<button>Delete</button><iframe src={{other}}/ad></iframe>',
    routes: { '/ad': '<p>Buy tea</p>' },
    async run(t) {
      const goal = 'Check that there is no "Delete" button in the first row';
      await t.refuses(() => t.call('do', { goal }), 'ambiguous');
      t.told('not on the page either');
    },
  },
  'part-of-a-name-is-another-control': {
    page: `<label><input type=checkbox onchange="log('opted out')"> Do not subscribe</label><button onclick="log('C++')">C++</button>`,
    async run(t) {
      await t.attempt(() => t.call('do', { goal: 'Check the Subscribe checkbox' }));
      await t.attempt(() => t.act({ type: 'click_element', by: 'role', value: 'button "C"', timeout: 200 }));
      await t.logged();
    },
  },
  'short-word-ends-a-sentence': {
    page: `<button onclick="log('No')">No</button><button onclick="log('A')">Plan A</button><button onclick="log('Save')">Save</button>`,
    async run(t) {
      await t.call('do', { goal: 'Click No. Click Plan A. Click Save' });
      await t.logged('No', 'A', 'Save');
    },
  },
  'script-error-keeps-its-cause': {
    page: '<p>Hello</p>',
    async run(t) {
      await t.refuses(() => t.act({ type: 'evaluate', script: 'throw Error("subscription terminated")' }), 'script');
      t.told('subscription terminated');
    },
  },
};
