// A canvas's fallback content, which the browser does not lay out.
import { toNodes } from './content.js';
import { makeNode } from './node.js';
import { CONTROL_ROLES, roleOf } from './roles.js';

/** @type {(element: Element) => import('./content.js').Piece[]} */
const fallbackPieces = element =>
  [...element.childNodes].flatMap(child => {
    if (!(child instanceof Element)) return child instanceof Text ? child.data : [];
    if (child.matches('script, style, [hidden], [aria-hidden=true]')) return [];
    const role = roleOf(child);
    const pieces = fallbackPieces(child);
    // With no box to aim at, a control is only words.
    if (!role || CONTROL_ROLES.has(role)) return [null, ...pieces, null];
    return makeNode(role, child.getAttribute('aria-label') ?? '', null, toNodes(pieces, child), child);
  });

/** Bare words there only say that the browser has no canvas. @type {(canvas: Element) => import('./node.js').TreeNode[]} */
export const fallbackOf = canvas =>
  canvas.querySelector('table, ul, ol, [role]') ? toNodes(fallbackPieces(canvas), canvas) : [];
