// Ends a server that a case started.
import fs from 'node:fs';

/** The id of each live process, with that of its parent. */
function processes() {
  const parents = new Map();
  for (const id of fs.readdirSync('/proc').filter(name => /^\d+$/.test(name))) {
    try {
      const [state, parent] = fs.readFileSync(`/proc/${id}/stat`, 'latin1').split(') ').at(-1).split(' ');
      if (state !== 'Z') parents.set(Number(id), Number(parent));
    } catch {
      // It has ended.
    }
  }
  return parents;
}

/** Kills a server outright, and gives its browser the time to follow. A browser that stays is the next server's to deal with. */
export async function crash(t, server) {
  const before = [...processes()];
  const family = [server.process.pid];
  for (const member of family) family.push(...before.filter(([, parent]) => parent === member).map(([id]) => id));
  server.process.kill('SIGKILL');
  await server.exited;
  await t.until(2000, () => ![...processes().keys()].some(id => family.includes(id)));
}
