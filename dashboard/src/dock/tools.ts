import type { Screen } from '../api/types';
import { screenRoute } from '../screens/route';

export const tools = {
  terminal: { title: 'Terminal', icon: 'terminal' },
  files: { title: 'Files', icon: 'folder' },
  ports: { title: 'Ports', icon: 'globe' },
} as const;

export type Tool = keyof typeof tools;

export interface Frame {
  large: boolean;
  toggleLarge: () => void;
  hide: () => void;
}

/** What the dock gives to each tool. */
export interface ToolProps {
  screen: Screen;
  /** See `obstacleTo`. */
  obstacle?: string;
  frame: Frame;
}

export const toolNames = Object.keys(tools) as Tool[];

export const toolNamed = (name?: string): Tool | undefined => toolNames.find((tool) => tool === name);

/** The open tool is in the page's address, so that it outlasts a reload. Back still leads to the page before. */
export function showTool(screenId: string, tool?: Tool): void {
  location.replace(screenRoute(screenId) + (tool ? `/${tool}` : ''));
}
