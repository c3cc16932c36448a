import { useEffect, useState } from 'preact/hooks';
import type { Me } from '../api/types';
import { DockHeader } from '../dock/DockHeader';
import type { ToolProps } from '../dock/tools';
import { useTask } from '../lib/useTask';
import { Button } from '../ui/Button';
import { FormDialog } from '../ui/Dialog';
import { Kept } from '../ui/Kept';
import { Loading, Notice, Problem } from '../ui/Notice';
import { TerminalView } from './TerminalView';
import { useTerminals, type Tab } from './useTerminals';

export function Terminals({ screen, obstacle, frame, me, shown }: ToolProps & { me: Me; shown: boolean }) {
  const { tabs, error, start, markEnded, close } = useTerminals(screen.id, me.user.id);
  const [chosenId, setChosenId] = useState<string>();
  const [closing, setClosing] = useState<Tab | null>(null);
  const starting = useTask();
  const current = tabs?.find((tab) => tab.exec.id === chosenId) ?? tabs?.[0];
  const startOne = () => starting.run(() => start().then(setChosenId));

  // Whoever opens the panel wants a terminal. Closing the last one does not start another.
  useEffect(() => {
    if (shown && tabs?.length === 0 && !obstacle) startOne();
  }, [shown, tabs === undefined]);

  const empty = obstacle ? (
    <Notice icon="lock" title={obstacle}>
      <p>You cannot start a terminal now.</p>
    </Notice>
  ) : (
    <Notice icon={starting.busy ? 'busy' : 'terminal'} title={starting.busy ? 'Starting a terminal' : 'No terminals'} />
  );

  return (
    <>
      <DockHeader frame={frame}>
        <div class="terminal-tabs">
          {tabs?.map((tab) => (
            <div key={tab.exec.id} class="terminal-tab">
              <Button look="quiet" aria-pressed={tab === current} onClick={() => setChosenId(tab.exec.id)}>
                {tab.name}
              </Button>
              <Button
                look="quiet"
                icon="close"
                label={`Close ${tab.name}`}
                blocked={!tab.ended && obstacle !== undefined}
                onClick={() => (tab.ended ? void close(tab) : setClosing(tab))}
              />
            </div>
          ))}
        </div>
        <Button
          look="quiet"
          icon="plus"
          label="New terminal"
          busy={starting.busy}
          blocked={!tabs || obstacle !== undefined}
          onClick={startOne}
        />
      </DockHeader>
      <Problem error={starting.error} />
      {!tabs ? <Loading error={error} /> : tabs.length === 0 && empty}
      {tabs?.map((tab) => (
        <Kept key={tab.exec.id} shown={tab === current}>
          <TerminalView
            exec={tab.exec}
            oldBytes={tab.oldBytes}
            shown={shown && tab === current}
            large={frame.large}
            obstacle={obstacle}
            onEnded={() => markEnded(tab.exec.id)}
          />
        </Kept>
      ))}
      {closing && (
        <FormDialog
          title={`Close ${closing.name}?`}
          action="Close terminal"
          danger
          onSubmit={() => close(closing)}
          onClose={() => setClosing(null)}
        >
          <p>Its shell and the programs that run in it end. To keep them running, hide the panel instead.</p>
        </FormDialog>
      )}
    </>
  );
}
