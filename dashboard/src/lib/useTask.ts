import { useState } from 'preact/hooks';
import { messageOf } from '../api/client';

export interface Task {
  busy: boolean;
  error: string | null;
  run: (work: () => Promise<unknown>) => void;
}

/** The state of work that a form or a button starts. */
export function useTask(): Task {
  const [state, setState] = useState<Omit<Task, 'run'>>({ busy: false, error: null });
  const run = (work: () => Promise<unknown>) => {
    if (state.busy) return;
    setState({ busy: true, error: null });
    work().then(
      () => setState({ busy: false, error: null }),
      (error: unknown) => setState({ busy: false, error: messageOf(error) }),
    );
  };
  return { ...state, run };
}
