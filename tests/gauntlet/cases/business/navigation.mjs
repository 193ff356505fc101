// Public bug reports about ordinary sites. Signing in, frames and navigation.
import { GET, seesOrWarned, sleep } from '../../support/business.mjs';
import { OUT } from '../../support/pages.mjs';

const bodyOf = async request => new URLSearchParams(Buffer.concat(await request.toArray()).toString());

export default {
  // cypress-io/cypress/issues/26020
  'sign-in-through-another-site': {
    page: `<a href=/start>Company sign-in</a>`,
    routes: {
      '/start': (request, response) =>
        response.writeHead(302, { location: `http://localhost:${request.socket.localPort}/provider` }).end(),
      '/provider': `<form method=post action=/assert><label>Staff number <input name=who></label><button>Continue</button></form>`,
      '/assert': async (request, _, html) =>
        html(
          `<body onload="document.forms[0].submit()"><form method=post action="{{home}}/callback"><input type=hidden name=who value="${(await bodyOf(request)).get('who')}"></form>`,
        ),
      '/callback': async (request, _, html) =>
        html(
          `${GET}One moment<script>get(500, '${(await bodyOf(request)).get('who')}').then(who => { sessionStorage.who = who; location.replace('/desk'); });</script>`,
        ),
      '/desk': `${GET}${OUT}<script>get(400, 'Desk of ' + sessionStorage.who).then(text => log(out.textContent = text));</script>`,
    },
    async run(t) {
      await t.click('Company sign-in');
      await t.fill('Staff number', 'S204');
      await t.click('Continue');
      await seesOrWarned(t, 'Desk of S204');
      await t.logged('Desk of S204');
    },
  },
  // microsoft/playwright/issues/12515
  'password-step-slides-in': {
    page: `${GET}<form id=f style="width:320px;overflow:hidden"><div id=step><label>Account <input id=who></label>
      <input type=password aria-hidden=true tabindex=-1 placeholder=Password style="position:fixed;right:0;bottom:0;width:0;height:0;opacity:0"><button>Next</button></div></form><script>
      f.onsubmit = async e => {
        e.preventDefault(); if (window.pass) return log('in:' + pass.value);
        await get(300); await step.animate({ transform: 'translateX(-200px)', opacity: 0 }, 250).finished;
        step.innerHTML = '<input id=pass type=password placeholder=Password><button>Sign in</button>';
        await step.animate({ transform: ['translateX(200px)', 'none'], opacity: [0, 1] }, 400).finished;
        pass.value = ''; pass.focus();
      };</script>`,
    async run(t) {
      await t.fill('Account', 'clerk7');
      await t.click('Next');
      await t.fill('Password', 'plum-tree-4');
      await t.click('Sign in');
      await t.logged('in:plum-tree-4');
    },
  },
  // puppeteer/puppeteer/issues/9856
  'link-to-a-basic-challenge': {
    page: `<a href=/staging>Preview site</a><button onclick="log('hit')">Carry on</button>`,
    routes: {
      '/staging': (_, response) =>
        response
          .writeHead(401, { 'www-authenticate': 'Basic realm="preview"', 'content-type': 'text/html' })
          .end('<h1>Members only</h1>'),
    },
    async run(t) {
      await t.within(8000, () => t.attempt(() => t.click('Preview site')));
      t.require(
        /\b401\b|auth|credentials/i.test(t.reply),
        `the reply does not say that a password is wanted: ${t.reply}`,
      );
      await t.open();
      await t.click('Carry on');
      await t.logged('hit');
    },
  },

  // dbalatero/cypress-plugin-stripe-elements/issues/6
  'bank-challenge-in-nested-frames': {
    page: `${GET}<button id=pay>Pay now</button>${OUT}<script>
      pay.onclick = async () => { await get(300); document.body.insertAdjacentHTML('beforeend', '<iframe id=veil src="{{other}}/veil" style="position:fixed;inset:0;width:100%;height:100%;border:0"></iframe>'); };
      onmessage = async e => { veil.remove(); log(out.textContent = await get(600, 'Order ' + e.data)); };</script>`,
    routes: {
      '/veil': `<body style="background:#0008"><iframe name=bank style="margin:80px 300px;background:#fff" width=400 height=300></iframe>
        <form method=post target=bank action="{{home}}/bank"></form><script>document.forms[0].submit();</script>`,
      '/bank': async (_, __, html) => {
        await sleep(400);
        html(`<form method=post action="{{other}}/done"><button>Approve payment</button></form>`);
      },
      '/done': `<script>top.postMessage('confirmed', '*');</script>`,
    },
    async run(t) {
      await t.click('Pay now');
      await t.click('Approve payment');
      await seesOrWarned(t, 'Order confirmed');
      await t.logged('Order confirmed');
    },
  },
  'messages-go-to-and-fro-between-sites': {
    page: `${GET}<iframe title=Card src="{{other}}/card"></iframe>${OUT}<script>
      onmessage = async ({ data, source }) => data < 5 ? source.postMessage(data + 1, '*') : out.textContent = await get(300, 'Card saved');</script>`,
    routes: {
      '/card': `<button onclick="top.postMessage(0, '*')">Save card</button><script>onmessage = e => top.postMessage(e.data + 1, '*');</script>`,
    },
    async run(t) {
      await t.click('Save card');
      await seesOrWarned(t, 'Card saved');
    },
  },
  // puppeteer/puppeteer/issues/10592
  'frame-sends-the-whole-page-away': {
    page: `<h1>Booking</h1><iframe title=Slots src="{{other}}/widget"></iframe>`,
    routes: {
      '/widget': `${GET}<button onclick="log('hit'); get(300).then(() => top.location = '{{home}}/booked')">Take this slot</button>`,
      '/booked': async (_, __, html) => {
        await sleep(400);
        html('<h1>Slot is yours</h1>');
      },
    },
    async run(t) {
      await t.click('Take this slot');
      await seesOrWarned(t, 'Slot is yours');
      await t.logged('hit');
    },
  },
  // teamcapybara/capybara/issues/2651
  'form-sent-by-fetch-swaps-the-body': {
    page: `<form method=post action=/requests><label>Reason <input name=reason></label><button>Request access</button></form><script>
      addEventListener('submit', async e => {
        e.preventDefault(); e.submitter.disabled = true;
        const response = await fetch(e.target.action, { method: 'POST', body: new URLSearchParams(new FormData(e.target)) }), next = new DOMParser().parseFromString(await response.text(), 'text/html');
        await new Promise(requestAnimationFrame); history.pushState({}, '', response.url); await new Promise(requestAnimationFrame); document.body.replaceWith(next.body);
      });</script>`,
    routes: {
      '/requests': async (_, response) => {
        await sleep(700);
        response.writeHead(303, { location: '/requests/58' }).end();
      },
      '/requests/58': async (_, __, html) => {
        await sleep(500);
        html(`<h1>Request 58 is open</h1><button onclick="log('hit')">Withdraw</button>`);
      },
    },
    async run(t) {
      await t.fill('Reason', 'audit');
      await t.click('Request access');
      t.told('/requests/58');
      await t.sees('Request 58 is open');
      await t.click('Withdraw');
      await t.logged('hit');
    },
  },
  // alumnium-hq/alumnium/issues/137
  'twin-link-in-a-closed-drawer': {
    page: `<nav style="position:fixed;top:0;bottom:0;left:0;width:260px;transform:translateX(-100%);background:#eee"><a href=#m onclick="log('drawer')">Log in</a></nav>
      <header style="text-align:right"><a href=#d onclick="log('header')">Log in</a></header>`,
    async run(t) {
      await t.click('Log in');
      await t.logged('header');
    },
  },
};
