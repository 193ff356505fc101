// Which of the page's handlers an input event meets. Listeners are noted as they are added, and again as the event
// sets out, since a handler may well remove itself or its element. The driver asks only for `explain` and `inspect`.
import { WeakMap, apply, getOwnPropertyDescriptor, listen, now, quietly, unbound, wrap } from './natives.js';
import { isCausedByAction, lastAction } from './work.js';

/** @typedef {{ type: string, callback: any, captures: boolean, once?: boolean, signal?: AbortSignal }} Listener */
/** @typedef {{ type: string, node: EventTarget, callback: Function, captures: boolean }} Handler */
/** @typedef {{ at: number, action: number, event: Event, target: unknown, handlers: Handler[], stoppedAt?: unknown, isCutShort?: boolean }} Dispatch */

const INPUT_EVENTS =
  'pointerover mouseover pointerenter mouseenter pointerdown mousedown touchstart pointerup mouseup touchend click dblclick contextmenu focusin focusout focus blur keydown keypress keyup beforeinput input change submit reset paste dragstart drop wheel'.split(
    ' ',
  );
const MOST_KEPT = 100;
const { ownKeys } = Reflect;
const { getPrototypeOf } = Object;
const { Element, Node } = window;
const pathOf = unbound(Event.prototype.composedPath);

/** @type {WeakMap<object, Listener[]>} */
const listeners = new WeakMap();
/** @type {Dispatch[]} */
const dispatches = [];
/** @type {{ at: number, address: string }[]} */
const requests = [];
/** An attached tab's page may have added listeners before this script ran. */
const cameLate = document.readyState !== 'loading' && location.href !== 'about:blank';

/** @type {<T>(list: T[], item: T) => void} */
const keep = (list, item) => void (list.push(item) > MOST_KEPT && list.shift());

/** Leaves out the listener that these arguments name, and gives the rest. @type {(target: object, args: any[]) => Listener[]} */
function without(target, [type, callback, options]) {
  const captures = options === true || Boolean(options?.capture);
  const rest = (listeners.get(target) ?? []).filter(
    each => !each.signal?.aborted && !(each.type === type && each.callback === callback && each.captures === captures),
  );
  listeners.set(target, rest);
  return rest;
}

/** With the arguments of addEventListener. @type {(target: unknown, args: any[]) => void} */
export const noteListener = (target, args) =>
  quietly(() => {
    const [type, callback, options] = args;
    const holder = target ?? window;
    if (!callback || !(holder === window || holder instanceof Node)) return;
    if (options?.once && !INPUT_EVENTS.includes(type)) return;
    const captures = options === true || Boolean(options?.capture);
    without(holder, args).push({ type, callback, captures, once: options?.once, signal: options?.signal });
  });

/** @param {string} address */
export const noteRequest = address => quietly(() => isCausedByAction() && keep(requests, { at: now(), address }));

/** @type {(holder: object, key: PropertyKey) => any} */
const ownValue = (holder, key) => getOwnPropertyDescriptor(holder, key)?.value;

/** Frameworks listen in one place, and keep the application's handlers on its elements. @type {(node: any, target: unknown) => Handler[]} */
function frameworkHandlers(node, target) {
  /** @type {(name: string, callback: any) => Handler[]} */
  const handler = (name, callback) => {
    const type = name.toLowerCase().replace(/^on:?|(capture|true|false|once|passive)+$/g, '');
    const inner = typeof callback === 'function' ? (ownValue(callback, 'value') ?? callback) : [];
    return [inner].flat().map(each => ({
      type: type.replace('doubleclick', 'dblclick'),
      node,
      callback: each,
      captures: /(capture|true)$/i.test(name),
    }));
  };
  /** @type {(table: any, isName: RegExp) => Handler[]} */
  const named = (table, isName) =>
    Object.keys(table ?? {}).flatMap(name => (isName.test(name) ? handler(name, ownValue(table, name)) : []));
  return ownKeys(node).flatMap(key => {
    const [name, value] = [String(key), ownValue(node, key)];
    // React's onChange answers each input event, and its onFocus and onBlur bubble.
    const renamed = /** @type {Record<string, string>} */ ({ change: 'input', focus: 'focusin', blur: 'focusout' });
    if (name.startsWith('__reactProps'))
      return named(value, /^on[A-Z]/).map(each => ({ ...each, type: renamed[each.type] ?? each.type }));
    if (/^(__|\$\$)[a-z]+$/.test(name) && INPUT_EVENTS.includes(name.slice(2))) return handler(name.slice(2), value); // Svelte, Solid
    // Vue and Preact have a table by event, under a key that changes from version to version.
    if (!name.startsWith('jQuery'))
      return value && getPrototypeOf(value) === Object.prototype ? named(value, /^on|(true|false)$/) : [];
    return Object.entries(value?.events ?? {}).flatMap(([type, list]) =>
      list.flatMap((/** @type {any} */ each) =>
        !each.selector || (target instanceof Element && target.closest(each.selector))
          ? handler(type, each.handler)
          : [],
      ),
    );
  });
}

/** @type {(node: any, types: string[], target: unknown) => Handler[]} */
function handlersOn(node, types, target) {
  const added = (listeners.get(node) ?? [])
    .filter(({ signal }) => !signal?.aborted)
    .map(({ type, callback, captures }) => ({ type, node, callback: callback.handleEvent ?? callback, captures }));
  const assigned = types.map(type => ({ type, node, callback: node[`on${type}`], captures: false }));
  return [...added, ...assigned, ...(node === window ? [] : frameworkHandlers(node, target))].filter(
    ({ type, callback }) => typeof callback === 'function' && types.includes(type),
  );
}

/** Of many keys or moves, the first stands for all. @param {Event} event */
function noteDispatch(event) {
  const { type } = event;
  const path = pathOf(event);
  const [action, target] = [lastAction(), path[0]];
  if (!isCausedByAction()) return;
  if (dispatches.some(each => each.action === action && each.event.type === type && each.target === target)) return;
  /** @type {Handler[]} */
  const all = path.flatMap((/** @type {EventTarget} */ node) => handlersOn(node, [type], target));
  const rising = all.filter(({ captures, node }) => !captures && (event.bubbles || node === target));
  const handlers = [...all.filter(({ captures }) => captures).reverse(), ...rising];
  keep(dispatches, { at: now(), action, event, target, handlers });
  for (const { node } of handlers)
    listeners.set(node, listeners.get(node)?.filter(each => !(each.once && each.type === type)) ?? []);
}

/** @param {any} node */
const nameOf = node =>
  node instanceof Element
    ? `${node.localName}${node.id ? `#${node.id}` : node.classList[0] ? `.${node.classList[0]}` : ''}`
    : node === window
      ? 'window'
      : 'document';

/** Those that the event reached. Which of one element's several handlers stopped it is not known. @param {Dispatch} dispatch */
function reached({ handlers, stoppedAt, isCutShort }) {
  const at = handlers.findIndex(({ node }) => node === stoppedAt);
  const last = handlers.findLastIndex(({ node, captures }) => node === stoppedAt && captures === handlers[at].captures);
  /** @param {number} index */
  const remarkAt = index => {
    if (at < 0 || handlers[index].node !== stoppedAt) return '';
    if (at === last) return 'which stopped the event';
    return isCutShort && index > at ? 'unless one above had stopped the event' : 'where the event was stopped';
  };
  return handlers.slice(0, at < 0 ? undefined : last + 1).map((each, index) => ({ ...each, remark: remarkAt(index) }));
}

/** Where a framework in development says that the element was written, as the lines of a stack. @param {any} element */
function originOf(element) {
  const key = ownKeys(element).find(each => String(each).startsWith('__reactFiber'));
  const { _debugStack, _debugSource } = key ? element[key] : { _debugStack: null, _debugSource: null };
  const file = element.__vueParentComponent?.type?.__file;
  return _debugStack?.stack ?? (_debugSource || file ? `\n    at ${_debugSource?.fileName ?? file}:0:0` : '');
}

/** Fills in the driver's question: about its `element`, or else about what has happened lately. @param {any} question */
function answer(question) {
  const { element } = question;
  const types = element && [...INPUT_EVENTS, ...(listeners.get(element) ?? []).map(({ type }) => type)];
  const found = element
    ? handlersOn(element, [...new Set(types)], null).map(each => ({ ...each, age: 0, remark: '' }))
    : dispatches.flatMap(each => reached(each).map(one => ({ ...one, age: now() - each.at })));
  question.functions = found.map(({ callback }) => callback);
  const facts = {
    handlers: found.map(({ type, node, callback, age, remark }) => ({
      type,
      on: nameOf(node),
      name: `${callback.name}`,
      age,
      remark,
    })),
    requests: requests
      .filter(({ address }) => URL.canParse?.(address, document.baseURI) ?? true)
      .map(({ at, address }) => ({ age: now() - at, address: new URL(address, document.baseURI).href.split('#')[0] })),
    origin: element ? originOf(element) : '',
    cameLate,
  };
  question.facts = JSON.stringify(facts);
}

export function followHandlers() {
  for (const type of INPUT_EVENTS)
    listen(window, type, (/** @type {Event} */ event) => quietly(() => noteDispatch(event)), {
      capture: true,
      passive: true,
    });
  listen(window, 'tiller-handlers', (/** @type {CustomEvent} */ event) => quietly(() => answer(event.detail)));
  wrap(EventTarget.prototype, 'removeEventListener', (native, target, args) => {
    quietly(() => listeners.has(target ?? window) && without(target ?? window, args));
    return apply(native, target, args);
  });
  for (const name of ['stopPropagation', 'stopImmediatePropagation'])
    wrap(Event.prototype, name, (native, event, args) => {
      quietly(() => {
        for (const each of dispatches.filter(one => one.event === event)) {
          each.stoppedAt ??= event.currentTarget;
          each.isCutShort ||= name !== 'stopPropagation';
        }
      });
      return apply(native, event, args);
    });
}
