// Tells the isolated world what the DOM does not show it: shadow roots, closed ones too, some kinds of listener, and
// new windows.
import { channel, pass, tell } from './channel.js';
import { noteListener } from './handlers.js';
import { apply, unbound, watchAccessor, wrap } from './natives.js';
import { SMALL_STEP, startWork } from './work.js';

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

  // Firefox tells the driver of a new window only some time after it has opened. It also runs other scripts during this
  // call, and they must not find the page idle.
  wrap(window, 'open', (native, self, args) => {
    const work = startWork('a window that is opening', SMALL_STEP);
    try {
      const opened = apply(native, self, args);
      if (opened !== window) tell('popup');
      return opened;
    } finally {
      work.done();
    }
  });

  wrap(EventTarget.prototype, 'addEventListener', (native, target, args) => {
    const type = args[0];
    noteListener(target, args);
    if ((type === 'click' || type === 'dblclick') && target instanceof Element) pass('listener', target);
    if ((type === 'transitionend' || type === 'animationend') && target instanceof Element)
      pass('end-listener', target);
    if (type === 'wheel' || type === 'mousewheel')
      pass('wheel-listener', target instanceof Element ? target : document.documentElement);
    return apply(native, target, args);
  });
  watchAccessor(HTMLElement.prototype, 'onclick', 'set', (element, args) => args[0] && pass('listener', element));
  for (const owner of [window, Document.prototype])
    watchAccessor(owner, 'onwheel', 'set', (_, args) => args[0] && pass('wheel-listener', document.documentElement));
  watchAccessor(HTMLElement.prototype, 'onwheel', 'set', (element, args) => args[0] && pass('wheel-listener', element));
}
