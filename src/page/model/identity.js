// Whether a row that shows other texts than before still is the same record. Virtual lists, and lists keyed by position,
// keep a row's elements and change what they stand for, so that "Delete" would delete somebody else. A status that
// changes, or a cell that is edited, leaves the record the same.

/**
 * @param {string[]} was The row's texts, in order.
 * @param {string[]} now
 * @param {(text: string) => boolean} isShared Whether several rows of the list have or had this text.
 * @param {(text: string) => boolean} [isOnlyHidden] Whether the row still holds it, out of sight.
 */
export function isSameRecord(was, now, isShared, isOnlyHidden = () => false) {
  /** @type {(text: string) => boolean} */
  const isKept = text => now.includes(text) || isOnlyHidden(text);
  // The marks of a row tell it from the others. A text that has given way to a shared one was only a status.
  const marks = was.filter((text, at) => !isShared(text) && (isKept(text) || !isShared(now[at])));
  if (!marks.length)
    return was.every((text, at) => isKept(text) || (isShared(text) && shapeOf(text) === shapeOf(now[at] ?? '')));
  if (!isKept(marks[0])) return false;
  // A first mark with no letter may only number the row's place, so most of the others must bear it out.
  return /\p{L}/u.test(marks[0]) || 2 * marks.filter(isKept).length > marks.length;
}

/** @type {(text: string) => string} */
export const shapeOf = text => text.replace(/\d+([.,]\d+)*/g, '#');
