// The TypeScript client's `forward` as a program, which runs until it is ended. Its arguments are SCREEN and LOCAL:PORT.

import { Client } from '../../clients/typescript/src/index.js';

const [screenId = '', ports = ''] = process.argv.slice(2);
const [localPort = 0, port = 0] = ports.split(':').map(Number);
const screen = await new Client().screen(screenId);
await screen.forward(port, { local_port: localPort });
