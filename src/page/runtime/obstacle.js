// Why a call could not do its work. The driver words it, and decides whether to try again.
import { encode } from './node.js';

/** @typedef {import('./node.js').TreeNode} TreeNode */

export class Failure extends Error {
  /**
   * @param {string} code One of the driver's error codes.
   * @param {string} reason
   * @param {{ temporary?: boolean, subject?: TreeNode, related?: TreeNode[] }} [more] `subject` is what the reason ends
   *     with, and `related` what may be done about it. A `temporary` obstacle may leave by itself.
   */
  constructor(code, reason, { temporary, subject, related } = {}) {
    super(reason);
    /** @type {import('runtime').Failure} */
    this.details = {
      code,
      reason,
      isTemporary: temporary ?? false,
      subject: subject ? encode(subject, 0) : null,
      related: related?.map(node => encode(node, 0)) ?? [],
    };
  }
}
