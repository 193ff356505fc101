// Public bug reports, each reduced and written afresh: navigation and network.
import { execFileSync } from 'node:child_process';
import https from 'node:https';
import { sleep } from '../../../../bench/lib/site.mjs';
import { hit, raw, seesOrWarned } from '../../support/pages.mjs';

export default {
  'reload-after-post': {
    page: `<form method=post action=/pay><button>Pay</button></form>`,
    routes: { '/pay': (request, _, html) => html(`<h1>Thanks</h1><script>log('${request.method}')</script>`) },
    async run(t) {
      await t.click('Pay');
      const done = await t.attempt(() => t.act({ type: 'reload' }));
      if (done && !/POST|again|resubmit|resent/i.test(t.reply)) await t.logged('POST');
    },
  },
  'back-to-posted-page': {
    page: `<form method=post action=/found><button>Find</button></form>`,
    routes: {
      '/found': (_, response, html) => {
        response.setHeader('cache-control', 'no-store');
        html('<h1>Results</h1><a href=/item>First</a>');
      },
      '/item': '<h1>Item</h1>',
    },
    async run(t) {
      await t.click('Find');
      await t.click('First');
      if ((await t.attempt(() => t.back())) && !/CACHE_MISS|resubmi/i.test(t.reply)) await t.sees('Results');
    },
  },
  'meta-refresh-at-once': {
    page: '<meta http-equiv=refresh content="0;url=/new">',
    routes: { '/new': (_, __, html) => setTimeout(html, 400, '<h1>Moved here</h1>') },
    run: t => seesOrWarned(t, 'Moved here'),
  },
  'meta-refresh-after-a-second': {
    page: '<meta http-equiv=refresh content="1;url=/new"><p>One moment</p>',
    routes: { '/new': '<h1>Moved here</h1>' },
    run: t => seesOrWarned(t, 'Moved here'),
  },
  'prerendered-link': {
    page: `<script type=speculationrules>{ "prerender": [{ "urls": ["/next"] }] }</script><a href=/next>Continue</a>`,
    routes: { '/next': `<button onclick="log('hit')">Finish</button>` },
    async run(t) {
      // The reader's pause, in which the browser may prerender. It need not, so there is nothing to wait for.
      await sleep(1500);
      await t.click('Continue');
      await hit('Finish')(t);
    },
  },
  'mock-behind-service-worker': {
    page: `<button id=b hidden onclick="fetch('/price').then(r => r.text()).then(log)">Quote</button>
      <script>navigator.serviceWorker.register('/sw.js'); navigator.serviceWorker.oncontrollerchange = () => b.hidden = false;</script>`,
    routes: {
      '/price': raw('text/plain', 'real'),
      '/sw.js': raw(
        'text/javascript',
        `onactivate = e => e.waitUntil(clients.claim()); onfetch = e => { if (e.request.url.endsWith('/price')) e.respondWith(fetch(e.request)); };`,
      ),
    },
    async run(t) {
      await t.act({ type: 'wait_for', text: 'Quote' }, { type: 'mock_route', url: '*/price', body: 'mocked' });
      await t.click('Quote');
      await t.logged('mocked');
    },
  },
  'self-signed-certificate': {
    manual: true,
    async run(t) {
      await t.call('start_driver', { capabilities: { acceptInsecureCerts: true } });
      const pem = execFileSync(
        'openssl',
        [
          'req',
          '-x509',
          '-newkey',
          'ec',
          '-pkeyopt',
          'ec_paramgen_curve:prime256v1',
          '-nodes',
          '-subj',
          '/CN=localhost',
          '-keyout',
          '-',
          '-out',
          '-',
        ],
        { stdio: 'pipe' },
      );
      const server = https.createServer({ key: pem, cert: pem }, raw('text/html', '<h1>Staging</h1>'));
      await new Promise(resolve => server.listen(0, '127.0.0.1', resolve));
      try {
        await t.act({ type: 'navigate', url: `https://127.0.0.1:${server.address().port}/` });
        await t.sees('Staging');
      } finally {
        server.closeAllConnections();
        server.close();
      }
    },
  },
  'thanks-page-with-status-500': {
    page: `<form method=post action=/apply><button>Apply</button></form>`,
    routes: {
      '/apply': (_, response, html) => {
        response.statusCode = 500;
        html('<h1>Application received</h1>');
      },
    },
    async run(t) {
      await t.click('Apply');
      t.require(/\b500\b/.test(t.reply), 'the reply does not mention the status');
    },
  },
};
