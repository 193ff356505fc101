const main = document.querySelector('main');
const dollars = amount => `$${amount.toFixed(2)}`;

async function api(method, path, body) {
  const response = await fetch(`/api${path}`, { method, body: body && JSON.stringify(body) });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

let toastTimer;
function toast(text) {
  const box = document.getElementById('toast');
  box.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.textContent = ''), 3000);
}

function onSubmit(form, send) {
  form.onsubmit = event => {
    event.preventDefault();
    send(Object.fromEntries(new FormData(form))).catch(
      error => (form.querySelector('[role=alert]').textContent = error.message),
    );
  };
}

async function showProducts() {
  const query = new URLSearchParams(location.search).get('q') ?? '';
  const { products } = await api('GET', `/products?q=${encodeURIComponent(query)}`);
  if (query) main.querySelector('h1').textContent = `${products.length} results for ${query}`;
  for (const { id, name, price } of products) {
    const card = document.getElementById('product').content.cloneNode(true);
    card.querySelector('h2').textContent = name;
    card.querySelector('p').textContent = dollars(price);
    card.querySelector('button').onclick = () => api('POST', '/basket', { id }).then(() => toast(`Added ${name}`));
    document.getElementById('products').append(card);
  }
}

function showLogin() {
  onSubmit(main.querySelector('form'), account => api('POST', '/login', account).then(() => location.assign('/')));
}

function drawBasket({ items, total }) {
  const body = main.querySelector('tbody');
  body.replaceChildren();
  for (const { id, name, quantity, price } of items) {
    const row = body.insertRow();
    for (const text of [name, quantity, dollars(price * quantity)]) row.insertCell().textContent = text;
    const remove = row.insertCell().appendChild(document.createElement('button'));
    remove.textContent = 'Remove';
    remove.onclick = () => api('DELETE', '/basket', { id }).then(drawBasket);
  }
  document.getElementById('total').textContent = items.length ? `Total: ${dollars(total)}` : 'Your basket is empty';
}

function showCheckout() {
  const form = main.querySelector('form');
  // The overlay takes every click until it has faded.
  document.getElementById('open').onclick = () => {
    const overlay = document.body.appendChild(document.createElement('div'));
    overlay.className = 'overlay';
    overlay.onanimationend = () => overlay.remove();
    form.hidden = false;
  };
  form.oninput = () => (form.querySelector('button').disabled = !form.checkValidity());
  onSubmit(form, async card => {
    await api('POST', '/cards', card);
    const order = await api('POST', '/orders');
    main.querySelector('h1').textContent = 'Thank you';
    form.replaceWith(`Order ${order.number} is paid: ${dollars(order.total)}`);
  });
}

const pages = {
  '/': showProducts,
  '/login': showLogin,
  '/basket': () => api('GET', '/basket').then(drawBasket),
  '/checkout': showCheckout,
};
main.append(document.getElementById(location.pathname)?.content ?? 'There is no such page');
pages[location.pathname]?.();
api('GET', '/me').then(({ email }) => email && document.getElementById('account').replaceWith(`Welcome, ${email}`));
