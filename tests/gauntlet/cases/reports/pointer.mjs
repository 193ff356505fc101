// Public bug reports, each reduced and written afresh: pointer.
import { SEND, hit, raw, square } from '../../support/pages.mjs';

export default {
  'modifier-click': {
    page: `<div role=listbox aria-multiselectable=true>${['Oak', 'Elm'].map(n => `<div role=option onclick="log(textContent + ':' + event.ctrlKey)">${n}</div>`).join('')}</div>`,
    async run(t) {
      await t.act({ type: 'click_element', ...(await t.ref('Elm')), modifiers: ['Control'] });
      await t.logged('Elm:true');
    },
  },
  'image-map': {
    page: `<img src=/plan.svg usemap=#m alt=Plan width=400 height=300><map name=m>
      <area shape=poly coords="0,0,400,0,400,40,40,40,40,300,0,300" href=#h alt=Hallway onclick="log('hit')">
      <area shape=rect coords="60,60,400,300" href=#k alt=Kitchen onclick="log('kitchen')"></map>`,
    routes: { '/plan.svg': raw('image/svg+xml', square('tan')) },
    run: hit('Hallway'),
  },
  'svg-curve': {
    page: `<svg width=600 height=400 onclick="event.target == this && log('background')"><path role=button aria-label="Revenue line"
      d="M20 20 C 20 480, 300 380, 580 300" fill=none stroke=teal stroke-width=4 style="cursor:pointer" onclick="log('hit')"/></svg>`,
    run: hit('Revenue line'),
  },
  'canvas-terminal': {
    page: `<body style="margin:0"><canvas id=c tabindex=0 width=400 height=200></canvas><script>let line = '';
      c.onclick = e => log(e.offsetX + ',' + e.offsetY); c.onkeydown = e => e.key == 'Enter' ? log(line) : e.key.length == 1 && (line += e.key);</script>`,
    async run(t) {
      await t.act(
        { type: 'click_at', x: 310, y: 44 },
        { type: 'type_text', text: 'ls -A ~' },
        { type: 'press_key', key: 'Enter' },
      );
      await t.logged('310,44', 'ls -A ~');
    },
  },
  'control-in-middle-of-card': {
    page: `<div role=button tabindex=0 aria-label="Open invoice" onclick="log('hit')" style="width:420px;height:90px;border:1px solid;display:grid;place-items:center">
      <button onclick="event.stopPropagation(); log('deleted')">Delete</button></div>`,
    run: hit('Open invoice'),
  },
  'link-in-middle-of-label': {
    page: `<label style="display:inline-block"><input type=checkbox aria-label=Consent style="position:absolute;opacity:0;width:0;height:0" onchange="log('hit')">
      <span style="border:1px solid;padding:0 8px"></span> I accept <a href=#terms onclick="log('terms')">the conditions of this sale</a> in full</label>`,
    run: hit('Consent'),
  },
  'smooth-snap-carousel': {
    page: `<style>html, #c { scroll-behavior: smooth } #c { display: flex; overflow: auto; width: 600px; scroll-snap-type: x mandatory }
      #c div { flex: 0 0 600px; height: 200px; scroll-snap-align: start; text-align: right }</style><div style="height:2000px"></div>
      <div id=c>${[1, 2, 3, 4, 5, 6].map(n => `<div><button onclick="log(${n})">Buy ${n}</button></div>`).join('')}</div><div style="height:2000px"></div>`,
    async run(t) {
      await t.click('Buy 5');
      await t.click('Buy 2');
      await t.logged('5', '2');
    },
  },
  'hover-menu-below-the-fold': {
    page: `<div style="height:640px"></div><div style="position:relative;width:120px" onmouseenter="m.hidden = false" onmouseleave="m.hidden = true"><button>Pricing</button>
      <div id=m hidden style="position:absolute;background:#eee;width:120px">${['Free', 'Team', 'School', 'Charity'].map(n => `<a href=#${n} style="display:block;height:50px" onclick="log('${n}')">${n}</a>`).join('')}</div></div>
      <div style="height:1500px"></div>`,
    async run(t) {
      await t.hover('Pricing');
      await t.click('Charity');
      await t.logged('Charity');
    },
  },
  'drag-beyond-the-fold': {
    page: `<div role=button draggable=true style="height:60px;border:1px solid" ondragstart="event.dataTransfer.setData('text', 'task')">Task</div>
      ${Array.from({ length: 30 }, (_, n) => `<div role=button style="height:100px;border:1px solid" ondragover="return false" ondrop="log(event.dataTransfer.getData('text') + ${n}); return false">Week ${n}.</div>`).join('')}`,
    async run(t) {
      await t.drag('Task', 'Week 25.');
      await t.logged('task25');
    },
  },
  'aria-slider': {
    page: `<div id=s role=slider tabindex=0 aria-label=Score aria-valuemin=0 aria-valuemax=10 aria-valuenow=2 style="width:200px;height:20px;background:#ccc"
      onkeydown="ariaValueNow = +ariaValueNow + ({ ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key] ?? 0)"></div>${SEND('s.ariaValueNow')}`,
    async run(t) {
      await t.fill('Score', '7');
      await t.click('Send');
      await t.logged('7');
    },
  },
  'view-transition': {
    page: `<style>::view-transition-group(root), ::view-transition-old(root), ::view-transition-new(root) { animation-duration: 2s }</style>
      <button onclick="document.startViewTransition(() => b.hidden = false)">Details</button><button id=b hidden onclick="log('hit')">Reserve</button>`,
    async run(t) {
      await t.click('Details');
      await hit('Reserve')(t);
    },
  },
};
