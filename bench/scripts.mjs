// tiller against hand-written Playwright on the demo shop: one flow from login to checkout, and 200 short tests.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { format, time } from './lib/measure.mjs';
import { OPTIONS, defaultBrowser } from './lib/products.mjs';

const { values: options } = parseArgs({ options: OPTIONS });
const shop = spawn('python3', ['tests/shop/server.py'], { stdio: ['ignore', 'pipe', 'inherit'] });
const baseURL = String(await once(shop.stdout, 'data'))
  .trim()
  .split(' ')
  .at(-1);
const launchOptions = { executablePath: options.browser ?? defaultBrowser() };
const cwd = fs.mkdtempSync(path.resolve(options.peers, '../scripts-'));
const env = {
  ...process.env,
  TILLER_BASE_URL: baseURL,
  TILLER_BROWSER_PATH: launchOptions.executablePath,
  TILLER_MODEL: 'none',
};
/** @type {(name: string, text: string) => void} */
const write = (name, text) => fs.writeFileSync(path.join(cwd, name), text);
/** Whole processes are timed, and any failure throws. @type {(label: string, runs: number, ...command: string[]) => Promise<void>} */
const report = async (label, runs, program, ...args) =>
  console.log(`${label}: ${format((await time(runs, async () => execFileSync(program, args, { cwd, env }))).p50)} ms`);

write(
  'flow.txt',
  `Go to /login. Type "ann@example.com" into Email. Fill Password with "tea-time-42". Click the "Log in" button
  Click "Add to basket" in the card containing "Teapot". Click Basket. Click "Check out". Click "Add a card"
  Fill "Name on card" with Ann. Fill "Card number" with 4111111111111111. Select June from Month. Click Pay
  Check that the page shows "is paid: $24.00"`,
);
write(
  'flow.mjs',
  `import { chromium } from 'playwright-core';
  const browser = await chromium.launch(${JSON.stringify(launchOptions)});
  const page = await browser.newPage(${JSON.stringify({ baseURL })});
  await page.goto('/login');
  await page.getByLabel('Email').fill('ann@example.com');
  await page.getByLabel('Password').fill('tea-time-42');
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.locator('.card', { hasText: 'Teapot' }).getByRole('button').click();
  await page.getByRole('link', { name: 'Basket' }).click();
  await page.getByRole('link', { name: 'Check out' }).click();
  await page.getByRole('button', { name: 'Add a card' }).click();
  await page.getByLabel('Name on card').fill('Ann');
  await page.getByLabel('Card number').fill('4111111111111111');
  await page.getByLabel('Month').selectOption('June');
  await page.getByRole('button', { name: 'Pay' }).click();
  await page.getByText('is paid: $24.00').waitFor();
  await browser.close();`,
);
write(
  'many.test.md',
  Array.from(
    { length: 200 },
    (_, n) => `## Test ${n}
- Go to /
- Click "Add to basket" in the card containing "Espresso"
- Check that the page shows "Added Espresso"\n`,
  ).join(''),
);
write(
  'many.spec.mjs',
  `import { expect, test } from '@playwright/test';
  test.use(${JSON.stringify({ baseURL, launchOptions })});
  for (let n = 0; n < 200; n++) test('Test ' + n, async ({ page }) => {
    await page.goto('/');
    await page.locator('.card', { hasText: 'Espresso' }).getByRole('button').click();
    await expect(page.getByText('Added Espresso')).toBeVisible();
  });`,
);

try {
  const tiller = path.resolve(options.tiller);
  await report('The flow, tiller run', 5, tiller, 'run', '-f', 'flow.txt');
  await report('The flow, playwright-core', 5, 'node', 'flow.mjs');
  await report('200 tests, tiller test', 1, tiller, 'test', '--jobs', '2');
  await report('200 tests, tiller test --no-screenshots', 1, tiller, 'test', '--jobs', '2', '--no-screenshots');
  await report(
    '200 tests, tiller test --traces on-failure',
    1,
    tiller,
    'test',
    '--jobs',
    '2',
    '--traces',
    'on-failure',
  );
  const playwright = [
    path.resolve(options.peers, '@playwright/test/cli.js'),
    'test',
    '--workers=2',
    '--fully-parallel',
  ];
  await report('200 tests, Playwright Test', 1, 'node', ...playwright);
  await report(
    '200 tests, Playwright Test --trace retain-on-failure',
    1,
    'node',
    ...playwright,
    '--trace=retain-on-failure',
  );
} finally {
  shop.kill();
  fs.rmSync(cwd, { recursive: true });
}
