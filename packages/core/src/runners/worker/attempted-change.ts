import { takeAttempt } from '../../worker/runtime/guards/attempts.ts';

export function attemptedChange(): string | undefined {
  const attempt = takeAttempt();
  return attempt && `it attempted ${attempt}`;
}
