import { useState } from 'preact/hooks';
import { getFirst } from '../api/client';
import type { Me, Screen } from '../api/types';
import { usePoll } from '../api/usePoll';
import { fromNow, plural } from '../lib/format';
import { useTask } from '../lib/useTask';
import { Button } from '../ui/Button';
import { Dialog, FormDialog } from '../ui/Dialog';
import { Loading, Notice, Problem } from '../ui/Notice';
import { purge, restore } from './power';
import { pageSize } from './useScreenPage';

function Deleted({ screen }: { screen: Screen }) {
  const task = useTask();
  const [erasing, setErasing] = useState(false);
  return (
    <li>
      <div>
        <strong>{screen.name}</strong>
        {screen.restorable_until && <small>Erased {fromNow(screen.restorable_until)}</small>}
        <Problem error={task.error} />
      </div>
      <div class="row">
        <Button look="quiet" onClick={() => setErasing(true)}>
          Erase
        </Button>
        <Button busy={task.busy} onClick={() => task.run(() => restore(screen))}>
          Restore
        </Button>
      </div>
      {erasing && (
        <FormDialog
          title={`Erase ${screen.name}?`}
          action="Erase for good"
          danger
          onClose={() => setErasing(false)}
          onSubmit={() => purge(screen)}
        >
          <p>Its disk and snapshots are erased now, and it can no longer be restored.</p>
        </FormDialog>
      )}
    </li>
  );
}

export function RecentlyDeleted({ me, onClose }: { me: Me; onClose: () => void }) {
  const [count, setCount] = useState(pageSize);
  const { data: page, error } = usePoll(
    (signal) => getFirst<Screen>(count, '/screens', { state: 'deleted' }, signal),
    2000,
    String(count),
  );
  return (
    <Dialog title="Recently deleted" onClose={onClose}>
      <div class="stack">
        <p class="muted">
          A persistent screen’s disk and snapshots are kept for {plural(me.limits.keep_deleted_days, 'day')}. It comes
          back stopped, or paused if it was.
        </p>
        {!page ? (
          <Loading error={error} />
        ) : page.data.length === 0 ? (
          <Notice icon="trash" title="Nothing to restore" />
        ) : (
          <ul class="item-list">
            {page.data.map((screen) => (
              <Deleted key={screen.id} screen={screen} />
            ))}
          </ul>
        )}
        {page?.next && (
          <Button busy={page.data.length < count} onClick={() => setCount(page.data.length + pageSize)}>
            Show older
          </Button>
        )}
      </div>
    </Dialog>
  );
}
