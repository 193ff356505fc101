// The performance audit. The driver has put web-vitals into this world, and the browser has kept the entries.
import { delay, framesPassed, orAfter } from '../dom/waiting.js';
import { finding } from './findings.js';

/** @typedef {import('./findings.js').Finding} Finding */

const IDLE_MS = 500;
/** A page with nothing to draw never reports a paint. */
const PAINT_MS = 3000;
/** The latest report of each. @type {Record<string, any> | undefined} */
let metrics;

/** @param {number} time */
const ms = time => `${Math.round(time)} ms`;
/** @param {string} url */
const fileOf = url => url.replace(/^\w+:\/\/[^/]*\/|\?.*/g, '') || '(the page)';

/** @type {(type: string) => any[]} */
function recorded(type) {
  if (!PerformanceObserver.supportedEntryTypes.includes(type)) return [];
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

/** The browser tells of a paint only once it is on the screen, which is some frames later. It tells of none after an input. */
async function awaitPaint() {
  const types = ['largest-contentful-paint', 'first-input'];
  if (!types.every(type => PerformanceObserver.supportedEntryTypes.includes(type))) return;
  const told = new Promise(resolve => {
    const observer = new PerformanceObserver(() => resolve(observer.disconnect()));
    for (const type of types) observer.observe({ type, buffered: true });
  });
  await orAfter(told, PAINT_MS);
}

async function measure() {
  const reports = metrics ?? {};
  if (!metrics)
    for (const name of ['LCP', 'CLS', 'INP'])
      /** @type {any} */ (globalThis).webVitals[`on${name}`](
        (/** @type {unknown} */ metric) => (reports[name] = metric),
        { reportAllChanges: true },
      );
  await awaitPaint();
  // The library reports when the page has drawn and is idle.
  await framesPassed(3);
  await orAfter(new Promise(resolve => requestIdleCallback(resolve)), IDLE_MS);
  await delay();
  return (metrics = reports);
}

/** @type {(metric: any, value: string, nodes: unknown[], cause: string) => Finding} */
const rated = ({ name, rating }, value, nodes, cause) =>
  finding(
    rating === 'poor' ? 'serious' : rating === 'good' ? 'note' : 'moderate',
    `${name} ${value}, ${rating.replace('-', ' ')}${cause && `: ${cause}`}`,
    [...new Set(nodes.filter(node => node instanceof Element && node.isConnected))].map(
      node => /** @type {Element} */ (node),
    ),
  );

/** @type {(metrics: Record<string, any>) => Finding[]} */
function vitals({ LCP, CLS, INP }) {
  const [paint, shift, input] = [LCP?.attribution, CLS?.attribution, INP?.attribution];
  const loading = paint?.url
    ? `${ms(paint.resourceLoadDelay)} before ${fileOf(paint.url)} was asked for, ${ms(paint.resourceLoadDuration)} loading it, `
    : '';
  // A driver's first input can come sooner than any person's, before what has loaded is drawn.
  const [first] = recorded('first-input');
  const cut = first && `the browser stopped measuring at the first input, at ${ms(first.startTime)}`;
  /** @type {(name: string, type: string, why: string) => Finding} */
  const lacking = (name, type, why) =>
    finding(
      'note',
      `no ${name}: ${PerformanceObserver.supportedEntryTypes.includes(type) ? why : 'this browser does not measure it'}`,
    );
  return [
    LCP
      ? rated(
          LCP,
          `${ms(LCP.value)}${cut ? ` or more (${cut})` : ''}`,
          [LCP.entries.at(-1)?.element],
          `${ms(paint.timeToFirstByte)} to the first byte, ${loading}${ms(paint.elementRenderDelay)} until it was drawn`,
        )
      : lacking(
          'LCP',
          'largest-contentful-paint',
          cut
            ? `${cut}; reload, and audit before any input`
            : 'nothing was drawn while the tab was in view and not yet scrolled',
        ),
    CLS
      ? rated(
          CLS,
          CLS.value.toFixed(2),
          (shift.largestShiftEntry?.sources ?? []).map((/** @type {any} */ source) => source.node),
          CLS.value ? `the largest shift came at ${ms(shift.largestShiftTime)}, and moved these` : '',
        )
      : lacking('CLS', 'layout-shift', 'nothing was drawn'),
    INP
      ? rated(
          INP,
          ms(INP.value),
          INP.entries.map((/** @type {any} */ entry) => entry.target),
          `${ms(input.inputDelay)} waiting, ${ms(input.processingDuration)} in handlers, ${ms(input.presentationDelay)} drawing`,
        )
      : lacking('INP', 'event', 'there has been no input'),
  ];
}

/** @returns {Promise<Finding[]>} */
export async function auditPerformance() {
  if (window !== top) return [];
  const findings = vitals(await measure());
  const scripts = recorded('long-animation-frame')
    .flatMap(frame => frame.scripts)
    .filter(({ duration, sourceURL }) => duration >= 50 && sourceURL)
    .sort((one, other) => other.duration - one.duration);
  const tasks = scripts.map(
    ({ duration, sourceFunctionName, sourceURL, invoker }) =>
      `${ms(duration)} in ${sourceFunctionName || 'a function'} of ${fileOf(sourceURL)}, called as ${fileOf(invoker)}`,
  );
  if (tasks.length)
    findings.push({
      ...finding(scripts[0].duration > 200 ? 'serious' : 'moderate', 'long tasks', [], tasks),
      count: tasks.length,
    });
  const blocking = /** @type {any[]} */ (performance.getEntriesByType('resource'))
    .filter(({ renderBlockingStatus }) => renderBlockingStatus === 'blocking')
    .sort((one, other) => other.duration - one.duration);
  const files = blocking.map(({ name, duration }) => `${ms(duration)} for ${fileOf(name)}`);
  if (files.length)
    findings.push({
      ...finding(blocking[0].duration > 200 ? 'moderate' : 'note', 'files that block rendering', [], files),
      count: files.length,
    });
  return findings;
}

/** Whether a profile would say more. */
export const hasLongTasks = () => recorded('longtask').length > 0;
