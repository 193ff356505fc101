/**
 * Fixes the page's date, after moving it on by `advance` milliseconds. Timers keep running in real time, and moving on
 * runs those that would have come due, in order. The first call installs the clock, and later ones find it.
 * @param {number} time Since 1970, where the date ends up.
 * @param {number} advance
 */
(time, advance) => {
  const key = Symbol.for('tiller.clock');
  /** @type {any} */
  const page = window;
  if (page[key]) return page[key](time, advance);

  /** Then a repeating timer runs once more, at the end, as after a laptop's sleep. */
  const MOST_TICKS = 3600;
  const MOST_RUNS = 20_000;
  const { Date: RealDate, setTimeout, setInterval, clearTimeout, MessageChannel, Promise } = page;
  const realNow = performance.now.bind(performance);
  let now = time;
  let skipped = 0;
  /** While the clock is being moved, real time stands still. @type {number | null} */
  let heldAt = null;
  const elapsed = () => (heldAt ?? realNow()) + skipped;

  page.Date = new Proxy(RealDate, {
    construct: (real, given, made) => Reflect.construct(real, given.length ? given : [now], made),
    apply: () => new RealDate(now).toString(),
  });
  RealDate.now = () => now;
  RealDate.prototype.constructor = page.Date;
  performance.now = elapsed;
  const formats = /** @type {any} */ (Intl.DateTimeFormat.prototype);
  const { formatToParts } = formats;
  const formatOf = Object.getOwnPropertyDescriptor(formats, 'format')?.get;
  formats.formatToParts = function (date = now) {
    return formatToParts.call(this, date);
  };
  Object.defineProperty(formats, 'format', {
    get() {
      const format = formatOf?.call(this);
      return (date = now) => format(date);
    },
  });
  if (page.Temporal) {
    const { Now, Instant } = page.Temporal;
    Now.instant = () => Instant.fromEpochMilliseconds(now);
    Now.zonedDateTimeISO = (zone = Now.timeZoneId()) => Now.instant().toZonedDateTimeISO(zone);
    for (const part of ['DateTime', 'Date', 'Time'])
      Now[`plain${part}ISO`] = (/** @type {string} */ zone) => Now.zonedDateTimeISO(zone)[`toPlain${part}`]();
  }

  /** @typedef {{ run: () => void, due: number, period: number | null, realId: number, ticks: number }} Timer */
  /** By the id that the page was given. @type {Map<unknown, Timer>} */
  const timers = new Map();
  /** @type {(id: unknown, timer: Timer) => void} */
  function fire(id, timer) {
    if (timer.period === null) timers.delete(id);
    else timer.due = elapsed() + timer.period;
    timer.run();
  }
  /** @type {(real: Function, repeats: boolean) => Function} */
  const tracked = (real, repeats) =>
    new Proxy(real, {
      apply(_, __, [callback, delay, ...given]) {
        if (typeof callback !== 'function') return real(callback, delay, ...given);
        const wait = Math.max(delay | 0, 0);
        const run = () => callback.apply(page, given);
        const timer = { run, due: elapsed() + wait, period: repeats ? Math.max(wait, 1) : null, realId: 0, ticks: 0 };
        const id = real(() => heldAt === null && fire(id, timer), wait);
        timers.set(id, Object.assign(timer, { realId: id }));
        return id;
      },
    });
  page.setTimeout = tracked(setTimeout, false);
  page.setInterval = tracked(setInterval, true);
  page.clearTimeout = page.clearInterval = (/** @type {unknown} */ id) => {
    clearTimeout(timers.get(Number(id))?.realId ?? id);
    timers.delete(Number(id));
  };

  /** Lets the promises that a timer resolved go on, as they would before the next timer. */
  const nextTask = () =>
    new Promise((/** @type {() => void} */ resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve();
      port2.postMessage(0);
    });

  /** @type {(time: number, advance: number) => Promise<void>} */
  async function moveOn(time, advance) {
    heldAt = realNow();
    const end = elapsed() + advance;
    for (let runs = 0; runs < MOST_RUNS; runs++) {
      const [id, timer] = [...timers].sort(([, one], [, other]) => one.due - other.due)[0] ?? [];
      if (!timer || timer.due > end) break;
      skipped += Math.max(timer.due - elapsed(), 0);
      now = Math.round(time - (end - elapsed()));
      if (timer.period === null) clearTimeout(timer.realId);
      try {
        fire(id, timer);
      } catch (error) {
        reportError(error);
      }
      if (++timer.ticks === MOST_TICKS) timer.due = Math.max(timer.due, end);
      await nextTask();
    }
    skipped += end - elapsed() - (realNow() - heldAt);
    heldAt = null;
    now = time;
    for (const [id, timer] of timers) {
      timer.ticks = 0;
      clearTimeout(timer.realId);
      timer.realId = setTimeout(
        () => {
          if (timer.period !== null) timer.realId = setInterval(() => heldAt === null && fire(id, timer), timer.period);
          if (heldAt === null) fire(id, timer);
        },
        Math.max(timer.due - elapsed(), 0),
      );
    }
  }

  /** @type {(time: number, advance: number) => unknown} */
  const set = (time, advance) => (advance > 0 ? moveOn(time, advance) : void (now = time));
  Object.defineProperty(page, key, { value: set });
  return set(time, advance);
};
