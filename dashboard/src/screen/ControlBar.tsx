import { useEffect, useRef, useState } from 'preact/hooks';
import { change } from '../api/client';
import { useSecondsUntil } from '../api/clock';
import type { Me, Screen } from '../api/types';
import { span } from '../lib/format';
import { useTask } from '../lib/useTask';
import { isSaving } from '../screens/states';
import { Button } from '../ui/Button';
import { Icon } from '../ui/Icon';
import { toast, toastError } from '../ui/Toasts';
import { release } from './release';
import { TakeControl } from './TakeControl';

const warningSeconds = 60;

function Countdown({ until, onKeep }: { until: string; onKeep: () => void }) {
  const seconds = useSecondsUntil(until);
  if (seconds > warningSeconds) return null;
  return (
    <div class="countdown">
      <Icon name="clock" />
      <span>
        <span role="alert">Without input, control ends in</span> <strong role="timer">{seconds} s</strong>
      </span>
      <Button onClick={onKeep}>Keep control</Button>
    </div>
  );
}

interface Props {
  screen: Screen;
  me: Me;
  live: boolean;
  onKept: () => void;
}

export function ControlBar({ screen, me, live, onKept }: Props) {
  const [confirming, setConfirming] = useState(false);
  const releasing = useTask();
  const { held_by: holder, releases_at: releasesAt } = screen.control;
  const mine = holder?.id === me.user.id;
  const path = `/screens/${screen.id}/control`;
  const lockedOut = `Agents are locked out${mine ? ` until you release it, or are idle for ${span(me.limits.control_idle_s)}` : ''}`;

  // Whether it was released or ran out, the person must know that their keys no longer arrive.
  const wasMine = useRef(mine);
  useEffect(() => {
    if (wasMine.current && !mine) toast({ text: 'You no longer have control' });
    wasMine.current = mine;
  }, [mine]);

  return (
    <>
      <div class="who" role="status">
        {holder ? (
          <>
            <Icon name={mine ? 'pointer' : 'person'} />
            <strong class="truncate">{mine ? 'You have control' : `${holder.name} has control`}</strong>
            <span class="muted roomy">
              {mine && releasing.busy ? 'Waiting for your last input to reach the screen' : lockedOut}
            </span>
          </>
        ) : (
          <>
            <span class={`badge dotted ${live ? 'good' : ''}`}>{live ? 'Live' : 'Offline'}</span>
            {live && <span class="muted">Agents can act</span>}
          </>
        )}
      </div>
      {screen.viewers > 0 && (
        <span class="row muted roomy">
          <Icon name="eye" />
          {screen.viewers} watching
        </span>
      )}
      {mine ? (
        <Button
          look="primary"
          busy={releasing.busy}
          onClick={() => releasing.run(() => release(screen.id).catch(toastError))}
        >
          {releasing.busy ? 'Releasing…' : 'Release'}
        </Button>
      ) : (
        <Button
          look="primary"
          icon="pointer"
          disabled={screen.state !== 'running' || isSaving(screen)}
          onClick={() => setConfirming(true)}
        >
          Take control
        </Button>
      )}
      {mine && releasesAt && (
        <Countdown until={releasesAt} onKeep={() => void change('POST', path).then(onKept, toastError)} />
      )}
      {confirming && !mine && <TakeControl screen={screen} me={me} onClose={() => setConfirming(false)} />}
    </>
  );
}
