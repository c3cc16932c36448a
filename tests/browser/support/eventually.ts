import { setTimeout as sleep } from 'node:timers/promises';

/** Long enough for an emulated guest on a busy machine. Only a failing test waits for it. */
export const patienceMs = 90_000;

export async function eventually(
  what: string,
  holds: () => boolean | Promise<boolean>,
  limitMs = patienceMs,
): Promise<void> {
  const deadline = Date.now() + limitMs;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await sleep(100);
  }
}
