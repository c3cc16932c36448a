import type { Paste } from './SideChannel';

export const maxCharacters = 100_000;

export interface GuestText {
  text: string;
  truncated: boolean;
}

/** What the person has to be told. */
export type Problem = 'copyCut' | 'copyFailed' | 'pasteTooLong';

export interface Sides {
  readGuest: () => Promise<GuestText>;
  /** Returns whether the browser allowed it. */
  writeLocal: (text: string) => Promise<boolean>;
  paste: (paste: Paste) => void;
  warn: (problem: Problem) => void;
}

interface Copy {
  number: number;
  text?: string;
  /** Other text on the person's clipboard may have come after this copy. */
  contested: boolean;
}

/** Windows changes the line ends of what goes through its clipboard. */
const withPlainLineEnds = (text?: string) => text?.replaceAll('\r\n', '\n');

/**
 * Makes the person's clipboard and the guest's act as one, for the life of one view. The guest reports each copy,
 * which goes onto the person's clipboard. A paste says which of those copies its text outdates, and the server
 * pastes the guest's own clipboard if that has a later one, even one that has not been reported yet.
 */
export class SharedClipboard {
  private latest: Copy = { number: 0, contested: true };

  constructor(private readonly sides: Sides) {}

  async guestCopied(number: number): Promise<void> {
    const copy: Copy = (this.latest = { number, contested: false });
    const found = await this.sides.readGuest().catch(() => null);
    // A picture has no text, and stays in the guest.
    if (copy !== this.latest || found?.text === '') return;
    copy.text = found?.text;
    if (!found || copy.contested || !(await this.sides.writeLocal(found.text))) return this.sides.warn('copyFailed');
    copy.contested = true;
    if (found.truncated) this.sides.warn('copyCut');
  }

  /** The person was elsewhere, and may have copied there. */
  focusCame(): void {
    this.latest.contested = true;
  }

  /** For a paste shortcut, with the text on the person's clipboard. */
  paste(text: string, plain: boolean): void {
    const { number, contested, text: copied } = this.latest;
    const guestIsNewer = !contested || withPlainLineEnds(text) === withPlainLineEnds(copied);
    const fits = text.length <= maxCharacters || Array.from(text).length <= maxCharacters;
    if (!fits && !guestIsNewer) return this.sides.warn('pasteTooLong');
    this.sides.paste({ text: fits ? text : '', outdates: guestIsNewer ? number - 1 : number, plain });
  }
}
