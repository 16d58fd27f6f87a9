export const ERROR_CODES = [
  'INVALID_ARGS',
  'SNAPSHOT_NOT_FOUND',
  'STALE_REF',
  'STALE_FRAME',
  'AMBIGUOUS_TARGET',
  'TARGET_COVERED',
  'NOT_ACTIONABLE',
  'WRITE_IGNORED',
  'ELEMENT_NOT_FOUND',
  'APP_NOT_FOUND',
  'WINDOW_NOT_FOUND',
  'DEVICE_NOT_FOUND',
  'APP_UNRESPONSIVE',
  'APP_EXITED',
  'EXPECTATION_FAILED',
  'TIMEOUT',
  'PERM_DENIED',
  'POLICY_DENIED',
  'NOT_SUPPORTED',
  'LIMIT_EXCEEDED',
  'ACTION_FAILED',
  'INVALID_FILE',
  'MODEL_UNAVAILABLE',
  'STORAGE_FAILED',
  'SESSION_LOST',
  'INTERNAL',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** Whether input reached the app. Only `not_delivered` is safe to retry. */
export type Delivery = 'not_delivered' | 'delivery_uncertain' | 'delivered_unverified' | 'delivered_verified';

/** The `error` of an envelope. */
export interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
  /** The next step. */
  readonly hint: string;
  readonly delivery: Delivery;
  readonly details: Readonly<Record<string, unknown>>;
}

export const STORAGE_HINT =
  'Free some space, or choose a folder that you can write to. TAPSIGHT_HOME names the state folder.';

/** What any write may fail with when the disk is full or read-only. */
const NO_ROOM = ['ENOSPC', 'EDQUOT', 'EFBIG', 'EROFS'];

export class TapsightError extends Error implements Failure {
  override readonly name = 'TapsightError';
  readonly code: ErrorCode;
  readonly hint: string;
  readonly delivery: Delivery;
  readonly details: Readonly<Record<string, unknown>>;

  constructor(
    code: ErrorCode,
    message: string,
    more: Pick<Failure, 'hint'> & Partial<Pick<Failure, 'delivery' | 'details'>> & ErrorOptions,
  ) {
    super(message, more);
    this.code = code;
    this.hint = more.hint;
    this.delivery = more.delivery ?? 'not_delivered';
    this.details = more.details ?? {};
  }

  /** Anything thrown, as a tapsight error. What was not foreseen is `INTERNAL`. */
  static from(thrown: unknown): TapsightError {
    if (thrown instanceof TapsightError) return thrown;
    if (thrown instanceof Error && 'code' in thrown && NO_ROOM.includes(String(thrown.code))) {
      return new TapsightError('STORAGE_FAILED', thrown.message, { hint: STORAGE_HINT, cause: thrown });
    }
    return new TapsightError('INTERNAL', messageOf(thrown), {
      hint: 'This is a fault in tapsight. Look again before you retry, and please report it.',
      cause: thrown,
    });
  }

  /** The error that an envelope tells of. */
  static of(failure: Failure): TapsightError {
    return new TapsightError(failure.code, failure.message, failure);
  }

  /** The same error, from a caller that knows more about how far the input got. */
  with(more: Partial<Pick<Failure, 'delivery' | 'details' | 'hint'>>): TapsightError {
    return new TapsightError(this.code, this.message, {
      hint: more.hint ?? this.hint,
      delivery: more.delivery ?? this.delivery,
      details: { ...this.details, ...more.details },
      cause: this.cause,
    });
  }

  toJSON(): Failure {
    const { code, message, hint, delivery, details } = this;
    return { code, message, hint, delivery, details };
  }
}

export const messageOf = (thrown: unknown): string => (thrown instanceof Error ? thrown.message : String(thrown));

export const hasCode = (thrown: unknown, ...codes: readonly ErrorCode[]): thrown is TapsightError =>
  thrown instanceof TapsightError && codes.includes(thrown.code);

export const badArgs = (message: string, hint: string): TapsightError =>
  new TapsightError('INVALID_ARGS', message, { hint });
