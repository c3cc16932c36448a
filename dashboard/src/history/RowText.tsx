import type { HistoryRow } from '../api/types';
import { capitalized, dateAndTime, milliseconds, timeOfDay } from '../lib/format';

function headline({ kind, operation, summary }: HistoryRow): string {
  // A person's name keeps its spelling.
  if (kind.startsWith('control.')) return summary;
  // A call that was refused before it was read has only its operationId.
  return capitalized(
    summary === operation ? summary.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`) : summary,
  );
}

export function RowText({ row }: { row: HistoryRow }) {
  const { type, credential_name: key, user_name: person } = row.actor;
  const notes = [type === 'person' ? person : key, row.duration_ms !== null && milliseconds(row.duration_ms)];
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
