// A form that can be given awkward habits, and that keeps its own record of the input that reached it.
const record = { clicks: {}, typed: {}, changes: {}, drops: 0, keysDown: new Set() };
const count = (tally, id, by = 1) => (tally[id] = (tally[id] ?? 0) + by);
const on = (type, listener) => document.addEventListener(type, event => listener(event.target, event), true);
const byId = id => document.getElementById(id);

document.body.innerHTML = `<div id=gap></div>
  <p><button id=save>Save</button> <button id=erase>Erase</button></p>
  <p><input id=city aria-label=City> <input id=street aria-label=Street> <input id=decoy aria-label=Decoy></p>
  <p><input id=gift type=checkbox aria-label=Gift>
    <select id=size aria-label=Size><option>S<option>M<option>L</select></p>
  <p><span id=card style="padding:15px;user-select:none">Card</span> <span id=tray style="padding:15px 60px">Tray</span></p>`;

let isCarrying = false;
on(
  'click',
  ({ id, localName }, { shiftKey }) => localName === 'button' && count(record.clicks, id + (shiftKey ? '+Shift' : '')),
);
on('input', ({ id }, { data }) => data && (record.typed[id] = (record.typed[id] ?? '') + data));
on('change', ({ id }) => /gift|size/.test(id) && count(record.changes, id));
on('keydown', (_, { code }) => record.keysDown.add(code));
on('keyup', (_, { code }) => record.keysDown.delete(code));
on('mousedown', ({ id }) => (isCarrying = id === 'card'));
on('mouseup', (_, { x, y }) => {
  const { left, right, top, bottom } = byId('tray').getBoundingClientRect();
  if (isCarrying && x >= left && x <= right && y >= top && y <= bottom) record.drops++;
});

/** For the next `times` events of that type. */
function atFirst(type, times, act) {
  on(type, target => target.id && times-- > 0 && act(target));
}

function redraw(element) {
  if (!element.matches('input:not([type]), button')) return;
  const twin = element.cloneNode(true);
  const hadFocus = document.activeElement === element;
  element.replaceWith(twin);
  if (hadFocus) twin.focus();
  if (hadFocus && twin.localName === 'input') twin.setSelectionRange(99, 99);
}

const habits = {
  stealsFocus: () => atFirst('input', 3, () => byId('decoy').focus()),
  stealsFocusLater: () => atFirst('keyup', 2, () => setTimeout(() => byId('decoy').focus(), 2)),
  enablesLate() {
    on('click', target => {
      if (target.localName !== 'button') return;
      target.disabled = true;
      setTimeout(() => (byId(target.id).disabled = false), 60);
    });
  },
  reverts() {
    on('change', ({ id }) =>
      setTimeout(() => (id === 'gift' ? (byId(id).checked = false) : id === 'size' && (byId(id).value = 'S')), 40),
    );
  },
  clearsLater: () =>
    atFirst('input', 1, ({ id }) => /city|street/.test(id) && setTimeout(() => (byId(id).value = ''), 80)),
  redrawsOnHover: () => atFirst('mouseover', 3, redraw),
  redrawsOnInput: () => on('input', redraw),
  raisesOverlay() {
    atFirst('mousemove', 2, () => {
      const overlay = document.body.appendChild(document.createElement('div'));
      overlay.style.cssText = 'position:fixed;inset:0';
      setTimeout(() => overlay.remove(), 80);
    });
  },
  shifts: () => atFirst('mousemove', 3, () => (byId('gap').style.height = `${byId('gap').offsetHeight + 37}px`)),
  masks: () =>
    on(
      'input',
      target => target.id === 'city' && (target.value = target.value.replace(/\W/g, '').replace(/(..)(?=.)/g, '$1-')),
    ),
  limitsLength: () => (byId('street').maxLength = 4),
};
for (const habit of new URLSearchParams(location.search).getAll('habit')) habits[habit]();

/** Hands over the record since the last call, with the state of the form. */
window.takeRecord = () => {
  const taken = {
    clicks: record.clicks,
    typed: record.typed,
    changes: record.changes,
    drops: record.drops,
    held: [...record.keysDown, ...(document.querySelector(':active') ? ['mouse'] : [])],
    values: {
      city: byId('city').value,
      street: byId('street').value,
      size: byId('size').value,
      gift: byId('gift').checked,
    },
  };
  Object.assign(record, { clicks: {}, typed: {}, changes: {}, drops: 0 });
  return taken;
};
