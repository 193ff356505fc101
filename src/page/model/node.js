// The nodes of a snapshot. A node never changes once it is made, so two trees can share what they have in common.

/**
 * @typedef {object} TreeNode
 * @property {string} role An ARIA role, or text, item (a card), clickable or iframe.
 * @property {string} name
 * @property {number} id 0 for what cannot be acted on.
 * @property {string} states Words, separated by spaces.
 * @property {string | null} value
 * @property {string} hint What else tells it apart, when the name does not.
 * @property {TreeNode[]} children
 * @property {Element | null} element
 * @property {Element | null} source The element, or for a text the block that it stands in.
 */

/** Deeper nodes are listed at this level: the driver's JSON has a limit, and nobody reads such indentation. */
const MAX_DEPTH = 40;
/** @type {TreeNode[]} */
export const NO_CHILDREN = [];

/** @type {(role: string, name: string, element?: Element | null, children?: TreeNode[], source?: Element | null) => TreeNode} */
export const makeNode = (role, name, element = null, children = NO_CHILDREN, source = element) => ({
  role,
  name,
  id: 0,
  states: '',
  value: null,
  hint: '',
  children,
  element,
  source,
});

/** @type {(left: TreeNode, right: TreeNode) => boolean} */
export const sameHead = (left, right) =>
  left.role === right.role &&
  left.name === right.name &&
  left.id === right.id &&
  left.states === right.states &&
  left.value === right.value &&
  left.hint === right.hint;

/** @type {(left: TreeNode, right: TreeNode) => boolean} */
export const sameNode = (left, right) =>
  left === right || (sameHead(left, right) && sameNodes(left.children, right.children));

/** @type {(left: TreeNode[], right: TreeNode[]) => boolean} */
export const sameNodes = (left, right) =>
  left.length === right.length && left.every((node, at) => sameNode(node, right[at]));

/** The nodes and all that they hold, in order. @type {(nodes: TreeNode[], into?: TreeNode[]) => TreeNode[]} */
export function everyNode(nodes, into = []) {
  for (const node of nodes) {
    into.push(node);
    everyNode(node.children, into);
  }
  return into;
}

/**
 * The wire form, less the empty members at its end.
 * @type {(node: TreeNode, levels?: number) => import('runtime').Node}
 */
export function encode(node, levels = MAX_DEPTH) {
  if (node.role === 'text' && !node.id) return node.name;
  const held = levels === 0 ? NO_CHILDREN : levels === 1 ? everyNode(node.children) : node.children;
  const children = held.length ? held.map(child => encode(child, levels - 1)) : 0;
  if (node.hint || node.value !== null)
    return [node.role, children, node.name, node.id, node.states, node.value, node.hint];
  if (node.states) return [node.role, children, node.name, node.id, node.states];
  return node.name || node.id ? [node.role, children, node.name, node.id] : [node.role, children];
}

/** @type {(nodes: TreeNode[]) => import('runtime').Node[]} */
export const encodeAll = nodes => nodes.map(node => encode(node));
