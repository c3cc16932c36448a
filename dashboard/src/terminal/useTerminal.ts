import type { RefObject } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Exec } from '../api/types';
import { toast } from '../ui/Toasts';
import type { Emulator } from './emulator';
import { ExecStream, type Connection } from './ExecStream';

interface Terminal {
  /** Set once its code has loaded. */
  emulator?: Emulator;
  connection: Connection;
  problem?: string;
}

/** Shows a command's terminal in `surface`. While it is `locked`, nothing is sent to the command. */
export function useTerminal(surface: RefObject<HTMLElement>, exec: Exec, oldBytes: number, locked: boolean): Terminal {
  const [parts, setParts] = useState<{ emulator: Emulator; stream: ExecStream }>();
  const [connection, setConnection] = useState<Connection>({ state: 'connecting' });
  const [problem, setProblem] = useState<string>();
  const isLocked = useRef(locked);
  isLocked.current = locked;

  useEffect(() => {
    const stop = new AbortController();
    const start = ({ Emulator }: typeof import('./emulator')) => {
      const element = surface.current;
      if (!element || stop.signal.aborted) return;
      const stream = new ExecStream(`/screens/${exec.screen_id}/exec/${exec.id}`, oldBytes, {
        onOutput: (output) => emulator.write(output),
        onConnection: setConnection,
        onRefusal: ({ code, message }) => {
          // The terminal's own banner tells of a screen that stops or pauses.
          if (code !== 'SCREEN_NOT_RUNNING')
            toast({ text: `Some input did not reach the terminal. ${message}`, tone: 'warn' });
        },
      });
      const emulator: Emulator = new Emulator(element, {
        onInput: (bytes) => isLocked.current || stream.write(bytes),
        onSize: (size) => isLocked.current || stream.resize(size),
        onLeave: () => element.closest('.dock')?.querySelector<HTMLElement>('[aria-pressed=true]')?.focus(),
      });
      stop.signal.addEventListener('abort', () => emulator.dispose());
      setParts({ emulator, stream });
      void stream.follow(stop.signal);
    };
    // A browser remembers that a module failed to load, so only a reload tries again.
    import('./emulator.js').then(start, () => setProblem('The terminal could not be loaded. Reload the page.'));
    return () => stop.abort();
  }, [exec.id]);

  // The size may have changed while it could not be sent.
  const writable = connection.state === 'open' && !locked;
  useEffect(() => {
    if (writable) parts?.stream.resize(parts.emulator.size);
  }, [parts, writable]);

  return { emulator: parts?.emulator, connection, problem };
}
