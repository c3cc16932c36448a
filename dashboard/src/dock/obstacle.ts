import type { Me, Screen } from '../api/types';

/** Why this person cannot reach into the screen now, as the start of a sentence. */
export function obstacleTo({ state, control: { held_by: holder } }: Screen, me: Me): string | undefined {
  if (state !== 'running') return state === 'paused' ? 'This screen is paused' : 'This screen is not running';
  return holder && holder.id !== me.user.id ? `${holder.name} has control` : undefined;
}
