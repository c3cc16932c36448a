import type { Screen } from '../api/types';
import { capitalized, dateAndTime } from '../lib/format';

export function Facts({ screen }: { screen: Screen }) {
  const { vcpu, memory_mb: memory, disk_gb: disk } = screen.resources;
  const facts = {
    ID: screen.id,
    Image: screen.image,
    Desktop: `${screen.desktop.width} × ${screen.desktop.height}`,
    Machine: `${vcpu} vCPU, ${memory} MB, ${disk} GB disk`,
    Network: typeof screen.egress === 'string' ? capitalized(screen.egress) : `Only ${screen.egress.allow.join(', ')}`,
    Kind: capitalized(screen.kind),
    ...(screen.ends_at && { Ends: dateAndTime(screen.ends_at) }),
  };
  return (
    <dl class="facts">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
