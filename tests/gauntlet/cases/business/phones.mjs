// Public bug reports about ordinary sites. Pages on a phone.
import { onText, times } from '../../support/business.mjs';

const PHONE = '<meta name=viewport content="width=device-width, initial-scale=1">';

async function onPhone(t) {
  await t.call('start_driver', { capabilities: { device: 'Pixel 7' } });
  await t.open();
}

export default {
  // vercel-labs/agent-browser/issues/1971
  'phone-page-wider-than-the-screen': {
    manual: true,
    page: `${PHONE}<div style="width:900px;height:40px;background:#ddd">A wide table</div>${times(60, n => `<button style="display:block;height:44px;width:200px" onclick="log(${n})">Stop ${n}.</button>`)}`,
    async run(t) {
      await onPhone(t);
      await t.click('Stop 57.');
      await t.click('Stop 31.');
      await t.logged('57', '31');
    },
  },
  // microsoft/playwright/issues/2426
  'phone-button-hears-only-touches': {
    manual: true,
    page: `${PHONE}<div id=b style="padding:16px;background:#fc0">Check in</div><script>b.addEventListener('touchend', e => { e.preventDefault(); log('hit'); });</script>`,
    async run(t) {
      await onPhone(t);
      await onText(t, 'click', 'click_element', 'Check in');
      await t.logged('hit');
    },
  },
  // getgauge/taiko/issues/411
  'phone-swipe-removes-a-row': {
    manual: true,
    page: `${PHONE}<div id=row role=button style="padding:20px;background:#eee;touch-action:pan-y">Buy stamps</div><script>let from;
      row.addEventListener('touchstart', e => from = e.touches[0].clientX); row.addEventListener('touchmove', e => row.style.translate = e.touches[0].clientX - from + 'px');
      row.addEventListener('touchend', e => { row.style.translate = ''; if (from - e.changedTouches[0].clientX > 100) { row.remove(); log('removed'); } });</script>`,
    async run(t) {
      await onPhone(t);
      await t.act({ type: 'drag_and_drop', ...(await t.ref('Buy stamps')), dx: -160, dy: 0 });
      await t.logged('removed');
    },
  },
};
