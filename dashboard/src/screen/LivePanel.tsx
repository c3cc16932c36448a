import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Me, Operation, Screen } from '../api/types';
import { KeyCatcher, touchFirst } from '../live/KeyCatcher';
import { RemoteKeyboard } from '../live/RemoteKeyboard';
import { Stage } from '../live/Stage';
import { TouchKeys } from '../live/TouchKeys';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';
import { ClipboardTools } from './ClipboardTools';
import { ControlBar } from './ControlBar';
import { NotRunning } from './NotRunning';
import { useLiveView } from './useLiveView';

const hasTouch = navigator.maxTouchPoints > 0;

export function LivePanel({ screen, operation, me }: { screen: Screen; operation?: Operation; me: Me }) {
  const surface = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const running = screen.state === 'running';
  const { view, problem } = useLiveView(surface, screen.id, running);
  const rfb = view?.rfb;
  const controlling = rfb !== undefined && screen.control.held_by?.id === me.user.id;

  const keyboard = useMemo(() => new RemoteKeyboard((keysym, down) => rfb?.sendKey(keysym, null, down)), [rfb]);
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
      {rfb && !controlling && <span class="muted">View only, until you take control</span>}
      {controlling && hasTouch && <Button look="quiet" icon="keyboard" label="Keyboard" onClick={focusKeyboard} />}
      <ClipboardTools
        screenId={screen.id}
        controlling={controlling}
        onTyping={() => view?.channel.keepControl()}
        onDone={backToScreen}
      />
      {controlling && (
        <Button
          look="quiet"
          onClick={() => {
            rfb.sendCtrlAltDel();
            backToScreen();
          }}
        >
          Ctrl+Alt+Del
        </Button>
      )}
    </>
  );

  return (
    <Stage
      surface={surface}
      controlling={controlling}
      header={<ControlBar screen={screen} me={me} live={rfb !== undefined} onKept={backToScreen} />}
      notice={running ? !rfb && connecting : <NotRunning screen={screen} operation={operation} />}
      tools={tools}
      onAdjusted={backToScreen}
    >
      {controlling && view && (
        <KeyCatcher
          field={field}
          keyboard={keyboard}
          clipboard={view.clipboard}
          onLeave={() => field.current?.parentElement?.querySelector('button')?.focus()}
        />
      )}
      {controlling && hasTouch && <TouchKeys keyboard={keyboard} />}
    </Stage>
  );
}
