/** The server's beats come every 2 seconds. */
const silenceLimitS = 7;
/** The server may wait this long for the display's first picture before it accepts the connection. */
const openingS = 10;

export interface Listener {
  /** Nothing has come for too long, or something has come again after that. */
  onStall?: (stalled: boolean) => void;
  /** An application in the guest has made the copy with this number. */
  onCopy?: (copy: number) => void;
  /** Some of the person's input did not reach the guest. */
  onLoss?: () => void;
}

export interface Paste {
  text: string;
  /** The guest's copies up to this one are older than the text. */
  outdates: number;
  plain: boolean;
}

/** The text messages in a view's WebSocket. They keep their place among RFB's keys and clicks. */
export class SideChannel {
  // Ticks are counted, not time, so that a page which was busy or asleep does not blame the connection.
  private readonly timer = setInterval(() => this.tick(), 1000);
  private secondsLeft = openingS + silenceLimitS;
  private flushesAsked = 0;
  private flushes: { number: number; resolve: () => void }[] = [];
  private isOpen = false;

  constructor(
    private readonly transmit: (message: string) => void,
    private readonly listener: Listener,
  ) {}

  /** The server sends text only to a client that has sent some. */
  open(): void {
    this.isOpen = true;
    this.send('beat');
  }

  close(): void {
    this.isOpen = false;
    clearInterval(this.timer);
    this.finishFlushes(Infinity);
  }

  /** To be called for every message, since a part of the picture also shows that the connection is alive. */
  receive(data: unknown): void {
    if (this.secondsLeft <= 0) this.listener.onStall?.(false);
    this.secondsLeft = silenceLimitS;
    if (typeof data !== 'string') return;
    const [kind, number] = data.split(' ');
    if (kind === 'beat') this.send('beat');
    else if (kind === 'copied') this.listener.onCopy?.(Number(number));
    else if (kind === 'flushed') this.finishFlushes(Number(number));
    else if (kind === 'lost') this.listener.onLoss?.();
  }

  paste({ text, outdates, plain }: Paste): void {
    this.send(`paste ${outdates}${plain ? ' plain' : ''}\n${text}`);
  }

  /** Restarts the idle timer, for input that is not for the guest yet. */
  keepControl(): void {
    this.send('active');
  }

  /** Resolves once all input so far is in the screen's line, where no call can overtake it, or the view has closed. */
  flush(): Promise<void> {
    if (!this.isOpen) return Promise.resolve();
    return new Promise((resolve) => {
      this.flushes.push({ number: ++this.flushesAsked, resolve });
      this.send('flush');
    });
  }

  private send(message: string) {
    if (this.isOpen) this.transmit(message);
  }

  private finishFlushes(upTo: number) {
    for (const { number, resolve } of this.flushes) if (number <= upTo) resolve();
    this.flushes = this.flushes.filter(({ number }) => number > upTo);
  }

  private tick() {
    if (--this.secondsLeft === 0) this.listener.onStall?.(true);
  }
}
