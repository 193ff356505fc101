// Work mixed with decoration. A reply may leave the decoration behind, once it has been seen to be that, but never the work.
import { randomFrom } from '../../page/random.mjs';

const SEEDS = Number(process.env.GAUNTLET_SEEDS ?? 12);
const ROUNDS = 4;
const STYLE = `<style>.ripple { position:absolute; width:9px; height:9px; background:red; pointer-events:none; animation:fade .3s }
  @keyframes fade { to { opacity:0 } } #box { transition:margin .15s } .lit { color:red }</style>`;
/** All timers go through one helper, as they do under a framework. */
const HELPERS = `let round = 0; const later = (ms, work) => setTimeout(() => work(), ms);
  const show = text => out.append(Object.assign(document.createElement('p'), { textContent: text }));`;

const DECORATIONS = [
  ms =>
    `const ripple = b.appendChild(document.createElement('span')); ripple.className = 'ripple'; later(${ms}, () => ripple.remove())`,
  ms => `b.classList.add('lit'); later(${ms}, () => b.classList.remove('lit'))`,
  () => `box.style.marginLeft = round * 9 + 'px'; box.addEventListener('transitionend', () => box.dataset.at = round, { once: true });
    setTimeout(() => {}, parseFloat(getComputedStyle(box).transitionDuration) * 1000 + 5)`,
  ms => `setInterval(() => {}, ${ms})`,
  ms => `box.animate({ scale: [0.9, 1] }, ${ms})`,
  ms => `const end = performance.now() + ${ms / 2}; (function step() { box.style.top = end - performance.now() + 'px';
    if (performance.now() < end) requestAnimationFrame(step); })()`,
];

/** Each makes its `mark` known, with the round's number, `ms` after the click. `acts` says in which rounds. */
const WORKS = [
  (mark, ms, acts) =>
    `clearTimeout(window.${mark}); window.${mark} = later(${ms}, () => ${acts} && show('${mark}-' + n))`,
  (mark, ms, acts) =>
    `later(${ms}, () => ${acts} && fetch('/slow?ms=20&text=${mark}-' + n).then(answer => answer.text()).then(show))`,
  (mark, ms, acts) => `const id = setInterval(() => { clearInterval(id); ${acts} && show('${mark}-' + n); }, ${ms})`,
  (mark, ms, acts) => `later(${ms}, () => ${acts} && console.error('${mark}-' + n))`,
  (mark, ms, acts) => `later(${ms / 2}, () => later(${ms / 2}, () => ${acts} && show('${mark}-' + n)))`,
  (mark, ms, acts) => `later(${ms}, () => ${acts} && requestAnimationFrame(() => show('${mark}-' + n)))`,
];
/** These also tidy up, as a tail does, and so must be known by their work, which they do every time. */
const TIDYING_WORKS = [
  (mark, ms) =>
    `box.classList.add('${mark}'); later(${ms}, () => { box.classList.remove('${mark}'); console.error('${mark}-' + n); })`,
  (
    mark,
    ms,
  ) => `const note = out.appendChild(document.createElement('p')); note.textContent = '${mark}-' + n; note.style.display = 'none';
    later(${ms}, () => note.style.display = '')`,
  (mark, ms) =>
    `box.classList.add('${mark}'); later(${ms}, () => { box.classList.remove('${mark}'); later(40, () => show('${mark}-' + n)); })`,
];

function mixture(seed) {
  const { pick, below, shuffled } = randomFrom(seed);
  const delay = () => pick([100, 150, 155, 300, 400]);
  const works = Array.from({ length: 1 + below(2) }, (_, at) => {
    const work = pick([...WORKS, ...TIDYING_WORKS]);
    const from = WORKS.includes(work) ? 1 + below(ROUNDS) : 1;
    return { mark: `work${at}`, from, script: work(`work${at}`, delay(), `n >= ${from}`) };
  });
  const decorations = shuffled(DECORATIONS).slice(0, 1 + below(3));
  const parts = shuffled([...works.map(work => work.script), ...decorations.map(decoration => decoration(delay()))]);
  return {
    page: `${STYLE}<button id=b>Go</button><div id=box>Box</div><div id=out></div><script>${HELPERS}
      b.onclick = () => { const n = ++round; show('Round ' + n); ${parts.map(part => `{ ${part} }`).join('\n')} }</script>`,
    async run(t) {
      for (let round = 1; round <= ROUNDS; round++) {
        await t.click('Go');
        for (const { mark, from } of works) if (round >= from) t.told(`${mark}-${round}`);
      }
    },
  };
}

/** A click on either button runs `start`, and 900 ms later `callback`. */
const timed = (start, callback, run, more = '') => ({
  page: `${STYLE}<button id=b>Go</button><button id=c>Other</button><div id=out></div><script>${HELPERS} ${more}
    b.onclick = c.onclick = () => { const n = ++round; ${start}; later(900, () => { ${callback} }); }</script>`,
  run,
});
const LIT = `show('Round ' + n); b.classList.add('lit')`;
const UNLIT = `b.classList.remove('lit')`;

export default {
  ...Object.fromEntries(Array.from({ length: SEEDS }, (_, seed) => [`mixture-${seed}`, mixture(seed + 1)])),
  'ripple-is-left-behind-in-later-documents': timed(
    `show('Round ' + n); const ripple = b.appendChild(document.createElement('span'))`,
    'ripple.remove()',
    async t => {
      await t.click('Go');
      await t.open('/?again');
      await t.within(400, () => t.click('Go'));
      t.told('Round 1');
    },
  ),
  'what-a-tail-does-change-is-told-next': timed(LIT, `${UNLIT}; if (n > 1) show('Late ' + n)`, async t => {
    await t.click('Go');
    await t.click('Go');
    const second = t.reply;
    await t.click('Go');
    t.require((second + t.reply).includes('Late 2'), 'the late change was never told');
    t.told('Late 3');
  }),
  'check-waits-for-a-tail': timed(LIT, `${UNLIT}; if (n > 1) show('Refused')`, async t => {
    await t.click('Go');
    await t.click('Go');
    await t.refuses(() => t.act({ type: 'expect', text: 'Refused', not: true, timeout: 0 }), 'mismatch');
  }),
  'input-waits-for-a-tail': timed(`if (b.className) return log('ignored'); log('taken'); ${LIT}`, UNLIT, async t => {
    for (let n = 0; n < 3; n++) await t.click('Go');
    await t.logged('taken', 'taken', 'taken');
  }),
  'no-tail-before-an-answer': timed(`b.classList.add('lit')`, `${UNLIT}; if (n > 1) show('Result')`, async t => {
    await t.click('Go');
    await t.click('Go');
    t.told('Result');
  }),
  'no-tail-of-another-control': timed(LIT, `${UNLIT}; if (n > 1) show('Result')`, async t => {
    await t.click('Go');
    await t.click('Other');
    t.told('Result');
  }),
  'timer-that-stores-is-no-tail': timed(
    LIT,
    `${UNLIT}; localStorage.saved = n`,
    async t => {
      await t.click('Go');
      await t.click('Go');
      await t.open();
      t.told('Stored 2');
    },
    `show('Stored ' + localStorage.saved);`,
  ),
  'leaving-waits-for-a-tail': timed(LIT, `${UNLIT}; if (n > 1) log('saved')`, async t => {
    await t.click('Go');
    await t.click('Go');
    await t.open();
    await t.logged('saved');
  }),
  'rendering-in-slices-after-a-request': {
    page: `<button id=b>Go</button><div id=out></div><script>${HELPERS}
      const { port1, port2 } = new MessageChannel(); let left = 0;
      port1.onmessage = () => { for (const end = performance.now() + 3; performance.now() < end;);
        if (left > 1) port2.postMessage(left--); else if (left) show('Drawn'); };
      port2.postMessage(0);
      b.onclick = () => fetch('/slow?ms=20').then(() => port2.postMessage(left = 40));</script>`,
    async run(t) {
      await t.click('Go');
      t.told('Drawn');
    },
  },
  'fallback-does-the-work-when-nothing-moves': {
    page: `${STYLE}<button id=b>Go</button><div id=box>Box</div><div id=out></div><script>${HELPERS}
      b.onclick = () => { box.addEventListener('transitionend', () => show('By the event'));
        setTimeout(() => show('By the timer'), parseFloat(getComputedStyle(box).transitionDuration) * 1000 + 5); }</script>`,
    async run(t) {
      await t.click('Go');
      t.told('By the timer');
    },
  },
};
