// Finds what a product saved.
import fs from 'node:fs';
import path from 'node:path';

/** A download that holds the text must be complete, somewhere in the case's folder. */
export async function saved(t, text) {
  const holdsText = name => {
    const file = path.join(t.dir, name);
    return (
      !/\.(md|yml|log|crdownload)$/.test(name) &&
      fs.statSync(file).isFile() &&
      fs.readFileSync(file, 'latin1').includes(text)
    );
  };
  const isSaved = () => {
    try {
      return fs.readdirSync(t.dir, { recursive: true }).some(holdsText);
    } catch (error) {
      if (error.code === 'ENOENT') return false; // Renamed while it was being looked at.
      throw error;
    }
  };
  t.require(await t.until(300, isSaved), `no saved file holds "${text}"`);
}
