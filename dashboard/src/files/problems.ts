import { ApiError, messageOf } from '../api/client';
import type { ErrorBody } from '../api/types';

// The server's own messages are written for programmers, and name fields and calls.
const causes: Partial<Record<ErrorBody['code'], string>> = {
  FILE_NOT_FOUND: 'It does not exist. It may have been moved or deleted.',
  PERMISSION_DENIED: 'The screen’s user is not allowed to. In a terminal, you can use sudo.',
  NO_CAPACITY: 'The screen’s disk is full.',
  PAYLOAD_TOO_LARGE: 'It is larger than this server takes.',
  CONTROL_HELD: 'Someone else has control of the screen.',
  SCREEN_NOT_RUNNING: 'The screen is not running.',
};

function causeOf(error: unknown): string {
  return (error instanceof ApiError ? causes[error.body.code] : undefined) ?? messageOf(error);
}

/** Waits for a file call. Its error says that the person could not do `action`, and why. */
export async function attempt<T>(action: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    throw new Error(`Could not ${action}. ${causeOf(error)}`, { cause: error });
  }
}
