// What the caller is shown, and what it saw last.
import { forgetCauses, sortByCause } from './causes.js';
import { toNodes } from './content.js';
import { diffLists, encodeDelta } from './diff.js';
import { takeFlashes } from './flashes.js';
import { takeRefusals } from './forms.js';
import { elementOf, noteAim } from './ids.js';
import { notePlace } from './successors.js';
import { transfers } from './link.js';
import { looksInView, struckTexts } from './looks.js';
import { modalView, openModal } from './modal.js';
import { NO_CHILDREN, encodeAll, everyNode, sameNode } from './node.js';
import { Failure } from './obstacle.js';
import { areAlike } from './build.js';
import { noteTarget, shapeOf } from './recycling.js';
import { FIELD_ROLES } from './roles.js';
import { wayToFragment, wayToViewport } from './start.js';
import { describe, entryOf, refresh } from './tree.js';
import { isVisible } from './visibility.js';

/** @typedef {import('./node.js').TreeNode} TreeNode */

/** The page and each open modal as last shown, the page first. @type {{ modal: TreeNode | null, nodes: TreeNode[] }[]} */
let layers = [];
/** Each control's name when it was last shown. @type {WeakMap<Element, string>} */
const seenNames = new WeakMap();

/** @param {TreeNode[]} nodes */
function noteSeen(nodes) {
  for (const { id, element, name, children } of nodes) {
    if (id && element) seenNames.set(element, name);
    noteSeen(children);
  }
}

/** @param {import('./tree.js').Extent} what */
export function currentView(what) {
  const page = refresh(what);
  const modal = openModal();
  return { modal: modal?.node ?? null, nodes: modal ? modalView(modal) : page };
}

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
    view.nodes = toNodes(entryOf(element)?.pieces ?? [describe(element)]);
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
    isVisible(frame) &&
    frame.clientWidth > 1 &&
    frame.clientHeight > 1 &&
    (!modal || everyNode(nodes).some(node => node.element === frame))
  );
}

export function readChanges() {
  let view = currentView('nearby');
  // That nothing has changed is said only after looking everywhere.
  const last = layers.at(-1)?.nodes ?? [];
  if (last.length === view.nodes.length && last.every((node, at) => sameNode(node, view.nodes[at])))
    view = currentView('changed');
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

/**
 * The element that an action is for, provided that it still is what the caller took it for.
 * @param {{ id: number, found?: boolean }} target One that was just `found` by a locator has no past to compare with.
 */
export function targetOf({ id, found }) {
  refresh('mutated');
  const element = elementOf(id);
  const was = seenNames.get(element);
  const node = describe(element);
  if (
    !found &&
    was !== undefined &&
    was !== node.name &&
    !FIELD_ROLES.has(node.role) &&
    hasNewMeaning(was, node, element)
  ) {
    noteSeen([node]);
    throw new Failure('stale', 'it has changed since it was last shown, and is now', { subject: node });
  }
  return { element, node };
}

/** Once an action is under way, what it does to its own target is no surprise. @param {Element} element */
export function commitTo(element) {
  seenNames.delete(element);
  noteTarget(element);
  noteAim(element);
  notePlace(element);
}

/** Digits tick, unless they are what tells the element from its neighbours. @type {(was: string, node: TreeNode, element: Element) => boolean} */
function hasNewMeaning(was, node, element) {
  if (shapeOf(was) !== shapeOf(node.name)) return true;
  const neighbours = [element.previousElementSibling, element.nextElementSibling].filter(other =>
    areAlike(element, other),
  );
  return neighbours.some(other =>
    everyNode(toNodes((other && entryOf(other)?.pieces) ?? [])).some(({ name }) => shapeOf(name) === shapeOf(was)),
  );
}
