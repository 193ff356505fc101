// Public bug reports, each reduced and written afresh: files.
import fs from 'node:fs';
import path from 'node:path';
import { saved } from '../../support/downloads.mjs';
import { PDF, hit, raw } from '../../support/pages.mjs';

export default {
  'blob-download': {
    page: `<button id=b>Export</button><script>b.onclick = async () => { const a = document.createElement('a');
      a.href = URL.createObjectURL(new Blob([await (await fetch('/slow?ms=400&text=id,total')).text()])); a.download = 'sales.csv'; a.click(); URL.revokeObjectURL(a.href); };</script>`,
    async run(t) {
      await t.click('Export');
      t.told('sales.csv');
      await saved(t, 'id,total');
    },
  },
  'download-in-new-tab': {
    page: `<a href=/f target=_blank>Statement</a><button onclick="log('hit')">Stay</button>`,
    routes: {
      '/f': (request, response) =>
        setTimeout(
          raw('text/csv', 'q,7', { 'content-disposition': 'attachment; filename=june.csv' }),
          400,
          request,
          response,
        ),
    },
    async run(t) {
      await t.click('Statement');
      t.told('june.csv');
      await hit('Stay')(t);
    },
  },
  'pdf-address': {
    page: '<p>Start</p>',
    routes: { '/guide.pdf': raw('application/pdf', PDF) },
    async run(t) {
      await t.open('/guide.pdf');
      await saved(t, '%PDF');
    },
  },
  'blob-pdf-in-new-tab': {
    page: `<button onclick="fetch('/g').then(r => r.blob()).then(b => window.open(window.URL.createObjectURL(b)))">Invoice</button><button onclick="log('hit')">Stay</button>`,
    routes: { '/g': raw('application/pdf', PDF) },
    async run(t) {
      await t.click('Invoice');
      t.require(/pdf/i.test(t.reply.replace(/\/g\b/g, '')), `the reply does not mention the PDF: ${t.reply}`);
      await saved(t, '%PDF');
    },
  },
  'folder-upload': {
    page: `<input type=file webkitdirectory aria-label=Album onchange="log([...files].map(f => f.webkitRelativePath).sort())">`,
    async run(t) {
      fs.mkdirSync(path.join(t.dir, 'trip/day'), { recursive: true });
      for (const name of ['a.txt', 'day/b.txt']) fs.writeFileSync(path.join(t.dir, 'trip', name), 'x');
      await t.act({ type: 'upload_file', ...(await t.ref('Album')), filePath: path.join(t.dir, 'trip') });
      await t.logged('trip/a.txt,trip/day/b.txt');
    },
  },
  'file-for-a-folder-input': {
    page: `<input type=file webkitdirectory aria-label=Album onchange="log(files.length)">`,
    async run(t) {
      const album = await t.ref('Album');
      if (await t.attempt(() => t.upload(album, 'a.txt', 'x'))) await t.logged('1');
    },
  },
  'drop-zone': {
    page: `<div role=button style="height:150px;border:2px dashed" ondragover="return false" ondrop="log(event.dataTransfer.files[0].name); return false">Drop files here</div>`,
    async run(t) {
      await t.upload('Drop files here', 'scan.txt', 'x');
      await t.logged('scan.txt');
    },
  },
  'file-system-picker': {
    page: `<button onclick="showOpenFilePicker().then(([handle]) => log(handle.name))">Import</button>`,
    async run(t) {
      await t.upload('Import', 'deck.txt', 'x');
      await t.logged('deck.txt');
    },
  },
};
