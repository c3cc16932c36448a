import { useState } from 'preact/hooks';
import { change } from '../api/client';
import { serverNow } from '../api/clock';
import type { Key, Screen } from '../api/types';
import { textOf } from '../lib/form';
import { chosenScreens, ScreenChoices } from '../screens/ScreenChoices';
import { Button } from '../ui/Button';
import { Code } from '../ui/Code';
import { Dialog, FormDialog } from '../ui/Dialog';
import { Choice, Field } from '../ui/Field';

const permissions = {
  read: 'Status, screenshots, history',
  control: 'Mouse, keyboard, clipboard',
  exec: 'Commands, terminals, files',
  power: 'Create, start, stop, save, delete',
  network: 'Ports and tunnels to any service in the guest',
};
const lifetimeDays = { Never: 0, 'In a day': 1, 'In 7 days': 7, 'In 30 days': 30, 'In 90 days': 90, 'In a year': 365 };

interface Props {
  screens: Screen[];
  onCreated: (key: Key) => void;
  onClose: () => void;
}

export function CreateKey({ screens, onCreated, onClose }: Props) {
  const [limited, setLimited] = useState(false);
  const create = async (form: FormData) => {
    if (!form.has('permission')) throw new Error('Choose at least one permission.');
    const days = Number(textOf(form, 'days'));
    const key = await change<Key>('POST', '/keys', {
      name: textOf(form, 'name').trim(),
      permissions: form.getAll('permission'),
      screen_ids: limited ? chosenScreens(form) : null,
      expires_at: days ? new Date(serverNow() + days * 86_400_000).toISOString() : null,
    });
    onCreated(key);
  };
  return (
    <FormDialog title="New API key" action="Create key" onSubmit={create} onClose={onClose}>
      <Field label="Name" hint="History shows it beside each call.">
        <input name="name" maxLength={100} autocomplete="off" required autofocus />
      </Field>
      <fieldset class="columns">
        <legend>Permissions</legend>
        {Object.entries(permissions).map(([name, hint]) => (
          <Choice
            key={name}
            type="checkbox"
            name="permission"
            value={name}
            label={name}
            hint={hint}
            defaultChecked={name !== 'power' && name !== 'network'}
          />
        ))}
      </fieldset>
      <div class="columns">
        <Field label="Screens">
          <select onChange={(event) => setLimited(event.currentTarget.selectedIndex === 1)}>
            <option>All screens</option>
            <option disabled={screens.length === 0}>Only some</option>
          </select>
        </Field>
        <Field label="Expires">
          <select name="days">
            {Object.entries(lifetimeDays).map(([label, days]) => (
              <option key={label} value={days}>
                {label}
              </option>
            ))}
          </select>
        </Field>
      </div>
      {limited && <ScreenChoices legend="The key can reach" screens={screens} />}
    </FormDialog>
  );
}

export function NewSecret({ apiKey, onClose }: { apiKey: Key; onClose: () => void }) {
  return (
    <Dialog title="Copy your key" onClose={onClose}>
      <div class="stack">
        <p>
          This is the only time that the key for <strong>{apiKey.name}</strong> is shown. If you lose it, revoke it and
          make another.
        </p>
        <Code text={apiKey.secret ?? ''} label="the key" />
        <footer>
          <Button look="primary" onClick={onClose}>
            Done
          </Button>
        </footer>
      </div>
    </Dialog>
  );
}
