// Public bug reports, each reduced and written afresh: frames and windows.
import { GET, OUT, hit, raw, seesOrWarned } from '../../support/pages.mjs';

export default {
  'lazy-frame': {
    page: `<h1>Venue</h1><div style="height:9000px"></div><iframe loading=lazy title=Booking src={{other}}/f></iframe>`,
    routes: { '/f': `<button onclick="log('hit')">Reserve</button>` },
    async run(t) {
      const text = await t.snapshot();
      t.require(/Reserve|Booking|frame/.test(text), 'the frame is not mentioned');
      if (!text.includes('Reserve')) await t.hover('Booking');
      await hit('Reserve')(t);
    },
  },
  'sandboxed-frame': {
    page: `<iframe sandbox=allow-forms srcdoc="<form action={{home}}/done><input name=q aria-label=Reply><button>Post</button></form>"></iframe>`,
    routes: { '/done': (request, _, html) => html(`<p>Posted ${request.url.split('=')[1]}</p>`) },
    async run(t) {
      const first = t.reply;
      await t.fill('Reply', 'yes');
      await t.click('Post');
      await t.sees('Posted yes');
      t.require(!/Blocked script/.test(first), 'the driver caused a console error');
    },
  },
  'frameset-that-never-loads': {
    page: raw(
      'text/html',
      '<frameset cols="200,*,10"><frame src=/nav><frame name=main src=/blank><frame src=/poll></frameset>',
    ),
    routes: {
      '/nav': '<a href=/ledger target=main>Ledger</a>',
      '/blank': '<p>Welcome</p>',
      '/ledger': `<button onclick="log('hit')">Close month</button>`,
      '/poll': (_, response) =>
        response.writeHead(200, { 'content-type': 'text/html' }).write('<p>' + ' '.repeat(2000)),
    },
    async run(t) {
      await t.click('Ledger');
      await hit('Close month')(t);
    },
  },
  'frame-with-pointer-cursor': {
    page: `<iframe style="cursor:pointer" src=/f></iframe>`,
    routes: { '/f': `<button onclick="log('hit')">Play</button>` },
    run: hit('Play'),
  },
  'written-popup': {
    page: `<button id=b>Preview</button><script>b.onclick = () => { const w = open('', 'p', 'width=500,height=400');
      w.document.write('<h1>Draft</h1><button onclick="opener.log(\\'hit\\')">Approve</button>'); w.document.close(); };</script>`,
    async run(t) {
      await t.click('Preview');
      await t.followPopup();
      await hit('Approve')(t);
    },
  },
  'popup-closes-itself': {
    page: `${GET}<button onclick="window.open('{{other}}/auth', 'a', 'width=400,height=400')">Connect</button><script>onmessage = e => get(600, 'Signed-' + e.data).then(text => out.textContent = text)</script>`,
    routes: { '/auth': `<button onclick="opener.postMessage('in', '*'); window.close()">Grant</button>` },
    async run(t) {
      await t.click('Connect');
      await t.followPopup();
      await t.click('Grant');
      await seesOrWarned(t, 'Signed-in');
    },
  },
  'print-dialog': {
    page: `<button onclick="window.print()">Receipt</button><button onclick="log('hit')">Finish</button>`,
    async run(t) {
      await t.click('Receipt');
      await hit('Finish')(t);
    },
  },
  'permission-prompt': {
    page: `${OUT}<button onclick="navigator.geolocation.getCurrentPosition(() => out.textContent = 'Answer' + 'ed yes', () => out.textContent = 'Answer' + 'ed no')">Near me</button>`,
    async run(t) {
      await t.click('Near me');
      if (!/permission|geolocation/i.test(t.reply)) await seesOrWarned(t, 'Answered');
    },
  },
};
