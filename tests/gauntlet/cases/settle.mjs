// An action is over when the work it caused is over: not sooner, and not a fixed sleep later.
// The awaited text comes from the server or is assembled, so no snapshot can show it early.
import { GET } from '../support/pages.mjs';

const shows = (label, text) => async t => {
  await t.click(label);
  await t.sees(text);
};

export default {
  'slow-request': {
    page: `${GET}<button onclick="get(900, 'Shipped').then(text => out.textContent = text)">Track</button>`,
    run: shows('Track', 'Shipped'),
  },
  'chained-requests': {
    page: `${GET}<button onclick="get(500).then(() => get(500)).then(() => get(700, 'Approved')).then(text => out.textContent = text)">Apply</button>`,
    run: shows('Apply', 'Approved'),
  },
  'debounced-search': {
    page: `${GET}<input aria-label=Search oninput="clearTimeout(window.wait);
      window.wait = setTimeout(async () => out.textContent = await get(300, 'Found-' + value), 400)">`,
    async run(t) {
      await t.fill('Search', 'tea');
      await t.sees('Found-tea');
    },
  },
  timer: {
    page: `${GET}<button onclick="setTimeout(() => out.textContent = 'Re' + 'ady', 800)">Brew</button>`,
    run: shows('Brew', 'Ready'),
  },
  transition: {
    page: `${GET}<div id=d style="height:10px;transition:height .8s" ontransitionend="out.textContent = 'Ex' + 'panded'"></div>
      <button onclick="d.style.height = '200px'">More</button>`,
    run: shows('More', 'Expanded'),
  },
  'request-then-navigation': {
    page: `${GET}<button onclick="get(700).then(() => location = '{{other}}/home')">Log in</button>`,
    routes: { '/home': `${GET}<script>get(400, 'Dashboard').then(text => out.textContent = text)</script>` },
    run: shows('Log in', 'Dashboard'),
  },
  'content-after-load': {
    page: `${GET}<script>onload = () => get(600, 'Catalogue').then(text => out.textContent = text)</script>`,
    run: t => t.sees('Catalogue'),
  },
  'redirect-in-load-handler': {
    page: `<script>onload = () => location = '/final'</script>`,
    routes: { '/final': (_, __, html) => setTimeout(html, 400, '<h1>Arrived</h1>') },
    run: t => t.sees('Arrived'),
  },
  'busy-page-does-not-stall': {
    page: `${GET}<p id=clock></p><style>@keyframes spin { to { rotate: 1turn } }</style><p style="animation:spin 1s infinite;width:1em">*</p>
      <button onclick="out.textContent = 'Li' + 'ked'">Like</button><script>
      setInterval(() => clock.textContent = Date.now(), 50);
      (async () => { for (;;) await get(150); })();
      (function draw() { requestAnimationFrame(draw); })();
      fetch('/never');</script>`,
    async run(t) {
      const like = await t.ref('Like');
      await t.within(700, () => t.click(like));
      await t.sees('Liked');
    },
  },
  'toast-does-not-stall': {
    page: `${GET}<button onclick="out.textContent = 'Sa' + 'ved'; setTimeout(() => out.textContent = '', 4000)">Keep</button>`,
    async run(t) {
      const keep = await t.ref('Keep');
      await t.within(1000, () => t.click(keep));
      await t.sees('Saved');
    },
  },
  'no-content-link': {
    page: `<a href=/empty>Ping</a>`,
    routes: { '/empty': (_, response) => response.writeHead(204).end() },
    async run(t) {
      const ping = await t.ref('Ping');
      await t.within(2000, () => t.click(ping));
      await t.ref('Ping');
    },
  },
  'image-that-never-loads': {
    page: `<h1>Article</h1><img src=/never alt="">`,
    manual: true,
    async run(t) {
      await t.within(8000, () => t.open());
      await t.sees('Article');
    },
  },
  'push-state-and-back': {
    page: `<p id=out>List</p><button onclick="history.pushState(0, '', '/item/7'); out.textContent = 'De' + 'tail'">Item</button>
      <script>onpopstate = () => out.textContent = 'Li' + 'st again'</script>`,
    async run(t) {
      await shows('Item', 'Detail')(t);
      await t.within(2000, () => t.back());
      await t.sees('List again');
    },
  },
};
