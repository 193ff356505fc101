// Why a call could not do its work. The driver words it, and decides whether to try again.
import { encode } from './node.js';

/** @typedef {import('./node.js').TreeNode} TreeNode */

export class Failure extends Error {
  /**
   * @param {string} code One of the driver's error codes.
   * @param {string} reason
   * @param {{ passing?: boolean, subject?: TreeNode, related?: TreeNode[] }} [more] `subject` is what the reason ends
   *     with, and `related` what may be done about it. A `passing` obstacle may leave by itself.
   */
  constructor(code, reason, { passing, subject, related } = {}) {
    super(reason);
    this.details = {
      code,
      reason,
      passing,
      subject: subject && encode(subject, 0),
      related: related?.map(node => encode(node, 0)),
    };
  }
}
