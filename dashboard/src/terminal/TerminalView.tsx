import { useEffect, useRef } from 'preact/hooks';
import type { Exec } from '../api/types';
import { Banner } from '../dock/Banner';
import { isTyping } from '../lib/focus';
import { touchFirst } from '../live/KeyCatcher';
import type { Connection, Ending } from './ExecStream';
import { TerminalKeys } from './TerminalKeys';
import { useTerminal } from './useTerminal';

function endingText({ status, exit_code: code, signal }: Ending): string {
  if (status === 'lost') return 'This terminal was lost, because the screen or its helper stopped or restarted.';
  if (signal !== null) return `This terminal was ended by the signal ${signal}.`;
  return code === null ? 'This terminal has ended.' : `This terminal has ended with exit code ${code}.`;
}

function Status({ connection, obstacle, problem }: { connection: Connection; obstacle?: string; problem?: string }) {
  if (problem) {
    return (
      <Banner icon="alert" warn>
        {problem}
      </Banner>
    );
  }
  if (connection.state === 'ended') return <Banner icon="stop">{endingText(connection.ending)}</Banner>;
  if (obstacle) {
    return (
      <Banner icon="lock" warn>
        {obstacle}, so you cannot type here.
      </Banner>
    );
  }
  if (connection.state === 'open') return null;
  return (
    <Banner icon="busy" warn={connection.state === 'reconnecting'}>
      {connection.state === 'connecting' ? 'Connecting…' : 'Reconnecting. What you type meanwhile is dropped.'}
    </Banner>
  );
}

interface Props {
  exec: Exec;
  oldBytes: number;
  shown: boolean;
  large: boolean;
  obstacle?: string;
  onEnded: () => void;
}

export function TerminalView({ exec, oldBytes, shown, large, obstacle, onEnded }: Props) {
  const surface = useRef<HTMLDivElement>(null);
  const { emulator, connection, problem } = useTerminal(surface, exec, oldBytes, obstacle !== undefined);

  // It takes no keys that are meant for the live view. On a phone the focus would raise the keyboard unasked.
  useEffect(() => {
    if (shown && !touchFirst && !isTyping()) emulator?.focus();
  }, [shown, large, emulator]);

  useEffect(() => {
    if (connection.state === 'ended') onEnded();
  }, [connection.state]);

  return (
    <>
      <div class="terminal-view" data-state={connection.state}>
        <div class="terminal-surface" ref={surface} />
        <Status connection={connection} obstacle={obstacle} problem={problem} />
      </div>
      {emulator && navigator.maxTouchPoints > 0 && <TerminalKeys emulator={emulator} />}
    </>
  );
}
