import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { getAll } from '../api/client';
import type { HistoryRow, Screen } from '../api/types';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Loading, Notice } from '../ui/Notice';
import { RowText } from './RowText';
import { Shot } from './Shot';
import { stepsOf, type Group, type Step } from './steps';

const stepMs = 1200;

export interface ReplayStart {
  group: Group;
  /** Without one, the run plays from its start. */
  rowId?: string;
}

function Player({ screenId, steps, rowId }: { screenId: string; steps: Step[]; rowId?: string }) {
  const [index, setIndex] = useState(() =>
    Math.max(
      0,
      steps.findIndex((step) => step.row.id === rowId),
    ),
  );
  const [wantsPlay, setWantsPlay] = useState(rowId === undefined);
  const last = steps.length - 1;
  const playing = wantsPlay && index < last;
  const goTo = (wanted: number) => {
    setWantsPlay(false);
    setIndex(Math.min(last, Math.max(0, wanted)));
  };

  useEffect(() => {
    if (!playing) return;
    const timer = setTimeout(() => setIndex(index + 1), stepMs);
    return () => clearTimeout(timer);
  }, [playing, index]);

  // A plain effect runs late, and a quick second press would step from the old place.
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') return;
      event.preventDefault();
      goTo(index + (event.key === 'ArrowLeft' ? -1 : 1));
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [index]);

  const step = steps[index];
  if (!step) return <Notice icon="clock" title="This run is no longer in history" />;
  const earlier = steps.slice(0, index).findLast(({ picture }) => picture)?.picture;
  const picture = step.picture ?? (earlier && { ...earlier, marks: [] });
  return (
    <div class="replay">
      <div class="frame">
        {picture ? (
          <Shot screenId={screenId} picture={picture} />
        ) : (
          <Notice icon="image" title="No screenshot up to this step" />
        )}
      </div>
      <div class="step">
        <RowText row={step.row} />
        {!step.picture && picture && <p class="muted">The picture is from an earlier step.</p>}
        {step.row.params && Object.keys(step.row.params).length > 0 && (
          <pre tabIndex={0}>{JSON.stringify(step.row.params, null, 2)}</pre>
        )}
      </div>
      <div class="row transport">
        <Button icon="previous" label="Previous step" onClick={() => goTo(index - 1)} />
        <Button
          look="primary"
          icon={playing ? 'pause' : 'play'}
          label={playing ? 'Pause' : 'Play'}
          onClick={() => {
            if (index === last) setIndex(0);
            setWantsPlay(!playing);
          }}
        />
        <Button icon="next" label="Next step" onClick={() => goTo(index + 1)} />
        <input
          type="range"
          aria-label="Step"
          min={0}
          max={last}
          value={index}
          onInput={(event) => goTo(event.currentTarget.valueAsNumber)}
        />
        <span class="muted">
          {index + 1} of {steps.length}
        </span>
      </div>
    </div>
  );
}

export function Replay({ screen, start, onClose }: { screen: Screen; start: ReplayStart; onClose: () => void }) {
  const { run } = start.group;
  const [steps, setSteps] = useState(run === null ? [...start.group.steps].reverse() : undefined);
  const [error, setError] = useState<unknown>();

  // The timeline may hold only the end of a run.
  useEffect(() => {
    if (run === null) return;
    const stop = new AbortController();
    getAll<HistoryRow>(`/screens/${screen.id}/history`, { run }, stop.signal).then(
      (rows) => setSteps(stepsOf(rows.reverse(), screen.screenshot_default)),
      setError,
    );
    return () => stop.abort();
  }, [run]);

  return (
    <Dialog title={run === null ? 'Replay' : `Replay of ${run}`} wide onClose={onClose}>
      {steps ? <Player screenId={screen.id} steps={steps} rowId={start.rowId} /> : <Loading error={error} />}
    </Dialog>
  );
}
