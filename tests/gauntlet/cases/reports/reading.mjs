// Public bug reports, each reduced and written afresh: reading.
import { GET, hit, raw, seesOrWarned } from '../../support/pages.mjs';

export default {
  'content-visibility': {
    page: `<h1>Manual</h1>${[1, 2, 3, 4, 5, 6].map(n => `<section style="content-visibility:auto;contain-intrinsic-size:1500px;height:1500px"><h2>Chapter ${n}</h2><button onclick="log('hit')">Mark ${n}</button></section>`).join('')}`,
    async run(t) {
      await t.sees('Chapter 6');
      await hit('Mark 6')(t);
    },
  },
  'visible-inside-hidden': {
    page: `<div style="visibility:hidden">Gone<div style="visibility:visible"><button onclick="log('hit')">Resume</button></div></div>`,
    async run(t) {
      await t.hides('Gone');
      await hit('Resume')(t);
    },
  },
  'display-contents-link': {
    page: `<a href=#x style="display:contents" onclick="log('hit')"><div style="padding:20px">Open ticket</div></a>`,
    run: hit('Open ticket'),
  },
  'shown-but-aria-hidden': {
    page: `<button onclick="m.style.display = 'block'">Pay</button><div id=m aria-hidden=true style="display:none;border:1px solid"><p>Card declined</p><button onclick="log('hit')">Try another</button></div>`,
    async run(t) {
      await t.click('Pay');
      await t.sees('Card declined');
      await hit('Try another')(t);
    },
  },
  'transparent-message': {
    page: `<button>Save</button><div style="opacity:0;transition:opacity .2s"><p>Changes stored</p></div>`,
    async run(t) {
      await t.act({ type: 'list_tabs' });
      await t.refuses(() => t.act({ type: 'expect', text: 'Changes stored', timeout: 500 }), 'mismatch');
    },
  },
  'collapsed-panel': {
    page: `<button>Delivery</button><div style="height:0;overflow:hidden"><p>Ships on Friday</p></div>`,
    async run(t) {
      await t.act({ type: 'list_tabs' });
      await t.refuses(
        () => t.act({ type: 'expect', by: 'text', value: 'Ships on Friday', state: 'visible', timeout: 500 }),
        'mismatch',
      );
    },
  },
  'long-data-url': {
    page: `<a id=a download=x.bin>Get file</a><img id=i alt=Chart><button onclick="fetch(a.href); console.error(a.href)">Sync</button><script>a.href = i.src = 'data:image/png;base64,' + 'QUJD'.repeat(400000)</script>`,
    async run(t) {
      await t.click('Sync');
      for (const text of [
        t.reply,
        await t.snapshot(),
        await t.act({ type: 'get_network' }),
        await t.act({ type: 'get_console' }),
      ])
        t.require(text.length < 20_000, `a reply of ${text.length} characters`);
    },
  },
  'fields-named-like-dom-members': {
    page: `<form onsubmit="log('hit'); return false"><label>Adults <input name=adults></label><label>Children <input name=children></label><label>Tag <input name=tagName></label>
      <label>Parent <input name=parentNode></label><label>Traits <input name=attributes></label><label>Matches <input name=matches></label><button>Book</button></form>`,
    async run(t) {
      await t.fill('Children', '2');
      await hit('Book')(t);
    },
  },
  'scroll-in-app-shell': {
    page: `<body style="margin:0;overflow:hidden"><h1>Inbox</h1><div id=v style="height:600px;overflow:auto"><div id=w style="height:50000px;position:relative"></div></div><script>
      (v.onscroll = () => { const top = Math.floor(v.scrollTop / 50); w.innerHTML = Array.from({ length: 13 }, (_, n) => '<div style="position:absolute;top:' + (top + n) * 50 + 'px">Thread ' + (top + n) + '.</div>').join(''); })()</script>`,
    async run(t) {
      await t.act({ type: 'scroll', direction: 'down', amount: 1000 });
      await t.sees('Thread 25.');
    },
  },
  'infinite-scroll': {
    page: `${GET}<div style="height:1200px">Feed</div><div id=end>.</div><script>new IntersectionObserver(([e]) => e.isIntersecting && get(700, 'Older-posts').then(text => end.before(text))).observe(end)</script>`,
    async run(t) {
      await t.act({ type: 'scroll', direction: 'down', amount: 1000 });
      await seesOrWarned(t, 'Older-posts');
    },
  },
  'evaluate-nan': {
    page: '<p>Total: n/a</p>',
    async run(t) {
      await t.act({ type: 'evaluate', script: "parseFloat('n/a')" });
      t.told('NaN');
      await t.act({ type: 'evaluate', script: '({ ratio: 1 / 0 })' });
      t.told('Infinity');
    },
  },
  'evaluate-set': {
    page: '<a href=/a>One</a><a href=/b>Two</a>',
    async run(t) {
      await t.act({ type: 'evaluate', script: 'new Set([...document.links].map(a => a.text))' });
      t.told('Two');
    },
  },
  'old-library-to-json': {
    page: `<button onclick="log('hit')">Go</button><script>Array.prototype.toJSON = function () { return '[' + this.join(', ') + ']'; };
      Array.from = list => { const all = []; for (let n = 0; n < list.length; n++) all.push(list[n]); return all; };</script>`,
    async run(t) {
      await hit('Go')(t);
      await t.act({ type: 'evaluate', script: "({ sizes: ['S', 'M'] })" });
      t.require(/\[\s*"S",\s*"M"\s*\]/.test(t.reply), `the array came back as ${t.reply}`);
    },
  },
  'page-with-own-timers': {
    page: `${GET}<button onclick="get(600, 'Booked').then(text => out.textContent = text)">Book</button><script>
      window.setTimeout = window.setInterval = window.requestAnimationFrame = window.queueMicrotask = () => 1; Date.now = performance.now = () => 5;</script>`,
    async run(t) {
      await t.click('Book');
      await t.sees('Booked');
    },
  },
  'request-in-legacy-charset': {
    page: '<p>Shop</p>',
    routes: { '/menu': raw('text/plain; charset=windows-1251', Buffer.from([0xd7, 0xe0, 0xe9])) },
    async run(t) {
      await t.act({ type: 'http_request', url: '/menu' });
      t.told('Чай');
    },
  },
  'page-in-legacy-charset': {
    page: raw(
      'text/html',
      Buffer.concat([
        Buffer.from('<meta charset=shift_jis><h1>'),
        Buffer.from([0x93, 0x8c, 0x8b, 0x9e]),
        Buffer.from('</h1>'),
      ]),
    ),
    run: t => t.sees('東京'),
  },
  'recorded-body-without-charset': {
    page: `<button onclick="fetch('/api').then(r => r.text())">Ask</button>`,
    routes: { '/api': raw('text/plain', 'naïve 你好') },
    async run(t) {
      await t.click('Ask');
      await t.act({ type: 'get_network', url: '/api' });
      t.told('naïve 你好');
    },
  },
  'svg-document': {
    page: raw(
      'image/svg+xml',
      `<svg xmlns="http://www.w3.org/2000/svg" width="600" height="3000"><a href="/next"><text x="20" y="2900">Next sheet</text></a></svg>`,
    ),
    routes: { '/next': '<h1>Sheet two</h1>' },
    async run(t) {
      await t.click('Next sheet');
      await t.sees('Sheet two');
    },
  },
  'xml-json-and-text-addresses': {
    page: '<p>Start</p>',
    routes: {
      '/x': raw('application/xml', '<feed><entry id="7">Harvest</entry></feed>'),
      '/j': raw('application/json', '{"crop":"Barley"}'),
      '/t': raw('text/plain', 'Millet\nSpelt'),
    },
    async run(t) {
      for (const [route, text] of [
        ['/j', 'Barley'],
        ['/t', 'Spelt'],
        ['/x', 'Harvest'],
      ]) {
        await t.open(route);
        await t.sees(text);
      }
    },
  },
};
