import { useState } from 'preact/hooks';
import { get } from '../api/client';
import type { Page, Port } from '../api/types';
import { usePoll } from '../api/usePoll';
import { Banner } from '../dock/Banner';
import { DockHeader } from '../dock/DockHeader';
import type { ToolProps } from '../dock/tools';
import { Button } from '../ui/Button';
import { Loading, Notice } from '../ui/Notice';
import { OpenPort } from './OpenPort';
import { PortRow } from './PortRow';

export function Ports({ screen, obstacle, frame }: ToolProps) {
  const { data: page, error } = usePoll((signal) => get<Page<Port>>(`/screens/${screen.id}/ports`, signal), 3000);
  const [opening, setOpening] = useState(false);
  // A port cannot tell who is calling, so it also shuts out the person who has control.
  const silence = obstacle ?? (screen.control.held ? 'You have control' : undefined);
  return (
    <>
      <DockHeader frame={frame}>
        <h2>Ports</h2>
        <Button look="quiet" icon="plus" onClick={() => setOpening(true)}>
          Open a port
        </Button>
      </DockHeader>
      {silence && (
        <Banner icon="lock" warn>
          {silence}, so no port answers.
        </Banner>
      )}
      {!page ? (
        <Loading error={error} />
      ) : page.data.length === 0 ? (
        <Notice icon="globe" title="No open ports">
          <p>Open one to use a web app that runs in the guest from your own browser.</p>
        </Notice>
      ) : (
        <div class="entries">
          <ul>
            {page.data.map((port) => (
              <PortRow key={port.url} port={port} />
            ))}
          </ul>
        </div>
      )}
      {opening && <OpenPort screenId={screen.id} ports={page?.data ?? []} onClose={() => setOpening(false)} />}
    </>
  );
}
