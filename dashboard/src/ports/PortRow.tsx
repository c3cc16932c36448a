import { useState } from 'preact/hooks';
import { change } from '../api/client';
import type { Port } from '../api/types';
import { Button } from '../ui/Button';
import { Code } from '../ui/Code';
import { Dialog, FormDialog } from '../ui/Dialog';
import { Icon } from '../ui/Icon';

function Token({ port: { port, url }, token, onClose }: { port: Port; token: string; onClose: () => void }) {
  return (
    <Dialog title={`The token of port ${port}`} onClose={onClose}>
      <div class="stack">
        <p>
          Send it with each request, in the header <code>Kubi-Port-Token</code>.
        </p>
        <Code text={token} label="the token" />
        <Code text={`curl "${url}/" \\\n  -H "Kubi-Port-Token: ${token}"`} label="the command" />
      </div>
    </Dialog>
  );
}

export function PortRow({ port }: { port: Port }) {
  const [dialog, setDialog] = useState<'token' | 'close' | null>(null);
  const closeDialog = () => setDialog(null);
  const { port: number, url, token } = port;
  return (
    <li class="port">
      <div class="port-name">
        <strong>{number}</strong>
        <span class={`badge ${token ? '' : 'warn'}`}>{token ? 'Needs its token' : 'Anyone with the link gets in'}</span>
      </div>
      <Code text={url} label={`the ${token ? 'URL' : 'link'} of port ${number}`} />
      {token ? (
        <Button look="quiet" icon="key" label={`Show the token of port ${number}`} onClick={() => setDialog('token')} />
      ) : (
        <a
          class="button quiet square"
          href={url}
          target="_blank"
          rel="noopener noreferrer"
          aria-label={`Open port ${number} in a new tab`}
          title="Open in a new tab"
        >
          <Icon name="newTab" />
        </a>
      )}
      <Button look="quiet" icon="trash" label={`Close port ${number}`} onClick={() => setDialog('close')} />
      {dialog === 'token' && token && <Token port={port} token={token} onClose={closeDialog} />}
      {dialog === 'close' && (
        <FormDialog
          title={`Close port ${number}?`}
          action="Close port"
          danger
          onSubmit={() => change('DELETE', `/screens/${port.screen_id}/ports/${number}`)}
          onClose={closeDialog}
        >
          <p>Its connections end. If you open it again, it gets a new {token ? 'URL and token' : 'link'}.</p>
        </FormDialog>
      )}
    </li>
  );
}
