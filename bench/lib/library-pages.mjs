// Pages made with real libraries. Each is `ready` when it shows that text, and a click on `click` then `shows` another.
import fs from 'node:fs';
import path from 'node:path';

/** @param {string[]} files */
const load = (...files) =>
  files
    .map(file => (file.endsWith('.css') ? `<link rel=stylesheet href=/${file}>` : `<script src=/${file}></script>`))
    .join('') + '<body>';

const REACT = ['react/umd/react.production.min.js', 'react-dom/umd/react-dom.production.min.js'];
const VUE = 'vue/dist/vue.global.prod.js';
/** Gives a page ask(text), which has the server say that text after 20 ms, and forty rows. Some peers name a button in the letter case that is drawn. */
const SERVER = `<style>* { text-transform: none !important }</style><div id=root></div><script>const ask = text => fetch('/slow?ms=20&text=' + text).then(answer => answer.text());
  const rows = Array.from({ length: 40 }, (_, n) => ({ key: n, name: 'Order-' + n }));</script>`;

/** @type {Record<string, { html: string, ready: string, click: string, shows: string, callsServer?: boolean }>} */
export const LIBRARY_PAGES = {
  'MUI, save and show an alert': {
    html: `${load(...REACT, '@mui/material/umd/material-ui.production.min.js')}${SERVER}<script>const h = React.createElement, M = MaterialUI;
      function App() { const [said, say] = React.useState('');
        return h('div', 0, h(M.Button, { variant: 'contained', onClick: () => ask('Stored-7').then(say) }, 'Save order'), said && h(M.Alert, 0, said),
          h(M.Table, 0, h(M.TableBody, 0, rows.map(row => h(M.TableRow, { key: row.key }, h(M.TableCell, 0, row.name), h(M.TableCell, 0, h(M.Checkbox))))))); }
      ReactDOM.createRoot(root).render(h(App))</script>`,
    ready: 'Order-9',
    click: 'Save order',
    shows: 'Stored-7',
    callsServer: true,
  },
  'Ant Design, load a dialog': {
    html: `${load(...REACT, 'dayjs/dayjs.min.js', 'antd/dist/antd.min.js')}${SERVER}<script>const h = React.createElement;
      function App() { const [said, say] = React.useState('');
        return h('div', 0, h(antd.Button, { type: 'primary', onClick: () => ask('Supplier-7').then(say) }, 'Show details'),
          h(antd.Modal, { open: !!said, title: 'Details' }, said), h(antd.Table, { dataSource: rows, columns: [{ title: 'Name', dataIndex: 'name' }] })); }
      ReactDOM.createRoot(root).render(h(App))</script>`,
    ready: 'Order-9',
    click: 'Show details',
    shows: 'Supplier-7',
    callsServer: true,
  },
  'Vuetify, save and show a snackbar': {
    html: `${load('vuetify/dist/vuetify.min.css', VUE, 'vuetify/dist/vuetify.min.js')}${SERVER}<script>
      Vue.createApp({ data: () => ({ said: '', rows }), methods: { async save() { this.said = await ask('Stored-7'); } },
        template: '<v-app><v-btn @click="save">Save order</v-btn><v-data-table :items="rows"/><v-snackbar :model-value="!!said">{{ said }}</v-snackbar></v-app>',
      }).use(Vuetify.createVuetify()).mount(root)</script>`,
    ready: 'Order-9',
    click: 'Save order',
    shows: 'Stored-7',
    callsServer: true,
  },
  'Quasar, reload a table': {
    html: `${load('quasar/dist/quasar.prod.css')}${load(VUE, 'quasar/dist/quasar.umd.prod.js')}${SERVER}<script>
      Vue.createApp({ data: () => ({ rows }), methods: { async reload() { const name = await ask('Fresh'); this.rows = rows.map(({ key }) => ({ key, name: name + '-' + key })); } },
        template: '<q-btn color="primary" label="Reload orders" no-caps @click="reload"/><q-table :rows="rows" row-key="key" :pagination="{ rowsPerPage: 20 }"/>',
      }).use(Quasar).mount(root)</script>`,
    ready: 'Order-9',
    click: 'Reload orders',
    shows: 'Fresh-9',
    callsServer: true,
  },
  'Shoelace, load a drawer': {
    html: `${load('@shoelace-style/shoelace/cdn/themes/light.css')}<script type=module src=/@shoelace-style/shoelace/cdn/shoelace.js></script>${SERVER}
      <sl-button onclick="ask('Supplier-7').then(text => Object.assign(drawer, { textContent: text }).show())">Show details</sl-button>
      <sl-drawer id=drawer label=Details></sl-drawer><script>root.innerHTML = rows.map(row => '<sl-tag>' + row.name + '</sl-tag>').join('')</script>`,
    ready: 'Order-9',
    click: 'Show details',
    shows: 'Supplier-7',
    callsServer: true,
  },
  'Swagger UI, expand one of 60': {
    html: `${load('swagger-ui-dist/swagger-ui.css', 'swagger-ui-dist/swagger-ui-bundle.js')}<div id=u></div><script>
      SwaggerUIBundle({ domNode: u, validatorUrl: null, spec: { openapi: '3.0.0', info: { title: 'Parts', version: '1' }, paths: Object.fromEntries(
        Array.from({ length: 60 }, (_, n) => ['/part' + n, { get: { summary: 'Read part ' + n + '.', responses: { 200: { description: 'Answer-' + n } } } }])) } })</script>`,
    ready: 'Read part 59.',
    click: 'Read part 3.',
    shows: 'Answer-3',
  },
  'AG Grid, sort 5,000 rows': {
    html: `${load('ag-grid-community/dist/ag-grid-community.min.js')}<div id=g style="height:600px"></div><script>
      agGrid.createGrid(g, { columnDefs: ['part', 'stock', 'bin', 'price'].map(field => ({ field })),
        rowData: Array.from({ length: 5000 }, (_, n) => ({ part: 'Bolt-' + n, stock: 5000 - n, bin: n % 40, price: n % 97 })) })</script>`,
    ready: 'Bolt-9',
    click: 'Stock',
    shows: 'Bolt-4999',
  },
  'Element Plus, open a dialog': {
    html: `${load('element-plus/dist/index.css', VUE, 'element-plus/dist/index.full.min.js')}<div id=a>
      <el-button @click="open = true">New order</el-button><el-table :data=rows><el-table-column prop=name label=Name></el-table-column>
      <el-table-column label=Paid><el-switch></el-switch></el-table-column></el-table>
      <el-dialog v-model=open title="Order form"><el-input aria-label=Recipient></el-input></el-dialog></div><script>
      Vue.createApp({ data: () => ({ open: false, rows: Array.from({ length: 100 }, (_, n) => ({ name: 'Order-' + n })) }) }).use(ElementPlus).mount(a)</script>`,
    ready: 'Order-99',
    click: 'New order',
    shows: 'Recipient',
  },
  'React, redraw 500 rows': {
    html: `${load(...REACT)}<div id=r></div><script>const h = React.createElement;
      function App() { const [page, turn] = React.useState(0);
        return h('div', 0, h('button', { onClick: () => turn(page + 1) }, 'Next page'), h('ul', 0, Array.from({ length: 500 }, (_, n) =>
          h('li', { key: page + '-' + n }, h('a', { href: '#' }, 'Item-' + page + '-' + n), h('button', 0, 'Edit'))))); }
      ReactDOM.createRoot(r).render(h(App))</script>`,
    ready: 'Item-0-9',
    click: 'Next page',
    shows: 'Item-1-9',
  },
  'Bootstrap, open a modal': {
    html: `${load('bootstrap/dist/css/bootstrap.min.css', 'bootstrap/dist/js/bootstrap.bundle.min.js')}
      <button class="btn btn-primary" data-bs-toggle=modal data-bs-target=#m>New part</button>
      <table class=table>${Array.from({ length: 100 }, (_, n) => `<tr><td>Nut-${n}<td><a href=#>Edit</a>`).join('')}</table>
      <div class="modal fade" id=m tabindex=-1><div class=modal-dialog><div class=modal-content><label>Supplier <input></label></div></div></div>`,
    ready: 'Nut-9',
    click: 'New part',
    shows: 'Supplier',
  },
};

/**
 * Has a page report its own time, from the press until a mutation has put the result in the DOM. A result that was there
 * already, as a closed dialog's is, counts from the first change to an element that holds it.
 * @param {string} shows
 */
const stopwatch =
  shows => `<script>addEventListener('pointerdown', ({ timeStamp }) => new MutationObserver((records, observer) => {
    const holds = node => (node.outerHTML ?? node.textContent).includes('${shows}');
    if (!records.some(({ target, addedNodes, type }) => type === 'childList' ? [...addedNodes].some(holds) : target !== document.body && holds(target))) return;
    observer.disconnect();
    addEventListener('pagehide', navigator.sendBeacon.bind(navigator, '/log', performance.now() - timeStamp));
  }).observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true }), { capture: true, once: true })</script>`;

/** The pages, at /0, /1 and so on, and their libraries. @type {(modules: string) => Record<string, string | import('./site.mjs').Handler>} */
export const libraryRoutes = modules => ({
  ...Object.fromEntries(Object.values(LIBRARY_PAGES).map(({ html, shows }, at) => [`/${at}`, html + stopwatch(shows)])),
  '*'(request, response) {
    const file = path.join(modules, new URL(request.url ?? '', 'http://host').pathname);
    if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return response.writeHead(404).end();
    const type = file.endsWith('.css') ? 'text/css' : 'text/javascript';
    response.writeHead(200, { 'content-type': type, 'cache-control': 'max-age=3600' }).end(fs.readFileSync(file));
  },
});
