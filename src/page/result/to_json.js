// Called in the page's own world, on what a script gave. It leans on nothing that old libraries replace: not
// JSON.stringify, not Array.from, and no toJSON that a built-in prototype has been given.
/** @type {(this: unknown, element?: Element) => Promise<string>} */
(
  async function (element) {
    /** @type {(text: string) => string} */
    const quoted = text =>
      `"${text.replace(/["\\]|[^ -\ud7ff\ue000-\uffff]/g, unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)}"`;
    /** @type {unknown[]} */
    const holders = [];
    /** Undefined for what JSON leaves out. @type {(item: any) => string | undefined} */
    function written(item) {
      if (typeof item === 'string') return quoted(item);
      if (item === null || typeof item === 'boolean' || (typeof item === 'number' && item - item === 0))
        return `${item}`;
      if (typeof item === 'number' || typeof item === 'bigint' || item instanceof Error) return quoted(`${item}`);
      if (typeof item !== 'object') return undefined;
      if (item instanceof Node) return written(item instanceof Element ? item.outerHTML : item.textContent);
      if (holders.includes(item)) throw new TypeError('the result holds itself, and cannot be JSON');
      const isList = Array.isArray(item) || [Set, Map, NodeList, HTMLCollection].some(kind => item instanceof kind);
      const toJson = !isList && item.toJSON !== /** @type {any} */ ({}).toJSON && item.toJSON;
      const standIn = typeof toJson === 'function' ? toJson.call(item) : item;
      holders.push(item);
      const parts = [];
      if (standIn !== item) {
        parts.push(written(standIn));
      } else if (isList) {
        for (const each of item) parts.push(written(each) ?? 'null');
      } else {
        for (const key of Object.keys(item)) {
          const value = written(item[key]);
          if (value) parts.push(`${quoted(key)}:${value}`);
        }
      }
      holders.pop();
      return standIn !== item ? parts[0] : isList ? `[${parts.join()}]` : `{${parts.join()}}`;
    }
    return written(await (typeof this === 'function' ? this(element) : this)) ?? 'null';
  }
);
