// What the benchmarks share: their page, and timing.

/** @type {(rows: number) => string} */
export function ordersPage(rows) {
  const orders = Array.from(
    { length: rows },
    (_, n) => `<tr><td><a href=#${n}>Order ${n}</a><td>Customer ${n % 37}<td>$${n}.00<td><button>Refund ${n}</button>`,
  );
  return `<button style="width:80px;height:30px" onclick="out.textContent = 'Basket ' + ++count + ' items'">Add</button>
    <p id=out>Basket empty</p><input aria-label=Search><script>let count = 0</script>
    <table><tr><th>Order<th>Customer<th>Total<th>Action${orders.join('')}</table>`;
}

/** @typedef {{ p50: number, p95: number }} Spread */

/** @type {(times: number[]) => Spread} */
export function spreadOf(times) {
  const sorted = times.toSorted((left, right) => left - right);
  return { p50: sorted[sorted.length >> 1], p95: sorted[Math.ceil(0.95 * sorted.length) - 1] };
}

/** In milliseconds. @type {(runs: number, action: (run: number) => Promise<unknown>) => Promise<Spread>} */
export async function time(runs, action) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const began = performance.now();
    await action(run);
    times.push(performance.now() - began);
  }
  return spreadOf(times);
}

/** @type {(figure: number | Spread | undefined) => string} */
export function format(figure) {
  if (typeof figure === 'object') return `${format(figure.p50)} (${format(figure.p95)})`;
  return figure?.toLocaleString('en', { maximumFractionDigits: figure < 20 ? 1 : 0 }) ?? '';
}

/** A reply that is fast but stale must not count. @type {(reply: string, text: string) => string} */
export function requireText(reply, text) {
  if (!reply.includes(text)) throw new Error(`"${text}" is missing from: ${reply.slice(0, 300)}`);
  return reply;
}

/**
 * A product whose reply lacks the result reads the page again until it has it, as an agent would.
 * @type {(product: { snapshot: () => Promise<string> }, text: string, action: () => Promise<string>) => Promise<number>}
 */
export async function msUntil(product, text, action) {
  const began = performance.now();
  for (let reply = await action(), looks = 0; !reply.includes(text); reply = await product.snapshot())
    if (++looks > 50) requireText(reply, text);
  return performance.now() - began;
}
