// Writes a logged object out to some depth, without calling its getters. It runs in the page's own world.
/** @type {(this: unknown) => string} */
(
  function () {
    const [deepest, widest] = [4, 20];
    /** @type {(value: any, around: unknown[]) => string} */
    const write = (value, around) => {
      if (typeof value === 'string') return JSON.stringify(value.length > 200 ? `${value.slice(0, 200)}…` : value);
      if (typeof value === 'function') return `ƒ ${value.name}`;
      if (typeof value !== 'object' || !value || value instanceof Error) return String(value);
      if (value instanceof Date) return value.toJSON();
      if (value instanceof Node) return `<${value.nodeName.toLowerCase()}>`;
      if (around.includes(value)) return '(circular)';
      const isList = Array.isArray(value) || value instanceof Set || value instanceof Map;
      if (around.length === deepest) return isList ? '[…]' : '{…}';
      /** @type {(inner: unknown) => string} */
      const next = inner => write(inner, [...around, value]);
      const members = isList ? [...value] : Object.keys(value);
      const parts = members.slice(0, widest).map(each => {
        if (isList) return next(each);
        const property = Object.getOwnPropertyDescriptor(value, each);
        return `${each}: ${property?.get ? '(getter)' : next(property?.value)}`;
      });
      if (members.length > widest) parts.push(`… ${members.length - widest} more`);
      return isList ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`;
    };
    return write(this, []);
  }
);
