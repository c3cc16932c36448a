import { useMemo, useState } from 'preact/hooks';
import type { HistoryRow, Screen } from '../api/types';
import { useTask } from '../lib/useTask';
import { Button } from '../ui/Button';
import { Icon, type IconName } from '../ui/Icon';
import { Loading, Notice, Problem } from '../ui/Notice';
import { Replay, type ReplayStart } from './Replay';
import { RowText } from './RowText';
import { Shot } from './Shot';
import { groupByRun, stepsOf, type Group } from './steps';
import { useHistory } from './useHistory';

/** The first that matches a row's operation, or its kind of event. */
const icons: [RegExp, IconName][] = [
  [/^control\./, 'person'],
  [/Screenshot/, 'image'],
  [/^snapshot\.|Snapshot/, 'camera'],
  [/^template\.|Template/, 'layers'],
  [/^screen\.paused|^pauseScreen/, 'pause'],
  [/^screen\.resumed/, 'play'],
  [/^screen\.reset|^resetScreen/, 'reset'],
  [/^screen\.forked|^forkScreen/, 'fork'],
  [/^screen\.|Screen$/, 'power'],
  [/Exec|Stdin/, 'terminal'],
  [/File/, 'file'],
  [/Archive|makeDir/, 'folder'],
  [/Port|Tunnel|Browser|DevTools/, 'globe'],
  [/Clipboard/, 'paste'],
  [/Viewer/, 'eye'],
  [/Accessibility|listApps/, 'search'],
  [/runPage/, 'link'],
  [/typeText|pressKey/, 'keyboard'],
];

const iconOf = (row: HistoryRow) =>
  icons.find(([pattern]) => pattern.test(row.operation ?? row.kind))?.[1] ?? 'pointer';

function RunGroup({
  screenId,
  group,
  onReplay,
}: {
  screenId: string;
  group: Group;
  onReplay: (start: ReplayStart) => void;
}) {
  return (
    <section class={group.run === null ? '' : 'run'} aria-label={group.run ?? undefined}>
      {group.run !== null && (
        <header>
          <h3 class="truncate">{group.run}</h3>
          <Button look="quiet" icon="play" onClick={() => onReplay({ group })}>
            Replay
          </Button>
        </header>
      )}
      <ol>
        {group.steps.map(({ row, picture }) => (
          <li key={row.id}>
            <button
              class={row.kind.startsWith('control.') ? 'entry hold' : 'entry'}
              onClick={() => onReplay({ group, rowId: row.id })}
            >
              <Icon name={iconOf(row)} />
              <RowText row={row} />
              {picture && <Shot screenId={screenId} picture={picture} />}
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}

export function Timeline({ screen }: { screen: Screen }) {
  const [errorsOnly, setErrorsOnly] = useState(false);
  const [replay, setReplay] = useState<ReplayStart | null>(null);
  const { rows, loadOlder } = useHistory(screen.id, errorsOnly);
  const older = useTask();

  // The screen is read again every second, which should not redraw hundreds of rows.
  const list = useMemo(() => {
    const steps = stepsOf([...(rows ?? [])].reverse(), screen.screenshot_default).reverse();
    return groupByRun(steps).map((group) => (
      <RunGroup key={group.steps.at(-1)?.row.id} screenId={screen.id} group={group} onReplay={setReplay} />
    ));
  }, [rows]);

  return (
    <aside class="card panel timeline" aria-label="History">
      <header>
        <h2>History</h2>
        <Button look="quiet" aria-pressed={errorsOnly} onClick={() => setErrorsOnly(!errorsOnly)}>
          Errors only
        </Button>
      </header>
      <div class="entries">
        {!rows && <Loading />}
        {rows?.length === 0 && <Notice icon="clock" title={errorsOnly ? 'No errors' : 'Nothing yet'} />}
        {list}
        <Problem error={older.error} />
        {loadOlder && (
          <Button busy={older.busy} onClick={() => older.run(loadOlder)}>
            Show older
          </Button>
        )}
      </div>
      {replay && <Replay screen={screen} start={replay} onClose={() => setReplay(null)} />}
    </aside>
  );
}
