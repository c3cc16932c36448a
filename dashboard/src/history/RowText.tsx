import type { HistoryRow } from '../api/types';
import { capitalized, dateAndTime, milliseconds, timeOfDay } from '../lib/format';

const vendorNames = { anthropic: 'Anthropic', openai: 'OpenAI', gemini: 'Gemini' };

function headline(row: HistoryRow): string {
  const { kind, operation, summary, vendor_call: vendor } = row;
  // A person's name keeps its spelling.
  if (kind.startsWith('control.')) return summary;
  // A call that was refused before it was read has only its operationId.
  if (summary === operation) {
    return vendor ? 'Tool call' : capitalized(summary.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
  }
  // Each action of a batch starts with its type, such as set_value.
  return capitalized(vendor || operation === 'runActions' ? summary.replace(/((?:^|; )[a-z]+)_/g, '$1 ') : summary);
}

export function RowText({ row }: { row: HistoryRow }) {
  const { type, credential_name: key, user_name: person } = row.actor;
  const notes = [
    type === 'person' ? person : key,
    row.vendor_call && vendorNames[row.vendor_call.vendor],
    row.duration_ms !== null && milliseconds(row.duration_ms),
  ];
  return (
    <span class="row-text">
      <span class="summary">{headline(row)}</span>
      {row.result !== 'ok' && <span class="badge bad">{row.result}</span>}
      <small>
        <time dateTime={row.at} title={dateAndTime(row.at)}>
          {timeOfDay(row.at)}
        </time>
        {notes.map((note) => note && ` · ${note}`)}
      </small>
    </span>
  );
}
