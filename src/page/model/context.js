// Says which element is meant, among others like it.
import { wordsIn } from './content.js';
import { entryOf, nodesOf } from './entries.js';
import { everyNode } from './node.js';
import { holdersOf } from './order.js';
import { ROW_ROLES } from './roles.js';
import { SECTIONS } from './rows.js';

/**
 * The wire form of an element that is about to be acted on, with a `within` that would find it again. It looks only at
 * the element's own row and its neighbours, so that an action's cost does not grow with the page.
 * @param {import('./node.js').TreeNode} node
 * @returns {import('runtime').Node}
 */
export function encodeTarget(node) {
  const holders = holdersOf(node.element)
    .slice(1)
    .flatMap(holder => entryOf(holder) ?? []);
  const row = holders.find(entry => ROW_ROLES.has(entry.node?.role ?? ''));
  /** @type {(entry: import('./entries.js').Entry) => string[]} */
  const namesIn = entry =>
    everyNode(entry.node?.children ?? [])
      .filter(each => each.element !== node.element && each.role !== 'option' && /\p{L}/u.test(each.name))
      .map(each => each.name);
  const siblings = row?.parent?.kids ?? [];
  const at = row ? siblings.indexOf(row) : 0;
  const common = new Set(
    siblings
      .slice(Math.max(0, at - 5), at + 6)
      .filter(entry => entry !== row)
      .flatMap(namesIn),
  );
  const title =
    row && row.node?.children.length !== 1 && namesIn(row).find(name => !common.has(name) && name.length <= 80);
  const section = holders.find(entry => entry.node?.name && entry.element.matches(SECTIONS))?.node?.name;
  return [node.role, 0, node.name, node.id, node.states, node.value, node.hint, title || section || ''];
}

/** The text that tells this element from others like it: the start of its row, card or section. @type {(element: Element) => string} */
export function contextOf(element) {
  for (const holder of holdersOf(element).slice(1)) {
    const [entry, nodes] = [entryOf(holder), nodesOf(holder)];
    const text =
      entry?.node?.name ||
      wordsIn(nodes) ||
      nodes
        .flatMap(node => [node, ...node.children.flatMap(cell => [cell, ...cell.children])])
        .find(node => node.name && node.element !== element && node.role === 'link')?.name;
    if (text) return text.slice(0, 60);
  }
  return '';
}
