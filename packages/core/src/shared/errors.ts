import { stripVTControlCharacters } from 'node:util';

export type ErrorCode =
  | 'BAD_CONFIG'
  | 'BAD_USAGE'
  | 'PATH_NOT_FOUND'
  | 'VITEST_UNUSABLE'
  | 'NOT_CONFINED'
  | 'GIT_UNUSABLE'
  | 'MODEL_UNUSABLE'
  | 'ENGINE_STOPPED';

/** A failure that the user can fix. Its message names the cause and the fix, so it is shown without a stack. */
export class TestwrightError extends Error {
  override readonly name = 'TestwrightError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error ? String(error.message) : String(error);
}

/** A message's first line, with the next one if the first only announces it. */
export function gistOf(message: string): string {
  const [first = '', next = ''] = stripVTControlCharacters(message).split(/\s*\n\s*/);
  return first.endsWith(':') ? `${first} ${next}`.trim() : first;
}
