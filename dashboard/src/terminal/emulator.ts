// This file is a bundle of its own, because xterm.js is larger than the rest of the dashboard. It gets its own copy of
// whatever it imports, so it must import nothing that has state.
import { FitAddon } from '@xterm/addon-fit';
import { Terminal } from '@xterm/xterm';
import { writeClipboard } from '../lib/clipboard';
import { AdoptedStyle } from './AdoptedStyle';
import { OutputQueue, type Output } from './OutputQueue';

customElements.define('adopted-style', AdoptedStyle);

export interface TerminalSize {
  cols: number;
  rows: number;
}

export interface EmulatorListener {
  onInput: (bytes: Uint8Array) => void;
  /** The size has changed, or another window may have set its own. */
  onSize: (size: TerminalSize) => void;
  onLeave: () => void;
}

const gapNote = '\x1b[0m\r\n\x1b[2m[Some output is missing here]\x1b[0m\r\n';
const hyperlinkCode = 8;
const isMac = navigator.userAgent.includes('Mac');

/** Draws a terminal that fills `parent`, and turns keys into its input. */
export class Emulator {
  private readonly terminal: Terminal;
  private readonly observer: ResizeObserver;
  private readonly queue = new OutputQueue((outputs) => this.draw(outputs));
  private replaying = 0;

  constructor(
    parent: HTMLElement,
    private readonly listener: EmulatorListener,
  ) {
    const { fontFamily, color, backgroundColor } = getComputedStyle(parent);
    const terminal = (this.terminal = new Terminal({
      fontFamily,
      fontSize: 13,
      scrollback: 5000,
      // The default blue is too dark to read on this background.
      theme: { foreground: color, background: backgroundColor, blue: '#5c8fdc', brightBlue: '#8ab4f8' },
    }));
    const fitter = new FitAddon();
    terminal.loadAddon(fitter);
    // A guest's hyperlink can show one address and lead to another, so it stays plain text.
    terminal.parser.registerOscHandler(hyperlinkCode, () => true);
    terminal.attachCustomKeyEventHandler((event) => !this.takesShortcut(event));
    terminal.open(parent);
    terminal.textarea?.setAttribute('aria-label', 'Keyboard of the terminal. Shift+Escape leaves it.');
    terminal.textarea?.addEventListener('focus', () => listener.onSize(this.size));

    // Old output can ask the terminal questions, such as where its cursor is. A late answer would be typed at the prompt.
    terminal.onData((text) => this.replaying === 0 && listener.onInput(new TextEncoder().encode(text)));
    terminal.onBinary((text) => listener.onInput(Uint8Array.from(text, (byte) => byte.charCodeAt(0))));
    terminal.onResize(listener.onSize);

    const fit = () => parent.clientHeight > 0 && fitter.fit();
    fit();
    this.observer = new ResizeObserver(fit);
    this.observer.observe(parent);
  }

  get size(): TerminalSize {
    return { cols: this.terminal.cols, rows: this.terminal.rows };
  }

  write(output: Output): void {
    this.queue.push(output);
  }

  type(text: string): void {
    this.terminal.input(text);
  }

  /** `letter` ends the arrow's escape sequence, whose start depends on the program. */
  pressArrow(letter: string): void {
    this.type(`\x1b${this.terminal.modes.applicationCursorKeysMode ? 'O' : '['}${letter}`);
  }

  focus(): void {
    this.terminal.focus();
  }

  dispose(): void {
    this.observer.disconnect();
    this.terminal.dispose();
  }

  private draw(outputs: Output[]): Promise<void> {
    for (const { bytes, old, afterGap } of outputs) {
      if (afterGap) this.terminal.write(gapNote);
      if (old) this.replaying++;
      this.terminal.write(bytes, old ? () => this.replaying-- : undefined);
    }
    return new Promise((resolve) => this.terminal.write('', resolve));
  }

  /** Returns whether the key is the page's, and not the guest's. */
  private takesShortcut(event: KeyboardEvent): boolean {
    if (event.type !== 'keydown') return false;
    if (event.shiftKey && event.key === 'Escape') {
      this.listener.onLeave();
      return true;
    }
    // A Mac copies and pastes with Cmd, which leaves Ctrl to the guest.
    const shortcut = event.ctrlKey && !event.altKey && !isMac ? event.key.toLowerCase() : '';
    if (shortcut === 'c' && this.terminal.hasSelection()) {
      event.preventDefault();
      void writeClipboard(this.terminal.getSelection()).then(() => this.terminal.clearSelection());
      return true;
    }
    // The browser answers with a paste event, which xterm.js handles.
    return shortcut === 'v';
  }
}
