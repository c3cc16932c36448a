import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Me, Screen } from '../api/types';
import { capitalized } from '../lib/format';
import { GuestClipboard } from '../live/GuestClipboard';
import { KeyCatcher, touchFirst } from '../live/KeyCatcher';
import { RemoteKeyboard } from '../live/RemoteKeyboard';
import { Stage } from '../live/Stage';
import { TouchKeys } from '../live/TouchKeys';
import { power } from '../screens/power';
import { canStart } from '../screens/ScreenMenu';
import { Progress, Reason } from '../screens/Status';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';
import { toastError } from '../ui/Toasts';
import { ClipboardTools } from './ClipboardTools';
import { ControlBar } from './ControlBar';
import { useLiveView } from './useLiveView';

const hasTouch = navigator.maxTouchPoints > 0;

function NotRunning({ screen }: { screen: Screen }) {
  if (screen.operation_id) {
    return (
      <Notice icon="monitor" title={capitalized(screen.state)}>
        <Progress key={screen.operation_id} operationId={screen.operation_id} />
      </Notice>
    );
  }
  const failed = screen.state === 'failed';
  return (
    <Notice
      icon={failed ? 'alert' : 'power'}
      title={failed ? 'This screen has failed' : `This screen is ${screen.state}`}
    >
      <Reason screen={screen} />
      {canStart(screen) && (
        <Button icon="play" onClick={() => void power(screen, 'start').catch(toastError)}>
          Start
        </Button>
      )}
    </Notice>
  );
}

export function LivePanel({ screen, me }: { screen: Screen; me: Me }) {
  const surface = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const running = screen.state === 'running';
  const { rfb, problem } = useLiveView(surface, screen.id, running);
  const controlling = rfb !== undefined && screen.control.held_by?.id === me.user.id;

  const keyboard = useMemo(() => new RemoteKeyboard((keysym, down) => rfb?.sendKey(keysym, null, down)), [rfb]);
  const clipboard = useMemo(() => new GuestClipboard(screen.id), [screen.id, controlling]);
  const focusKeyboard = () => field.current?.focus({ preventScroll: true });
  /** On a phone the focus would raise the keyboard unasked. */
  const backToScreen = () => void (touchFirst || focusKeyboard());

  useLayoutEffect(() => {
    if (rfb) rfb.viewOnly = !controlling;
  }, [rfb, controlling]);

  useEffect(() => {
    const listening = new AbortController();
    surface.current?.addEventListener('mousedown', focusKeyboard, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);

  const connecting = (
    <Notice icon="busy" title={problem ? 'Reconnecting' : 'Connecting'}>
      {problem && <p>{problem}</p>}
    </Notice>
  );
  const tools = (
    <>
      {hasTouch && <Button look="quiet" icon="keyboard" label="Keyboard" onClick={focusKeyboard} />}
      <ClipboardTools clipboard={clipboard} onDone={backToScreen} />
      <Button
        look="quiet"
        onClick={() => {
          rfb?.sendCtrlAltDel();
          backToScreen();
        }}
      >
        Ctrl+Alt+Del
      </Button>
    </>
  );

  return (
    <Stage
      surface={surface}
      controlling={controlling}
      header={<ControlBar screen={screen} me={me} live={rfb !== undefined} onKept={backToScreen} />}
      notice={running ? !rfb && connecting : <NotRunning screen={screen} />}
      tools={controlling ? tools : rfb && <span class="muted">View only, until you take control</span>}
    >
      {controlling && (
        <KeyCatcher
          field={field}
          keyboard={keyboard}
          clipboard={clipboard}
          onLeave={() => field.current?.parentElement?.querySelector('button')?.focus()}
        />
      )}
      {controlling && hasTouch && <TouchKeys keyboard={keyboard} />}
    </Stage>
  );
}
