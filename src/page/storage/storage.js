// Reads all that an origin has stored or, given that, adds it. The form is that of an origin in Playwright's storage
// state, with sessionStorage beside localStorage. It runs in the page's own world, and gives JSON text.
/** @type {(given: any, seedKey: string, isInOwnTab: boolean) => Promise<string>} */
async (given, seedKey, isInOwnTab) => {
  /** @type {Record<string, any>} */
  const TYPED = {
    i8: Int8Array,
    ui8: Uint8Array,
    ui8c: Uint8ClampedArray,
    i16: Int16Array,
    ui16: Uint16Array,
    i32: Int32Array,
    ui32: Uint32Array,
    f32: Float32Array,
    f64: Float64Array,
    bi64: BigInt64Array,
    bui64: BigUint64Array,
  };
  /** @type {(request: IDBRequest) => Promise<any>} */
  const resultOf = request =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
      request.addEventListener('blocked', () => reject(new Error('an open page holds an older version of a database')));
    });
  /** @type {(bytes: Uint8Array) => string} */
  const toBase64 = bytes => btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(''));
  /** @type {(text: string) => any} */
  const fromBase64 = text => Uint8Array.from(atob(text), letter => letter.charCodeAt(0)).buffer;

  /** Throws for what cannot leave the browser. @type {(value: any, seen?: Map<any, number>) => Promise<any>} */
  async function encode(value, seen = new Map()) {
    if (value === undefined || value === null || (typeof value === 'number' && !Number.isFinite(value)))
      return { v: String(value) };
    if (typeof value === 'bigint') return { bi: String(value) };
    if (typeof value !== 'object') return value;
    if (value instanceof Date) return { d: value.toJSON() };
    if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
    if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
    const k = Object.keys(TYPED).find(kind => value instanceof TYPED[kind]);
    if (k) return { ta: { k, b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) } };
    if (value instanceof Blob) {
      const { type, name, lastModified } = /** @type {File} */ (value);
      return { blob: { type, name, lastModified, b: toBase64(new Uint8Array(await value.arrayBuffer())) } };
    }
    if (globalThis.CryptoKey && value instanceof CryptoKey)
      return {
        key: {
          jwk: await crypto.subtle.exportKey('jwk', value),
          algorithm: await encode({ ...value.algorithm }),
          usages: value.usages,
        },
      };
    if (seen.has(value)) return { ref: seen.get(value) };
    const id = seen.size + 1;
    seen.set(value, id);
    const parts = [];
    if (Array.isArray(value) || value instanceof Map || value instanceof Set) {
      for (const part of value) parts.push(await encode(part, seen));
      return { [Array.isArray(value) ? 'a' : value instanceof Map ? 'map' : 'set']: parts, id };
    }
    if (Object.getPrototypeOf(value) !== Object.prototype) throw new TypeError('not plain data');
    for (const [name, part] of Object.entries(value)) parts.push({ k: name, v: await encode(part, seen) });
    return { o: parts, id };
  }

  /** @type {(value: any, seen?: Map<number, any>) => Promise<any>} */
  async function decode(value, seen = new Map()) {
    if (typeof value !== 'object' || value === null) return value;
    if ('v' in value) return value.v === 'undefined' ? undefined : value.v === 'null' ? null : Number(value.v);
    if ('bi' in value) return BigInt(value.bi);
    if ('d' in value) return new Date(value.d);
    if (value.r) return new RegExp(value.r.p, value.r.f);
    if (value.ab) return fromBase64(value.ab.b);
    if (value.ta) return new TYPED[value.ta.k](fromBase64(value.ta.b));
    if (value.blob) {
      const parts = [fromBase64(value.blob.b)];
      return value.blob.name === undefined ? new Blob(parts, value.blob) : new File(parts, value.blob.name, value.blob);
    }
    if (value.key)
      return crypto.subtle.importKey('jwk', value.key.jwk, await decode(value.key.algorithm), true, value.key.usages);
    if (value.ref) return seen.get(value.ref);
    if (!(value.a ?? value.map ?? value.set ?? value.o))
      throw new TypeError('the file has a value that tiller cannot read');
    /** @type {any} */
    const whole = value.a ? [] : value.map ? new Map() : value.set ? new Set() : {};
    seen.set(value.id, whole);
    for (const part of value.a ?? []) whole.push(await decode(part, seen));
    for (const part of value.set ?? []) whole.add(await decode(part, seen));
    for (const part of value.map ?? []) whole.set(...(await decode(part, seen)));
    for (const { k: name, v } of value.o ?? [])
      Object.defineProperty(whole, name, {
        value: await decode(v, seen),
        enumerable: true,
        writable: true,
        configurable: true,
      });
    return whole;
  }

  /** @type {(owner: IDBObjectStore | IDBIndex) => object} */
  const pathOf = ({ keyPath }) =>
    Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };

  /** @type {(name: string, leftOut: Set<string>) => Promise<object>} */
  async function readDatabase(name, leftOut) {
    /** @type {IDBDatabase} */
    const database = await resultOf(indexedDB.open(name));
    const stores = [];
    for (const storeName of Array.from(database.objectStoreNames)) {
      const store = database.transaction(storeName).objectStore(storeName);
      const indexes = Array.from(store.indexNames, each => store.index(each)).map(index => ({
        name: index.name,
        ...pathOf(index),
        multiEntry: index.multiEntry,
        unique: index.unique,
      }));
      const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
      const records = [];
      for (const [at, value] of values.entries()) {
        try {
          records.push({
            keyEncoded: store.keyPath === null ? await encode(keys[at]) : undefined,
            valueEncoded: await encode(value),
          });
        } catch {
          leftOut.add(`a key or object that cannot leave the browser, in the database "${name}"`);
        }
      }
      stores.push({ name: storeName, autoIncrement: store.autoIncrement, ...pathOf(store), records, indexes });
    }
    database.close();
    return { name, version: database.version, stores };
  }

  /** @param {any} saved */
  async function writeDatabase(saved) {
    const opening = indexedDB.open(saved.name, saved.version);
    opening.onupgradeneeded = () => {
      for (const { name, autoIncrement, keyPath, keyPathArray, indexes } of saved.stores) {
        if (opening.result.objectStoreNames.contains(name)) continue;
        const store = opening.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
        for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath, index);
      }
    };
    /** @type {IDBDatabase} */
    const database = await resultOf(opening);
    for (const { name, records } of saved.stores) {
      const pairs = [];
      for (const record of records)
        pairs.push([
          'value' in record ? record.value : await decode(record.valueEncoded),
          record.key ?? (await decode(record.keyEncoded)),
        ]);
      const transaction = database.transaction(name, 'readwrite');
      for (const [value, key] of pairs) transaction.objectStore(name).put(value, key);
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
    }
    database.close();
  }

  if (given) {
    for (const { name, value } of given.localStorage ?? []) localStorage.setItem(name, value);
    // Session storage belongs to a tab. With none at this origin, it waits under seedKey for the first to come.
    const session = given.sessionStorage ?? [];
    if (isInOwnTab) for (const { name, value } of session) sessionStorage.setItem(name, value);
    else if (session.length) localStorage.setItem(seedKey, JSON.stringify(session));
    for (const database of given.indexedDB ?? []) await writeDatabase(database);
    return '{}';
  }

  /** @type {(storage: Storage) => { name: string, value: string | null }[]} */
  const itemsOf = storage =>
    Array.from({ length: storage.length }, (_, at) => storage.key(at) ?? '').map(name => ({
      name,
      value: storage.getItem(name),
    }));
  const session = [...JSON.parse(localStorage.getItem(seedKey) ?? '[]'), ...itemsOf(sessionStorage)];
  /** @type {Set<string>} */
  const leftOut = new Set();
  const databases = [];
  for (const { name } of await indexedDB.databases()) databases.push(await readDatabase(name ?? '', leftOut));
  return JSON.stringify({
    localStorage: itemsOf(localStorage).filter(({ name }) => name !== seedKey),
    sessionStorage: session.length ? session : undefined,
    indexedDB: databases.length ? databases : undefined,
    leftOut: leftOut.size ? [...leftOut] : undefined,
  });
};
