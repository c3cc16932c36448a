import { change } from '../api/client';
import type { Operation, Screen } from '../api/types';
import { toast } from '../ui/Toasts';
import { announce, finished } from './operations';

export type PowerVerb = 'start' | 'stop' | 'restart' | 'pause';

export async function power(screen: Screen, verb: PowerVerb): Promise<void> {
  announce(await change('POST', `/screens/${screen.id}/${verb}`));
}

export async function restore(screen: Screen): Promise<void> {
  await finished(await change('POST', `/screens/${screen.id}/restore`));
  // A running screen comes back stopped, and Undo should leave it as it was.
  if (screen.state === 'running') await power(screen, 'start');
  toast({ text: `Restored ${screen.name}` });
}

export async function purge(screen: Screen): Promise<void> {
  await finished(await change('POST', `/screens/${screen.id}/purge`));
  toast({ text: `Erased ${screen.name}` });
}

export async function remove(screen: Screen, restorable: boolean): Promise<void> {
  const operation = await change<Operation>('DELETE', `/screens/${screen.id}`);
  const undo = () => finished(operation).then(() => restore(screen));
  toast({ text: `Deleted ${screen.name}`, undo: restorable ? undo : undefined });
}
