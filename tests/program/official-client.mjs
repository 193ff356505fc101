// Logs in to the demo shop through one of the official TypeScript clients, and prints the last reply.
// It starts the program that it is given, or connects to the address.
const [kind, command] = process.argv.slice(2);
const { Client } = await import(
  kind === 'sdk' ? '@modelcontextprotocol/sdk/client/index.js' : '@modelcontextprotocol/client'
);
const { StdioClientTransport } = await import(
  kind === 'sdk' ? '@modelcontextprotocol/sdk/client/stdio.js' : '@modelcontextprotocol/client/stdio'
);
const { StreamableHTTPClientTransport } = await import(
  kind === 'sdk' ? '@modelcontextprotocol/sdk/client/streamableHttp.js' : '@modelcontextprotocol/client'
);

const client = new Client(
  { name: 'test', version: '1' },
  kind === 'modern' ? { versionNegotiation: { mode: { pin: '2026-07-28' } } } : {},
);
await client.connect(
  command.startsWith('http://')
    ? new StreamableHTTPClientTransport(new URL(command))
    : new StdioClientTransport({ command, args: ['mcp'], env: process.env }),
);
const call = async (name, given) => (await client.callTool({ name, arguments: given })).content[0].text;
const hasNoSession = kind === 'modern' && command.startsWith('http://');
const { driver_id } = hasNoSession ? JSON.parse(await call('start_driver', {})) : {};
const act = ops => call('act', { ops, driver_id });
const page = await act([{ type: 'navigate', url: '/login' }]);
const ref = start => new RegExp(`${start}.*\\[(e\\d+)\\]`).exec(page)[1];
console.log((await client.listTools()).tools.length, 'tools', client.getNegotiatedProtocolVersion?.());
console.log(
  await act([
    { type: 'send_keys', ref: ref('textbox "Email"'), text: 'ann@example.com' },
    { type: 'send_keys', ref: ref('textbox "Password"'), text: 'tea-time-42' },
    { type: 'click_element', ref: ref('button "Log in"') },
  ]),
);
await client.close();
