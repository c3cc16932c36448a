import { useEffect, useRef } from 'preact/hooks';
import { useSecondsUntil } from '../api/clock';
import { plural, timeOfDay } from '../lib/format';
import { useTitle } from '../lib/useTitle';
import { Stage } from '../live/Stage';
import { Button } from '../ui/Button';
import { Icon } from '../ui/Icon';
import { Logo } from '../ui/Logo';
import { Notice } from '../ui/Notice';
import { late, type Ending } from './endings';
import { useLinkView, type LinkView } from './useLinkView';

function Ended({ ending }: { ending: Ending }) {
  return (
    <Notice icon="link" title={ending.title}>
      <p>{ending.text}</p>
      {ending.retry && <Button onClick={() => location.reload()}>Try again</Button>}
    </Notice>
  );
}

/** Link previews and scanners run scripts too, so the view waits for a sign of a person. */
function Invitation({ expiresAt, onWatch }: { expiresAt: string; onWatch: () => void }) {
  const seconds = useSecondsUntil(expiresAt);
  useEffect(() => {
    const listening = new AbortController();
    const onSign = (event: Event) => event.isTrusted && onWatch();
    for (const name of ['pointermove', 'pointerdown', 'keydown']) addEventListener(name, onSign, listening);
    return () => listening.abort();
  }, []);
  if (seconds === 0) return <Ended ending={late} />;
  return (
    <Notice icon="eye" title="You are invited to watch">
      <p>This link opens once, within the next {plural(seconds, 'second')}.</p>
      <Button look="primary" icon="play" onClick={onWatch}>
        Watch
      </Button>
    </Notice>
  );
}

function noticeFor({ phase, link, ending, stalled }: LinkView, watch: () => void) {
  if (ending) return <Ended ending={ending} />;
  if (phase === 'ready' && link) return <Invitation expiresAt={link.expires_at} onWatch={watch} />;
  if (stalled) {
    return (
      <Notice icon="busy" title="The connection has stopped answering">
        <p>The view resumes if it comes back. Otherwise, ask for a new link.</p>
      </Notice>
    );
  }
  if (phase === 'held') {
    return (
      <Notice icon="lock" title="A person has control">
        <p>The screen is hidden while they work. The view resumes when they hand it back.</p>
      </Notice>
    );
  }
  return phase !== 'live' && <Notice icon="busy" title="Connecting" />;
}

export function ViewerPage({ screenId, ticket }: { screenId: string; ticket: string }) {
  const surface = useRef<HTMLDivElement>(null);
  const [view, watch] = useLinkView(surface, screenId, ticket);
  const { link } = view;
  const live = view.phase === 'live' && !view.stalled;
  useTitle(link?.screen_name ?? 'Live view');

  const header = (
    <>
      <Logo />
      <div class="who">
        <h1 class="truncate">{link?.screen_name}</h1>
        {live && <span class="badge dotted good">Live</span>}
      </div>
      <span class="badge">
        <Icon name="eye" />
        View only
      </span>
    </>
  );
  const tools = (
    <>
      {/* Leaving this page would end the view for good. */}
      <a class="button" href={`/#/screens/${screenId}`} target="_blank">
        Sign in to take control
      </a>
      {link && live && <span class="muted roomy">This view ends at {timeOfDay(link.session_expires_at)}</span>}
    </>
  );
  return (
    <main class="viewer">
      <Stage surface={surface} header={header} notice={noticeFor(view, watch)} tools={tools} />
    </main>
  );
}
