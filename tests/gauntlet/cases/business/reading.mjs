// Public bug reports about ordinary sites. Text that is drawn otherwise than it is written.
import { attachment, savedAs } from '../../support/business.mjs';
import { OUT } from '../../support/pages.mjs';

export default {
  // mozilla/geckodriver/issues/1879
  'words-drawn-by-the-style-sheet': {
    page: `<style>.gone::after { content: "Sold out" } .owed::before { content: "-" }</style><ul><li>Linen shirt <span class=gone></span></li><li>Balance <span class=owed>35.20</span></li></ul>`,
    async run(t) {
      await t.sees('Sold out');
      await t.sees('-35.20');
    },
  },
  // microsoft/playwright-dotnet/issues/3182
  'download-with-an-accented-name': {
    page: `<a href=/f>Übersicht laden</a>`,
    routes: { '/f': attachment(`filename*=UTF-8''${encodeURIComponent('Gebühren_März.csv')}`, 'Betrag;Datum') },
    async run(t) {
      await t.click('Übersicht laden');
      const name = await savedAs(t, 'Betrag;Datum');
      t.require(/Gebühren.März/.test(name.normalize()), `saved as "${name}"`);
    },
  },
  // cypress-io/cypress/issues/16045
  'option-with-hard-spaces': {
    page: `<label>Konto <select onchange="log(value)"><option value=0>Erlöse<option value=4400>&nbsp;&nbsp;&nbsp;4400&nbsp;Erlöse (19&nbsp;%)<option value=4300>&nbsp;&nbsp;&nbsp;4300&nbsp;Erlöse (7&nbsp;%)</select></label>`,
    async run(t) {
      await t.select('Konto', '4300 Erlöse (7 %)');
      await t.logged('4300');
    },
  },
  // cypress-io/cypress/issues/6959
  'french-price-checked-with-plain-spaces': {
    page: `${OUT}<button onclick="log('hit')">Confirmer&#8239;?</button><script>out.textContent = 'Total\\u00a0: ' + (1234.5).toLocaleString('fr-FR', { style: 'currency', currency: 'EUR' });</script>`,
    async run(t) {
      await t.act(
        { type: 'expect', text: 'Total : 1 234,50 €', timeout: 500 },
        { type: 'expect', text: '1\u202f234,50\u00a0€', timeout: 500 },
        { type: 'click_element', by: 'text', value: 'Confirmer ?' },
      );
      await t.logged('hit');
    },
  },
};
