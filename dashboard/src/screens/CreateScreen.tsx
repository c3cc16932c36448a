import { useState } from 'preact/hooks';
import { change } from '../api/client';
import { textOf } from '../lib/form';
import { FormDialog } from '../ui/Dialog';
import { Choice, Field } from '../ui/Field';

const desktops = ['1920x1080', '1440x900', '1280x800', '1280x720', '1024x768', '2560x1440'];
const lifetimes = {
  'When I delete it': '',
  'In an hour': 3600,
  'In 8 hours': 28800,
  'In a day': 86400,
  'In a week': 604800,
};

function parseLabels(text: string): Record<string, string> {
  const pairs = text.split(',').filter((pair) => pair.trim());
  return Object.fromEntries(
    pairs.map((pair) => {
      const [key = '', ...value] = pair.split(':');
      return [key.trim(), value.join(':').trim()];
    }),
  );
}

function create(form: FormData) {
  // What is left empty is left to the server's defaults.
  const text = (name: string) => textOf(form, name).trim() || undefined;
  const number = (name: string) => (text(name) ? Number(text(name)) : undefined);
  return change('POST', '/screens', {
    name: text('name'),
    kind: text('kind'),
    ends_in_s: number('ends_in_s'),
    labels: parseLabels(textOf(form, 'labels')),
    desktop: text('desktop'),
    image: text('image'),
    egress: text('egress'),
    resources: { vcpu: number('vcpu'), memory_mb: number('memory_mb'), disk_gb: number('disk_gb') },
  });
}

export function CreateScreen({ onClose }: { onClose: () => void }) {
  const [kind, setKind] = useState('persistent');
  const kindChoice = (value: string) =>
    ({ type: 'radio', name: 'kind', value, checked: kind === value, onChange: () => setKind(value) }) as const;
  return (
    <FormDialog title="New screen" action="Create screen" onSubmit={create} onClose={onClose}>
      <Field label="Name" hint="Optional. Lower-case letters, digits and dashes.">
        <input name="name" pattern="[a-z0-9][a-z0-9\-]{0,62}" autocomplete="off" autocapitalize="off" autofocus />
      </Field>
      <fieldset class="columns">
        <legend>Kind</legend>
        <Choice {...kindChoice('persistent')} label="Persistent" hint="Stays until you delete it." />
        <Choice {...kindChoice('disposable')} label="Disposable" hint="Can end by itself. No undo." />
      </fieldset>
      {kind === 'disposable' && (
        <Field label="Ends">
          <select name="ends_in_s">
            {Object.entries(lifetimes).map(([label, seconds]) => (
              <option key={label} value={seconds}>
                {label}
              </option>
            ))}
          </select>
        </Field>
      )}
      <div class="columns">
        <Field label="Desktop size">
          <select name="desktop">
            {desktops.map((size) => (
              <option key={size}>{size}</option>
            ))}
          </select>
        </Field>
        <Field label="Labels">
          <input name="labels" placeholder="team:qa, job:42" autocomplete="off" autocapitalize="off" />
        </Field>
      </div>
      <details>
        <summary>Machine and network</summary>
        <div class="stack">
          <div class="columns narrow">
            <Field label="vCPUs">
              <input name="vcpu" type="number" min={1} max={64} placeholder="2" />
            </Field>
            <Field label="Memory (MB)">
              <input name="memory_mb" type="number" min={512} placeholder="2048" />
            </Field>
            <Field label="Disk (GB)">
              <input name="disk_gb" type="number" min={1} placeholder="32" />
            </Field>
          </div>
          <Field label="Image">
            <input name="image" placeholder="debian-12-desktop" autocapitalize="off" />
          </Field>
          <Choice type="checkbox" name="egress" value="none" label="No internet access" />
        </div>
      </details>
    </FormDialog>
  );
}
