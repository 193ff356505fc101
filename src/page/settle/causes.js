// Tells what an action changed from what changed by itself.
import { unwatchedListeners } from '../dom/busy_regions.js';
import { parentOf } from '../dom/flat_tree.js';
import { isBackgroundRunning } from '../dom/link.js';
import { mutationListeners } from '../dom/mutations.js';
import { FIELD_ROLES, TOGGLE_ROLES } from '../model/roles.js';
import { action } from '../input/action.js';

/** @typedef {import('../model/node.js').TreeNode} TreeNode */
/** @typedef {import('../export/diff.js').Delta} Delta */
/** Who has changed a node since the page was last shown. @typedef {{ showing: number, causes: number }} Mark */

const BY_BACKGROUND = 1;
/** By a task that cannot be followed, such as a message, while an action was under way. */
const DURING_ACTION = 2;
const BY_INPUT = 4;
const INPUT_QUIET_MS = 30;
const MOST_RECORDS = 5000;
/** Fewer changed numbers than this are listed, unless they are known to keep changing. */
const MANY = 4;

let showing = 0;
let lastInputAt = -Infinity;
/** For a change anywhere inside the node. @type {WeakMap<Node, Mark>} */
const innerMarks = new WeakMap();
/** For a change to all of it: it came, went or was restyled. @type {WeakMap<Node, Mark>} */
const wholeMarks = new WeakMap();
/** @type {WeakMap<Node, Mark>} */
const unwatchedMarks = new WeakMap();
/** How often the background has changed something inside a node. @type {WeakMap<Node, number>} */
const restlessness = new WeakMap();

/** @type {(marks: WeakMap<Node, Mark>, node: Node) => number} */
const causesIn = (marks, node) => (marks.get(node)?.showing === showing ? (marks.get(node)?.causes ?? 0) : 0);

/** @param {MutationRecord[]} records */
function noteCauses(records) {
  const isInput = performance.now() - lastInputAt < INPUT_QUIET_MS;
  const cause = action.hasEnded || isBackgroundRunning() ? BY_BACKGROUND : isInput ? BY_INPUT : DURING_ACTION;
  /** @type {(marks: WeakMap<Node, Mark>, node: Node) => void} */
  const mark = (marks, node) => void marks.set(node, { showing, causes: causesIn(marks, node) | cause });
  const holders = new Set();
  for (const { type, target, addedNodes, removedNodes } of records.slice(0, MOST_RECORDS)) {
    for (const node of type === 'attributes' ? [target] : [...addedNodes, ...removedNodes])
      if (node instanceof Element) mark(wholeMarks, node);
    for (let each = /** @type {Node | null} */ (target); each && !holders.has(each); each = parentOf(each))
      holders.add(each);
  }
  for (const holder of holders) {
    mark(innerMarks, holder);
    if (cause === BY_BACKGROUND) restlessness.set(holder, (restlessness.get(holder) ?? 0) + 1);
  }
}

export function watchCauses() {
  mutationListeners.add(noteCauses);
  unwatchedListeners.add(part => unwatchedMarks.set(part, { showing, causes: BY_BACKGROUND }));
  for (const type of ['pointerdown', 'click', 'keydown', 'input'])
    addEventListener(type, () => (lastInputAt = performance.now()), true);
}

export const forgetCauses = () => void showing++;

/** The nearest marks decide. A change with none, such as a field's value, came of input. @type {(node: TreeNode) => { causes: number, isRestless: boolean }} */
function historyOf({ source, role }) {
  for (let each = source; each; each = parentOf(each)) {
    const causes = causesIn(wholeMarks, each) | (each === source ? causesIn(innerMarks, each) : 0);
    const holder = causesIn(innerMarks, each) ? each : (parentOf(each) ?? each);
    if (causes) return { causes, isRestless: (restlessness.get(holder) ?? 0) > 1 };
    if (causesIn(unwatchedMarks, each) && !FIELD_ROLES.has(role) && !TOGGLE_ROLES.has(role))
      return { causes: BY_BACKGROUND, isRestless: true };
  }
  return { causes: BY_INPUT, isRestless: false };
}

/** @type {(node: TreeNode) => string} */
const allTextOf = node =>
  `${node.role} ${node.name} ${node.value ?? ''} ${node.states} ${node.children.map(allTextOf)}`;

/** The pairs of nodes that differ only in their numbers, with the signs around those. @type {(delta: Delta) => TreeNode[][]} */
function renumberedIn({ before, after }) {
  /** @type {(node: TreeNode) => string} */
  const lettersOf = node => (/\d/.test(allTextOf(node)) ? allTextOf(node).replace(/\P{L}+/gu, ' ') : '');
  /** @type {Map<string, TreeNode[]>} */
  const earlier = new Map();
  for (const node of before) if (!earlier.get(lettersOf(node))?.push(node)) earlier.set(lettersOf(node), [node]);
  earlier.delete('');
  return after.flatMap(node => {
    const twins = earlier.get(lettersOf(node)) ?? [];
    const [twin] = twins.splice(
      Math.max(
        twins.findIndex(each => each.source === node.source),
        0,
      ),
      1,
    );
    return twin ? [[twin, node]] : [];
  });
}

/** Splits each delta by its cause, and takes out the numbers that tick. @param {Delta[]} deltas */
export function sortByCause(deltas) {
  const suspects = deltas
    .filter(({ after }) => after.some(node => !(historyOf(node).causes & BY_INPUT)))
    .flatMap(renumberedIn)
    .map(pair => ({ pair, ...historyOf(pair[1]) }))
    .filter(({ causes, isRestless }) => causes === BY_BACKGROUND || (isRestless && !(causes & BY_INPUT)));
  const ticks = suspects.filter(
    ({ causes, isRestless }) => suspects.length >= MANY || (isRestless && causes === BY_BACKGROUND),
  );
  const ticking = new Set(ticks.flatMap(({ pair }) => pair));
  const sorted = deltas.flatMap(({ context, before, after }) =>
    [false, true].flatMap(isBackground => {
      /** @type {(node: TreeNode) => boolean} */
      const belongs = node => !ticking.has(node) && (historyOf(node).causes === BY_BACKGROUND) === isBackground;
      const part = { context, before: before.filter(belongs), after: after.filter(belongs), isBackground };
      return part.before.length || part.after.length ? part : [];
    }),
  );
  return { deltas: sorted, ticks: ticks.length };
}
