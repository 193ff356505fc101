// Answers that are dear to work out, and hold only while the page cannot change.

/** @type {Map<unknown, unknown>[]} */
const memos = [];

/** Call whenever the page's own code may have run. */
export const forgetMemos = () => memos.forEach(memo => memo.size && memo.clear());

/** @type {<Value, Key = void>(work: (key: Key) => Value) => (key: Key) => Value} */
export function memoized(work) {
  const memo = new Map();
  memos.push(memo);
  return key => (memo.has(key) ? memo : memo.set(key, work(key))).get(key);
}
