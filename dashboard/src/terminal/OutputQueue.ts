/** A browser cannot slow a WebSocket down, so output beyond this is dropped, oldest first. */
export const maxWaitingBytes = 4 * 2 ** 20;

export interface Output {
  bytes: Uint8Array;
  /** The command wrote this before the page attached to it. */
  old: boolean;
  /** Some output before this is missing. */
  afterGap: boolean;
}

/** Holds output while the terminal draws, so that a flood neither fills the memory nor delays Ctrl+C for long. */
export class OutputQueue {
  private waiting: Output[] = [];
  private waitingBytes = 0;
  private drawing = false;

  constructor(private readonly draw: (outputs: Output[]) => Promise<void>) {}

  push(output: Output): void {
    this.waiting.push(output);
    this.waitingBytes += output.bytes.length;
    if (this.waitingBytes > maxWaitingBytes) this.dropOlderHalf();
    if (!this.drawing) void this.drain();
  }

  private dropOlderHalf() {
    let count = 0;
    for (const { bytes } of this.waiting.slice(0, -1)) {
      if (this.waitingBytes <= maxWaitingBytes / 2) break;
      this.waitingBytes -= bytes.length;
      count++;
    }
    this.waiting.splice(0, count);
    if (count > 0 && this.waiting[0]) this.waiting[0].afterGap = true;
  }

  private async drain() {
    this.drawing = true;
    while (this.waiting.length > 0) {
      const outputs = this.waiting;
      this.waiting = [];
      this.waitingBytes = 0;
      await this.draw(outputs);
    }
    this.drawing = false;
  }
}
