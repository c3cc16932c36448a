import { useState } from 'preact/hooks';
import { call, getAll, session } from '../api/client';
import type { Me, Screen } from '../api/types';
import { span } from '../lib/format';
import { release } from '../screen/release';
import { Button } from '../ui/Button';
import { FormDialog } from '../ui/Dialog';
import { Choice } from '../ui/Field';
import { toastError } from '../ui/Toasts';

const signOut = () => call('DELETE', '/session').then(() => session.set(null));

/** A hold belongs to the person and outlasts their session, so signing out offers to end it. */
export function SignOut({ me }: { me: Me }) {
  const [held, setHeld] = useState<Screen[]>([]);

  const begin = async () => {
    // A list that cannot be read must not keep anyone signed in.
    const screens = await getAll<Screen>('/screens', {}).catch(() => []);
    const mine = screens.filter((screen) => screen.control.held_by?.id === me.user.id);
    if (mine.length > 0) setHeld(mine);
    else await signOut();
  };
  const finish = async (form: FormData) => {
    await Promise.all(held.filter(({ id }) => form.has(id)).map(({ id }) => release(id)));
    await signOut();
  };

  return (
    <>
      <Button look="quiet" icon="signOut" label="Sign out" onClick={() => void begin().catch(toastError)} />
      {held.length > 0 && (
        <FormDialog title="You still have control" action="Sign out" onSubmit={finish} onClose={() => setHeld([])}>
          <p>
            Agents stay locked out of a screen that you do not release, until {span(me.limits.control_idle_s)} after
            your last input.
          </p>
          {held.map(({ id, name }) => (
            <Choice key={id} type="checkbox" name={id} label={`Release ${name}`} defaultChecked />
          ))}
        </FormDialog>
      )}
    </>
  );
}
