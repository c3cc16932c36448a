import { useEffect } from 'preact/hooks';
import { get, reachable, session } from '../api/client';
import type { Me } from '../api/types';
import { toolNamed } from '../dock/tools';
import { HostsPage } from '../hosts/HostsPage';
import { KeysPage } from '../keys/KeysPage';
import { repeatWhileVisible } from '../lib/loop';
import { Store, useStore } from '../lib/store';
import { ReferencePage } from '../reference/ReferencePage';
import { ScreenPage } from '../screen/ScreenPage';
import { ScreensPage } from '../screens/ScreensPage';
import { SecretsPage } from '../secrets/SecretsPage';
import { TemplatesPage } from '../templates/TemplatesPage';
import { Spinner } from '../ui/Icon';
import { Toasts } from '../ui/Toasts';
import { SignIn } from './SignIn';
import { TopBar } from './TopBar';

const hash = new Store(location.hash);
addEventListener('hashchange', () => {
  hash.set(location.hash);
  scrollTo(0, 0);
});

function Pages({ me }: { me: Me }) {
  const [, section, id, tool] = useStore(hash).split('/');
  if (
    section === 'templates' ||
    section === 'hosts' ||
    section === 'keys' ||
    section === 'secrets' ||
    section === 'api'
  ) {
    return (
      <>
        <TopBar me={me} section={section} />
        {section === 'templates' && <TemplatesPage me={me} />}
        {section === 'hosts' && <HostsPage />}
        {section === 'keys' && <KeysPage />}
        {section === 'secrets' && <SecretsPage />}
        {section === 'api' && <ReferencePage />}
      </>
    );
  }
  return (
    <>
      <TopBar me={me} section="screens" />
      {id && /^\w+$/.test(id) ? (
        <ScreenPage key={id} id={id} tool={toolNamed(tool)} me={me} />
      ) : (
        <ScreensPage me={me} />
      )}
    </>
  );
}

export function App() {
  const me = useStore(session);
  const online = useStore(reachable);
  const signedOut = me === null;

  // This also notices an outage, and its end, on pages that ask for nothing else.
  useEffect(() => {
    if (signedOut && online) return;
    return repeatWhileVisible(5000, async (signal) => session.set(await get<Me>('/me', signal)));
  }, [signedOut, online]);

  return (
    <>
      {!online && (
        <div class="outage" role="alert">
          <Spinner />
          The server cannot be reached. Trying again…
        </div>
      )}
      {me ? <Pages me={me} /> : signedOut && <SignIn />}
      <Toasts />
    </>
  );
}
