import { messageOf } from '../../shared/errors.ts';

let first: string | undefined;

/** With a second listener present, Vitest leaves uncaught errors to it. */
export function catchStrayErrors(): void {
  const note = (error: unknown): void => void (first ??= messageOf(error));
  process.on('uncaughtException', note).on('unhandledRejection', note);
}

/** The first uncaught error or unhandled rejection since the last call. */
export function takeStrayError(): string | undefined {
  const message = first;
  first = undefined;
  return message;
}
