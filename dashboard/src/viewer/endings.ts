import { ApiError, messageOf } from '../api/client';
import { closeCodes, type Closing } from '../live/connect';

/** Why there is nothing to watch, in plain words. */
export interface Ending {
  title: string;
  text: string;
  /** The link has not been used up, and may still open. */
  retry?: boolean;
}

const askAgain = 'Ask for a new link.';

export const late = { title: 'This link has expired', text: `A link must be opened within 60 seconds. ${askAgain}` };
export const broken = { title: 'This link does not work', text: `It may be incomplete, or too old. ${askAgain}` };

const refusals: Partial<Record<string, Ending>> = {
  used: { title: 'This link has already been used', text: `A link opens only once. ${askAgain}` },
  expired: late,
  revoked: { title: 'This link has been withdrawn', text: 'The key that made it is no longer valid.' },
};

export function refusal(error: unknown): Ending {
  if (!(error instanceof ApiError)) return { title: 'The view cannot open', text: messageOf(error), retry: true };
  switch (error.status) {
    case 400:
    case 401:
      return refusals[String(error.body.details.reason)] ?? broken;
    case 404:
      return { title: 'This screen is gone', text: 'It has been deleted, or the link is incomplete.' };
    case 409:
      return { title: 'This screen is not running', text: 'There is nothing to watch until it starts.', retry: true };
    case 429:
      return { title: 'Too many people are watching', text: 'Try again when someone has left.', retry: true };
    default:
      return { title: 'The view cannot open', text: error.message, retry: true };
  }
}

const closings = {
  [closeCodes.timeUp]: `A view lasts 60 minutes. ${askAgain}`,
  [closeCodes.revoked]: 'The key that made this link is no longer valid.',
  [closeCodes.screenStopped]: `The screen was stopped, paused, restarted or reset. ${askAgain}`,
  [closeCodes.gaveWay]: `Too many people were watching. ${askAgain}`,
  [closeCodes.serverStopped]: `The server was stopped. ${askAgain}`,
};

export const closing = ({ code }: Closing): Ending => ({
  title: 'This view has ended',
  text: closings[code] ?? `The connection was lost. ${askAgain}`,
});
