import { change } from '../api/client';
import type { Port } from '../api/types';
import { textOf } from '../lib/form';
import { FormDialog } from '../ui/Dialog';
import { Choice, Field } from '../ui/Field';

export function OpenPort({ screenId, ports, onClose }: { screenId: string; ports: Port[]; onClose: () => void }) {
  const open = async (form: FormData) => {
    const number = Number(textOf(form, 'port'));
    const access = textOf(form, 'access');
    if (ports.some((other) => other.port === number && other.access !== access))
      throw new Error(`Port ${number} is open already. To change who gets in, close it first.`);
    await change('PUT', `/screens/${screenId}/ports/${number}`, { access });
  };
  return (
    <FormDialog title="Open a port" action="Open port" onSubmit={open} onClose={onClose}>
      <Field label="Port" hint="The port that a web server in the guest listens on, such as 3000.">
        <input name="port" type="number" min={1} max={65535} required autofocus />
      </Field>
      <fieldset class="columns">
        <legend>Who gets in</legend>
        <Choice
          type="radio"
          name="access"
          value="link"
          label="Anyone with the link"
          hint="For a browser. It asks for no sign-in."
          defaultChecked
        />
        <Choice
          type="radio"
          name="access"
          value="token"
          label="Only with a token"
          hint="For a program, which sends it in a header."
        />
      </fieldset>
    </FormDialog>
  );
}
