import { ApiError, change, get } from '../api/client';
import type { Operation, Screen } from '../api/types';
import { sleep } from '../lib/loop';
import { toast } from '../ui/Toasts';

/** Polls, since a long poll for each operation would use up the browser's connections. */
async function finished(operation: Operation): Promise<void> {
  while (!operation.done_at) {
    await sleep(700);
    operation = await get<Operation>(`/operations/${operation.id}`);
  }
  if (operation.error) throw new ApiError(operation.error);
}

export const power = (screen: Screen, verb: 'start' | 'stop' | 'restart' | 'restore'): Promise<Operation> =>
  change('POST', `/screens/${screen.id}/${verb}`);

export async function restore(screen: Screen): Promise<void> {
  await finished(await power(screen, 'restore'));
  // A screen comes back stopped, and Undo should leave it as it was.
  if (screen.state === 'running') await power(screen, 'start');
  toast({ text: `Restored ${screen.name}` });
}

export async function remove(screen: Screen, restorable: boolean): Promise<void> {
  const operation = await change<Operation>('DELETE', `/screens/${screen.id}`);
  const undo = () => finished(operation).then(() => restore(screen));
  toast({ text: `Deleted ${screen.name}`, undo: restorable ? undo : undefined });
}
