import { ConfirmationRequired, ScreenhostError } from './errors.js';
import type { ImageParams } from './types.js';
import type { Vendor } from './vendors.js';

type Item = Record<string, unknown>;

export interface ToolOptions extends Pick<ImageParams, 'size' | 'format' | 'quality' | 'cursor'> {
  /** A call with a vendor's safety check runs only if this function, which should ask a person, gives true. */
  confirm?: (call: Item) => boolean | Promise<boolean>;
}

export interface TurnReply {
  results: unknown[];
  next: { index: number } | null;
}

/** Posts a body to the turn route. The flag says that a person has agreed to the next call. */
type Send = (body: object, confirmed: boolean) => Promise<TurnReply>;

const vendors = ['anthropic', 'openai', 'gemini'];
// No valid call has a text this long. Cutting longer texts keeps inline images from overfilling the request.
const longestText = 250_000;

function plain(item: unknown): Item {
  if (typeof item === 'object' && item !== null) return item as Item;
  throw new TypeError(`Give a list of the turn's items, as objects, not ${typeof item}.`);
}

/**
 * A replacer for JSON.stringify, which puts an empty object in place of whatever JSON cannot hold, such as bytes.
 * The server refuses that object in a field that it reads, whereas it would take null for a missing field.
 */
function sendable(this: Item, name: string, value: unknown): unknown {
  // A Buffer has already become a list of numbers in `value`.
  if (ArrayBuffer.isView(this[name]) || typeof value === 'bigint') return {};
  if (typeof value !== 'string') return value;
  const text = value.slice(0, longestText);
  return /\p{Surrogate}/u.test(text) ? {} : text;
}

/** Has the server run the computer-use calls of one turn of a model. */
export async function runTurn(
  send: Send,
  vendor: Vendor,
  calls: Iterable<unknown>,
  confirm: ToolOptions['confirm'],
): Promise<unknown[]> {
  if (!vendors.includes(vendor)) throw new TypeError(`The vendor must be one of: ${vendors.join(', ')}.`);
  const items = [...calls].map(plain);
  if (items.length === 0) return [];
  const turn = { vendor, items: JSON.parse(JSON.stringify(items, sendable)) as unknown };
  const results: unknown[] = [];
  let next: TurnReply['next'] = null;
  let confirmed = false;
  do {
    try {
      const reply = await send({ ...turn, next }, confirmed);
      results.push(...reply.results);
      next = reply.next;
      confirmed = false;
    } catch (error) {
      if (!(error instanceof ScreenhostError)) throw error;
      const refusal = error.reply as Partial<TurnReply> | undefined;
      results.push(...(refusal?.results ?? []));
      error.results = results;
      next = refusal?.next ?? null;
      const call = next && items[next.index];
      // Only true agrees: the answer 'no' is truthy as well.
      const agreed: unknown = error instanceof ConfirmationRequired && call && (await confirm?.(call));
      if (agreed !== true) throw error;
      confirmed = true;
    }
  } while (next);
  return results;
}
