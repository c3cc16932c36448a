import { get } from '../api/client';
import type { Operation, Screen, State } from '../api/types';
import { usePoll } from '../api/usePoll';
import { capitalized } from '../lib/format';

const tones: Partial<Record<State, string>> = { running: 'good', failed: 'bad', stopped: '', deleted: '' };

export function StateBadge({ state }: { state: State }) {
  return <span class={`badge dotted ${tones[state] ?? 'warn'}`}>{capitalized(state)}</span>;
}

/** A reason is a code, such as `stopped_by_user`. */
export function Reason({ screen: { state_reason: reason } }: { screen: Screen }) {
  return reason ? <p>{capitalized(reason.replaceAll('_', ' '))}</p> : null;
}

export function Labels({ screen }: { screen: Screen }) {
  return (
    <>
      {Object.entries(screen.labels).map(([key, value]) => (
        <span key={key} class="tag truncate">
          {value ? `${key}:${value}` : key}
        </span>
      ))}
    </>
  );
}

/** Give it the operation's id as its key. */
export function Progress({ operationId }: { operationId: string }) {
  const { data } = usePoll((signal) => get<Operation>(`/operations/${operationId}`, signal), 1500);
  const text = capitalized(data?.progress ?? 'working');
  return (
    <div class="progress">
      <span role="progressbar" aria-label={text} />
      {text}…
    </div>
  );
}
