// Tells the driver something at once, unasked. An answer to a later question would be lost with a document that leaves.

/** The driver provides tillerAnnounce in this world alone. @type {(kind: string, details: object) => void} */
export const tellDriver = (kind, details) =>
  /** @type {any} */ (globalThis).tillerAnnounce?.(JSON.stringify({ kind, ...details }));
