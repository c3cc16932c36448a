import type { ActionsReply, ErrorBody, Operation } from './types.js';

const closedForAPerson = 4005;

export type ErrorFields = Partial<Omit<ErrorBody, 'code'>> & { code: string; message: string };

/** A call was refused or failed. After the outcome `unknown`, look before you act again. */
export class ScreenhostError extends Error {
  override readonly name: string = 'ScreenhostError';
  readonly code: string;
  readonly details: Record<string, unknown>;
  readonly requestId: string | null;
  readonly retryAfter: number | null;
  outcome: ErrorBody['outcome'];
  retryable: boolean;
  /** From `Screen.tools`: the answers to the turn's earlier calls. */
  results: unknown[] = [];

  constructor(
    error: ErrorFields,
    readonly status: number | null = null,
    /** The body that held the error: a partial batch, a failed operation, or an error reply. */
    readonly reply?: unknown,
  ) {
    super(error.message);
    this.code = error.code;
    this.details = error.details ?? {};
    this.requestId = error.request_id ?? null;
    this.retryAfter = error.retry_after ?? null;
    this.outcome = error.outcome ?? 'unknown';
    this.retryable = error.retryable ?? false;
    // Node prints an uncaught error's own properties, and these can hold whole screenshots.
    for (const name of ['reply', 'results']) Object.defineProperty(this, name, { enumerable: false });
  }
}

/** A person has control. Call `waitForControl`, and then look. */
export class ControlHeld extends ScreenhostError {
  override readonly name = 'ControlHeld';
}

/** The screen has changed since the action was planned. Look again. */
export class StaleObservation extends ScreenhostError {
  override readonly name = 'StaleObservation';
}

/** A batch stopped at a failed action. `reply` says which ones ran. */
export class ActionFailed extends ScreenhostError {
  override readonly name = 'ActionFailed';
  declare readonly reply: ActionsReply;
}

/** Slow work, such as a create, began and failed. */
export class OperationFailed extends ScreenhostError {
  override readonly name = 'OperationFailed';
  declare readonly reply: Operation;
}

/** A model's call has a vendor's safety check, and nobody has agreed to it. */
export class ConfirmationRequired extends ScreenhostError {
  override readonly name = 'ConfirmationRequired';
}

/** The server could not be reached, or did not finish its answer. */
export class ConnectionLost extends ScreenhostError {
  override readonly name = 'ConnectionLost';
}

export function typedError(
  error: ErrorFields,
  status: number,
  reply: unknown,
  Otherwise = ScreenhostError,
): ScreenhostError {
  if (error.code === 'CONTROL_HELD') return new ControlHeld(error, status, reply);
  if (error.code === 'STALE_OBSERVATION') return new StaleObservation(error, status, reply);
  const unconfirmed = error.details?.field === 'confirmed' && error.details.problem === 'required';
  return new (unconfirmed ? ConfirmationRequired : Otherwise)(error, status, reply);
}

export function badReply(status: number, body: Buffer): ScreenhostError {
  const message = `The reply, with status ${status}, is not screenhost's: ${body.toString('utf8', 0, 200)}`;
  return new ScreenhostError({ code: 'BAD_REPLY', message }, status);
}

export function refusal(status: number, body: Buffer): ScreenhostError {
  try {
    const reply = JSON.parse(body.toString()) as { error: ErrorFields };
    return typeof reply.error.code === 'string' ? typedError(reply.error, status, reply) : badReply(status, body);
  } catch {
    return badReply(status, body);
  }
}

export function connectionLost(url: string, cause: unknown, mayHaveApplied: boolean): ConnectionLost {
  const error = new ConnectionLost({
    code: 'CONNECTION_LOST',
    message: `The connection to ${url} failed: ${String(cause)}`,
    outcome: mayHaveApplied ? 'unknown' : 'not_applied',
    retryable: true,
  });
  error.cause = cause;
  return error;
}

export function tunnelClosed(code: number, reason: string): ScreenhostError {
  const error = { message: reason || `The tunnel was closed with code ${code}.`, details: { close_code: code } };
  if (code === closedForAPerson) return new ControlHeld({ ...error, code: 'CONTROL_HELD' });
  return new ConnectionLost({ ...error, code: 'CONNECTION_LOST' });
}

export function badArchive(problem: string): ScreenhostError {
  const message = `The guest's archive was refused, because ${problem}.`;
  return new ScreenhostError({ code: 'BAD_ARCHIVE', message, outcome: 'not_applied' });
}
