// What the audits have in common.
import { idOf } from '../dom/ids.js';
import { selectorOf } from '../model/hints.js';
import { encode, makeNode } from '../model/node.js';
import { plainTextOf } from '../model/text.js';
import { describe } from '../model/tree.js';

/** @typedef {import('runtime').AuditFinding} Finding */

const MOST_NAMED = 5;

/** Any element, with a ref, and with its markup's name when it has none of its own. @type {(element: Element) => import('runtime').Node} */
export function nodeOf(element) {
  const { role, name } = describe(element);
  const words = name || (element.childElementCount < 3 ? plainTextOf(element) : '');
  const node = makeNode(role === 'text' ? 'element' : role || 'element', words.slice(0, 40));
  return encode({ ...node, id: idOf(element), hint: selectorOf(element) }, 0);
}

/** @type {(severity: import('runtime').Severity, title: string, elements?: Element[], details?: string[]) => Finding} */
export const finding = (severity, title, elements = [], details = []) => ({
  severity,
  title,
  details: details.slice(0, MOST_NAMED),
  elements: elements.slice(0, MOST_NAMED).map(nodeOf),
  count: elements.length,
});
