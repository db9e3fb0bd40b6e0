import { refusalOf } from '../../../shared/refusals.ts';
import { noteTouch } from './touches.ts';

/** Effects that confined code tried. They are logged before the refusal, since the code may swallow the error. */
const attempts: string[] = [];
let isStrict = false;

export function refuse(effect: string): never {
  noteTouch();
  log(effect);
  throw Object.assign(new Error(refusalOf(effect)), { code: 'EPERM' });
}

/** Notes something that does no harm here, but would go differently on the user's machine. */
export function observe(what: string): void {
  if (noteTouch() && isStrict) log(what);
}

/** For code that is to become tests, what is only observed counts as an attempt too. Gives the way back. */
export function beStrict(): () => void {
  const before = isStrict;
  isStrict = true;
  return () => void (isStrict = before);
}

export function strictly<T>(work: () => Promise<T>): Promise<T> {
  const relax = beStrict();
  return work().finally(relax);
}

/** The first effect tried since the last call. */
export function takeAttempt(): string | undefined {
  return attempts.splice(0)[0];
}

function log(effect: string): void {
  if (attempts.length === 0) attempts.push(effect);
}
