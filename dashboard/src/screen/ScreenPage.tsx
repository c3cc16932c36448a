import { get, hasStatus, isUnavailable } from '../api/client';
import type { Me, Screen } from '../api/types';
import { useOperation } from '../api/useOperation';
import { usePoll } from '../api/usePoll';
import { Dock } from '../dock/Dock';
import { ToolButtons } from '../dock/ToolButtons';
import type { Tool } from '../dock/tools';
import { Timeline } from '../history/Timeline';
import { useTitle } from '../lib/useTitle';
import { Snapshots } from '../saving/Snapshots';
import { ScreenMenu } from '../screens/ScreenMenu';
import { Labels, StateBadge } from '../screens/Status';
import { Icon } from '../ui/Icon';
import { Loading, Notice } from '../ui/Notice';
import { Facts } from './Facts';
import { HostSilent } from './HostSilent';
import { LastOutcome } from './LastOutcome';
import { LivePanel } from './LivePanel';

function Loaded({ screen, tool, me }: { screen: Screen; tool?: Tool; me: Me }) {
  const operation = useOperation(screen);
  return (
    <main class="screen-page">
      <div class="screen-top">
        <div class="screen-head row">
          <a class="button quiet square" href="#/screens" aria-label="All screens" title="All screens">
            <Icon name="arrowLeft" />
          </a>
          <span class="swatch" data-color={screen.color} />
          <h1 class="truncate">{screen.name}</h1>
          <StateBadge screen={screen} operation={operation} />
          <div class="row labels roomy">
            <Labels screen={screen} />
          </div>
          <ToolButtons screenId={screen.id} open={tool} />
          <ScreenMenu screen={screen} me={me} onDeleted={() => (location.hash = '#/screens')} />
        </div>
        <LastOutcome screen={screen} />
      </div>
      <div class="workspace">
        <LivePanel screen={screen} operation={operation} me={me} />
        <Dock screen={screen} tool={tool} me={me} />
      </div>
      <div class="panels">
        <Snapshots screen={screen} />
        <Timeline screen={screen} />
      </div>
      <Facts screen={screen} />
    </main>
  );
}

export function ScreenPage({ id, tool, me }: { id: string; tool?: Tool; me: Me }) {
  const { data: screen, error } = usePoll((signal) => get<Screen>(`/screens/${id}`, signal), 1000);
  useTitle(screen?.name ?? 'Screen');

  if (hasStatus(error, 404) || screen?.state === 'deleted') {
    return (
      <main class="page">
        <Notice icon="monitor" title="There is no such screen">
          <p>It may have been deleted.</p>
          <a class="button" href="#/screens">
            All screens
          </a>
        </Notice>
      </main>
    );
  }
  // Reading a screen does not ask its guest, so it is the host that has not answered.
  if (isUnavailable(error) && screen?.host !== null) return <HostSilent screen={screen} />;
  if (!screen) {
    return (
      <main class="page">
        <Loading error={error} />
      </main>
    );
  }
  return <Loaded screen={screen} tool={tool} me={me} />;
}
