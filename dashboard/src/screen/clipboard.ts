import { call, get } from '../api/client';
import { writeClipboard } from '../lib/clipboard';
import { maxCharacters, SharedClipboard, type GuestText, type Problem } from '../live/SharedClipboard';
import type { Paste } from '../live/SideChannel';
import { toast } from '../ui/Toasts';
import { flushInput } from './release';

const limit = maxCharacters.toLocaleString('en');
const warnings: Record<Problem, string> = {
  copyCut: `Only the first ${limit} characters were copied to your clipboard`,
  copyFailed: 'What was copied on the screen did not reach your clipboard. Press Copy to get it.',
  pasteTooLong: `Nothing was pasted: your text has more than ${limit} characters`,
};

export const warn = (problem: Problem): void => toast({ text: warnings[problem], tone: 'warn' });

export const readGuest = (screenId: string): Promise<GuestText> => get(`/screens/${screenId}/clipboard`);

/** Unlike a paste shortcut, this answers, so that a dialog can keep the text if it fails. */
export async function insert(screenId: string, text: string, via: 'paste' | 'keys'): Promise<void> {
  await flushInput(screenId);
  const reply = await call<{ results: { error?: { message: string } }[] }>('POST', `/screens/${screenId}/type`, {
    body: { text, via },
  });
  const error = reply.results[0]?.error;
  if (error) throw new Error(error.message);
}

export const shareClipboard = (screenId: string, paste: (paste: Paste) => void): SharedClipboard =>
  new SharedClipboard({
    readGuest: () => readGuest(screenId),
    // A program in the guest must not replace what the person copies in another window.
    writeLocal: async (text) => document.hasFocus() && writeClipboard(text),
    paste,
    warn,
  });
