import { refuse } from './attempts.ts';

/** Runs `check` before each matching function of `owner`. A proxy keeps properties such as `util.promisify.custom`. */
export function intercept(
  owner: object,
  names: RegExp,
  check: (name: string, args: unknown[], self: unknown) => void,
): void {
  const functions = owner as Record<string, (...args: unknown[]) => unknown>;
  for (const name of Object.getOwnPropertyNames(owner)) {
    if (!names.test(name) || typeof functions[name] !== 'function') continue;
    const guarded = new Proxy(functions[name], {
      apply(target, self, args) {
        check(name, args, self);
        return Reflect.apply(target, self, args);
      },
      construct(target, args, newTarget) {
        check(name, args, undefined);
        return Reflect.construct(target, args, newTarget) as object;
      },
    });
    Object.defineProperty(owner, name, { value: guarded, writable: true });
  }
}

export function forbid(owner: object, label: string, names: RegExp): void {
  intercept(owner, names, (name) => refuse(`${label}.${name}`));
}
