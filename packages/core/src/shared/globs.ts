import picomatch from 'picomatch';

/** A pattern that starts with `!` takes away from what the others match. */
export function matcherOf(patterns: string[], ignore: string[] = []): (path: string) => boolean {
  const isNegated = (pattern: string): boolean => /^!(?!\()/.test(pattern);
  return picomatch(
    patterns.filter((pattern) => !isNegated(pattern)),
    { dot: true, ignore: [...ignore, ...patterns.filter(isNegated).map((pattern) => pattern.slice(1))] },
  );
}
