import { takeAttempt } from '../../worker/runtime/guards/attempts.ts';

/** A runner's own tools look for files that they do without, so only a change counts against the tests. */
export function attemptedChange(): string | undefined {
  const attempt = takeAttempt((effect) => !effect.startsWith('reading'));
  return attempt && `it attempted ${attempt}`;
}
