const ENGINE_ERRORS = ['TypeError', 'RangeError', 'ReferenceError', 'SyntaxError', 'URIError'] as const;
const deliberate = new WeakSet<object>();

export function asDeliberate<T extends object>(error: T): T {
  deliberate.add(error);
  return error;
}

/** The JavaScript engine raised it, as opposed to code that meant to. This holds only while `watchErrors` is in force. */
export function isCrash(error: unknown): boolean {
  return (
    error instanceof Error && ENGINE_ERRORS.some((name) => name === error.constructor.name) && !deliberate.has(error)
  );
}

/** A crash on a value that is absent or of the wrong kind, which no function raises by design. */
export function isMissingValueCrash(error: unknown): boolean {
  return (
    isCrash(error) &&
    /Cannot (read|set) propert|Cannot destructure|is not (a function|iterable)|Reduce of empty array/.test(
      (error as Error).message,
    )
  );
}

/** Notes the errors that code makes, since the engine's own never go through the constructors. Gives a function that ends this. */
export function watchErrors(): () => void {
  const originals = ENGINE_ERRORS.map((name) => globalThis[name] as ErrorConstructor);
  const install = (made: ErrorConstructor): void =>
    void Object.assign(globalThis, { [made.name]: (made.prototype.constructor = made) });
  for (const original of originals) {
    const noting: ErrorConstructor = new Proxy(original, {
      apply: (target, _, args: [string?]) => asDeliberate(target(...args)),
      construct: (target, args, newTarget) =>
        asDeliberate(Reflect.construct(target, args, newTarget === noting ? target : newTarget) as Error),
    });
    install(noting);
  }
  return () => originals.forEach(install);
}
