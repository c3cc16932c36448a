import { longestWaitS } from './api.js';
import type { ScreenCalls } from './calls.js';
import type { Exec, KillExecParams, StartExecParams } from './types.js';

/** All that the server keeps of a stream. */
export const outputBytes = 1 << 20;

export type CommandOptions = Pick<StartExecParams, 'cwd' | 'env' | 'stdin' | 'timeout_s' | 'secrets'>;
export type SpawnOptions = CommandOptions & Pick<StartExecParams, 'stdin_open' | 'tty'>;

export interface Output {
  stream: 'stdout' | 'stderr';
  text: string;
}

/** A command that has been started. Iterate over it for its output, as it comes. */
export class Command implements AsyncIterable<Output> {
  readonly id: string;
  /** The latest reply. Once the output has ended, it has the `exit_code`. */
  state: Exec;
  /** Whether iterating fell so far behind that the server dropped some output. */
  outputDropped = false;

  constructor(
    private readonly screen: ScreenCalls,
    private readonly started: Exec,
  ) {
    this.id = started.id;
    this.state = started;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Output, void> {
    let state = this.started;
    for (;;) {
      this.outputDropped ||= state.output_dropped;
      if (state.stdout) yield { stream: 'stdout', text: state.stdout };
      if (state.stderr) yield { stream: 'stderr', text: state.stderr };
      const behind = state.stdout_next < state.stdout_bytes || state.stderr_next < state.stderr_bytes;
      if (state.status !== 'running' && !behind) return;
      state = this.state = await this.screen.getExec(this.id, {
        until: 'output',
        wait_s: longestWaitS,
        max_bytes: outputBytes,
        stdout_from: state.stdout_next,
        stderr_from: state.stderr_next,
      });
    }
  }

  /** Wait for the command to end. The reply has the last 1 MiB of each stream. */
  async wait(): Promise<Exec> {
    let state = this.started;
    while (state.status === 'running') {
      state = this.state = await this.screen.getExec(this.id, { wait_s: longestWaitS, max_bytes: outputBytes });
    }
    return state;
  }

  /** Send a signal to the command's process group. */
  async kill(signal: KillExecParams['signal'] = 'TERM'): Promise<void> {
    this.state = await this.screen.killExec(this.id, { signal });
  }
}
