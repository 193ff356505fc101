// Fills in order-form.html with real input, as a second client of the browser on the given port, and closes its tab.
import { once } from 'node:events';

const targets = await (await fetch(`http://localhost:${process.argv[2]}/json`)).json();
const socket = new globalThis.WebSocket(
  targets.find(({ url }) => url.endsWith('order-form.html')).webSocketDebuggerUrl,
);
await once(socket, 'open');
const heard = new EventTarget();
socket.onmessage = ({ data }) => {
  const { id, method, result } = JSON.parse(data);
  heard.dispatchEvent(Object.assign(new Event(method ?? String(id)), { result }));
};
let lastId = 0;
async function send(method, params) {
  socket.send(JSON.stringify({ id: ++lastId, method, params }));
  return (await once(heard, String(lastId)))[0].result;
}

async function click(id, modifiers = 0) {
  const expression = `JSON.stringify(document.getElementById('${id}').getBoundingClientRect())`;
  const { right, y, height } = JSON.parse((await send('Runtime.evaluate', { expression })).result.value);
  const at = { x: right - 5, y: y + height / 2, button: 'left', clickCount: 1, modifiers };
  for (const type of ['mousePressed', 'mouseReleased']) await send('Input.dispatchMouseEvent', { type, ...at });
}

async function type(text) {
  for (const key of text) {
    await send('Input.dispatchKeyEvent', { type: 'keyDown', key, text: key });
    await send('Input.dispatchKeyEvent', { type: 'keyUp', key });
  }
}

await send('Page.enable');
await click('buyer');
await type('Ann');
await click('word');
await type('tea-42');
await click('wrapping');
await send('Runtime.evaluate', { expression: 'size.focus()' });
await type('L');
const answered = once(heard, 'Page.javascriptDialogOpening').then(() =>
  send('Page.handleJavaScriptDialog', { accept: true }),
);
await Promise.all([click('jam'), answered]);
await click('order');
await click('told', 1);
await Promise.all([once(heard, 'Page.loadEventFired'), click('away')]);
socket.send(JSON.stringify({ id: 0, method: 'Page.close' }));
await once(socket, 'close');
