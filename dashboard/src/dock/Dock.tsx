import { useEffect, useRef, useState } from 'preact/hooks';
import type { Me, Screen } from '../api/types';
import { Files } from '../files/Files';
import { Ports } from '../ports/Ports';
import { Terminals } from '../terminal/Terminals';
import { Kept } from '../ui/Kept';
import { obstacleTo } from './obstacle';
import { showTool, tools, type Tool } from './tools';

/** The panel under the live view, which shows one tool at a time. */
export function Dock({ screen, tool, me }: { screen: Screen; tool?: Tool; me: Me }) {
  const [large, setLarge] = useState(false);
  const [folder, setFolder] = useState<string>();
  const panel = useRef<HTMLElement>(null);
  useEffect(() => panel.current?.scrollIntoView({ block: 'nearest' }), [tool]);

  const hide = () => {
    setLarge(false);
    showTool(screen.id);
  };
  const shared = {
    screen,
    obstacle: obstacleTo(screen, me),
    frame: { large, toggleLarge: () => setLarge(!large), hide },
  };
  return (
    <section
      ref={panel}
      class={`card dock ${large ? 'large' : ''}`}
      aria-label={tool && tools[tool].title}
      hidden={!tool}
    >
      <Kept shown={tool === 'terminal'}>
        <Terminals {...shared} me={me} shown={tool === 'terminal'} />
      </Kept>
      {tool === 'files' && <Files {...shared} lastFolder={folder} onOpened={setFolder} />}
      {tool === 'ports' && <Ports {...shared} />}
    </section>
  );
}
