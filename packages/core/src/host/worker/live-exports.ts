import type { ModuleEvaluator } from './package-hooks.ts';

/**
 * Where imports are compiled to `require`, a named import reads the package's own object, so a test can replace a member
 * for all who import it. Node's namespace holds copies.
 */
export function keepExportsLive(evaluator: Pick<ModuleEvaluator, 'runExternalModule'>): void {
  const views = new Map<string, object>();
  const load = evaluator.runExternalModule.bind(evaluator);
  evaluator.runExternalModule = async (url) => {
    const namespace = (await load(url)) as Record<string, unknown>;
    return views.get(url) ?? views.set(url, liveViewOf(namespace)).get(url);
  };
}

function liveViewOf(namespace: Record<string, unknown>): object {
  const exports = Object(namespace.default) as object;
  const isCopy = (key: string): boolean =>
    typeof namespace[key] === 'function' && Object.getOwnPropertyDescriptor(exports, key)?.value === namespace[key];
  const copies = new Set<PropertyKey>(Object.keys(namespace).filter(isCopy));
  if (copies.size === 0) return namespace;
  const ownerOf = (key: PropertyKey): object => (copies.has(key) ? exports : namespace);
  // With a blank target, the proxy may show other values than the namespace has.
  return new Proxy(Object.create(null) as object, {
    get: (_, key) => Reflect.get(ownerOf(key), key),
    set: (_, key, value) => Reflect.set(ownerOf(key), key, value),
    has: (_, key) => key in namespace,
    ownKeys: () => Reflect.ownKeys(namespace),
    defineProperty: (_, key, descriptor) => Reflect.defineProperty(ownerOf(key), key, descriptor),
    getOwnPropertyDescriptor(_, key) {
      const descriptor = Reflect.getOwnPropertyDescriptor(ownerOf(key), key);
      return descriptor && { ...descriptor, configurable: true };
    },
  });
}
