import { hit } from '../support/pages.mjs';

const GO = `<button onclick="log('hit')">Go on</button>`;
const goes = hit('Go on');
const rows = count =>
  Array.from(
    { length: count },
    (_, n) => `<tr><td><a href=#${n}>Order ${n}</a><td>$${n}.00<td><button onclick="log(${n})">Refund ${n}</button>`,
  ).join('');

export default {
  'lone-surrogate': {
    page: `<p id=p></p>${GO}<script>document.title = p.textContent = 'Flag \\ud83c cut'</script>`,
    async run(t) {
      await t.sees('Flag');
      await goes(t);
    },
  },
  'hidden-text': {
    page: `<p>Plain</p><p hidden>Gone1</p><p style="visibility:hidden">Gone2</p><details><summary>More</summary>Gone3</details><template>Gone4</template>`,
    async run(t) {
      await t.sees('Plain');
      for (const n of [1, 2, 3, 4]) await t.hides(`Gone${n}`);
    },
  },
  'huge-table': {
    page: `<table>${rows(3000)}</table>`,
    async run(t) {
      const { length } = await t.snapshot();
      t.require(length <= 60_000, `a snapshot of ${length} characters floods the client`);
      await t.click('Refund 2999');
      await t.logged('2999');
    },
  },
  'page-replaces-builtins': {
    page: `${GO}<script>JSON.stringify = Array.prototype.map = Array.from = window.Map = window.Promise = window.requestAnimationFrame =
      Element.prototype.getBoundingClientRect = Document.prototype.querySelectorAll = () => { throw Error('no'); };</script>`,
    run: goes,
  },
  'strict-content-policy': {
    page: (_, response, html) => {
      response.setHeader(
        'content-security-policy',
        "default-src 'self'; script-src 'self' 'nonce-a'; require-trusted-types-for 'script'",
      );
      html(`<button id=b>Go on</button><script nonce=a>b.onclick = () => log('hit')</script>`);
    },
    run: goes,
  },
  'behind-a-modal': {
    page: `<button onclick="log('behind')">Publish</button><button onclick="d.showModal()">Settings</button><dialog id=d>${GO}</dialog>`,
    async run(t) {
      const publish = await t.ref('Publish');
      await t.click('Settings');
      await t.refuses(() => t.click(publish), 'covered');
      await goes(t);
    },
  },
};
