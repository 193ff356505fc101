// Why a call could not do its work. The driver words it, and decides whether to try again.

/** @typedef {import('../model/node.js').TreeNode} TreeNode */

export class Failure extends Error {
  /**
   * @param {string} code One of the driver's error codes.
   * @param {string} reason
   * @param {object} [more]
   * @param {boolean} [more.temporary] The obstacle may leave by itself.
   * @param {TreeNode} [more.subject] What the reason ends with.
   * @param {TreeNode[]} [more.related] What may be done about it.
   * @param {import('./geometry.js').Point} [more.retreat] Where the mouse should go, if it is keeping the obstacle there.
   */
  constructor(code, reason, more = {}) {
    super(reason);
    this.code = code;
    this.more = more;
  }
}
