// Between actions, a part of the page that changes without pause is watched only for nodes that come and go, as a toast
// does, since each mutation costs the page a record. It is read afresh when the driver next looks.
import { allRoots } from './flat_tree.js';
import { mutationListeners, observe, observeComings, observeShallowly, stopObserving, touch } from './mutations.js';

const FLOOD = 3000;
const FLOOD_SAMPLES = 20;

/** @type {Set<Node>} */
const unwatched = new Set();
/** The nodes that hold those. @type {Set<Node>} */
const holders = new Set();
/** They hear of each part whose changes were not watched. @type {Set<(part: Node) => void>} */
export const unwatchedListeners = new Set();
let recordsSinceLook = 0;
let isActing = true;

/** The smallest element that holds most of the changes, unless that is the whole page. @param {MutationRecord[]} records */
function centreOf(records) {
  const samples = records
    .filter((_, at) => at % Math.ceil(records.length / FLOOD_SAMPLES) === 0)
    .map(each => each.target);
  /** @type {Node | null} */
  let centre = samples[samples.length >> 1];
  /** @param {Node} node */
  const holdsMost = node =>
    node instanceof Element && 2 * samples.filter(each => node.contains(each)).length > samples.length;
  while (centre && !holdsMost(centre)) centre = centre.parentNode;
  return centre?.isConnected && !centre.contains(document.body) ? centre : null;
}

/** @param {Node} node */
function observeAround(node) {
  if (unwatched.has(node)) return observeComings(node);
  if (!holders.has(node)) return observe(node);
  observeShallowly(node);
  for (const child of node.childNodes) observeAround(child);
}

/** @param {MutationRecord[]} records */
function noteFlood(records) {
  if (isActing) return;
  for (const { target, addedNodes } of holders.size ? records : [])
    if (holders.has(target)) addedNodes.forEach(observeAround);
  const avoidable = records.filter(record => record.type !== 'childList');
  recordsSinceLook += avoidable.length;
  const centre = recordsSinceLook > FLOOD && avoidable.length > 0 && centreOf(avoidable);
  if (!centre) return;
  recordsSinceLook = 0;
  unwatched.add(centre);
  for (let holder = centre.parentNode; holder; holder = holder.parentNode) holders.add(holder);
  stopObserving();
  allRoots().forEach(observeAround);
}

export const watchForFloods = () => void mutationListeners.add(noteFlood);

export function watchEverything() {
  recordsSinceLook = 0;
  if (!unwatched.size) return;
  for (const part of unwatched) {
    touch(part, true);
    for (const listener of unwatchedListeners) listener(part);
  }
  unwatched.clear();
  holders.clear();
  stopObserving();
  allRoots().forEach(observe);
}

/** @param {boolean} acting */
export function setActing(acting) {
  if (acting) watchEverything();
  isActing = acting;
}
