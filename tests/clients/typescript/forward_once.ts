// Sends "hello" through a forward, and prints the answer: forward_once SCREEN
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { Client } from '../../../clients/typescript/src/index';

async function main(): Promise<void> {
  const forward = await (await new Client().screen(process.argv[2] ?? '')).forward(80);
  process.stdout.write(await text(connect(forward.localPort, '127.0.0.1').end('hello')));
  await forward.close();
}

void main();
