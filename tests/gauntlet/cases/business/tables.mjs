// Public bug reports about ordinary sites. Grids whose rows are not what their markup says.
import { onText, times } from '../../support/business.mjs';

/** The snapshot gives these texts in this order. */
async function inOrder(t, ...texts) {
  const snapshot = await t.snapshot();
  const read = texts.filter(text => snapshot.includes(text)).sort((a, b) => snapshot.indexOf(a) - snapshot.indexOf(b));
  t.require(read.join() == texts.join(), `the snapshot reads ${read.join(', ')}; the screen reads ${texts.join(', ')}`);
}

export default {
  // cypress-io/cypress/issues/8021
  'rows-sorted-by-transform': {
    page: `<div role=grid aria-label=Stock><div role=row aria-rowindex=1><span role=columnheader>Item</span> <span role=columnheader><button id=b>Price</button></span></div>
      <div role=rowgroup id=rows style="position:relative;height:90px">${[
        ['Kettle', 45],
        ['Toaster', 19],
        ['Blender', 32],
      ]
        .map(
          ([name, price], n) =>
            `<div role=row aria-rowindex=${n + 2} style="position:absolute;transform:translateY(${n * 30}px)"><span role=gridcell>${name}</span> <span role=gridcell>${price}</span></div>`,
        )
        .join('')}</div></div><script>
      b.onclick = () => { [...rows.children].sort((x, y) => x.lastChild.textContent - y.lastChild.textContent).forEach((row, n) => { row.ariaRowIndex = n + 2; row.style.transform = 'translateY(' + n * 30 + 'px)'; }); log('sorted'); };</script>`,
    async run(t) {
      await t.click('Price');
      await t.logged('sorted');
      await inOrder(t, 'Toaster', 'Blender', 'Kettle');
    },
  },
  // kpmck/ag-grid-testing/issues/60
  'pinned-column-splits-the-rows': {
    page: `<div role=grid aria-label=Accounts style="display:flex">${[
      [['Alder Ltd'], ['Birch Ltd'], ['Cedar Ltd']],
      [
        ['Settled', '120'],
        ['Overdue', '870'],
        ['Disputed', '45'],
      ],
    ]
      .map(
        (rows, side) =>
          `<div role=rowgroup>${rows
            .map(
              (cells, n) =>
                `<div role=row aria-rowindex=${n + 1} style="display:flex;height:30px">${cells
                  .map(
                    (cell, m) => `<div role=gridcell aria-colindex=${side + m + 1} style="width:120px">${cell}</div>`,
                  )
                  .join('')}</div>`,
            )
            .join('')}</div>`,
      )
      .join('')}</div>`,
    run: t => inOrder(t, 'Alder Ltd', 'Settled', 'Birch Ltd', 'Overdue', 'Cedar Ltd', 'Disputed'),
  },
  // e2e-test-quest/uuv/issues/1078
  'cell-edited-in-place': {
    page: `<div role=grid id=g aria-label=Fleet>${[
      ['Van', '48200'],
      ['Truck', '91350'],
    ]
      .map(
        cells =>
          `<div role=row style="display:flex">${cells.map(cell => `<div role=gridcell tabindex=-1 style="width:160px;height:28px">${cell}</div>`).join('')}</div>`,
      )
      .join('')}</div><script>
      g.ondblclick = ({ target: cell }) => {
        if (cell.role != 'gridcell') return;
        const old = cell.textContent, field = Object.assign(document.createElement('input'), { value: old, ariaLabel: 'Cell editor' });
        const end = text => { field.onblur = null; cell.textContent = text; cell.focus(); };
        field.onblur = () => end(old); field.onkeydown = e => { if (e.key == 'Enter') { log(old + '>' + field.value); end(field.value); } };
        cell.replaceChildren(field); field.select(); field.focus();
      };</script>`,
    async run(t) {
      await onText(t, 'doubleClick', 'double_click', '91350');
      await t.fill('Cell editor', '92010');
      await t.press('Enter');
      await t.logged('91350>92010');
    },
  },
  // Talend/ui/pull/763
  'row-action-shown-on-hover': {
    page: `<style>td { padding: 8px 30px } td button { visibility: hidden } tr:hover button { visibility: visible }</style>
      <table>${times(40, n => `<tr><td>Dataset ${101 + n}</td><td><button onclick="log(${101 + n})">Archive</button></td></tr>`)}</table>`,
    async run(t) {
      await onText(t, 'hover', 'hover', 'Dataset 133');
      await t.click('Archive');
      await t.logged('133');
    },
  },
};
