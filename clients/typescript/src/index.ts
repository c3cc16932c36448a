export type { Image } from './api.js';
export { Client, type ClientOptions } from './client.js';
export { Command, type CommandOptions, type Output, type SpawnOptions } from './command.js';
export {
  ActionFailed,
  ConfirmationRequired,
  ConnectionLost,
  ControlHeld,
  OperationFailed,
  ScreenhostError,
  StaleObservation,
} from './errors.js';
export { Forward, type ForwardOptions } from './forward.js';
export type { FolderOptions, Progress } from './progress.js';
export { Screen } from './screen.js';
export type { ToolOptions } from './tools.js';
export type * from './types.js';
export type * from './vendors.js';
