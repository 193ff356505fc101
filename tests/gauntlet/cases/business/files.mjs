// Public bug reports about ordinary sites. Uploads and downloads.
import { GET, attachment, savedAs } from '../../support/business.mjs';
import { OUT } from '../../support/pages.mjs';

export default {
  // microsoft/playwright/issues/38755
  'same-file-given-twice': {
    page: `<label>Price list <input id=f type=file></label>${OUT}<script>f.onchange = async () => { const [file] = f.files; f.value = ''; log(out.textContent = 'Imported ' + await file.text()); };</script>`,
    async run(t) {
      await t.upload('Price list', 'prices.csv', 'draft');
      await t.logged('Imported draft');
      await t.upload('Price list', 'prices.csv', 'corrected');
      await t.logged('Imported draft', 'Imported corrected');
    },
  },
  // microsoft/playwright/issues/15555
  'two-files-from-one-click': {
    page: `${GET}<button id=b>Get documents</button><script>b.onclick = async () => { for (const href of ['/invoice', '/label']) { await get(250); Object.assign(document.createElement('a'), { href, download: '' }).click(); } };</script>`,
    routes: {
      '/invoice': attachment('filename=invoice-31.csv', 'net,gross'),
      '/label': attachment('filename=label-31.csv', 'street,town'),
    },
    async run(t) {
      await t.click('Get documents');
      t.told('invoice-31.csv');
      t.told('label-31.csv');
      await savedAs(t, 'net,gross');
      await savedAs(t, 'street,town');
    },
  },
  // browser-use/browser-use/issues/3722
  'export-posted-to-a-hidden-frame': {
    page: `<form method=post action=/export target=sink onsubmit="log('asked')"><button>Export ledger</button></form><iframe name=sink hidden></iframe>`,
    routes: { '/export': attachment('filename=ledger.csv', 'debit,credit', 1800) },
    async run(t) {
      await t.click('Export ledger');
      if (!t.reply.includes('ledger.csv') && /still|pending|waiting/i.test(t.reply))
        throw new Error(`no file yet, but warned: ${t.reply}`);
      t.told('ledger.csv');
      await savedAs(t, 'debit,credit');
      await t.logged('asked');
    },
  },
};
