/** X keysyms, by the names that browsers give the keys. */
export const keysyms = {
  Backspace: 0xff08,
  Tab: 0xff09,
  Enter: 0xff0d,
  Pause: 0xff13,
  Escape: 0xff1b,
  Home: 0xff50,
  ArrowLeft: 0xff51,
  ArrowUp: 0xff52,
  ArrowRight: 0xff53,
  ArrowDown: 0xff54,
  PageUp: 0xff55,
  PageDown: 0xff56,
  End: 0xff57,
  PrintScreen: 0xff61,
  Insert: 0xff63,
  ContextMenu: 0xff67,
  Delete: 0xffff,
};

export const modifiers = { Shift: 0xffe1, Control: 0xffe3, Alt: 0xffe9, Meta: 0xffeb };
export type Modifier = keyof typeof modifiers;

const f1 = 0xffbe;

export const isCharacter = (key: string): boolean => Array.from(key).length === 1;

/** Of a character or a key's name. Modifiers, locks and dead keys have none here. */
export function keysymOf(key: string): number | undefined {
  if (key === '\n') return keysyms.Enter;
  if (key === '\t') return keysyms.Tab;
  if (isCharacter(key)) {
    const point = key.codePointAt(0) ?? 0;
    return point < 0x100 ? point : 0x1000000 + point;
  }
  if (/^F\d+$/.test(key)) return f1 + Number(key.slice(1)) - 1;
  return (keysyms as Partial<Record<string, number>>)[key];
}
