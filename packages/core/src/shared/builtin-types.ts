const BUILTIN_TYPES = [
  'Date',
  'RegExp',
  'Error',
  'TypeError',
  'RangeError',
  'Map',
  'ReadonlyMap',
  'Set',
  'ReadonlySet',
  'WeakMap',
  'WeakSet',
  'Promise',
  'PromiseLike',
  'Iterator',
  'IterableIterator',
  'Generator',
  'AsyncGenerator',
  'AsyncIterator',
  'AsyncIterableIterator',
  'AsyncIterable',
  'Function',
  'Object',
  'Number',
  'String',
  'Boolean',
  'Buffer',
  'ArrayBuffer',
  'DataView',
  'ArrayBufferView',
  'Uint8Array',
  'Uint8ClampedArray',
  'Int8Array',
  'Uint16Array',
  'Int16Array',
  'Uint32Array',
  'Int32Array',
  'Float32Array',
  'Float64Array',
  'URL',
  'URLSearchParams',
  'Headers',
  'AbortController',
  'AbortSignal',
  'JSON',
  'Response',
] as const;

/** A platform type that analysis records by name, without its members, and that the search has samples of. */
export type BuiltinType = (typeof BUILTIN_TYPES)[number];

export function isBuiltinType(name: string): name is BuiltinType {
  return BUILTIN_TYPES.includes(name as BuiltinType);
}

/** The globals that values and assertions are written with. A name that a test file declares must not hide one. */
export const GLOBALS_IN_TESTS = [
  ...BUILTIN_TYPES.filter((name) => name in globalThis && name !== 'Iterator'),
  'Array',
  'Reflect',
  'Symbol',
  'document',
];
