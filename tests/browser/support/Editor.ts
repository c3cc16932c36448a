import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type { Agent } from './Agent';
import { eventually } from './eventually';

// The server stores a command's output, so a password must not be in it as it was typed.
const command = 'python3 - text | while read -r line; do base64 -w0 <<<"$line"; echo; done';

/** A full-screen editor in the guest. F12 makes it report its text, and empties it. */
export class Editor {
  private offset = 0;

  private constructor(
    private readonly agent: Agent,
    private readonly execId: string,
  ) {}

  static async open(agent: Agent): Promise<Editor> {
    const stdin = readFileSync('tests/guest/probe.py', 'utf8');
    const { id } = await agent.call<{ id: string }>('POST', '/exec', { command, stdin, wait_s: 0 });
    const editor = new Editor(agent, id);
    await editor.nextReport();
    return editor;
  }

  /** Following a command is allowed while a person has control. */
  async nextReport(): Promise<string> {
    let line = '';
    await eventually('the editor to report', async () => {
      const exec = await this.agent.call<{ status: string; stdout: string; stderr: string; stdout_next: number }>(
        'GET',
        `/exec/${this.execId}?wait_s=5&until=output&stdout_from=${this.offset}`,
      );
      assert.equal(exec.status, 'running', exec.stderr);
      line += exec.stdout;
      this.offset = exec.stdout_next;
      return line.endsWith('\n');
    });
    return (JSON.parse(Buffer.from(line, 'base64').toString()) as { text: string }).text;
  }
}
