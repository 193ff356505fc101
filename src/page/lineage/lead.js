// Time that the driver skips passes on every clock that the page can read, so a debounce or an animation that measures
// it sees what it would have seen. The clocks never run backward.
import { apply, construct, floor, mapAccessor, now, proxyOf, wrap } from './natives.js';

/** Once nobody has looked at the clocks for this long, they stand still until real time has caught up. */
const UNWATCHED = 1000;
/** Servers allow for a clock that is wrong by so much. */
export const MOST_LEAD = 20_000;

let lead = 0;
let lookedAt = 0;

/** How many milliseconds the page's clocks are ahead. */
export function currentLead() {
  if (lead === 0) return 0;
  const time = now();
  const unwatched = time - lookedAt - UNWATCHED;
  if (unwatched > 0) lead = unwatched < lead ? lead - floor(unwatched) : 0;
  lookedAt = time;
  return lead;
}

/** @param {number} least */
export function leadBy(least) {
  if (least === 0 || least <= currentLead()) return;
  lead = least;
  lookedAt = now();
}

export function leadClocks() {
  /** @type {(time: unknown) => unknown} */
  const ahead = time => (typeof time === 'number' ? time + currentLead() : time);
  const RealDate = Date;
  const realDateNow = RealDate.now;
  wrap(RealDate, 'now', () => ahead(realDateNow()));
  window.Date = RealDate.prototype.constructor = proxyOf(RealDate, {
    construct: (real, args, made) =>
      construct(real, args.length > 0 || lead === 0 ? args : [ahead(realDateNow())], made),
    apply: () => `${construct(RealDate, [ahead(realDateNow())])}`,
  });
  wrap(Performance.prototype, 'now', (native, self, args) => ahead(apply(native, self, args)));
  // Libraries compare these with performance.now(): Vue 2 drops an event that seems older than its listener.
  mapAccessor(Event.prototype, 'timeStamp', ahead);
  mapAccessor(AnimationTimeline.prototype, 'currentTime', ahead);
  mapAccessor(Animation.prototype, 'startTime', ahead, time =>
    typeof time === 'number' ? time - currentLead() : time,
  );
}
