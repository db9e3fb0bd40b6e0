/** Effects that confined code tried. They are logged before the refusal, since the code may swallow the error. */
const attempts: string[] = [];

export function refuse(effect: string): never {
  if (attempts.length < 20 && !attempts.includes(effect)) attempts.push(effect);
  throw Object.assign(new Error(`Testwright does not allow ${effect} while it runs your code.`), { code: 'EPERM' });
}

/** The first effect tried since the last call. */
export function takeAttempt(counts: (effect: string) => boolean = () => true): string | undefined {
  const first = attempts.find(counts);
  attempts.length = 0;
  return first;
}
