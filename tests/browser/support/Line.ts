import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

/** Stands between a browser and the server, and can stop the bytes of WebSockets without closing them. */
export class Line {
  private readonly listener = createServer((socket) => this.join(socket));
  private readonly sockets = new Set<Socket>();
  private heldBack: (() => void)[] | null = null;

  private constructor(private readonly serverPort: number) {}

  static async to(serverUrl: string): Promise<Line> {
    const line = new Line(Number(new URL(serverUrl).port));
    await once(line.listener.listen(0, '127.0.0.1'), 'listening');
    return line;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}`;
  }

  stall(): void {
    this.heldBack ??= [];
  }

  resume(): void {
    for (const pass of this.heldBack ?? []) pass();
    this.heldBack = null;
  }

  /** Drops the connections that are open. New ones work. */
  cut(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  close(): void {
    this.listener.close();
    this.cut();
  }

  private join(browser: Socket) {
    const server = connect(this.serverPort, '127.0.0.1');
    let isWebSocket = false;
    const pass = (step: () => void) => (isWebSocket && this.heldBack ? this.heldBack.push(step) : step());
    browser.on('data', (bytes) => (isWebSocket ||= /^upgrade: websocket/im.test(bytes.toString('latin1'))));
    for (const [from, to] of [
      [browser, server],
      [server, browser],
    ] as const) {
      this.sockets.add(from.setNoDelay());
      from.on('data', (bytes) => pass(() => to.write(bytes)));
      from.on('close', () => pass(() => to.end()));
      from.on('error', () => undefined);
    }
  }
}
