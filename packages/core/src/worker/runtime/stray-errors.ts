import { setup } from '../../host/worker/setup.ts';
import { messageOf } from '../../shared/errors.ts';

let first: string | undefined;

/** With a second listener present, Vitest leaves uncaught errors to it. */
export function catchStrayErrors(): void {
  const note = (error: unknown): void => {
    if (!isOfClearedFile(error)) first ??= messageOf(error);
  };
  process.on('uncaughtException', note).on('unhandledRejection', note);
}

/** The first uncaught error or unhandled rejection since the last call. */
export function takeStrayError(): string | undefined {
  const message = first;
  first = undefined;
  return message;
}

/** A logger may still be opening its file when the next collection clears the files that tests made. */
function isOfClearedFile(error: unknown): boolean {
  const { code, path } = Object(error) as NodeJS.ErrnoException;
  return code === 'ENOENT' && String(path).startsWith(setup.newFilesFolder);
}
