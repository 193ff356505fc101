// What the caller is shown, and what it saw last.
import { elementOf } from '../dom/ids.js';
import { transfers } from '../dom/link.js';
import { entryOf, nodesOf } from '../model/entries.js';
import { NO_CHILDREN, encodeAll, everyNode, sameNodes } from '../model/node.js';
import { describe } from '../model/tree.js';
import { currentView } from '../model/view.js';
import { isDrawn } from '../model/visibility.js';
import { takeRefusals } from '../input/forms.js';
import { noteSeen } from '../input/target.js';
import { forgetCauses, sortByCause } from '../settle/causes.js';
import { diffLists, encodeDelta } from './diff.js';
import { takeFlashes } from './flashes.js';
import { looksInView, struckTexts } from './looks.js';
import { wayToFragment, wayToViewport } from './start.js';

/** @typedef {import('../model/node.js').TreeNode} TreeNode */

/** The page and each open modal as last shown, the page first. @type {{ modal: TreeNode | null, nodes: TreeNode[] }[]} */
let layers = [];

/**
 * Makes `view` the one that later changes are measured from.
 * @param {(typeof layers)[number]} view
 * @returns What was last shown of the same layer, and the modals above it that have closed since.
 */
function show(view) {
  const at = layers.findIndex(({ modal }) => modal?.element === view.modal?.element);
  const [before, ...closed] = at < 0 ? (view.modal ? [] : [undefined, ...layers.splice(0)]) : layers.splice(at);
  const replaced = layers.filter(({ modal }) => modal?.element && !entryOf(modal.element)?.node);
  layers = [...layers.filter(layer => !replaced.includes(layer) && layer.modal?.element?.isConnected !== false), view];
  return { before, closed: closed.flatMap(layer => layer?.modal ?? []) };
}

/** With its address as each link's value: from its path on, where it is of this site. @type {(nodes: TreeNode[]) => TreeNode[]} */
const withAddresses = nodes =>
  nodes.map(node => {
    const written = node.role === 'link' ? node.element?.getAttribute('href') : null;
    const address =
      written && URL.canParse(written, document.baseURI) ? new URL(written, document.baseURI).href : written;
    const value =
      address?.startsWith(`${location.origin}/`) && window === top ? address.slice(location.origin.length) : address;
    return { ...node, value: value ?? node.value, children: withAddresses(node.children) };
  });

/** An `unseen` reading is shown to nobody. @type {import('runtime').Methods['read']} */
export function read({ id, reading, fromViewport, withLinks }) {
  if (reading === 'struck' || reading === 'looks')
    return { title: document.title, nodes: encodeAll(reading === 'struck' ? struckTexts() : looksInView()), start: [] };
  // A search is how a caller makes sure, so it trusts nothing that was remembered.
  const view = currentView(reading === 'searched' ? 'everything' : 'restyled');
  if (id) {
    const element = elementOf(id);
    view.nodes = entryOf(element) ? nodesOf(element) : [describe(element)];
  } else if (reading === 'seen') {
    show(view);
    takeFlashes();
    forgetCauses();
  }
  if (reading !== 'unseen') noteSeen(view.nodes);
  const start = fromViewport ? wayToViewport(view.nodes) : wayToFragment(view.nodes);
  return { title: document.title, nodes: encodeAll(withLinks ? withAddresses(view.nodes) : view.nodes), start };
}

/** Whether a frame is visible, and not behind a modal. @param {{ id: number }} target */
export function isInView({ id }) {
  const frame = elementOf(id);
  const { modal, nodes } = currentView('mutated');
  return (
    isDrawn(frame) &&
    frame.clientWidth > 1 &&
    frame.clientHeight > 1 &&
    (!modal || everyNode(nodes).some(node => node.element === frame))
  );
}

export function readChanges() {
  let view = currentView('nearby');
  // That nothing has changed is said only after looking everywhere.
  if (sameNodes(layers.at(-1)?.nodes ?? [], view.nodes)) view = currentView('changed');
  const { before, closed } = show(view);
  /** @type {import('./diff.js').Delta[]} */
  const deltas = closed.map(modal => ({ context: null, before: [{ ...modal, children: NO_CHILDREN }], after: [] }));
  diffLists(before?.nodes ?? [], view.nodes, null, deltas);
  for (const { after } of deltas) noteSeen(after);
  const sorted = sortByCause(deltas);
  forgetCauses();
  const { copied } = transfers;
  transfers.copied = null;
  return {
    title: document.title,
    deltas: sorted.deltas.map(encodeDelta),
    ticks: sorted.ticks,
    flashes: takeFlashes(),
    refusals: takeRefusals(),
    copied,
  };
}
