/**
 * In a frame that allows no scripts, setTimeout never calls back, and logs an error. A signal's timeout does.
 * @type {(ms?: number) => Promise<void>}
 */
export const delay = (ms = 0) =>
  new Promise(resolve => AbortSignal.timeout(Math.max(0, Math.ceil(ms))).addEventListener('abort', () => resolve()));

/** Returns whether it came to hold in time. @type {(holds: () => boolean, ms: number) => Promise<boolean>} */
export async function until(holds, ms) {
  const end = performance.now() + ms;
  while (!holds() && performance.now() < end) await delay();
  return holds();
}
