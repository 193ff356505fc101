// Public bug reports, each reduced and written afresh: pictures.
import { raw, square } from '../../support/pages.mjs';
import { shot } from '../../support/pictures.mjs';

export default {
  'picture-of-element-right-to-left': {
    page: `<html dir=rtl><div style="width:3000px;height:300px;position:relative"><button aria-label=Swatch style="position:absolute;left:200px;top:50px;width:120px;height:80px;border:0;background:#f00"></button></div>`,
    async run(t) {
      const image = await shot(t, await t.ref('Swatch'));
      t.require(
        image.at(image.width / 2, image.height / 2) == '255,0,0',
        `the picture shows ${image.at(image.width / 2, image.height / 2)}, not the element`,
      );
    },
  },
  'picture-of-element-in-scroller': {
    page: `<div style="height:1500px"></div><div style="height:300px;overflow:auto"><div style="height:900px"></div><button aria-label=Swatch style="width:120px;height:80px;border:0;background:#f00"></button></div>`,
    async run(t) {
      const image = await shot(t, await t.ref('Swatch'));
      t.require(image.at(image.width / 2, image.height / 2) == '255,0,0', 'the picture does not show the element');
    },
  },
  'full-picture-of-app-shell': {
    page: `<main style="position:fixed;inset:0;overflow:auto"><div style="height:3000px">Report</div><div style="height:100px;background:#f00"></div></main>`,
    async run(t) {
      const image = await shot(t, { fullPage: true });
      t.require(
        image.find('255,0,0') || /scroll|cut|only/.test(t.reply),
        `a "full" picture of ${image.height} px lacks the page's end: ${t.reply}`,
      );
    },
  },
  'full-picture-with-lazy-images': {
    page: `<div style="height:9000px">Gallery</div><img loading=lazy src=/p.svg width=400 height=300 alt=Last>`,
    routes: {
      '/p.svg': (request, response) => setTimeout(raw('image/svg+xml', square('#f00')), 200, request, response),
    },
    async run(t) {
      const image = await shot(t, { fullPage: true });
      t.require(
        image.at(100, 9100) == '255,0,0' || /lazy|not loaded/.test(t.reply),
        `the last image is blank: ${t.reply}`,
      );
    },
  },
};
