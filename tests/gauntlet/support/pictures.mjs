// Takes screenshots, and reads their pixels.
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';

/** Decodes an 8-bit RGB or RGBA PNG. */
export function png(bytes) {
  const [width, height, step] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20), bytes[25] == 6 ? 4 : 3];
  const parts = [];
  for (let at = 8; at < bytes.length; at += 12 + bytes.readUInt32BE(at))
    if (bytes.toString('latin1', at + 4, at + 8) == 'IDAT')
      parts.push(bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at)));
  const data = zlib.inflateSync(Buffer.concat(parts)),
    row = width * step + 1;
  for (let y = 0; y < height; y++)
    for (let x = 1, filter = data[y * row]; filter && x < row; x++) {
      const at = y * row + x,
        a = x > step ? data[at - step] : 0,
        b = y ? data[at - row] : 0,
        c = y && x > step ? data[at - row - step] : 0;
      const [pa, pb, pc] = [Math.abs(b - c), Math.abs(a - c), Math.abs(a + b - 2 * c)];
      data[at] +=
        filter == 1 ? a : filter == 2 ? b : filter == 3 ? (a + b) >> 1 : pa <= pb && pa <= pc ? a : pb <= pc ? b : c;
    }
  const at = (x, y) => {
    const from = Math.floor(y) * row + 1 + Math.floor(x) * step;
    return [...data.subarray(from, from + 3)].join();
  };
  const find = colour => {
    for (let y = 0; y < height; y += 2) for (let x = 0; x < width; x += 2) if (at(x, y) == colour) return { x, y };
  };
  return { width, height, at, find };
}
export async function shot(t, fields) {
  const outputPath = path.join(t.dir, 'shot.png');
  await t.act({ type: 'take_screenshot', outputPath, ...fields });
  return png(fs.readFileSync(outputPath));
}
export async function picture(server, args = {}) {
  const { content } = await server.request('tools/call', { name: 'get_screenshot', arguments: args }, 60_000);
  return png(Buffer.from(content.find(part => part.type == 'image').data, 'base64'));
}
