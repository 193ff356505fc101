// Public bug reports, each reduced and written afresh: others.
import fs from 'node:fs';
import path from 'node:path';
import { SEND } from '../../support/pages.mjs';
import { picture, png } from '../../support/pictures.mjs';
import { crash } from '../../support/processes.mjs';

export default {
  'icon-only': {
    page: `<p>Draft</p><div id=d style="cursor:pointer;width:24px"><svg width=24 height=24><path d="M2 2h20v20H2z"/></svg></div><script>d.addEventListener('click', () => log('hit'))</script>`,
    async run(t) {
      const refs = [...(await t.snapshot()).matchAll(/(?:clickable.*\[(e\d+)\]|\[ref=(\w+)\] \[cursor=pointer\])/g)];
      t.require(refs.length == 1, `${refs.length} clickable elements are listed`);
      await t.click({ ref: refs[0][1] ?? refs[0][2] });
      await t.logged('hit');
    },
  },
  'tall-page': {
    page: `<body style="margin:0">${Array.from({ length: 200 }, (_, n) => `<div style="height:100px;background:rgb(${n},${255 - n},80)"></div>`).join('')}`,
    manual: true,
    run: t =>
      t.withServers(1, async server => {
        const outputPath = path.join(t.dir, 'tall.png');
        await server.call(
          'act',
          {
            ops: [
              { type: 'navigate', url: t.home },
              { type: 'take_screenshot', fullPage: true, outputPath },
            ],
          },
          60_000,
        );
        const [file, inline] = [png(fs.readFileSync(outputPath)), await picture(server, { full_page: true })];
        t.require(Math.max(inline.width, inline.height) <= 8000, 'the inline picture is too large');
        for (const image of [file, inline])
          for (const n of [0, 90, 170, 199])
            t.require(
              image.at(20, (image.height * (n + 0.5)) / 200) == `${n},${255 - n},80`,
              `band ${n} is wrong in a picture of ${image.width} by ${image.height}`,
            );
      }),
  },
  'double-density': {
    page: `<div style="position:absolute;left:900px;top:500px;width:24px;height:24px;background:#f00" onclick="log('hit')"></div>`,
    manual: true,
    run: t =>
      t.withServers(1, async server => {
        await server.call('start_driver', {
          capabilities: { viewport: { width: 1280, height: 720, deviceScaleFactor: 2 } },
        });
        await server.call('act', { ops: [{ type: 'navigate', url: t.home }] });
        const clickIn = image => {
          const { x, y } = image.find('255,0,0');
          return server.call('act', { ops: [{ type: 'click_at', x: x + 8, y: y + 8 }] });
        };
        await clickIn(await picture(server));
        const outputPath = path.join(t.dir, 'dense.png');
        await server.call('act', { ops: [{ type: 'take_screenshot', outputPath }] });
        await clickIn(png(fs.readFileSync(outputPath)));
        await t.logged('hit', 'hit');
      }),
  },
  'two-servers-one-folder': {
    page: '<h1>Shared</h1>',
    manual: true,
    run: t =>
      t.withServers(2, async (one, two) => {
        const open = async server =>
          t.require(
            (await server.call('act', { ops: [{ type: 'navigate', url: t.home }] }, 60_000)).includes('Shared'),
            'no page',
          );
        const named = server => server.call('start_driver', { capabilities: { profile: 'work' } }, 60_000);
        await open(one);
        await open(two);
        for (const server of [one, two]) await server.call('stop_driver');
        await named(one);
        await open(one);
        await t.refuses(() => named(two), 'browser');
        t.told('profile');
        await crash(t, one);
        await named(two);
        await open(two);
      }),
  },
  'arguments-as-strings': {
    page: `<input id=i aria-label=Note><label><input id=c type=checkbox checked>Urgent</label>${SEND("i.value + '/' + c.checked")}`,
    async run(t) {
      await t.call('snapshot', { max_tokens: '500' });
      await t.call('act', {
        ops: JSON.stringify([
          { type: 'send_keys', ...(await t.ref('Note')), text: '["007"]', timeout: '5000' },
          { type: 'set_checked', ...(await t.ref('Urgent')), checked: 'false' },
        ]),
      });
      await t.call('get_screenshot', { full_page: 'false' });
      await t.click('Send');
      await t.logged('["007"]/false');
    },
  },
};
