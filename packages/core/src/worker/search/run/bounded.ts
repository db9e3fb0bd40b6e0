const promises = new WeakSet<object>();

/** Marks a promise of our own that is sure to settle, though it may need several turns of the event loop. */
export function bounded<T>(promise: Promise<T>): Promise<T> {
  promises.add(promise);
  return promise;
}

export function isBounded(value: unknown): boolean {
  return promises.has(value as object);
}
