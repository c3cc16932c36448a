// Makes the call on each line of its input, and prints the seconds. A line is a REST call, or a method of the client
// with its arguments. The screen is its own argument.

import { Agent, request } from 'node:http';
import { createInterface } from 'node:readline';

import { Client } from '../../clients/typescript/src/index.js';

interface RestCall {
  method: string;
  path: string;
  body: object | string | null;
}
type ClientCall = [name: string, ...values: unknown[]];
type Method = (...values: unknown[]) => Promise<unknown> | AsyncGenerator<unknown, void>;

const client = new Client();
const screen = await client.screen(process.argv[2] ?? '');
const agent = new Agent({ keepAlive: true });
const headers = { Authorization: `Bearer ${process.env.SCREENHOST_KEY ?? ''}` };
const url = `${process.env.SCREENHOST_URL ?? ''}/v1`;

function rest({ method, path, body }: RestCall): Promise<unknown> {
  return new Promise((resolve, reject) => {
    request(url + path, { method, headers, agent }, (reply) => {
      const pieces: Buffer[] = [];
      reply.on('data', (piece: Buffer) => pieces.push(piece));
      reply.on('end', () => {
        const whole = Buffer.concat(pieces);
        if (reply.statusCode !== 200) reject(new Error(`${path} gave ${whole.toString()}`));
        else resolve(reply.headers['content-type']?.includes('json') ? JSON.parse(whole.toString()) : whole);
      });
    })
      .on('error', reject)
      .end(body && typeof body === 'object' ? JSON.stringify(body) : (body ?? undefined));
  });
}

/** Of a list, only the first page is fetched. */
function throughClient([name, ...values]: ClientCall): Promise<unknown> {
  const owner = name in screen ? screen : client;
  const result = (Reflect.get(owner, name) as Method).apply(owner, values);
  return 'next' in result ? result.next() : result;
}

for await (const line of createInterface(process.stdin)) {
  const call = JSON.parse(line) as RestCall | ClientCall;
  const start = performance.now();
  await (Array.isArray(call) ? throughClient(call) : rest(call));
  console.log((performance.now() - start) / 1000);
}
