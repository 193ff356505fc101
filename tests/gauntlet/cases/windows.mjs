const BOX = 'width:150px;height:80px;border:1px solid;margin:30px';

export default {
  confirm: {
    page: `<button onclick="log(confirm('Really erase?'))">Erase</button>`,
    async run(t) {
      await t.attempt(() => t.click('Erase'));
      t.told('Really erase?');
      await t.dialog(true);
      await t.logged('true');
    },
  },
  'prompt-from-timer': {
    page: `<button onclick="setTimeout(() => log(prompt('New name?')))">Rename</button>`,
    async run(t) {
      await t.attempt(() => t.click('Rename'));
      await t.dialog(true, 'Zed');
      await t.logged('Zed');
    },
  },
  'alert-during-load': {
    page: `<script>alert('Welcome')</script><button onclick="log('hit')">Enter</button>`,
    manual: true,
    async run(t) {
      await t.within(6000, () => t.attempt(() => t.open()));
      await t.attempt(() => t.dialog(true));
      await t.click('Enter');
      await t.logged('hit');
    },
  },
  popup: {
    page: `<button onclick="setTimeout(() => window.open('{{other}}/login'), 200)">Sign in</button>`,
    routes: { '/login': `<button onclick="log('hit')">Allow</button>` },
    async run(t) {
      await t.click('Sign in');
      await t.followPopup();
      await t.click('Allow');
      await t.logged('hit');
    },
  },
  'upload-through-detached-input': {
    page: `<button id=b>Attach</button><script>b.onclick = () => { const i = document.createElement('input'); i.type = 'file';
      i.onchange = async () => log(i.files[0].name + ':' + await i.files[0].text()); i.click(); };</script>`,
    async run(t) {
      await t.upload('Attach', 'résumé 1.txt', 'hello');
      await t.logged('résumé 1.txt:hello');
    },
  },
  'download-is-reported': {
    page: `<a href=/export>Export</a>`,
    routes: {
      '/export': (_, response) =>
        response.setHeader('content-disposition', 'attachment; filename=orders.csv').end('a,b\n'),
    },
    async run(t) {
      await t.click('Export');
      t.told('orders.csv');
    },
  },
  'native-drag': {
    page: `<div role=button draggable=true style="${BOX}" ondragstart="event.dataTransfer.setData('text', 'card 7')">Card</div>
      <div role=button style="${BOX}" ondragover="return false" ondrop="log(event.dataTransfer.getData('text')); return false">Done</div>`,
    async run(t) {
      await t.drag('Card', 'Done');
      await t.logged('card 7');
    },
  },
  'pointer-drag': {
    page: `<div role=button id=a style="${BOX};user-select:none">Card</div><div role=button id=z style="${BOX}">Done</div>
      <script>let moves = -1; a.onpointerdown = () => moves = 0; onpointermove = () => { if (moves >= 0) moves++; };
      z.onpointerup = () => log(moves >= 3 ? 'dropped' : 'jumped');</script>`,
    async run(t) {
      await t.drag('Card', 'Done');
      await t.logged('dropped');
    },
  },
};
