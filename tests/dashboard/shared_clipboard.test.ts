import assert from 'node:assert/strict';
import { it } from 'node:test';
import { maxCharacters, SharedClipboard, type Problem } from '../../dashboard/src/live/SharedClipboard';

/** Both clipboards, and the server's rule for a paste. */
class Desk {
  local = '';
  mayWrite = true;
  readonly warnings: Problem[] = [];
  private guest = '';
  private copies = 0;
  private hasCopy = false;
  private pasted: string | null = null;
  private readonly clipboard = new SharedClipboard({
    readGuest: () =>
      Promise.resolve({ text: this.guest.slice(0, maxCharacters), truncated: this.guest.length > maxCharacters }),
    writeLocal: (text) => {
      if (this.mayWrite) this.local = text;
      return Promise.resolve(this.mayWrite);
    },
    paste: ({ text, outdates }) => {
      this.hasCopy &&= !text || this.copies > outdates;
      if (text && !this.hasCopy) this.guest = text;
      this.pasted = `${this.hasCopy ? 'guest' : 'own'}: ${this.guest}`;
    },
    warn: (problem) => this.warnings.push(problem),
  });

  copyUnreported(text: string) {
    this.guest = text;
    this.hasCopy = true;
    this.copies++;
  }

  copyInGuest(text: string) {
    this.copyUnreported(text);
    return this.clipboard.guestCopied(this.copies);
  }

  copyElsewhere(text: string) {
    this.local = text;
    this.clipboard.focusCame();
  }

  paste() {
    this.pasted = null;
    this.clipboard.paste(this.local, false);
    return this.pasted as string | null;
  }
}

void it('copying the same text again replaces what the person copied in between', async () => {
  const desk = new Desk();
  await desk.copyInGuest('text');
  desk.copyElsewhere('other');
  await desk.copyInGuest('text');
  assert.equal(desk.local, 'text');
});

void it('the person’s text is pasted if they copied it last, even if they have copied it before', async () => {
  for (const mayWrite of [true, false]) {
    const desk = Object.assign(new Desk(), { mayWrite });
    desk.copyElsewhere('mine');
    await desk.copyInGuest('theirs');
    assert.equal(desk.paste(), 'guest: theirs');
    desk.copyElsewhere('mine');
    assert.deepEqual([desk.paste(), desk.paste()], ['own: mine', 'own: mine']);
    assert.deepEqual(desk.warnings, mayWrite ? [] : ['copyFailed']);
  }
});

void it('a text that reaches the person’s clipboard while the picture has the focus is pasted', async () => {
  const desk = new Desk();
  await desk.copyInGuest('theirs');
  desk.local = 'from a password manager';
  assert.equal(desk.paste(), 'own: from a password manager');
});

void it('a copy that has not been reported yet is the newer one', () => {
  const desk = new Desk();
  desk.copyElsewhere('mine');
  desk.copyUnreported('cut');
  assert.equal(desk.paste(), 'guest: cut');
});

void it('a copy that is read late leaves alone what the person has copied since', async () => {
  const desk = new Desk();
  const reading = desk.copyInGuest('theirs');
  desk.copyElsewhere('mine');
  await reading;
  assert.equal(desk.paste(), 'own: mine');
});

void it('the guest’s copy keeps its formats while the person’s clipboard has its text', async () => {
  const desk = new Desk();
  await desk.copyInGuest('two\nlines');
  desk.copyElsewhere('two\r\nlines');
  assert.equal(desk.paste(), 'guest: two\nlines');
});

void it('a picture pastes within the guest, and leaves the person’s text', async () => {
  const desk = new Desk();
  desk.copyElsewhere('mine');
  await desk.copyInGuest('');
  assert.deepEqual([desk.paste(), desk.local, desk.warnings], ['guest: ', 'mine', []]);
});

void it('a long copy is cut with a warning, and still pastes whole within the guest', async () => {
  const desk = new Desk();
  const text = 'x'.repeat(160_000);
  await desk.copyInGuest(text);
  assert.deepEqual([desk.local.length, desk.warnings], [maxCharacters, ['copyCut']]);
  assert.ok(desk.paste() === `guest: ${text}`);
});

void it('a paste is limited by characters, and one that is too long is refused with a warning', () => {
  const desk = new Desk();
  desk.copyElsewhere('🙂'.repeat(maxCharacters));
  assert.notEqual(desk.paste(), null);
  desk.copyElsewhere('x'.repeat(maxCharacters + 1));
  assert.deepEqual([desk.paste(), desk.warnings], [null, ['pasteTooLong']]);
});
