// Gets a page ready for a picture of all of it: unfolds the box that scrolls in the page's place, and passes over what
// appears only when it is reached.
import { LONGEST_ANIMATION_MS, ownAnimations } from '../dom/animations.js';
import { elementAt, selfAndAncestors } from '../dom/flat_tree.js';
import { scrollRoom } from '../dom/geometry.js';
import { awaitWork, framesPassed, orAfter } from '../dom/waiting.js';
import { beginAction, endAction } from '../input/action.js';

const TALLEST_PICTURE = 50_000;

/** What spreadOut() changed. @type {{ scroller: Element, top: number, overrides: Animation[] } | null} */
let spread = null;

/** @type {(element: Element) => boolean} */
const fillsMostOfTheScreen = element => element.clientWidth * element.clientHeight > (innerWidth * innerHeight) / 2;

export async function spreadOut() {
  const page = document.scrollingElement ?? document.documentElement;
  const middle = selfAndAncestors(elementAt(innerWidth / 2, innerHeight / 2));
  const scroller = scrollRoom(page) ? page : middle.findLast(each => fillsMostOfTheScreen(each) && scrollRoom(each));
  if (!scroller) return;
  const own = (spread = { scroller, top: scroller.scrollTop, overrides: /** @type {Animation[]} */ ([]) });
  beginAction();
  const end = Math.min(scrollRoom(scroller), TALLEST_PICTURE);
  for (let top = 0; top < end + scroller.clientHeight; top += Math.max(scroller.clientHeight, 100)) {
    scroller.scrollTo({ top: Math.min(top, end), behavior: 'instant' });
    await framesPassed(2);
  }
  await awaitWork(LONGEST_ANIMATION_MS);
  await orAfter(Promise.allSettled(ownAnimations().map(animation => animation.finished)), LONGEST_ANIMATION_MS);
  scroller.scrollTo({ top: own.top, behavior: 'instant' });
  // An animation changes no attribute that the page could notice.
  /** @param {Element} holder */
  const unfold = holder => {
    const unfolded = { height: 'auto', maxHeight: 'none', bottom: 'auto', overflowX: 'visible', overflowY: 'visible' };
    const style = getComputedStyle(holder).position === 'fixed' ? { ...unfolded, position: 'absolute' } : unfolded;
    return holder.animate([style, style], { fill: 'forwards' });
  };
  const needed = scroller.scrollHeight;
  if (scroller !== page) own.overrides = selfAndAncestors(scroller).map(unfold);
  // Where that has not made the page long enough, the box stays as it was, and the reply says that it scrolls.
  if (page.scrollHeight < needed) for (const override of own.overrides.splice(0)) override.cancel();
  await framesPassed(1);
}

export function restoreLayout() {
  if (!spread) return;
  for (const override of spread.overrides) override.cancel();
  spread.scroller.scrollTo({ top: spread.top, behavior: 'instant' });
  spread = null;
  endAction();
}
