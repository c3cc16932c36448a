import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { it } from 'node:test';
import { eventually } from '../../browser/support/eventually';
import { comeAndGo, withPin } from './person';
import type { Rig } from './Rig';

/** Calls a tool, and returns its text. */
type Call = (name: string, values: Record<string, unknown>) => Promise<string>;

function callsOf(client: Client): Call {
  return async (name, values) => {
    const result = (await client.callTool({ name, arguments: values })) as CallToolResult;
    const text = result.content.map((block) => (block.type === 'text' ? block.text : '')).join('\n');
    assert.ok(!result.isError, `${name}: ${text}`);
    return text;
  };
}

/** Starts the web server, unless an earlier test has, and opens its page in a new tab. */
async function openForm(call: Call, name: string): Promise<void> {
  await call('files', {
    action: 'write',
    path: 'form.py',
    content: readFileSync('tests/clients/real/form_server.py', 'utf8'),
  });
  const command = `[ -e listening ] || python3 form.py &>form.log &
    until [ -e listening ]; do sleep 0.1; done
    chromium http://127.0.0.1:8001/${name} &>>chromium.log &`;
  assert.match(await call('exec', { command }), /"exit_code": ?0/);
}

async function treeWith(call: Call, text: string): Promise<string> {
  let tree = '';
  // A browser that is starting on a busy host may not answer in time, so an error is not the end.
  const read = () => call('tree', {}).catch(String);
  await eventually(text, async () => (tree = await read()).includes(text), 300_000).catch(() => {
    assert.fail(`The tree never had "${text}":\n${tree}`);
  });
  return tree;
}

async function order(transport: Transport, name: string, size: string): Promise<void> {
  const client = new Client({ name: 'screenhost-test', version: '1' });
  await client.connect(transport);
  try {
    const tools = (await client.listTools()).tools.map((tool) => tool.name);
    assert.deepEqual(
      ['tree', 'act', 'exec', 'files'].filter((tool) => !tools.includes(tool)),
      [],
    );
    const call = callsOf(client);
    await openForm(call, name);
    const tree = await treeWith(call, `Order by ${name}`);
    const idOf = (role: string, label: string) =>
      new RegExp(`\\[(e\\d+)\\] ${role} " ?${label} ?"`).exec(tree)?.[1] ??
      assert.fail(`No ${role} "${label}":\n${tree}`);
    await call('act', {
      actions: [
        { type: 'set_value', element: idOf('entry', 'Full name'), value: `Zoë by ${name}` },
        { type: 'select', element: idOf('combo box', 'Parcel size'), option: size },
        { type: 'check', element: idOf('check box', 'Gift wrap') },
        { type: 'click', element: idOf('(?:push )?button', `Order by ${name}`) },
      ],
    });
    await treeWith(call, 'Thank you');
    const received = new URLSearchParams(await call('files', { action: 'read', path: `${name}.received` }));
    assert.deepEqual(Object.fromEntries(received), { name: `Zoë by ${name}`, size, gift: 'on' });
  } finally {
    await client.close();
  }
}

export function mcpTests(rig: Rig): void {
  void it('the MCP SDK fills in a form over Streamable HTTP', async () => {
    await rig.screen();
    const requestInit = { headers: { Authorization: `Bearer ${rig.key}` } };
    await order(new StreamableHTTPClientTransport(new URL(`${rig.url}/mcp`), { requestInit }), 'http', 'Large');
  });

  void it('the MCP SDK waits for a person, and is shown no secret', async () => {
    await rig.screen();
    const client = new Client({ name: 'screenhost-test', version: '1' });
    const requestInit = { headers: { Authorization: `Bearer ${rig.key}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(`${rig.url}/mcp`), { requestInit }));
    try {
      const call = callsOf(client);
      await call('view_link', {});
      const [answer] = await Promise.all([call('wait_for_control', {}), comeAndGo(rig)]);
      assert.match(answer, /has handed it back/);
      await withPin(rig, async () => {
        assert.match(await call('exec', { command: 'mkdir pins; touch "pins/$PIN"; declare -p PIN' }), /PIN="\*{8}"/);
        assert.match(await call('exec', { command: 'echo "${PIN-unset}"', secrets: false }), /unset/);
      });
      assert.match(await call('files', { action: 'list', path: 'pins' }), /"\[PIN\]"/);
    } finally {
      await client.close();
    }
  });

  void it('the MCP SDK fills in a form over stdio', async () => {
    await rig.screen();
    const command = process.env.SCREENHOST_PROGRAM ?? 'build/screenhost';
    const env = { SCREENHOST_URL: rig.url, SCREENHOST_KEY: rig.key };
    await order(new StdioClientTransport({ command, args: ['mcp'], env }), 'stdio', 'Medium');
  });
}
