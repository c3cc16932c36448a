/// <reference lib="esnext.disposable" preserve="true" />
import { resolve } from 'node:path';
import { longestWaitS, type Api } from './api.js';
import { ScreenCalls } from './calls.js';
import { Command, outputBytes, type CommandOptions, type SpawnOptions } from './command.js';
import { ScreenhostError } from './errors.js';
import { contentOf, contentOfFile, save, type Source } from './files.js';
import { Forward, type ForwardOptions } from './forward.js';
import type { FolderOptions } from './progress.js';
import { runTurn, type ToolOptions, type TurnReply } from './tools.js';
import type { Content } from './transport.js';
import type { ActionsReply, ArchiveWritten, Exec, FileWritten, Handover, Operation } from './types.js';
import type { ToolResult, Vendor } from './vendors.js';

/** The `wait_s` of each long poll, until the time is up. There is at least one. */
function* waits(timeoutS: number): Generator<number, void> {
  const deadline = Date.now() + timeoutS * 1000;
  do {
    yield Math.ceil(Math.max(0, Math.min(longestWaitS, (deadline - Date.now()) / 1000)));
  } while (Date.now() < deadline);
}

/** One desktop. `use` and `await using` delete it at their end if it came from `create` or `fork`. */
export class Screen extends ScreenCalls implements AsyncDisposable {
  protected readonly path: string;

  constructor(
    protected readonly api: Api,
    readonly id: string,
    private readonly owned: boolean,
  ) {
    super();
    this.path = `/screens/${id}`;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.leave();
  }

  /** Run `work`, and then delete the screen if it came from `create` or `fork`. */
  async use<T>(work: (screen: Screen) => T | Promise<T>): Promise<T> {
    let result: T;
    try {
      result = await work(this);
    } catch (failure) {
      // The work's own error says more.
      await this.leave().catch((error: unknown) => {
        process.emitWarning(`The screen ${this.id} was not deleted: ${String(error)}`);
      });
      throw failure;
    }
    await this.leave();
    return result;
  }

  /** Start an application, such as `browser`, `terminal`, `editor` or `files`, and await its window. */
  async launch(app: string, options: { reuse?: boolean; timeout_s?: number } = {}): Promise<ActionsReply> {
    const deadline = Date.now() + (options.timeout_s ?? 120) * 1000;
    for (let { reuse } = options; ; reuse = true) {
      try {
        return await this.act([{ type: 'launch', app, reuse }]);
      } catch (error) {
        if (!(error instanceof ScreenhostError && error.details.still_starting) || Date.now() >= deadline) throw error;
      }
    }
  }

  /** Wait until no person has control. Return false if `timeoutS` passes first. */
  async waitForControl(timeoutS = Infinity): Promise<boolean> {
    for (const waitS of waits(timeoutS)) {
      if (!(await this.control({ held: true, wait_s: waitS })).held) return true;
    }
    return false;
  }

  /**
   * Wait until a person has taken control and has gone again, counting from your last call here.
   * The `status` is `released` or `lapsed`, or after `timeoutS` `not_taken` or `held`.
   */
  async waitForPerson(timeoutS = Infinity): Promise<Handover> {
    let handover: Handover | undefined;
    for (const waitS of waits(timeoutS)) {
      handover = await this.handover({ cursor: handover?.cursor, wait_s: waitS });
      if (handover.status === 'released' || handover.status === 'lapsed') break;
    }
    return handover as Handover;
  }

  /** Run the computer-use calls among a turn's items, and return what to add to the conversation. */
  tools<V extends Vendor, Item extends object>(
    vendor: V,
    calls: Iterable<Item> | null | undefined,
    { confirm, ...options }: ToolOptions = {},
  ): Promise<ToolResult<V, Item>[]> {
    const path = `${this.path}/turn`;
    const send = (body: object, confirmed: boolean) =>
      this.api.json<TurnReply>({ verb: 'POST', path, query: { ...options, confirmed: confirmed || null }, body });
    return runTurn(send, vendor, calls ?? [], confirm) as Promise<ToolResult<V, Item>[]>;
  }

  /** Run a shell command, or a program with its arguments, to its end. Its failure is not an error. */
  async exec(command: string | string[], options: CommandOptions = {}): Promise<Exec> {
    return (await this.begin(command, longestWaitS, options)).wait();
  }

  /** Start a command, to follow its output or to leave it running. */
  spawn(command: string | string[], options: SpawnOptions = {}): Promise<Command> {
    return this.begin(command, 0, options);
  }

  /** Read a whole file of the guest into memory. */
  async readFile(path: string): Promise<Buffer> {
    return (await this.api.transport.fetch({ verb: 'GET', path: `${this.path}/files`, query: { path } })).body;
  }

  /** Read a file of the guest piece by piece. */
  streamFile(path: string): AsyncGenerator<Buffer, void> {
    return this.api.transport.stream({ verb: 'GET', path: `${this.path}/files`, query: { path } });
  }

  /** Copy a file from the guest to a local path. */
  download(path: string, local: string): Promise<void> {
    return save(this.streamFile(path), local);
  }

  /**
   * Write text, bytes or a stream to a file in the guest.
   * A stream or another iterable is sent as it comes, and so gets only one try.
   */
  writeFile(path: string, content: Source, options: { mode?: string } = {}): Promise<FileWritten> {
    return this.put(path, contentOf(content), options.mode);
  }

  /** Copy a local file to the guest. */
  async upload(local: string, path: string, options: { mode?: string } = {}): Promise<FileWritten> {
    return this.put(path, await contentOfFile(local), options.mode);
  }

  /** Copy a local folder's contents into a folder of the guest, which is created or added to. */
  async uploadDir(local: string, path: string, options: FolderOptions = {}): Promise<ArchiveWritten> {
    // A program that copies no folder does not load the tar library.
    const { contentOfFolder } = await import('./pack.js');
    const content = await contentOfFolder(local, options);
    return this.api.json({ verb: 'PUT', path: `${this.path}/archive`, query: { path }, content });
  }

  /** Copy the contents of a folder of the guest into a local folder, which is created or added to. */
  async downloadDir(path: string, local: string, options: FolderOptions = {}): Promise<ArchiveWritten> {
    const { unpack } = await import('./unpack.js');
    const totals = { total_entries: 0, total_bytes: 0 };
    let mode = 0;
    const request = { verb: 'GET', path: `${this.path}/archive`, query: { path } };
    const pieces = this.api.transport.stream(request, ({ headers }) => {
      mode = parseInt(String(headers['screenhost-archive-mode'] ?? 0), 8);
      totals.total_entries = Number(headers['screenhost-archive-entries'] ?? 0);
      totals.total_bytes = Number(headers['screenhost-archive-bytes'] ?? 0);
    });
    const report = (done: Omit<ArchiveWritten, 'path'>) => options.progress?.({ ...done, ...totals });
    return unpack(pieces, resolve(local), () => mode, report);
  }

  /** Listen on 127.0.0.1, and carry each connection to a port of the guest. */
  async forward(port: number, options: ForwardOptions = {}): Promise<Forward> {
    if (!Number.isInteger(port) || port < 1 || port > 65535) throw new RangeError('A port must be from 1 to 65535.');
    // This needs the same permission, so a wrong key fails here and not at the first connection.
    await this.ports();
    const request = { verb: 'GET', path: `${this.path}/tunnel/${port}`, query: { half_close: true } };
    return Forward.listen(this.api.transport.endpoint(request), options);
  }

  protected adopt(operation: Operation): Screen {
    return new Screen(this.api, operation.screen_id, true);
  }

  private put(path: string, content: Content, mode?: string): Promise<FileWritten> {
    return this.api.json({ verb: 'PUT', path: `${this.path}/files`, query: { path, mode }, content });
  }

  private async begin(command: string | string[], waitS: number, options: SpawnOptions): Promise<Command> {
    const program = typeof command === 'string' ? { command } : { argv: command };
    return new Command(this, await this.startExec({ ...options, ...program, wait_s: waitS, max_bytes: outputBytes }));
  }

  private async leave(): Promise<void> {
    try {
      if (this.owned) await this.delete();
    } catch (error) {
      if (!(error instanceof ScreenhostError && error.code === 'SCREEN_NOT_FOUND')) throw error;
    }
  }
}
