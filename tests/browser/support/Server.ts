import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { bridgeToHost, inHostNetwork } from './network';

const program = process.env.SCREENHOST_PROGRAM ?? 'build/screenhost';

function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? filesIn(path) : entry.isFile() ? [path] : [];
  });
}

/** Each run has a network of its own, so this is always free. */
const port = 7070;

/** The real program, on a state folder of its own in which screens start from the shared boot save. */
export class Server {
  readonly url = `http://127.0.0.1:${port}`;
  // Hard links to the image and to the shared saves need their file system.
  private readonly state = mkdtempSync('/var/tmp/screenhost-test-');
  private process?: ChildProcess;
  private closeBridge?: () => Promise<void>;

  /** With `template`, it also has the template "browser" of tests/support/shared_saves.py. */
  constructor({ template = false } = {}) {
    const args = ['-B', '-m', 'tests.support.shared_saves', program, this.state, ...(template ? ['--template'] : [])];
    execFileSync(...inHostNetwork('/usr/bin/python3', args));
  }

  /** Returns the first line that the subcommand prints. */
  run(args: string[], input = ''): string {
    const output = execFileSync(program, [...args, '--state', this.state], { input, encoding: 'utf8', stdio: 'pipe' });
    return output.split('\n')[0] ?? '';
  }

  /** With more flags for `serve`. */
  async start(...flags: string[]): Promise<void> {
    if (this.process) return;
    const logPath = join(this.state, 'server.log');
    const log = openSync(logPath, 'a');
    const args = ['serve', '--state', this.state, '--egress', 'none', '--listen', '127.0.0.1:0', ...flags];
    // A pool would prepare VMs that no test uses, and the VMs of other tests count as promised memory.
    const env = { SCREENHOST_POOL: '0', SCREENHOST_MEMORY_OVERCOMMIT: '2', ...process.env };
    const child = spawn(...inHostNetwork(program, args), { stdio: ['ignore', 'pipe', log], env });
    closeSync(log);
    this.process = child;
    child.on('exit', () => (this.process = undefined));
    const hostPort = await new Promise<string>((resolve, reject) => {
      if (child.stdout)
        createInterface(child.stdout).once('line', (line) => resolve(line.slice(line.lastIndexOf(':') + 1)));
      child.once('exit', () => reject(new Error(`The server ended: ${readFileSync(logPath, 'utf8')}`)));
    });
    await this.closeBridge?.();
    this.closeBridge = await bridgeToHost(port, hostPort);
  }

  async stop(): Promise<void> {
    if (this.process?.kill()) await once(this.process, 'exit');
    await this.closeBridge?.();
    this.closeBridge = undefined;
  }

  /** Among all that the server wrote, its log included, but not the guests' disks and memory. */
  filesContaining(text: string): string[] {
    return filesIn(this.state).filter((path) => !/\.qcow2$|\/memory-/.test(path) && readFileSync(path).includes(text));
  }

  removeState(): void {
    rmSync(this.state, { recursive: true, force: true });
  }
}
