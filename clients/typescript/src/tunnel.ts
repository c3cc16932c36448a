import type { Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { WebSocket } from 'ws';
import { connectionLost, refusal, tunnelClosed, type ScreenhostError } from './errors.js';
import type { Endpoint } from './transport.js';

const normalClose = 1000;
const abnormalClose = 1006;

const closeOf = (stream: Socket | WebSocket) => new Promise((resolve) => stream.once('close', resolve));

/** Carries one local TCP connection through a tunnel's WebSocket. */
export class Tunnel {
  /** Both connections have closed. */
  readonly ended: Promise<unknown>;
  private readonly remote: WebSocket;
  private wasOpen = false;
  private isCut = false;

  constructor(
    private readonly local: Socket,
    { url, target, headers, timeoutS }: Endpoint,
    private readonly onError: (error: ScreenhostError) => void,
  ) {
    const address = new URL(url).origin.replace(/^http/, 'ws') + target;
    const remote = new WebSocket(address, { headers, handshakeTimeout: timeoutS * 1000, perMessageDeflate: false });
    this.remote = remote;
    this.ended = Promise.all([closeOf(local), closeOf(remote)]);

    remote.on('open', () => this.relay());
    remote.on('unexpected-response', (_request, response) => {
      buffer(response).then(
        (body) => this.fail(refusal(response.statusCode ?? 0, body)),
        (cause: unknown) => this.fail(connectionLost(url, cause, false)),
      );
    });
    remote.on('error', (cause) => this.fail(connectionLost(url, cause, this.wasOpen)));
    remote.on('close', (code, reason) => {
      if (code === abnormalClose) this.fail(connectionLost(url, 'The server hung up.', this.wasOpen));
      else if (code !== normalClose) this.fail(tunnelClosed(code, reason.toString()));
      else if (!local.destroyed) local.destroySoon();
    });
    // A local program that drops its connection is no failure of the tunnel.
    local.on('error', () => this.cut());
  }

  cut(): void {
    if (this.isCut) return;
    this.isCut = true;
    const { local, remote } = this;
    // Without a reset, the local program would take a cut stream for a whole one.
    if (local.destroyed || (local.writableEnded && local.writableLength === 0)) local.destroy();
    else local.resetAndDestroy();
    if (remote.readyState === WebSocket.OPEN) remote.close(normalClose);
    remote.terminate();
  }

  private fail(error: ScreenhostError): void {
    if (this.isCut) return;
    this.cut();
    this.onError(error);
  }

  private relay(): void {
    const { local, remote } = this;
    this.wasOpen = true;
    local.on('data', (piece) => {
      local.pause();
      remote.send(piece, () => local.resume());
    });
    const endOurDirection = () => remote.send(Buffer.alloc(0));
    if (local.readableEnded) endOurDirection();
    else local.on('end', endOurDirection).resume();

    remote.on('message', (piece: Buffer) => {
      if (!local.writable) return;
      if (piece.length === 0) local.end();
      else if (!local.write(piece)) remote.pause();
    });
    // A socket that has been ended no longer says that it has drained.
    for (const event of ['drain', 'finish']) local.on(event, () => remote.resume());
  }
}
