import { call, get, hasStatus, session } from '../api/client';
import type { Me } from '../api/types';
import { textOf } from '../lib/form';
import { span } from '../lib/format';
import { useTask } from '../lib/useTask';
import { useTitle } from '../lib/useTitle';
import { Button } from '../ui/Button';
import { Field } from '../ui/Field';
import { Logo } from '../ui/Logo';
import { Problem } from '../ui/Notice';

async function signIn(form: FormData) {
  try {
    await call('POST', '/session', { body: { name: textOf(form, 'name').trim(), password: textOf(form, 'password') } });
  } catch (error) {
    if (hasStatus(error, 401)) throw new Error('The name or password is wrong.');
    if (hasStatus(error, 429))
      throw new Error(`Too many attempts. Try again in ${span(error.body.retry_after ?? 60)}.`);
    throw error;
  }
  session.set(await get<Me>('/me'));
}

export function SignIn() {
  const task = useTask();
  useTitle('Sign in');
  return (
    <main class="sign-in">
      <Logo />
      <form
        class="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget);
          task.run(() => signIn(form));
        }}
      >
        <div>
          <h1>Sign in</h1>
          <p class="muted">Watch your agents work, and step in when they need you.</p>
        </div>
        <Field label="Name">
          <input name="name" autocomplete="username" autocapitalize="off" spellcheck={false} required autofocus />
        </Field>
        <Field label="Password">
          <input name="password" type="password" autocomplete="current-password" required />
        </Field>
        <Problem error={task.error} />
        <Button type="submit" look="primary" busy={task.busy}>
          Sign in
        </Button>
      </form>
      <p class="muted">
        Accounts are made on the server, with <code>screenhost user create</code>.
      </p>
    </main>
  );
}
