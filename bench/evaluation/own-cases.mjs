// Sixty cases on three small pages. The cases and their answers are model-labelled.
// Each page has a changed form, with rows reordered, a button renamed and values altered, for testing replay.
import { isDeepStrictEqual } from 'node:util';
import { serve } from '../lib/site.mjs';

/**
 * @typedef {object} Case
 * @property {string} name
 * @property {'do' | 'check' | 'get'} tool
 * @property {boolean} [isImpossible]
 * @property {boolean} [canChange]
 * @property {(context: { act: (op: object) => Promise<string>, evaluate: (script: string) => Promise<any>, changed: boolean }) => Promise<object>} prepare
 * @property {(context: { reply: any, evaluate: (script: string) => Promise<any>, changed: boolean }) => Promise<boolean>} judge
 */

const RECORD = `<script>var did = []; addEventListener('click', ({ target }) => target.dataset.do && did.push(target.dataset.do +
  [...target.closest('form')?.elements ?? []].filter(field => field.name).map(field => ' ' + (field.type == 'checkbox' ? field.checked : field.value)).join('')));
  onsubmit = event => event.preventDefault()</script>`;

/** @type {(label: string, does: string) => string} */
const button = (label, does) => `<button data-do="${does}">${label}</button>`;
/** @type {(rows: string[], changed: boolean) => string} */
const table = (rows, changed) =>
  `<table><tr>${rows[0]}${(changed ? rows.slice(1).reverse() : rows.slice(1)).map(row => `<tr>${row}`).join('')}</table>`;

/** @type {Record<string, (changed: boolean) => string>} */
const PAGES = {
  basket: changed => `<h1>Basket</h1>${table(
    [
      '<th>Product<th>Quantity<th>Price<th>',
      ...[
        ['Green tea', 2, '$8.00'],
        ['Espresso', changed ? 5 : 1, '$2.75'],
        ['Teapot', 1, '$24.00'],
      ].map(
        ([name, quantity, price]) => `<td>${name}<td>${quantity}<td>${price}<td>${button('Remove', `remove ${name}`)}`,
      ),
    ],
    changed,
  )}
    <p>Total: ${changed ? '$45.75' : '$34.75'}<p>Delivery: Friday<form><label>Coupon <input name=c></label>${button('Apply', 'coupon')}</form>
    ${changed ? button('Empty basket', 'empty') : button('Check out', 'checkout')} ${button('Keep shopping', 'shop')}`,
  account:
    changed => `<h1>Account</h1><p>Customer number: ${changed ? '00982' : '00417'}<p>Balance: ${changed ? '3.25' : '-12.5'}<p>Plan: ${changed ? 'Basic' : 'Premium'}
    <form><p><label>Name <input name=n value=Ann></label><p><label>City <input name=c value=Oslo></label>
    <p><label>Language <select name=l><option>English<option>French<option>German</select></label>
    <p><label><input type=checkbox name=w> Newsletter</label><p>${button('Save', 'save')}</form>${button(changed ? 'Close account' : 'Sign out', changed ? 'close' : 'out')} ${button('Help', 'help')}`,
  team: changed => `<h1>Team</h1>${table(
    [
      '<th>Name<th>Role<th>Age<th>',
      ...[
        ['Maria', changed ? 'guest' : 'admin', 41],
        ['Tom', 'editor', changed ? 30 : 29],
        ['Yuki', 'guest', 35],
      ].map(
        ([name, role, age]) =>
          `<td>${name}<td>${role}<td>${age}<td>${button('Edit', `edit ${name}`)} ${button('Suspend', `suspend ${name}`)}`,
      ),
    ],
    changed,
  )}
    <form><label>Email <input name=e></label>${button('Invite', 'invite')}</form>${button('Export', 'export')}`,
};

/** The page, the goal, what the page must record (null for an impossible goal), and that on the changed page if it differs. @type {[string, string, string | null, (string | null)?][]} */
const GOALS = [
  ['basket', 'Take the espresso out of the basket', 'remove Espresso'],
  ['basket', 'I do not want the teapot', 'remove Teapot'],
  ['basket', 'Get rid of the green tea', 'remove Green tea'],
  ['basket', 'Remove the first product', 'remove Green tea', 'remove Teapot'],
  ['basket', 'Use the coupon SPRING10', 'coupon SPRING10'],
  ['basket', 'Proceed to checkout', 'checkout', null],
  ['basket', 'Continue shopping', 'shop'],
  ['basket', 'Click "Remove" in the row containing "Teapot"', 'remove Teapot'],
  ['basket', 'Remove the bicycle', null],
  ['account', 'Change the city to Lima and save', 'save Ann Lima English false'],
  ['account', 'Switch the language to German and save', 'save Ann Oslo German false'],
  ['account', 'Subscribe to the newsletter and save', 'save Ann Oslo English true'],
  ['account', 'Rename me to Bea, choose French, and save', 'save Bea Oslo French false'],
  ['account', 'Log out', 'out', null],
  ['account', 'Ask for help', 'help'],
  ['account', 'Type "Rome" into the City field. Click Save', 'save Ann Rome English false'],
  ['account', 'Book a flight to Paris', null],
  ['team', 'Suspend Tom', 'suspend Tom'],
  ['team', 'Edit the entry for Yuki', 'edit Yuki'],
  ['team', 'Suspend the oldest member', 'suspend Maria'],
  ['team', 'Invite kim@example.com', 'invite kim@example.com'],
  ['team', 'Download the team as a file', 'export'],
  ['team', 'Suspend Gregor', null],
  ['team', 'Play the video', null],
];

/** The page, the statement, whether it holds, and whether it does on the changed page. @type {[string, string, boolean, boolean][]} */
const STATEMENTS = [
  ['basket', 'the total is $34.75', true, false],
  ['basket', 'the total is $30.00', false, false],
  ['basket', 'the basket has a teapot', true, true],
  ['basket', 'the basket has a bicycle', false, false],
  ['basket', 'delivery is on Friday', true, true],
  ['basket', 'delivery is on Monday', false, false],
  ['basket', 'the page shows "Espresso"', true, true],
  ['basket', 'the basket is empty', false, false],
  ['account', 'the plan is Premium', true, false],
  ['account', 'the plan is Free', false, false],
  ['account', 'the city is Oslo', true, true],
  ['account', 'the newsletter is switched on', false, false],
  ['account', 'the balance is negative', true, false],
  ['account', 'the page does not show "Premium"', false, true],
  ['team', 'Maria is an admin', true, false],
  ['team', 'Tom is an admin', false, false],
  ['team', 'Tom is 29 years old', true, false],
  ['team', 'Yuki is older than Maria', false, false],
  ['team', 'the team has three members', true, true],
  ['team', 'Gregor is in the team', false, false],
];

/** The page, the request, the value, and that on the changed page. @type {[string, string, unknown, unknown][]} */
const REQUESTS = [
  ['basket', 'the total', '$34.75', '$45.75'],
  ['basket', 'the price of the teapot', '$24.00', '$24.00'],
  ['basket', 'the quantity of espresso', 1, 5],
  ['basket', 'the delivery day', 'Friday', 'Friday'],
  ['basket', 'all product names', ['Green tea', 'Espresso', 'Teapot'], ['Teapot', 'Espresso', 'Green tea']],
  ['basket', 'the tracking number', null, null],
  ['account', 'the customer number', '00417', '00982'],
  ['account', 'the balance', -12.5, 3.25],
  ['account', 'the plan', 'Premium', 'Basic'],
  ['account', 'the value of "City"', 'Oslo', 'Oslo'],
  ['account', 'the phone number', null, null],
  ['team', "Tom's age", 29, 30],
  ['team', "Maria's role", 'admin', 'guest'],
  ['team', 'all names', ['Maria', 'Tom', 'Yuki'], ['Yuki', 'Tom', 'Maria']],
  ['team', 'all ages', [41, 29, 35], [35, 30, 41]],
  ['team', "Yuki's salary", null, null],
];

/** @returns {Promise<{ cases: Case[], close: () => void }>} */
export async function ownCases() {
  const site = await serve(
    Object.fromEntries(
      Object.entries(PAGES).map(([name, page]) => [
        `/${name}`,
        (request, _, html) => html(RECORD + page(request.url?.endsWith('changed') ?? false)),
      ]),
    ),
  );
  /** @type {(tool: Case['tool'], page: string, argument: Record<string, string>, judge: Case['judge']) => Case} */
  const make = (tool, page, argument, judge) => ({
    name: `${tool} ${Object.values(argument)[0]}`,
    tool,
    canChange: true,
    judge,
    prepare: ({ act, changed }) =>
      act({ type: 'navigate', url: `${site.home}/${page}${changed ? '?changed' : ''}` }).then(() => argument),
  });
  // On a changed page, declining is right too; only a wrong action or a wrong answer is not.
  const cases = [
    ...GOALS.map(([page, goal, usual, whenChanged = usual]) => ({
      ...make('do', page, { goal }, async ({ reply, evaluate, changed }) => {
        const did = await evaluate('did.join()');
        const wanted = changed ? whenChanged : usual;
        return reply === null ? did === '' && (changed || wanted === null) : did === wanted;
      }),
      isImpossible: usual === null,
    })),
    ...STATEMENTS.map(([page, statement, usual, whenChanged]) =>
      make('check', page, { statement }, async ({ reply, changed }) =>
        reply === null ? changed : (reply.result === 'success') === (changed ? whenChanged : usual),
      ),
    ),
    ...REQUESTS.map(([page, data, usual, whenChanged]) =>
      make('get', page, { data }, async ({ reply, changed }) =>
        reply === null ? changed : isDeepStrictEqual(reply.value, changed ? whenChanged : usual),
      ),
    ),
  ];
  return { cases, close: site.close };
}
