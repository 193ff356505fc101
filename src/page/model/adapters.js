// How the model learns about widgets that keep their state somewhere else than in the element that is seen. The
// adapters are in widgets/. Each answers only for the elements that it knows.

/**
 * @typedef {object} Adapter
 * @property {(element: Element) => Element | null | undefined} [faceOf] What is drawn, and takes the pointer, for it.
 * @property {(element: Element) => Element | null} [standInOf] The field that people use in place of this hidden one.
 * @property {(element: Element) => Element | null} [backingOf] The hidden field that it stands in for.
 * @property {(element: Element) => string | undefined} [roleOf] For an element that has no role by the standards.
 * @property {(element: Element) => string | null | undefined} [heldBy] Null when the value cannot be read.
 * @property {(element: Element) => boolean | undefined} [isChecked]
 * @property {(element: Element) => boolean} [isPartlyDrawn] Whether it may hold more than it draws.
 */

/** @type {Map<string, Function[]>} */
const answerers = new Map();

/** @param {Adapter[]} adapters */
export function useAdapters(adapters) {
  for (const [question, answer] of adapters.flatMap(Object.entries))
    answerers.set(question, [...(answerers.get(question) ?? []), answer]);
}

/**
 * The answer of the first adapter that has one.
 * @type {<Question extends keyof Adapter>(question: Question, element: Element) => ReturnType<Required<Adapter>[Question]> | undefined}
 */
export function askWidgets(question, element) {
  for (const answer of answerers.get(question) ?? []) {
    const given = answer(element);
    if (given !== undefined && (given !== null || question === 'heldBy')) return given;
  }
}
