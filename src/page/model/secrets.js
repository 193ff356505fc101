// The fields that hold a secret. A video cannot be retouched as a screenshot can, so while one is recorded, secrets are
// blurred on the screen.

/** @type {WeakSet<Element> | null} */
let blurred = null;

/** An animation changes no attribute that the page could notice. @param {Element} element */
function blurIfFilmed(element) {
  if (!blurred || blurred.has(element)) return;
  blurred.add(element);
  element.animate({ filter: 'blur(12px)' }, { fill: 'forwards' }).persist();
}

/** Blurs secret fields from now on, and whatever comes to show one of these texts. @param {string[]} secrets */
export function blurSecrets(secrets) {
  blurred ??= new WeakSet();
  if (!secrets.length) return;
  /** @type {(text: string | null) => boolean} */
  const hasSecret = text => secrets.some(secret => text?.includes(secret));
  /** The smallest elements that hold a whole secret. @param {Node | null} node */
  function blurWithin(node) {
    if (!(node instanceof Element) || node.matches('script, style, head')) return;
    for (const field of [node, ...node.querySelectorAll('input')])
      if (field instanceof HTMLInputElement && hasSecret(field.value)) blurIfFilmed(field);
    if (!hasSecret(node.textContent)) return;
    const parts = [...node.childNodes].filter(child => hasSecret(child.textContent));
    if (!parts.length || parts.some(part => part instanceof Text)) blurIfFilmed(node);
    else parts.forEach(blurWithin);
  }
  // Its callback runs before the change is drawn.
  new MutationObserver(changes => {
    const changed = changes.flatMap(({ target, addedNodes }) => (target instanceof Text ? [target] : [...addedNodes]));
    for (const node of new Set(changed.map(each => (each instanceof Text ? each.parentElement : each))))
      blurWithin(node);
  }).observe(document, { subtree: true, childList: true, characterData: true });
}

/** Fields that were given a secret, or once were password fields: "show password" must not reveal them. */
const concealed = /** @type {WeakSet<Element>} */ (new WeakSet());

/** @param {Element} field */
export function conceal(field) {
  blurIfFilmed(field);
  concealed.add(field);
}

/** @type {(element: Element) => boolean} */
export function isSecret(element) {
  if (element instanceof HTMLInputElement && element.type === 'password') conceal(element);
  return concealed.has(element);
}

/** @type {(field: Element, value: string) => string} */
export const masked = (field, value) => (isSecret(field) && value ? '***' : value);
