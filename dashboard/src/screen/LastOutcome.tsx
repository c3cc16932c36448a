import { useState } from 'preact/hooks';
import { getFirst } from '../api/client';
import type { Operation, Screen } from '../api/types';
import { usePoll } from '../api/usePoll';
import { capitalized, fromNow } from '../lib/format';
import { Button } from '../ui/Button';
import { Icon } from '../ui/Icon';

/** The error or notice of a screen's latest operation, whoever began it. */
export function LastOutcome({ screen }: { screen: Screen }) {
  const [dismissedId, setDismissedId] = useState<string>();
  const { data } = usePoll(
    (signal) => getFirst<Operation>(1, `/screens/${screen.id}/operations`, {}, signal),
    5000,
    screen.operation_id,
  );
  const operation = data?.data[0];
  const text = operation?.error?.message ?? operation?.notice;
  if (!operation?.done_at || !text || operation.id === dismissedId) return null;

  // The kinds are `screen.VERB` and `template.create`.
  const action = capitalized(operation.kind.replace(/^screen\.|\.create$/, '').replaceAll('_', ' '));
  return (
    <div class={`problem outcome ${operation.error ? '' : 'warn'}`} role="status">
      <Icon name="alert" />
      <p>
        <strong>
          {action} {operation.error ? 'failed' : 'finished'} {fromNow(operation.done_at)}.
        </strong>{' '}
        {text}
      </p>
      <Button look="quiet" icon="close" label="Dismiss" onClick={() => setDismissedId(operation.id)} />
    </div>
  );
}
