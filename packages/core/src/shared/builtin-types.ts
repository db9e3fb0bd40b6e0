/** These exist only where there is a DOM. */
const DOM_TYPES = [
  'Document',
  'Node',
  'ParentNode',
  'Element',
  'HTMLElement',
  'HTMLDivElement',
  'HTMLAnchorElement',
  'HTMLButtonElement',
  'HTMLFormElement',
  'HTMLImageElement',
  'HTMLInputElement',
  'HTMLSelectElement',
  'HTMLTextAreaElement',
  'KeyboardEvent',
  'MouseEvent',
] as const;

const BUILTIN_TYPES = [
  ...DOM_TYPES,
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
  'TemplateStringsArray',
  'Response',
  'Request',
  'FormData',
  'Blob',
  'File',
  'ReadableStream',
  'WritableStream',
  'EventTarget',
  'BigInt64Array',
  'BigUint64Array',
  'AsyncIteratorObject',
  'IteratorObject',
] as const;

/** A platform type that analysis records by name, without its members, and that the search has samples of. */
export type BuiltinType = (typeof BUILTIN_TYPES)[number];

export function isBuiltinType(name: string): name is BuiltinType {
  return BUILTIN_TYPES.includes(name as BuiltinType);
}

export function isDomType(name: string): boolean {
  return (DOM_TYPES as readonly string[]).includes(name);
}

/** The globals that values and assertions are written with. A name that a test file declares must not hide one. */
export const GLOBALS_IN_TESTS = [
  ...BUILTIN_TYPES.filter((name) => name in globalThis && name !== 'Iterator' && !isDomType(name)),
  'Array',
  'Reflect',
  'Symbol',
  'TextEncoder',
  'document',
];
