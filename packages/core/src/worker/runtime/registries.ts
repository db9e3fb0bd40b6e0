// A package outlives the project's modules. One that keeps what they define by name, as a model or a metric, would
// refuse the same definition from their next load.
import { codeAt } from './guards/files.ts';

const MAX_DEPTH = 4;
const MAX_OBJECTS = 3000;

type Registry = Map<unknown, unknown> | Record<string, unknown>;

const seen = new WeakSet<object>();
const registries: Registry[] = [];

/** Call once a package has loaded, and before the project uses it. Any empty table in it may be a registry. */
export function findRegistries(exports: unknown): void {
  let level = [exports];
  for (let depth = 0, count = 0; depth <= MAX_DEPTH && count < MAX_OBJECTS; depth++) {
    level = level.flatMap((value) => {
      if (Object(value) !== value || seen.has(value as object) || ArrayBuffer.isView(value) || ++count > MAX_OBJECTS)
        return [];
      seen.add(value as object);
      // Getters are left unread, since they may load more code.
      const members = Object.values(Object.getOwnPropertyDescriptors(value)).filter(({ enumerable }) => enumerable);
      const isTable = value instanceof Map || [null, Object.prototype].includes(Object.getPrototypeOf(value));
      if (isTable && keysOf(value as Registry).length === 0) registries.push(value as Registry);
      return members.map((member) => member.value as unknown);
    });
  }
}

/** Takes out the entries whose names these files spell out, before the files are evaluated again. */
export function forgetDefinitionsOf(files: () => string[]): void {
  const filled = registries.filter((registry) => keysOf(registry).length > 0);
  const texts = filled.length > 0 ? files().map(codeAt) : [];
  for (const registry of filled) {
    for (const key of keysOf(registry)) {
      if (typeof key !== 'string' || !texts.some((text) => defines(text, key))) continue;
      if (registry instanceof Map) registry.delete(key);
      else Reflect.deleteProperty(registry, key);
    }
  }
}

function defines(text: string, name: string): boolean {
  return [`'${name}'`, `"${name}"`, `(${name}.name`].some((spelling) => text.includes(spelling));
}

function keysOf(registry: Registry): unknown[] {
  return registry instanceof Map ? [...registry.keys()] : Object.keys(registry);
}
