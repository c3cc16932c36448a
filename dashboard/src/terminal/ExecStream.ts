import { get, hasStatus } from '../api/client';
import type { ErrorBody, Exec } from '../api/types';
import { sleep } from '../lib/loop';
import type { TerminalSize } from './emulator';
import type { Output } from './OutputQueue';

export type Ending = Pick<Exec, 'status' | 'exit_code' | 'signal'>;

export type Connection = { state: 'connecting' | 'open' | 'reconnecting' } | { state: 'ended'; ending: Ending };

export interface StreamListener {
  onOutput: (output: Output) => void;
  onConnection: (connection: Connection) => void;
  /** The server has dropped some input. */
  onRefusal: (error: ErrorBody) => void;
}

type Message = { type: 'output'; offset: number } | { type: 'error'; error: ErrorBody } | ({ type: 'exit' } & Ending);

const retryMs = 1500;
const maxMessageBytes = 16 * 1024;

/** Stays attached to a terminal's command. After a dropped connection, it goes on from the offset that it had reached. */
export class ExecStream {
  private socket?: WebSocket;
  private offset = 0;
  private afterGap = false;

  constructor(
    private readonly path: string,
    /** How much the command had written before this page knew of it. */
    private readonly oldBytes: number,
    private readonly listener: StreamListener,
  ) {}

  /** Runs until the command or `signal` ends. */
  async follow(signal: AbortSignal): Promise<void> {
    let ending = await this.attach(signal);
    while (!ending && !signal.aborted) {
      this.listener.onConnection({ state: 'reconnecting' });
      await sleep(retryMs, signal);
      // A browser does not say why a WebSocket was refused, so the command's record has to.
      const recorded = await this.recordedEnding(signal);
      ending = (await this.attach(signal)) ?? recorded;
    }
    if (ending) this.listener.onConnection({ state: 'ended', ending });
  }

  /** Input is dropped while there is no connection, since it would surprise the person by arriving later. */
  write(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at += maxMessageBytes) this.send(bytes.subarray(at, at + maxMessageBytes));
  }

  resize({ cols, rows }: TerminalSize): void {
    this.send(JSON.stringify({ type: 'resize', cols: Math.min(cols, 1000), rows: Math.min(rows, 1000) }));
  }

  private send(message: string | Uint8Array) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(message);
  }

  private async recordedEnding(signal: AbortSignal): Promise<Ending | undefined> {
    try {
      const exec = await get<Exec>(`${this.path}?max_bytes=1`, signal);
      return exec.status === 'running' ? undefined : exec;
    } catch (error) {
      return hasStatus(error, 404) ? { status: 'lost', exit_code: null, signal: null } : undefined;
    }
  }

  /** Ends with the connection, and gives the command's ending if the server has sent it. */
  private attach(signal: AbortSignal): Promise<Ending | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    const url = `${location.origin.replace('http', 'ws')}/v1${this.path}/stream?stdout_from=${this.offset}`;
    const socket = (this.socket = new WebSocket(url));
    socket.binaryType = 'arraybuffer';
    const life = new AbortController();
    return new Promise((resolve) => {
      const end = (ending?: Ending) => {
        life.abort();
        socket.close();
        resolve(ending);
      };
      const onMessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
        if (typeof data !== 'string') return this.receive(new Uint8Array(data));
        const message = JSON.parse(data) as Message;
        switch (message.type) {
          case 'output':
            this.afterGap ||= message.offset > this.offset;
            this.offset = message.offset;
            break;
          case 'error':
            this.listener.onRefusal(message.error);
            break;
          case 'exit':
            end(message);
        }
      };
      socket.addEventListener('open', () => this.listener.onConnection({ state: 'open' }), life);
      socket.addEventListener('message', onMessage, life);
      socket.addEventListener('close', () => end(), life);
      signal.addEventListener('abort', () => end(), life);
    });
  }

  private receive(bytes: Uint8Array) {
    this.listener.onOutput({ bytes, old: this.offset < this.oldBytes, afterGap: this.afterGap });
    this.offset += bytes.length;
    this.afterGap = false;
  }
}
