import { useEffect, useRef, useState } from 'preact/hooks';
import { call, get } from '../api/client';
import type { Exec, Page } from '../api/types';
import { usePoll } from '../api/usePoll';

export interface Tab {
  exec: Exec;
  name: string;
  /** How much the command had written before this page knew of it. */
  oldBytes: number;
  ended: boolean;
}

interface Terminals {
  /** Undefined until the server has listed them. */
  tabs?: Tab[];
  error?: unknown;
  /** Gives the new command's id. */
  start: () => Promise<string>;
  markEnded: (id: string) => void;
  /** Kills the command, unless it has ended. */
  close: (tab: Tab) => Promise<void>;
}

/** A person's terminals on a screen, including those from other windows. One that has ended stays until it is closed. */
export function useTerminals(screenId: string, userId: string): Terminals {
  const path = `/screens/${screenId}/exec`;
  const [tabs, setTabs] = useState<Tab[]>();
  // The server goes on listing a closed terminal until its command has ended.
  const seen = useRef(new Set<string>());
  const add = (execs: Exec[], oldBytes: (exec: Exec) => number) => {
    const added = execs
      .filter(({ id }) => !seen.current.has(id))
      .map((exec) => {
        seen.current.add(exec.id);
        return { exec, name: `Terminal ${seen.current.size}`, oldBytes: oldBytes(exec), ended: false };
      });
    setTabs((known = []) => [...known, ...added]);
  };

  const { data, error } = usePoll((signal) => get<Page<Exec>>(path, signal), 5000);
  useEffect(() => {
    const own = data?.data.filter((exec) => exec.tty && exec.private_to === userId);
    if (own) add(own.reverse(), (exec) => exec.stdout_bytes);
  }, [data]);

  return {
    tabs,
    error,
    start: async () => {
      const exec = await call<Exec>('POST', path, { body: { tty: {} } });
      add([exec], () => 0);
      return exec.id;
    },
    markEnded: (id) => setTabs((known) => known?.map((tab) => (tab.exec.id === id ? { ...tab, ended: true } : tab))),
    close: async ({ exec: { id }, ended }) => {
      if (!ended) await call('POST', `${path}/${id}/kill`);
      setTabs((known) => known?.filter((tab) => tab.exec.id !== id));
    },
  };
}
