import { change, get } from '../api/client';
import type { Exec, Me, Page, Screen } from '../api/types';
import { usePoll } from '../api/usePoll';
import { fromNow, span } from '../lib/format';
import { useTask } from '../lib/useTask';
import { Button } from '../ui/Button';
import { FormDialog } from '../ui/Dialog';
import { Icon } from '../ui/Icon';
import { Problem } from '../ui/Notice';

function Command({ screenId, exec }: { screenId: string; exec: Exec }) {
  const task = useTask();
  const path = `/screens/${screenId}/exec/${exec.id}`;
  // The button stays busy for as long as the command takes to end.
  const stop = async () => {
    await change('POST', `${path}/kill`);
    // Only its owner can follow a person's terminal.
    if (!exec.private_to) await get(`${path}?wait_s=15&max_bytes=1`);
  };
  return (
    <li>
      <div>
        <code>{exec.command || (exec.tty ? 'A terminal' : exec.id)}</code>
        <small>Started {fromNow(exec.started_at)}</small>
        <Problem error={task.error} />
      </div>
      <Button busy={task.busy} onClick={() => task.run(stop)}>
        Stop
      </Button>
    </li>
  );
}

export function TakeControl({ screen, me, onClose }: { screen: Screen; me: Me; onClose: () => void }) {
  const { data, error } = usePoll((signal) => get<Page<Exec>>(`/screens/${screen.id}/exec`, signal), 1500);
  return (
    <FormDialog
      title={`Take control of ${screen.name}?`}
      action="Take control"
      onSubmit={() => change('POST', `/screens/${screen.id}/control`)}
      onClose={onClose}
    >
      <ul class="points">
        <li>
          <Icon name="lock" />
          <p>
            <strong>Agents are locked out.</strong> Their calls can neither see nor change this screen, and nothing that
            you type is stored.
          </p>
        </li>
        <li>
          <Icon name="clock" />
          <p>
            <strong>It lasts until you release it,</strong> or for {span(me.limits.control_idle_s)} after your last
            input.
          </p>
        </li>
        <li>
          <Icon name="terminal" />
          <p>
            <strong>Programs on the screen keep running,</strong> and can see what you do. That includes an agent that
            runs inside it.
          </p>
        </li>
      </ul>
      <section>
        <h3>Commands still running</h3>
        {data?.data.length ? (
          <ul class="item-list">
            {data.data.map((exec) => (
              <Command key={exec.id} screenId={screen.id} exec={exec} />
            ))}
          </ul>
        ) : (
          !error && <p class="muted">{data ? 'None.' : 'Checking…'}</p>
        )}
        <Problem error={error} />
      </section>
    </FormDialog>
  );
}
