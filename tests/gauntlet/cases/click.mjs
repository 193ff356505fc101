import { hit } from '../support/pages.mjs';

const COVER = 'position:fixed;inset:0;background:#0003';

export default {
  'trusted-events': {
    page: `<button id=b>Save</button><script>const seen = [];
      for (const type of ['pointerdown', 'mousedown', 'focus', 'mouseup', 'click'])
        b.addEventListener(type, e => { if (e.isTrusted) seen.push(type); if (type == 'click') log(seen); });</script>`,
    async run(t) {
      await t.click('Save');
      await t.logged('pointerdown,mousedown,focus,mouseup,click');
    },
  },
  'overlay-that-leaves': {
    page: `<button onclick="log('hit')">Pay</button><div id=c style="${COVER}" onclick="log('cover')"></div>
      <script>setTimeout(() => c.remove(), 2000)</script>`,
    run: hit('Pay'),
  },
  'overlay-that-stays': {
    page: `<button onclick="log('hit')">Pay</button><div id=consent style="${COVER}" onclick="log('cover')"></div>`,
    async run(t) {
      const pay = await t.ref('Pay');
      await t.refuses(() => t.click(pay), 'covered');
      t.told('consent');
      await t.logged();
    },
  },
  'sticky-header': {
    page: `<div style="position:sticky;top:0;height:65vh;background:#eee" onclick="log('header')">Top</div>
      <div style="height:1500px"></div><button onclick="log('hit')">Deep</button><div style="height:1500px"></div>`,
    run: hit('Deep'),
  },
  'wrapped-link': {
    page: `<p style="width:30ch;font:16px/4 monospace" onclick="event.target == this && log('gap')">aaaaaaaaaaaaaaaaaaaaaaaa
      <a href=# onclick="log('hit')">read terms</a></p>`,
    run: hit('read terms'),
  },
  'moving-target': {
    page: `<style>@keyframes slide { from { left: 0 } to { left: 900px } }</style>
      <button id=b style="position:absolute;left:900px;animation:slide 2s linear">Catch</button>
      <script>onclick = e => log(e.target == b && !b.getAnimations().length ? 'hit' : 'early')</script>`,
    run: hit('Catch'),
  },
  'enabled-late': {
    page: `<button id=b disabled onclick="log('hit')">Next</button><script>setTimeout(() => b.disabled = false, 2000)</script>`,
    run: hit('Next'),
  },
  disabled: {
    page: `<fieldset disabled><button onclick="log('hit')">Next</button></fieldset>`,
    async run(t) {
      const next = await t.ref('Next');
      await t.refuses(() => t.click(next), 'disabled');
      await t.logged();
    },
  },
  'restyled-checkbox': {
    page: `<label><input type=checkbox style="position:absolute;opacity:0;width:0;height:0" onchange="log('hit')">
      <span style="border:1px solid;padding:0 8px"></span>Gift wrap</label>`,
    run: hit('Gift wrap'),
  },
  'nested-scrollers': {
    page: `<style>div.s { overflow: auto; height: 200px; width: 300px; scroll-behavior: smooth }</style>
      <div style="height:1200px"></div><div class=s><div style="height:900px"></div><div class=s>
      <div style="padding:900px 0 0 900px"><button onclick="log('hit')">Inner</button></div></div></div>`,
    run: hit('Inner'),
  },
  'centre-covered': {
    page: `<button style="position:absolute;left:0;top:0;width:300px;height:80px" onclick="log('hit')">Basket</button>
      <div style="position:absolute;left:120px;top:20px;width:60px;height:40px;background:red" onclick="log('badge')"></div>`,
    run: hit('Basket'),
  },
  'zoom-and-rotation': {
    page: `<div style="zoom:50%;margin:400px"><div style="transform:rotate(40deg) scale(1.5);width:200px">
      <button onclick="log('hit')">Tilted</button></div></div>`,
    run: hit('Tilted'),
  },
  'shift-on-hover': {
    page: `<button id=ad hidden style="width:400px;height:100px" onclick="log('ad')">Offer</button>
      <div><button onmouseover="ad.hidden = false" onclick="log('hit')">Continue</button></div>`,
    run: hit('Continue'),
  },
  'div-with-listener': {
    page: `<p>Plans</p><div id=d style="cursor:pointer">Annual plan</div><script>d.addEventListener('click', () => log('hit'))</script>`,
    run: hit('Annual plan'),
  },
  'ref-survives-insertion': {
    page: `<button onclick="list.insertAdjacentHTML('afterbegin', '<button onclick=log(0)>Open</button>')">Add</button>
      <div id=list><button onclick="log('hit')">Open</button></div>`,
    async run(t) {
      const open = await t.ref('Open');
      await t.click('Add');
      await t.snapshot();
      await t.click(open);
      await t.logged('hit');
    },
  },
  'ref-of-removed-row': {
    page: `<button onclick="draw(['Bo'])">Refresh</button><ul id=list></ul><script>
      const draw = names => list.innerHTML = names.map(n => '<li>' + n + ' <button onclick="log(\\'' + n + '\\')">Delete</button>').join('');
      draw(['Al', 'Bo'])</script>`,
    async run(t) {
      const al = await t.ref('Delete');
      await t.click('Refresh');
      await t.refuses(() => t.click(al), 'stale');
      await t.logged();
    },
  },
  'hover-menu': {
    page: `<style>#m a { display: none } #m:hover a { display: block }</style>
      <div id=m><button>Account</button><a href=# onclick="log('hit')">Sign out</a></div>`,
    async run(t) {
      await t.hover('Account');
      await hit('Sign out')(t);
    },
  },
  'double-click': {
    page: `<button ondblclick="log('detail ' + event.detail)">Rename</button>`,
    async run(t) {
      await t.doubleClick('Rename');
      await t.logged('detail 2');
    },
  },
};
