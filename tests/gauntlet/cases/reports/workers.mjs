// Public bug reports, each reduced and written afresh: workers, mocks and history.
import { OUT, hit, raw } from '../../support/pages.mjs';

export default {
  'service-worker-starts': {
    page: `<p id=out>Starting</p><script>navigator.serviceWorker.register('/sw.js').then(() => navigator.serviceWorker.ready).then(() => { out.textContent = 'Shop'; log('ready'); })</script>`,
    routes: { '/sw.js': raw('text/javascript', 'onactivate = e => e.waitUntil(clients.claim());') },
    async run(t) {
      await t.loggedWithin(7000, 'ready');
    },
  },
  'shared-worker-starts': {
    page: `<p>Checking your session</p><script>new SharedWorker('/s.js').port.onmessage = e => log(e.data)</script>`,
    routes: { '/s.js': raw('text/javascript', "onconnect = e => e.ports[0].postMessage('valid')") },
    async run(t) {
      await t.loggedWithin(7000, 'valid');
    },
  },
  'worker-script-is-not-pending': {
    page: `${OUT}<button onclick="new Worker('/w.js').onmessage = e => out.textContent = e.data">Compute</button>`,
    routes: { '/w.js': raw('text/javascript', "postMessage('Sum-' + 42)") },
    async run(t) {
      await t.click('Compute');
      const { reply } = t;
      await t.sees('Sum-42');
      t.require(!/pending/.test(reply), `the script had loaded and run, yet: ${reply}`);
    },
  },
  'mock-for-a-worker': {
    page: `<button onclick="new Worker('/w.js').onmessage = e => log(e.data)">Quote</button>`,
    routes: {
      '/price': raw('text/plain', 'real'),
      '/w.js': raw('text/javascript', "fetch('/price').then(r => r.text()).then(text => postMessage(text))"),
    },
    async run(t) {
      await t.act({ type: 'mock_route', url: '*/price', body: 'mocked' });
      await t.click('Quote');
      await t.logged('mocked');
    },
  },
  'mock-across-origins': {
    page: `<button onclick="fetch('{{other}}/cars', { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' }).then(r => r.text()).then(log, () => log('failed'))">List</button>`,
    async run(t) {
      await t.act({
        type: 'mock_route',
        url: '*/cars',
        method: 'POST',
        body: 'mocked',
        headers: { 'access-control-allow-origin': '*' },
      });
      await t.click('List');
      if (/request failed/.test(t.reply))
        throw new Error(`the preflight went to the real server, and the reply shows it: ${t.reply}`);
      await t.logged('mocked');
    },
  },
  'state-kept-in-session-storage': {
    page: `<button onclick="sessionStorage.user = 'kit'">Sign in</button>`,
    async run(t) {
      await t.click('Sign in');
      await t.act({ type: 'save_state' });
      t.require(
        /\b0 |\bno |nothing|session/i.test(t.reply.replace(/\/\S+/g, '')),
        `nothing was saved, and the reply was: ${t.reply}`,
      );
    },
  },
  'scroller-driven-by-wheel': {
    page: `<div id=v role=region aria-label=Sheet tabindex=0 style="height:300px;overflow:clip;border:1px solid"></div><script>let first = 0;
      const draw = () => v.innerHTML = Array.from({ length: 10 }, (_, n) => '<div style="height:30px">Line ' + (first + n) + '.</div>').join(''); draw();
      v.onwheel = e => { e.preventDefault(); first += Math.round(e.deltaY / 30); draw(); };</script>`,
    async run(t) {
      await t.act({ type: 'scroll', by: 'id', value: 'v', direction: 'down', amount: 600 });
      await t.sees('Line 25.');
    },
  },
  'back-within-a-frame': {
    page: `<iframe src={{other}}/one></iframe>`,
    routes: { '/one': '<p>Step one</p><a href=/two>Onward</a>', '/two': '<p>Step two</p>' },
    async run(t) {
      await t.click('Onward');
      await t.sees('Step two');
      await t.within(6000, () => t.back());
      await t.sees('Step one');
    },
  },
  'link-to-an-app': {
    page: `<a href="teashop://basket/7">Open in the app</a><button onclick="log('hit')">Stay on the web</button>`,
    async run(t) {
      await t.attempt(() => t.click('Open in the app'));
      await hit('Stay on the web')(t);
    },
  },
  'object-prototype-extended': {
    page: `<button onclick="log('hit')">Go</button><script>Object.prototype.extend = function () {};</script>`,
    async run(t) {
      await t.click('Go');
      const { reply } = t;
      await t.logged('hit');
      t.require(!/pending/.test(reply), `nothing was pending, yet: ${reply}`);
    },
  },
};
