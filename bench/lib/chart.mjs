// A bar chart of medians, as SVG: one group of bars for each row, each on its own scale.
import { format } from './measure.mjs';

/** @type {(rows: [string, [string, number][]][]) => string} */
export function chart(rows) {
  const parts = [];
  let y = 6;
  for (const [title, bars] of rows) {
    parts.push(`<text x="8" y="${(y += 20)}" font-weight="bold">${title}</text>`);
    const longest = Math.max(...bars.map(([, value]) => value));
    for (const [name, value] of bars) {
      const width = Math.max(1, Math.round((440 * value) / longest));
      y += 17;
      parts.push(
        `<text x="150" y="${y}" text-anchor="end">${name}</text><rect x="158" y="${y - 11}" width="${width}" height="13" fill="${name === 'tiller' ? '#1a7f37' : '#9aa4af'}"/><text x="${164 + width}" y="${y}">${format(value)}</text>`,
      );
    }
    y += 6;
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" width="660" height="${y + 6}" font-family="sans-serif" font-size="12">\n<rect width="100%" height="100%" fill="#fff"/>\n${parts.join('\n')}\n</svg>\n`;
}
