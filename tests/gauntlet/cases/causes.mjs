// The debugging operations: each must name the true cause, and no other.
import crypto from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { raw } from '../support/pages.mjs';

const script = source => raw('text/javascript', source);
const css = value => ({ by: 'css', value });
const omits = (t, text) => t.require(!t.reply.includes(text), `the reply mentions "${text}": ${t.reply}`);
const says = (t, pattern) => t.require(pattern.test(t.reply), `the reply does not fit ${pattern}: ${t.reply}`);

// Its first line is line 8 of a library, and its next two are lines 21 and 22 of cart.ts.
const BUNDLE_MAP = JSON.stringify({
  version: 3,
  sources: ['../node_modules/kit/call.js', '../src/cart.ts'],
  sourcesContent: [null, `${'\n'.repeat(20)}const total = () => cart.sum;\ncall(total);`],
  mappings: 'AAOA;ACaA;AACA',
});
const BUNDLE = `function call(f) { f(); }\nfunction total() { return window.cart.sum; }\nfunction order() { call(total); }\n//# sourceMappingURL=app.js.map`;

export default {
  'stack-goes-through-a-separate-map': {
    page: `<script src=/dist/app.js></script><button onclick="order()">Order</button>`,
    routes: { '/dist/app.js': script(BUNDLE), '/dist/app.js.map': raw('application/json', BUNDLE_MAP) },
    async run(t) {
      await t.click('Order');
      await t.act({ type: 'get_console', level: 'error' });
      says(t, /at total src\/cart.ts:21 `const total.*\n.*1 call in libraries.*\n.*at order src\/cart.ts:22/);
      await t.act({ type: 'get_network' });
      omits(t, '.map');
    },
  },
  'console-is-filtered-expanded-and-cleared': {
    page: `<script>console.info('%cHello %d', 'color:red', 7); console.warn({ order: { lines: [{ qty: NaN }] }, token: 'abc123def456ghi' })</script>`,
    async run(t) {
      await t.act({ type: 'get_console' });
      t.told('"Hello 7"');
      await t.act({ type: 'get_console', level: 'warning', clear: true });
      t.told('{order: {lines: [{qty: NaN}]}');
      omits(t, 'Hello');
      omits(t, 'abc123def456ghi');
      await t.act({ type: 'get_console', all: true });
      t.told('0 console messages');
    },
  },
  'long-list-says-how-to-read-on': {
    page: `<script>for (let n = 0; n < 300; n++) console.warn('line', n)</script>`,
    async run(t) {
      const seen = [];
      for (let cursor = '0'; cursor; cursor = /cursor (\d+)/.exec(t.reply)?.[1]) {
        await t.act({ type: 'get_console', cursor });
        seen.unshift(...[...t.reply.matchAll(/"line (\d+)"/g)].map(([, n]) => Number(n)));
        t.require(t.reply.length < 12_000, 'a reply is over its budget');
      }
      t.require(seen.join() === [...Array(300).keys()].join(), `the pages hold ${seen}`);
    },
  },
  'headers-show-their-shape-and-no-credential': {
    page: `<button onclick="fetch('/login').then(() => fetch('/me', { headers: { authorization: 'Bearer undefined', 'x-api-key': 'k-9f8e7d6c5b4a' } }))">Go</button>`,
    routes: {
      '/login': (_, response) =>
        response.writeHead(302, { location: '/home', 'set-cookie': 'sid=s3cr3tv4lu3; HttpOnly' }).end(),
      '/home': 'home',
      '/favicon.ico': '',
      '/me': (_, response) => response.writeHead(401).end('no'),
    },
    async run(t) {
      await t.click('Go');
      await t.act(
        { type: 'get_network', url: '/login' },
        { type: 'get_network', url: '/me' },
        { type: 'get_storage' },
        { type: 'save_har', path: 'a.har' },
      );
      for (const part of ['302 GET', 'set-cookie: sid=***; HttpOnly', 'cookie: sid=***', 'Bearer undefined'])
        t.told(part);
      const everything = t.reply + fs.readFileSync(path.join(t.dir, 'a.har'), 'utf8');
      t.require(!/s3cr3tv4lu3|9f8e7d6c5b4a/.test(everything), 'a credential is shown');
      await t.act({ type: 'get_network', kind: 'failed' });
      t.told('1 request:');
    },
  },
  'socket-messages-are-listed': {
    page: `<button onclick="const s = new WebSocket('ws://' + location.host + '/ws'); s.onopen = () => s.send('ping'); s.onmessage = e => document.body.append(e.data)">Join</button>`,
    routes: {
      '/ws'({ headers, socket }) {
        const key = crypto
          .createHash('sha1')
          .update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
          .digest('base64');
        socket.write(
          `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${key}\r\n\r\n`,
        );
        socket.write(Buffer.from([0x81, 4, ...Buffer.from('pong')]));
      },
    },
    async run(t) {
      await t.click('Join');
      await t.act({ type: 'wait_for', text: 'pong' }, { type: 'get_network', kind: 'socket', url: '/ws' });
      t.told('sent ping');
      t.told('got pong');
    },
  },
  'inspect-names-the-rule-that-won': {
    page: `<link rel=stylesheet href=/site.css><main><button id=pay class=cta style="margin-left:3px">Pay</button></main>`,
    routes: {
      '/site.css': raw(
        'text/css',
        `main { cursor: wait; font-style: italic }\n#pay { color: blue; margin: 9px }\n.cta {\n  color: red !important;\n  widht: 4px;\n}`,
      ),
    },
    async run(t) {
      await t.act({ type: 'inspect', ...css('#pay') });
      says(t, /color: rgb\(255, 0, 0\)\n +won \.cta .* site.css:4\n +lost #pay .* site.css:2/);
      says(t, /margin-left: 3px\n +won its style attribute .*\n +lost #pay \{ margin: 9px/);
      says(t, /invalid \.cta \{ widht/);
      await t.act({ type: 'inspect', ...css('main'), properties: ['cursor'] });
      says(t, /cursor: wait; won main .* site.css:1/);
    },
  },
  'inspect-says-what-hides-or-covers': {
    page: `<div class=panel hidden><a id=help href=#>Help</a></div><button id=pay>Pay</button><div class=veil style="position:fixed;inset:0"></div>`,
    async run(t) {
      await t.act({ type: 'inspect', ...css('#help') }, { type: 'inspect', ...css('#pay') });
      says(t, /hidden by display: none of div.panel/);
      says(t, /covered.* div.veil/);
    },
  },
  'explain-gives-the-chain': {
    page: `<main><button id=save>Save</button><button id=dead>Dead</button></main><p id=out></p><script src=/form.js></script>`,
    routes: {
      '/form.js': script(`setInterval(() => fetch('/poll'), 30);
        save.addEventListener('click', async function submit(event) {
          event.stopPropagation();
          const answer = await fetch('/save', { method: 'POST', body: 'qty=NaN' });
          console.error('refused', answer.status);
          out.textContent = 'Try again';
        }, { once: true });
        document.querySelector('main').addEventListener('keydown', function typed() {});
        save.parentNode.onclick = null;`),
      '/save': (_, response) => response.writeHead(422).end('qty must be a number'),
      '/poll': '',
    },
    async run(t) {
      await t.click('Save');
      await t.act({ type: 'explain' });
      says(
        t,
        /click on button#save: submit form.js:2, which stopped[^]*422 POST[^]*form.js:4[^]*qty must be[^]*refused 422[^]*form.js:5[^]*Try again/,
      );
      omits(t, '/poll');
      await t.click('Dead');
      await t.act({ type: 'explain' });
      t.told('no handler ran');
    },
  },
  'explain-claims-no-more-than-it-saw': {
    page: `<button id=cut>Cut</button><button id=kept>Kept</button><script>
      cut.addEventListener('click', function first(event) { event.stopImmediatePropagation(); });
      cut.addEventListener('click', function second() {});
      kept.anyKey = { onClick: function inTable() {} };</script>`,
    async run(t) {
      await t.click('Cut');
      await t.act({ type: 'explain' });
      says(t, /first.*where the event was stopped\n.*second.*unless one above had stopped/);
      await t.click('Kept');
      await t.act({ type: 'explain' });
      t.told('inTable');
    },
  },
  'inspect-knows-what-else-wins-and-hides': {
    page: `<style>p { margin-left: 3px; color: red } #side { margin-inline-start: 9px } #reset { all: unset }
      #fade { animation: blue 99s } @keyframes blue { to { color: blue } }</style>
      <p id=side>A</p><p id=reset>B</p><p id=fade>C</p><button id=cut style="clip-path:inset(100%)">D</button>
      <div style="position:relative"><button id=under>E</button>
      <div id=veil style="position:absolute;inset:0;background:#fff;pointer-events:none"></div></div>`,
    async run(t) {
      for (const [id, property, pattern] of [
        ['side', 'margin-left', /won #side \{ margin-inline-start/],
        ['reset', 'color', /won #reset \{ all/],
        ['fade', 'color', /won the animation blue/],
        ['cut', 'color', /hidden by clip-path/],
        ['under', 'color', /painted over.*#veil/],
      ]) {
        await t.act({ type: 'inspect', ...css(`#${id}`), properties: [property] });
        says(t, pattern);
      }
    },
  },
  'har-answers-no-other-body': {
    page: `<script>const post = body => fetch('/echo', { method: 'POST', body }).then(r => r.text(), () => 'refused')</script>`,
    routes: { '/echo': raw('text/plain', 'answered') },
    async run(t) {
      const posts = (body, reply) => ({ type: 'expect', script: `post(${body}).then(text => text === '${reply}')` });
      await t.act(posts("'a'.repeat(5000)", 'answered'), posts("new Blob(['a'])", 'answered'));
      await t.act({ type: 'save_har', path: 'a.har' }, { type: 'load_har', path: 'a.har', url: '/echo' });
      await t.act(posts("'a'.repeat(5000)", 'answered'), posts("'b'.repeat(5000)", 'refused'));
      await t.act(posts("new Blob(['b'])", 'refused'));
    },
  },
  'press-is-seen-in-a-frame-that-was-touched-early': {
    page: `<iframe src=/inner></iframe><script>frames[0].touched = true</script>`,
    routes: { '/inner': raw('text/html', `<button onclick="this.textContent = 'Done'">Save</button>`) },
    async run(t) {
      await t.click('Save');
      t.told('clicked button');
    },
  },
  'audits-find-what-is-wrong': {
    page: `<html lang=en><main><h1>Shop</h1><input id=qty><div id=wide style="width:3000px">Wide</div>
      <p class=name style="width:40px;overflow:hidden;white-space:nowrap">A very long name</p>
      <p style="width:40px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis">Meant to be short</p>
      <div style="overflow:auto"><div style="width:3000px">Scrolls</div></div>
      <p id=under>Under</p><p id=over style="margin-top:-34px">Over</p></main>`,
    async run(t) {
      await t.act({ type: 'audit', kind: 'accessibility' });
      says(t, /critical: .*\(label\)\n +input#qty \[e\d+\]/);
      await t.act({ type: 'audit', kind: 'layout' });
      for (const part of ['3 findings', 'div#wide', 'p.name', '#under']) t.told(part);
      for (const part of ['Meant', 'Scrolls']) omits(t, part);
      await t.act({ type: 'expect', script: "!('axe' in window)" });
    },
  },
  'audit-names-the-slow-function': {
    page: `<link rel=stylesheet href=/slow?ms=50><script src=/list.js></script><h1>Orders</h1><button onclick="order()">Sort</button>`,
    routes: {
      '/list.js': script(
        `function order() { compare(); }\nfunction compare() {\n  for (const end = Date.now() + 300; Date.now() < end; );\n}`,
      ),
    },
    async run(t) {
      await t.click('Sort');
      await t.act({ type: 'audit', kind: 'performance' });
      for (const part of ['block rendering', 'audit again']) t.told(part);
      await t.click('Sort');
      await t.act({ type: 'audit', kind: 'performance' });
      says(t, /INP \d{3,} ms/);
      // The engine may have merged the two.
      says(t, /\d{3,} ms in (compare list.js:2|order list.js:1)/);
    },
  },
  'audit-waits-for-the-first-paint': {
    page: '<h1>Orders</h1>',
    async run(t) {
      await t.act({ type: 'audit', kind: 'performance' });
      says(t, /LCP \d+ ms, /);
      t.told('CLS 0.00');
    },
  },
  'audit-says-that-input-ended-the-measuring': {
    page: `<body style="margin:0"><div role=button aria-label=Start style="height:99px"
      onclick="document.body.append('Orders'); for (const end = Date.now() + 60; Date.now() < end; );"></div>`,
    async run(t) {
      await t.click('Start');
      await t.act({ type: 'audit', kind: 'performance' });
      t.told('no LCP: the browser stopped measuring at the first input');
    },
  },
  'emulation-changes-an-open-page': {
    page: `<meta name=viewport content="width=device-width"><p>Hello`,
    async run(t) {
      const holds = query => ({ type: 'expect', script: `matchMedia('${query}').matches` });
      await t.act(
        { type: 'emulate', colorScheme: 'dark' },
        { type: 'emulate', device: 'Pixel 7', media: 'print', reducedMotion: 'reduce' },
        holds('print and (prefers-color-scheme: dark) and (prefers-reduced-motion)'),
        { type: 'emulate', media: 'screen', network: 'fast-4g', cpuSlowdown: 2 },
        holds('screen and (width: 412px) and (prefers-reduced-motion)'),
        { type: 'expect', script: "navigator.userAgent.includes('Pixel 7')" },
        {
          type: 'expect',
          script: "(async began => (await fetch('/slow?ms=0'), Date.now() - began > 150))(Date.now())",
        },
        { type: 'emulate', device: 'Desktop Chrome', network: 'full' },
        holds('(width: 1280px)'),
      );
    },
  },
  'har-answers-in-order-and-nothing-else': {
    page: `<button onclick="fetch('/count').then(r => r.text()).then(text => out.append(text + ' '))">Count</button><p id=out></p>`,
    routes: {
      '/count': (
        count => (_, response) =>
          response.writeHead(200, { 'content-type': 'text/plain' }).end(`é${++count}`)
      )(0),
    },
    async run(t) {
      const count = { type: 'click_element', ...css('button') };
      await t.act(
        count,
        count,
        { type: 'save_har', path: 'a.har' },
        { type: 'load_har', path: 'a.har', url: '/count*' },
      );
      const [first] = /é\d+/.exec(t.reply) ?? [];
      const [one, two, three] = [0, 1, 2].map(step => `é${Number(first.slice(1)) + step}`);
      await t.act({ type: 'reload' }, count, count, count, { type: 'expect', text: `${one} ${two} ${two}` });
      await t.act({ type: 'evaluate', script: "fetch('/count?new').catch(() => 'refused')" });
      t.told('refused');
      await t.act({ type: 'unmock_route' }, count, { type: 'expect', text: three });
    },
  },
  'storage-is-set-listed-and-cleared': {
    page: `<script>localStorage.cart = '[1]'; localStorage.theme = 'dark'</script>`,
    async run(t) {
      await t.act(
        { type: 'evaluate', script: "document.cookie = 'elsewhere=1;path=/api'" },
        { type: 'set_storage', storage: 'cookie', key: 'elsewhere', text: '2' },
        { type: 'expect', script: "document.cookie === 'elsewhere=2'" },
        { type: 'clear_storage', storage: 'cookie' },
      );
      await t.act(
        { type: 'set_storage', storage: 'cookie', key: 'lang', text: 'de' },
        { type: 'clear_storage', storage: 'local', key: 'theme' },
        { type: 'expect', script: "document.cookie + localStorage.length === 'lang=de1'" },
        { type: 'get_storage' },
      );
      says(t, /2 items:\n local "cart" = "\[1\]"\n cookie "lang" = "de"/);
      await t.refuses(() => t.act({ type: 'set_storage', storage: 'cookie', key: 'lang', text: 'a;b' }), 'invalid');
      await t.act({ type: 'clear_storage', storage: 'cookie' }, { type: 'expect', script: "document.cookie === ''" });
    },
  },
};
