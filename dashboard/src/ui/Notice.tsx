import type { ComponentChildren } from 'preact';
import { messageOf } from '../api/client';
import { Icon, Spinner, type IconName } from './Icon';

export function Problem({ error }: { error: unknown }) {
  if (!error) return null;
  return (
    <p class="problem" role="alert">
      <Icon name="alert" />
      {messageOf(error)}
    </p>
  );
}

interface Props {
  icon: IconName | 'busy';
  title: string;
  children?: ComponentChildren;
}

/** Stands where there is nothing else to show, and says why. */
export function Notice({ icon, title, children }: Props) {
  return (
    <div class="notice" role="status">
      <span class="notice-icon">{icon === 'busy' ? <Spinner /> : <Icon name={icon} />}</span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export const Loading = ({ error }: { error?: unknown }) =>
  error ? <Problem error={error} /> : <Notice icon="busy" title="Loading" />;
