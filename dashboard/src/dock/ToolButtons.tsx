import { Button } from '../ui/Button';
import { showTool, toolNames, tools, type Tool } from './tools';

export function ToolButtons({ screenId, open }: { screenId: string; open?: Tool }) {
  return (
    <div class="tool-buttons">
      {toolNames.map((tool) => (
        <Button
          key={tool}
          look="quiet"
          icon={tools[tool].icon}
          aria-pressed={tool === open}
          onClick={() => showTool(screenId, tool === open ? undefined : tool)}
        >
          <span class="wide-label">{tools[tool].title}</span>
        </Button>
      ))}
    </div>
  );
}
