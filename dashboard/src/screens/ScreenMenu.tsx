import { useState } from 'preact/hooks';
import type { Me, Screen } from '../api/types';
import { FormDialog } from '../ui/Dialog';
import { Menu, type MenuItem } from '../ui/Menu';
import { toastError } from '../ui/Toasts';
import { power, remove } from './power';

export const canStart = (screen: Screen): boolean => screen.state === 'stopped' || screen.state === 'failed';

export function ScreenMenu({ screen, me, onDeleted }: { screen: Screen; me: Me; onDeleted?: () => void }) {
  const [confirming, setConfirming] = useState(false);
  const restorable = screen.kind === 'persistent' && me.limits.keep_deleted_days > 0;
  const deleteNow = () => remove(screen, restorable).then(onDeleted);
  const run = (verb: 'start' | 'stop' | 'restart') => () => void power(screen, verb).catch(toastError);

  const items: MenuItem[] = [];
  if (canStart(screen)) items.push({ label: 'Start', icon: 'play', onSelect: run('start') });
  if (screen.state === 'running') {
    items.push({ label: 'Restart', icon: 'restart', onSelect: run('restart') });
    items.push({ label: 'Stop', icon: 'stop', onSelect: run('stop') });
  }
  items.push({
    label: 'Delete',
    icon: 'trash',
    danger: true,
    onSelect: () => (restorable ? void deleteNow().catch(toastError) : setConfirming(true)),
  });

  return (
    <>
      <Menu label={`Actions for ${screen.name}`} items={items} />
      {confirming && (
        <FormDialog
          title={`Delete ${screen.name}?`}
          action="Delete"
          danger
          onSubmit={deleteNow}
          onClose={() => setConfirming(false)}
        >
          <p>
            {screen.kind === 'disposable' ? 'This screen is disposable' : 'This server keeps no deleted screens'}, so
            its disk is erased at once. You cannot undo this.
          </p>
        </FormDialog>
      )}
    </>
  );
}
