/// <reference lib="esnext.disposable" preserve="true" />
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { connectionLost, type ScreenhostError } from './errors.js';
import type { Endpoint } from './transport.js';

export interface ForwardOptions {
  /** By default, a free port. */
  local_port?: number;
  /** Gets the reason for each failed connection, in place of a warning. */
  on_error?: (error: ScreenhostError) => void;
}

/** A port of 127.0.0.1 that leads to a port of the guest. It keeps the process alive until it is closed. */
export class Forward implements AsyncDisposable {
  /** Why the latest failed connection failed. It is set by the time that its program sees the reset. */
  error: ScreenhostError | null = null;
  localPort = 0;
  private readonly listener = createServer({ allowHalfOpen: true, pauseOnConnect: true, noDelay: true });
  private readonly tunnels = new Set<{ cut(): void }>();
  private closing?: Promise<unknown>;

  private constructor(private readonly onError: ForwardOptions['on_error']) {}

  static async listen(endpoint: Endpoint, options: ForwardOptions): Promise<Forward> {
    // A program that never forwards does not load the WebSocket library.
    const { Tunnel } = await import('./tunnel.js');
    const forward = new Forward(options.on_error);
    const { listener, tunnels } = forward;
    listener.on('connection', (local) => {
      const tunnel = new Tunnel(local, endpoint, (error) => forward.report(error));
      tunnels.add(tunnel);
      void tunnel.ended.then(() => tunnels.delete(tunnel));
    });
    await once(listener.listen(options.local_port ?? 0, '127.0.0.1'), 'listening');
    forward.localPort = (listener.address() as AddressInfo).port;
    listener.on('error', (cause) => forward.report(connectionLost(`127.0.0.1:${forward.localPort}`, cause, false)));
    return forward;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Stop listening, and reset the connections that are still open. */
  async close(): Promise<void> {
    this.closing ??= once(this.listener.close(), 'close');
    for (const tunnel of this.tunnels) tunnel.cut();
    await this.closing;
  }

  private report(error: ScreenhostError): void {
    this.error = error;
    if (this.onError) this.onError(error);
    else process.emitWarning(`A connection to 127.0.0.1:${this.localPort} failed: ${error.code}: ${error.message}`);
  }
}
