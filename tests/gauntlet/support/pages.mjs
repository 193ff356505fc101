// Parts of pages, and judgements, that many cases share.

export const hit = label => async t => {
  await t.click(label);
  await t.logged('hit');
};
export const fills =
  (label, text, expected = text) =>
  async t => {
    await t.fill(label, text);
    await t.click('Send');
    await t.logged(expected);
  };
export const OUT = '<p id=out></p>';
export const GET = `${OUT}<script>const get = (ms, text) => fetch('/slow?ms=' + ms + '&text=' + text).then(r => r.text());</script>`;
export const SEND = value => `<button onclick="log(${value})">Send</button>`;
export const raw = (type, body, headers) => (_, response) =>
  response.writeHead(200, { 'content-type': type, ...headers }).end(body);
export const PDF =
  '%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n' +
  '3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R>>';
export const square = colour =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300"><rect width="400" height="300" fill="${colour}"/></svg>`;

/** The text is there, or else the reply owned up that the page was not finished. */
export async function seesOrWarned(t, text) {
  const { reply } = t;
  if (reply.includes(text) || (await t.snapshot()).includes(text)) return;
  if (/still|pending|loading|waiting/i.test(reply)) throw new Error(`not shown, but warned: ${reply}`);
  t.require(false, `"${text}" is not shown, and the reply gave no warning`);
}
