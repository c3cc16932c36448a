import { ApiError, change } from '../api/client';
import { sleep } from '../lib/loop';
import type { SideChannel } from '../live/SideChannel';

/** This tab's open views, by screen. */
export const channels = new Map<string, SideChannel>();

/** The server reads no more of a view while its guest is far behind, and a hung guest must not trap the person. */
const flushLimitMs = 30_000;

/** Waits until a call on the screen cannot overtake the keys that this tab has sent. */
export async function flushInput(screenId: string): Promise<void> {
  const flushed = new AbortController();
  await Promise.race([channels.get(screenId)?.flush(), sleep(flushLimitMs, flushed.signal)]);
  flushed.abort();
}

/** Ends the person's hold once their input has reached the guest, however long that takes. */
export async function release(screenId: string): Promise<void> {
  await flushInput(screenId);
  try {
    await change('DELETE', `/screens/${screenId}/control`);
  } catch (error) {
    if (!(error instanceof ApiError && error.body.details.reason === 'input_pending')) throw error;
    await release(screenId);
  }
}
