import type { ComponentChildren } from 'preact';
import { Icon, Spinner, type IconName } from '../ui/Icon';

interface Props {
  icon: IconName | 'busy';
  warn?: boolean;
  children: ComponentChildren;
}

/** A line across a tool that tells its state. */
export function Banner({ icon, warn, children }: Props) {
  return (
    <div class={`banner ${warn ? 'warn' : ''}`} role="status">
      {icon === 'busy' ? <Spinner /> : <Icon name={icon} />}
      {children}
    </div>
  );
}
