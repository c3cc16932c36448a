import { call, get } from '../api/client';
import { writeClipboard } from '../lib/clipboard';
import { sleep } from '../lib/loop';

/**
 * Makes the person's clipboard and the guest's act as one. Neither says when it was filled, but the
 * person's can only change while the view lacks the focus: so the guest's is the newer one if it has
 * changed since the focus came.
 */
export class GuestClipboard {
  private known: Promise<string | null> = Promise.resolve(null);
  private copiedInGuest = false;
  /** What the person's clipboard held when the guest's was found to be newer. */
  private outdated: string | null = null;

  constructor(private readonly screenId: string) {}

  read(): Promise<{ text: string; truncated: boolean }> {
    return get(`/screens/${this.screenId}/clipboard`);
  }

  async insert(text: string, via: 'paste' | 'keys'): Promise<void> {
    const reply = await call<{ results: { error?: { message: string } }[] }>('POST', `/screens/${this.screenId}/type`, {
      body: { text, via },
    });
    const error = reply.results[0]?.error;
    if (error) throw new Error(error.message);
    if (via === 'keys') return;
    this.known = Promise.resolve(text);
    this.copiedInGuest = false;
    this.outdated = null;
  }

  focusCame(): void {
    this.known = this.peek();
    this.copiedInGuest = false;
  }

  /** Follows a copy shortcut. If nothing changes, as after Ctrl+C in a terminal, the person's clipboard stays. */
  async mirrorCopy(): Promise<void> {
    this.copiedInGuest = true;
    const before = await this.known;
    for (const pauseMs of [150, 350, 700, 1300, 2000]) {
      await sleep(pauseMs);
      const text = await this.peek();
      if (text && text !== before) {
        if (document.hasFocus() && (await writeClipboard(text))) this.known = Promise.resolve(text);
        return;
      }
    }
  }

  /** Whether a paste shortcut means the guest's own clipboard, given the text on the person's. */
  async isNewerThan(local: string): Promise<boolean> {
    const [before, now] = await Promise.all([this.known, this.peek()]);
    if (now && before !== null && now !== before) {
      this.outdated = local;
      this.known = Promise.resolve(now);
    }
    return this.copiedInGuest || [now, this.outdated, ''].includes(local);
  }

  private peek(): Promise<string | null> {
    return this.read().then(
      ({ text }) => text,
      () => null,
    );
  }
}
