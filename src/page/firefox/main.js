// Tells the driver what WebDriver BiDi reports late or not at all: that this document has its runtime, and that the
// page is about to leave or to open a window. It runs in the runtime's world, where the driver has set tillerAnnounce.

/** Tells this document's runtime from the next one's. */
const mark = `${Math.random()}`;
Object.assign(globalThis, { tillerMark: mark });

/** @type {(kind: string, url: string) => void} */
const announce = (kind, url) =>
  /** @type {any} */ (globalThis).tillerAnnounce(
    JSON.stringify({ kind, url, mark, documentUri: document.documentURI }),
  );

/** @type {(element: Element, target: string | null, url: string) => void} */
function announceNavigation(element, target, url) {
  const name = target ?? document.querySelector('base[target]')?.getAttribute('target') ?? '';
  if (!/^(https?|file|blob):/.test(url) || element.hasAttribute('download')) return;
  announce(name === '_blank' ? 'popup' : 'leaving', url);
}

// At the window, these see an event that the page has cancelled on any element.
addEventListener('click', event => {
  const link = event.composedPath().find(each => each instanceof HTMLAnchorElement);
  if (link && !event.defaultPrevented) announceNavigation(link, link.getAttribute('target'), link.href);
});
addEventListener('submit', event => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || event.defaultPrevented || form.getAttribute('method') === 'dialog') return;
  announceNavigation(form, form.getAttribute('target'), document.baseURI);
});
/** @type {any} */ (window).navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
  if (!event.destination.sameDocument) announce('leaving', event.destination.url);
});

announce('ready', location.href);
