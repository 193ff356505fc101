// Pages made with real libraries. Each is `ready` when it shows that text, and a click on `click` then `shows` another.
import fs from 'node:fs';
import path from 'node:path';

/** @param {string[]} files */
const load = (...files) =>
  files
    .map(file => (file.endsWith('.css') ? `<link rel=stylesheet href=/${file}>` : `<script src=/${file}></script>`))
    .join('') + '<body>';

export const LIBRARY_PAGES = {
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
    html: `${load('element-plus/dist/index.css', 'vue/dist/vue.global.prod.js', 'element-plus/dist/index.full.min.js')}<div id=a>
      <el-button @click="open = true">New order</el-button><el-table :data=rows><el-table-column prop=name label=Name></el-table-column>
      <el-table-column label=Paid><el-switch></el-switch></el-table-column></el-table>
      <el-dialog v-model=open title="Order form"><el-input aria-label=Recipient></el-input></el-dialog></div><script>
      Vue.createApp({ data: () => ({ open: false, rows: Array.from({ length: 100 }, (_, n) => ({ name: 'Order-' + n })) }) }).use(ElementPlus).mount(a)</script>`,
    ready: 'Order-99',
    click: 'New order',
    shows: 'Recipient',
  },
  'React, redraw 500 rows': {
    html: `${load('react/umd/react.production.min.js', 'react-dom/umd/react-dom.production.min.js')}<div id=r></div><script>const h = React.createElement;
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

/** The pages, at /0, /1 and so on, and their libraries. @type {(modules: string) => Record<string, string | import('./site.mjs').Handler>} */
export const libraryRoutes = modules => ({
  ...Object.fromEntries(Object.values(LIBRARY_PAGES).map(({ html }, at) => [`/${at}`, html])),
  '*'(request, response) {
    const file = path.join(modules, new URL(request.url ?? '', 'http://host').pathname);
    if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return response.writeHead(404).end();
    const type = file.endsWith('.css') ? 'text/css' : 'text/javascript';
    response.writeHead(200, { 'content-type': type, 'cache-control': 'max-age=3600' }).end(fs.readFileSync(file));
  },
});
