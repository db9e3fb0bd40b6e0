import { observe, refuse } from './attempts.ts';

/** These have nothing to fall back on, and most tests load them without calling them. */
const PASSWORD_HASHER = /[\\/]node_modules[\\/](bcrypt|argon2|@node-rs[\\/](bcrypt|argon2)[\w-]*)[\\/]/;

/** A package may do without an addon that fails to load here, and then use it unconfined. */
export function watchAddons(): void {
  const { dlopen } = process;
  process.dlopen = (...args) => {
    try {
      dlopen(...args);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_DLOPEN_DISABLED') throw error;
      observe('loading a native addon');
      if (!standInForHasher(args[0], args[1])) throw error;
    }
  };
}

/** If the addon at `path` is a password hasher's, gives `module` functions that refuse every call. */
export function standInForHasher(module: object, path: string): boolean {
  if (!PASSWORD_HASHER.test(path)) return false;
  const call = (): never => refuse('calling a native addon');
  const exports = new Proxy(
    {},
    { get: (_, key) => (typeof key === 'string' && !/^(then|__esModule)$/.test(key) ? call : undefined) },
  );
  Object.assign(module, { exports });
  return true;
}
