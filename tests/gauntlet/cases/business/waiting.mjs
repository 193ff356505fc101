// Public bug reports about ordinary sites. Pages that are not ready when they look so.
import crypto from 'node:crypto';
import { seesOrWarned, sleep } from '../../support/business.mjs';
import { OUT } from '../../support/pages.mjs';

/** A page whose server also takes a WebSocket. `answer` gets each short text message, and a function to reply with. */
const withSocket = (page, answer) => (request, _, html) => {
  const { server } = request.socket;
  if (!server.listenerCount('upgrade'))
    server.on('upgrade', ({ headers }, socket) => {
      const accept = crypto
        .createHash('sha1')
        .update(headers['sec-websocket-key'] + '258EAFA5-E914-47DA-95CA-C5AB0DC85B11')
        .digest('base64');
      socket
        .on('error', () => {})
        .unref()
        .write(
          `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
        );
      const reply = text =>
        socket.write(Buffer.concat([Buffer.from([0x81, Buffer.byteLength(text)]), Buffer.from(text)]));
      socket.on(
        'data',
        frame =>
          frame[0] == 0x81 &&
          answer(
            Buffer.from(frame.subarray(6, 6 + (frame[1] & 127)).map((byte, n) => byte ^ frame[2 + (n % 4)])).toString(),
            reply,
          ),
      );
    });
  html(page);
};

export default {
  // microsoft/playwright/issues/22417
  'answer-comes-over-a-socket': {
    page: withSocket(
      `<button onclick="live.send('quote')">Get a quote</button>${OUT}<script>const live = new WebSocket('ws://' + location.host); live.onmessage = e => log(out.textContent = e.data);</script>`,
      (_, reply) => setTimeout(reply, 1500, 'Premium is 312'),
    ),
    async run(t) {
      await sleep(300);
      await t.click('Get a quote');
      await seesOrWarned(t, 'Premium is 312');
      await t.logged('Premium is 312');
    },
  },
  // phoenixframework/phoenix_live_view/issues/2497
  'page-is-dead-until-its-socket-joins': {
    page: withSocket(
      `<button id=b>New entry</button><script>const live = new WebSocket('ws://' + location.host); live.onopen = () => live.send('join'); live.onmessage = () => b.onclick = () => log('hit');</script>`,
      (_, reply) => setTimeout(reply, 1500, 'joined'),
    ),
    async run(t) {
      await t.click('New entry');
      await t.logged('hit');
    },
  },
  // cypress-io/cypress/issues/3175
  'modal-ignores-close-while-fading': {
    page: `<button id=b>Show terms</button><div id=m role=dialog aria-modal=true aria-label=Terms hidden style="position:fixed;inset:0;background:#0007;opacity:0;transition:opacity .5s">
      <div style="margin:100px auto;width:300px;padding:20px;background:#fff">Goods stay ours until paid for. <button id=x>Dismiss</button></div></div><script>let busy;
      b.onclick = () => { busy = true; setTimeout(() => { m.hidden = false; m.offsetWidth; m.style.opacity = 1; }, 150); }; m.ontransitionend = () => busy = false;
      x.onclick = () => { if (!busy) { m.hidden = true; log('closed'); } };</script>`,
    async run(t) {
      await t.click('Show terms');
      await t.click('Dismiss');
      await t.logged('closed');
    },
  },
  // tinyhumansai/opencompany/issues/1303
  'toast-lingers-under-the-pointer': {
    page: `<div style="position:fixed;right:20px;bottom:20px"><button id=a>Apply</button> <button onclick="log('hit')">Publish</button></div>
      <div id=toast role=status hidden style="position:fixed;right:10px;bottom:10px;width:300px;height:60px;background:#cfc">Changes applied</div><script>let timer;
      const count = () => timer = setTimeout(() => toast.hidden = true, 3000);
      a.onclick = () => { toast.hidden = false; count(); }; toast.onmouseenter = () => clearTimeout(timer); toast.onmouseleave = count;</script>`,
    async run(t) {
      await t.click('Apply');
      await t.click('Publish');
      await t.logged('hit');
    },
  },
};
