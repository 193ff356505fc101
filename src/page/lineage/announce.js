// Tells the isolated world what the DOM does not show it: shadow roots, closed ones too, and click listeners.
import { channel, pass, tell } from './channel.js';
import { Proxy, apply, defineProperty, getOwnPropertyDescriptor, unbound, wrap } from './natives.js';

export function announceHiddenStructure() {
  const append = unbound(Node.prototype.appendChild);
  const remove = unbound(Node.prototype.removeChild);
  const { Element } = window;

  wrap(Element.prototype, 'attachShadow', (native, host, args) => {
    const root = apply(native, host, args);
    // Events hide what is inside a closed root, but the other world can ask the channel for its parent.
    // The root is new, so nothing observes it yet.
    append(root, channel);
    tell('root');
    remove(root, channel);
    return root;
  });

  wrap(EventTarget.prototype, 'addEventListener', (native, target, args) => {
    if ((args[0] === 'click' || args[0] === 'dblclick') && target instanceof Element) pass('listener', target);
    return apply(native, target, args);
  });

  const onclick = getOwnPropertyDescriptor(HTMLElement.prototype, 'onclick');
  if (!onclick?.set) return;
  const set = new Proxy(onclick.set, {
    apply(native, element, args) {
      apply(native, element, args);
      if (args[0]) pass('listener', element);
    },
  });
  defineProperty(HTMLElement.prototype, 'onclick', { ...onclick, set });
}
