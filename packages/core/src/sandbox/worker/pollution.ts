const WATCHED = [
  globalThis,
  Object,
  Array,
  Math,
  JSON,
  Promise,
  Object.prototype,
  Array.prototype,
  String.prototype,
  Number.prototype,
  Date.prototype,
  Function.prototype,
];

/** Globals and built-ins as they stand. Accessors are left unread, since Node loads much of itself through them. */
export function surveyGlobals(): Map<string, unknown> {
  const found = new Map<string, unknown>();
  WATCHED.forEach((owner, index) => {
    for (const name of Object.getOwnPropertyNames(owner)) {
      const descriptor = Object.getOwnPropertyDescriptor(owner, name)!;
      // Testing Library sets React's flag anew around everything that it does.
      if (!name.startsWith('__vi') && name !== 'IS_REACT_ACT_ENVIRONMENT')
        found.set(`${index}.${name}`, 'value' in descriptor ? descriptor.value : surveyGlobals);
    }
  });
  return found;
}

export function changedGlobals(before: Map<string, unknown>): string[] {
  return [...surveyGlobals()]
    .filter(
      ([key, value]) => !before.has(key) || (before.get(key) !== surveyGlobals && !Object.is(before.get(key), value)),
    )
    .map(([key]) => key);
}
