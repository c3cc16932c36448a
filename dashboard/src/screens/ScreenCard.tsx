import type { Me, Screen } from '../api/types';
import { fromNow } from '../lib/format';
import { Button } from '../ui/Button';
import { Icon } from '../ui/Icon';
import { toastError } from '../ui/Toasts';
import { power } from './power';
import { canStart, ScreenMenu } from './ScreenMenu';
import { Labels, Progress, Reason, StateBadge } from './Status';
import { Thumbnail } from './Thumbnail';

function Preview({ screen }: { screen: Screen }) {
  if (screen.state === 'running') return <Thumbnail screen={screen} />;
  if (screen.operation_id) return <Progress key={screen.operation_id} operationId={screen.operation_id} />;
  if (!canStart(screen)) return <Icon name="monitor" />;
  return (
    <>
      {screen.state === 'failed' && <Reason screen={screen} />}
      <Button icon="play" onClick={() => void power(screen, 'start').catch(toastError)}>
        Start
      </Button>
    </>
  );
}

function activity(screen: Screen): string {
  if (screen.ends_at) return `Ends ${fromNow(screen.ends_at)}`;
  return screen.last_action_at ? `Active ${fromNow(screen.last_action_at)}` : `Created ${fromNow(screen.created_at)}`;
}

export function ScreenCard({ screen, me }: { screen: Screen; me: Me }) {
  const holder = screen.control.held_by;
  return (
    <li class="card screen-card">
      <div class="preview">
        <Preview screen={screen} />
        {holder && (
          <span class="badge held">
            <Icon name="person" />
            {holder.id === me.user.id ? 'You have control' : `${holder.name} has control`}
          </span>
        )}
      </div>
      <div class="row">
        <span class="swatch" data-color={screen.color} />
        <a class="truncate" href={`#/screens/${screen.id}`}>
          {screen.name}
        </a>
        <StateBadge state={screen.state} />
        <ScreenMenu screen={screen} me={me} />
      </div>
      <div class="row wrap muted">
        <span>
          {activity(screen)}
          {screen.viewers > 0 && ` · ${screen.viewers} watching`}
        </span>
        <Labels screen={screen} />
      </div>
    </li>
  );
}
