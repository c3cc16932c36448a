import { useState } from 'preact/hooks';
import { getAll } from '../api/client';
import type { Me, Screen } from '../api/types';
import { usePoll } from '../api/usePoll';
import { plural } from '../lib/format';
import { useTitle } from '../lib/useTitle';
import { Button } from '../ui/Button';
import { Icon } from '../ui/Icon';
import { Loading, Notice } from '../ui/Notice';
import { CreateScreen } from './CreateScreen';
import { FirstSteps } from './FirstSteps';
import { RecentlyDeleted } from './RecentlyDeleted';
import { ScreenCard } from './ScreenCard';

function matches(screen: Screen, search: string): boolean {
  const labels = Object.entries(screen.labels).map(([key, value]) => `${key}:${value}`);
  const text = [screen.name, screen.state, screen.kind, ...labels].join(' ').toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word) || word === screen.id);
}

export function ScreensPage({ me }: { me: Me }) {
  const { data: screens, error } = usePoll((signal) => getAll<Screen>('/screens', {}, signal), 1500);
  const [search, setSearch] = useState('');
  const [dialog, setDialog] = useState<'create' | 'deleted' | null>(null);
  useTitle('Screens');

  const shown = screens?.filter((screen) => matches(screen, search)) ?? [];
  const running = screens?.filter((screen) => screen.state === 'running').length ?? 0;
  return (
    <main class="page">
      <div class="page-head">
        <div>
          <h1>Screens</h1>
          <p class="muted">
            {screens?.length ? `${plural(screens.length, 'screen')}, ${running} running` : 'Desktops for your agents'}
          </p>
        </div>
        {!!screens?.length && (
          <label class="search">
            <Icon name="search" />
            <input
              type="search"
              aria-label="Search screens"
              placeholder="Search name, label or state"
              value={search}
              onInput={(event) => setSearch(event.currentTarget.value)}
            />
          </label>
        )}
        <Button icon="trash" onClick={() => setDialog('deleted')}>
          <span class="wide-label">Recently deleted</span>
        </Button>
        <Button look="primary" icon="plus" onClick={() => setDialog('create')}>
          New screen
        </Button>
      </div>
      {!screens ? (
        <Loading error={error} />
      ) : screens.length === 0 ? (
        <FirstSteps onCreate={() => setDialog('create')} />
      ) : shown.length === 0 ? (
        <Notice icon="search" title="No screen matches">
          <Button onClick={() => setSearch('')}>Clear the search</Button>
        </Notice>
      ) : (
        <ul class="screen-grid" aria-label="Screens">
          {shown.map((screen) => (
            <ScreenCard key={screen.id} screen={screen} me={me} />
          ))}
        </ul>
      )}
      {dialog === 'create' && <CreateScreen onClose={() => setDialog(null)} />}
      {dialog === 'deleted' && <RecentlyDeleted me={me} onClose={() => setDialog(null)} />}
    </main>
  );
}
