// Two real applications, each with a whole job: as steps for an MCP server, and as a Playwright script.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { sleep } from './site.mjs';

/**
 * @typedef {object} Application
 * @property {(peers: string, folder: string, port: number) => string[]} install Gives the command that serves it.
 * @property {string} start The path of the first page.
 * @property {(name: string) => string[][]} steps Each is a verb, a control's name, and its text or what then shows.
 * @property {(page: any, name: string) => Promise<void>} script
 * @property {(peers: string, folder: string, home: string) => Promise<string>} data What the application has stored.
 */

/** @type {(peers: string) => string} */
const pythonOf = peers => path.resolve(peers, '../venv/bin/python');

/** @type {Record<string, Application>} */
export const APPLICATIONS = {
  'Django admin: log in, add a group, log out': {
    install(peers, cwd, port) {
      const env = { ...process.env, DJANGO_SUPERUSER_PASSWORD: 'tea-time-42' };
      /** @param {string[]} args */
      const python = (...args) => execFileSync(pythonOf(peers), args, { cwd, env });
      python('-m', 'django', 'startproject', 'office', '.');
      // The usual hasher would take most of the job's time.
      python(
        '-c',
        `print('PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]', file=open('office/settings.py', 'a'))`,
      );
      python('manage.py', 'migrate');
      python('manage.py', 'createsuperuser', '--noinput', '--username=admin', '--email=admin@example.com');
      return [pythonOf(peers), 'manage.py', 'runserver', '--noreload', `127.0.0.1:${port}`];
    },
    start: '/admin/',
    steps: name => [
      ['fill', 'Username:', 'admin'],
      ['fill', 'Password:', 'tea-time-42'],
      ['click', 'Log in', 'Recent actions'],
      ['click', 'Groups', 'Select group to change'],
      ['click', 'Add group', 'Save and add another'],
      ['fill', 'Name:', name],
      ['click', 'Save', 'was added successfully'],
      ['click', 'Log out', 'Log in again'],
    ],
    async script(page, name) {
      await page.getByLabel('Username').fill('admin');
      await page.getByLabel('Password').fill('tea-time-42');
      await page.getByRole('button', { name: 'Log in' }).click();
      await page.getByRole('link', { name: 'Groups' }).click();
      await page.getByRole('link', { name: 'Add group' }).click();
      await page.getByLabel('Name:').fill(name);
      await page.getByRole('button', { name: 'Save', exact: true }).click();
      await page.getByText('was added successfully').waitFor();
      await page.getByRole('button', { name: 'Log out' }).click();
      await page.getByText('Log in again').waitFor();
    },
    data: async (peers, cwd) =>
      execFileSync(pythonOf(peers), ['manage.py', 'dumpdata', 'auth.group'], { cwd }).toString(),
  },
  'TiddlyWiki: write a tagged note, open the settings': {
    install(peers, cwd, port) {
      const program = path.resolve(peers, 'tiddlywiki/tiddlywiki.js');
      execFileSync('node', [program, 'wiki', '--init', 'server'], { cwd });
      return ['node', program, 'wiki', '--listen', 'host=127.0.0.1', `port=${port}`];
    },
    start: '/',
    steps: name => [
      ['click', 'new tiddler', 'Confirm changes to this tiddler'],
      ['fill', 'tag name', name],
      ['click', 'add', name],
      ['click', 'Confirm changes to this tiddler', 'heading "New Tiddler'],
      ['click', 'control panel', 'Keyboard Shortcuts'],
    ],
    async script(page, name) {
      await page.getByRole('button', { name: 'new tiddler' }).click();
      await page.getByPlaceholder('tag name').fill(name);
      await page.getByRole('button', { name: 'add', exact: true }).first().click();
      await page.getByRole('button', { name: 'Confirm changes to this tiddler' }).click();
      await page.getByRole('heading', { name: 'New Tiddler' }).first().waitFor();
      await page.getByRole('button', { name: 'control panel' }).click();
      await page.getByText('Keyboard Shortcuts').first().waitFor();
    },
    data: (_, __, home) => fetch(`${home}/recipes/default/tiddlers.json`).then(response => response.text()),
  },
};

/** @type {(application: Application, peers: string, cwd: string) => Promise<{ home: string, stop: () => void }>} */
export async function serveApplication(application, peers, cwd) {
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = /** @type {net.AddressInfo} */ (probe.address());
  probe.close();
  const [program, ...args] = application.install(peers, cwd, port);
  const server = spawn(program, args, { cwd, stdio: 'ignore' });
  process.on('exit', () => server.kill());
  const home = `http://127.0.0.1:${port}`;
  while (server.exitCode === null && !(await fetch(home).catch(() => null))) await sleep(100);
  return { home, stop: () => void server.kill() };
}
