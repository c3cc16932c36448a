import type { Me } from '../api/types';
import { Logo } from '../ui/Logo';
import { SignOut } from './SignOut';

const sections = {
  screens: 'Screens',
  templates: 'Templates',
  hosts: 'Hosts',
  keys: 'Keys',
  secrets: 'Secrets',
  api: 'API',
};

export function TopBar({ me, section }: { me: Me; section: keyof typeof sections }) {
  return (
    <header class="top-bar">
      <a href="#/screens" aria-label="screenhost">
        <Logo />
      </a>
      <nav aria-label="Main">
        {Object.entries(sections).map(([name, label]) => (
          <a key={name} href={`#/${name}`} aria-current={name === section ? 'page' : undefined}>
            {label}
          </a>
        ))}
      </nav>
      <span class="account" title={me.user.name}>
        <span class="avatar" aria-hidden="true">
          {Array.from(me.user.name)[0]}
        </span>
        <span class="truncate">{me.user.name}</span>
      </span>
      <SignOut me={me} />
    </header>
  );
}
