// Follows requests, and conversations over sockets and with workers.
import { tell } from './channel.js';
import { noteRequest } from './handlers.js';
import { WeakMap, WeakSet, apply, construct, emptyTable, listen, proxyOf, quietly, wrap } from './natives.js';
import { followPromises } from './promises.js';
import { SMALL_STEP, STEP, finish, isCausedByAction, resume, startRequest, startWork } from './work.js';

/** @typedef {import('./work.js').Work} Work */

/** Nothing says whether a message will get an answer. */
const ANSWER_TIMEOUT = 300;
/** For a server's first word on a connection, and its answer on a socket that does answer. */
const SERVER_TIMEOUT = 2000;
/** A message's start, less its numbers, says what kind it is. */
const LONGEST_KIND = 80;

/** @type {(target: any) => string} */
const addressOf = target => (typeof target === 'string' ? target : (target?.url ?? target?.href ?? ''));

/** @param {string} address */
function beginRequest(address) {
  noteRequest(address);
  return startRequest(address);
}

/** @type {(mode: unknown, usual: string) => string} */
const modeOr = (mode, usual) => (typeof mode === 'string' ? mode : usual);

/**
 * The browser does not tell which cookies a call may have, or whether it follows redirects. A route that fetches it
 * must know.
 * @type {(address: string, credentials: unknown, redirect?: unknown) => void}
 */
const tellModes = (address, credentials, redirect) =>
  tell('request-modes', `${modeOr(credentials, 'same-origin')} ${modeOr(redirect, 'follow')} ${address}`);

function followFetch() {
  wrap(window, 'fetch', (native, self, args) => {
    const { 0: target, 1: options } = args;
    quietly(() =>
      tellModes(addressOf(target), options?.credentials ?? target?.credentials, options?.redirect ?? target?.redirect),
    );
    return apply(native, self, args);
  });
  followPromises(window, ['fetch'], (_, [target]) => beginRequest(addressOf(target)));
  const bodyReaders = ['json', 'text', 'blob', 'bytes', 'arrayBuffer', 'formData'];
  followPromises(Response.prototype, bodyReaders, response => startWork(`request ${response.url}`, 0));

  // A stream counts until its first message. After that it counts only while messages keep coming.
  const begun = new WeakSet();
  followPromises(ReadableStreamDefaultReader.prototype, ['read'], reader => {
    if (begun.has(reader)) return startWork('a stream', SMALL_STEP, 50);
    begun.add(reader);
    return startWork('a stream', 0);
  });
}

function followXmlHttpRequest() {
  /** @type {WeakMap<XMLHttpRequest, { url: string, work?: Work }>} */
  const requests = new WeakMap();
  wrap(XMLHttpRequest.prototype, 'open', (native, request, args) => {
    const state = requests.get(request) ?? { url: '' };
    if (!requests.has(request)) {
      for (const type of ['readystatechange', 'load', 'error', 'timeout'])
        listen(request, type, () => state.work && resume(state.work));
      // A handler may have sent it again, and that work is not done.
      listen(request, 'loadend', () => request.readyState !== 1 && state.work && finish(state.work));
      requests.set(request, state);
    }
    state.work?.done();
    state.url = addressOf(args[1]);
    return apply(native, request, args);
  });
  wrap(XMLHttpRequest.prototype, 'send', (native, request, args) => {
    const state = requests.get(request);
    quietly(() => state && tellModes(state.url, request.withCredentials && 'include'));
    const result = apply(native, request, args);
    if (state && request.readyState !== 4) state.work = beginRequest(state.url);
    return result;
  });
}

/**
 * Counts as work until `target` fires one of the `events`.
 * @type {(target: EventTarget, events: string[], label: string, timeout: number, onTimeout?: () => void) => void}
 */
export function awaitEvent(target, events, label, timeout, onTimeout) {
  if (!isCausedByAction()) return;
  const work = startWork(label, STEP, timeout, onTimeout);
  const listening = new AbortController();
  const end = () => {
    listening.abort();
    finish(work);
  };
  for (const type of events) listen(target, type, end, { signal: listening.signal });
}

/** @type {(name: 'WebSocket' | 'EventSource' | 'Worker', events: string[], timeout: number) => void} */
function followConnections(name, events, timeout) {
  const native = window[name];
  /** @type {any} */
  const proxy = proxyOf(native, {
    construct(target, args, newTarget) {
      const connection = construct(target, args, newTarget);
      awaitEvent(connection, events, `connection ${addressOf(args[0])}`, timeout);
      return connection;
    },
  });
  window[name] = native.prototype.constructor = proxy;
}

/** An application that mocks its server in a service worker shows nothing until that has answered. */
function followServiceWorkers() {
  const container = navigator.serviceWorker;
  if (!container) return;
  followPromises(ServiceWorkerContainer.prototype, ['getRegistration', 'getRegistrations'], () =>
    startWork('a service worker', SMALL_STEP, ANSWER_TIMEOUT),
  );
  followPromises(ServiceWorkerContainer.prototype, ['register'], () => {
    if (!container.controller) awaitEvent(container, ['message'], 'a service worker', ANSWER_TIMEOUT);
    return startWork('a service worker', SMALL_STEP, ANSWER_TIMEOUT);
  });
  wrap(ServiceWorker.prototype, 'postMessage', (native, worker, args) => {
    awaitEvent(container, ['message'], 'an answer to a message', ANSWER_TIMEOUT);
    return apply(native, worker, args);
  });
}

export function followNetwork() {
  followFetch();
  // A sandboxed frame throws at the mention of them.
  if (origin !== 'null') followServiceWorkers();
  followXmlHttpRequest();
  followConnections('WebSocket', ['open', 'error'], SERVER_TIMEOUT);
  followConnections('EventSource', ['message', 'error'], SERVER_TIMEOUT);
  followConnections('Worker', ['message', 'error'], ANSWER_TIMEOUT);
  /** @type {(native: Function, self: any, args: any[]) => unknown} */
  const awaitAnswer = (native, self, args) => {
    const result = apply(native, self, args);
    awaitEvent(self, ['message', 'error', 'close'], 'an answer to a message', ANSWER_TIMEOUT);
    return result;
  };
  /** The kinds of message, such as receipts, that have gone unanswered, and are not waited for as long again. */
  const unanswered = emptyTable();
  wrap(WebSocket.prototype, 'send', (native, socket, args) => {
    const result = apply(native, socket, args);
    const kind = typeof args[0] === 'string' ? args[0].slice(0, LONGEST_KIND).replace(/\d+/g, '') : '';
    const wait = unanswered[kind] ? ANSWER_TIMEOUT : SERVER_TIMEOUT;
    awaitEvent(socket, ['message', 'error', 'close'], 'an answer to a message', wait, () => {
      if (!unanswered[kind]) tell('unfollowed', 'an answer to a message on a WebSocket, if one is to come');
      unanswered[kind] = true;
    });
    return result;
  });
  wrap(Worker.prototype, 'postMessage', awaitAnswer);
}
