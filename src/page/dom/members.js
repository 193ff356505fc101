// A form's fields hide the form's own members: with <input name=parentNode>, form.parentNode is that input. So the
// build writes every property of these names with a $ before it, and this gives the prototypes those names.

const GUARDED_MEMBERS = `
  assignedSlot checkVisibility childElementCount childNodes classList clientHeight clientWidth closest
  compareDocumentPosition contains firstChild firstElementChild getAttribute getBoundingClientRect getClientRects
  getElementsByTagName getRootNode hasAttribute hasAttributes innerText isConnected isContentEditable localName matches
  nextElementSibling nextSibling nodeName nodeType parentElement parentNode previousElementSibling previousSibling
  querySelector querySelectorAll scrollTo shadowRoot textContent`;

export function guardMembers() {
  const names = GUARDED_MEMBERS.trim().split(/\s+/);
  for (const { prototype } of [Node, Element, HTMLElement, Document, DocumentFragment, CharacterData, Text, Range]) {
    for (const name of names) {
      const descriptor = Object.getOwnPropertyDescriptor(prototype, name);
      if (descriptor) Object.defineProperty(prototype, `$${name}`, descriptor);
    }
  }
}
