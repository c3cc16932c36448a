import { Button } from '../ui/Button';
import { Code } from '../ui/Code';
import { Notice } from '../ui/Notice';

const firstCall = `curl ${location.origin}/v1/screens \\
  -H "Authorization: Bearer $SCREENHOST_KEY" \\
  -d '{"name": "my-first-screen"}'`;

export function FirstSteps({ onCreate }: { onCreate: () => void }) {
  return (
    <section class="card first-steps">
      <Notice icon="monitor" title="No screens yet">
        <p>A screen is a full desktop that an agent drives through the API, while you watch.</p>
        <Button look="primary" onClick={onCreate}>
          Create your first screen
        </Button>
      </Notice>
      <p class="muted">
        Or <a href="#/keys">make an API key</a> and create one as an agent would. It appears here at once.
      </p>
      <Code text={firstCall} label="the command" />
    </section>
  );
}
