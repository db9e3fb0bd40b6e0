import { ALL_VARIABLES, variableInput } from '../../../shared/outside-inputs.ts';
import { codeAt } from '../guards/files.ts';
import { originOfCall, read } from './reader.ts';

type Variables = Record<string, string | undefined>;

const UPPER_CASE_WORD = /\b[A-Z][A-Z\d_]+\b/g;

/** The worker's variables, unwatched. */
export const realEnv: Variables = process.env;
/** Variables that the runner or the project's config sets on every machine. */
const fixed = new Set<string>();
/** What a variable held before the project's code or a test gave it another value. */
const assigned = new Map<string, string | undefined>();
/** The same for every write since `takeWrites`, since unsetting an unset variable sets it for a test too. */
const written = new Map<string, string | undefined>();
/** The names that were given out as a list since `takeWrites`. */
const listed = new Set<string>();
/** Variables that were given a value just after they were read, as by `??=`. */
const defaulted = new Set<string>();
let lastRead: string | undefined;
const watched = new WeakSet<object>();
const wordsByFile = new Map<string, string[]>();
let base: Variables;
let current: Variables;

/** Puts a watching proxy in place of `process.env`, and around any object that is assigned to it later. */
export function watchVariables(fixedNames: string[]): void {
  for (const name of fixedNames) fixed.add(name);
  current = base = watching(realEnv);
  Object.defineProperty(process, 'env', {
    configurable: true,
    enumerable: true,
    get: () => current,
    set(next: Variables) {
      current = watched.has(next) ? next : watching(next);
    },
  });
}

export function isFixed(name: string): boolean {
  return fixed.has(name);
}

/** Its value is the same on every machine, at this point of the run. */
export function isSet(name: string): boolean {
  return fixed.has(name) || assigned.has(name) || written.has(name);
}

/** It has a fallback for a value, which a shell could override. */
export function isDefaulted(name: string): boolean {
  return defaulted.has(name) && assigned.has(name);
}

export function isJustWritten(name: string): boolean {
  return written.has(name);
}

/** Starts a new test or run. Gives the former values of the variables that the last one wrote. */
export function takeWrites(): [string, string | undefined][] {
  if (listed.size > 0) listed.clear();
  if (written.size === 0) return [];
  const writes = [...written];
  written.clear();
  return writes;
}

/** Gives a variable a value as the machine would, unseen by the watch. */
export function resetVariable(name: string, value: string | undefined): void {
  if (value === undefined) delete realEnv[name];
  else if (realEnv[name] !== value) realEnv[name] = value;
  assigned.delete(name);
}

export function resetVariables(values: Variables): void {
  process.env = base;
  for (const name of new Set([...Object.keys(realEnv), ...Object.keys(values)])) resetVariable(name, values[name]);
  assigned.clear();
  takeWrites();
}

/** The names that a file which lists the variables may be looking for, as a schema's keys or a prefix. */
export function namesIn(file: string | undefined): string[] {
  if (file === undefined) return [];
  if (!wordsByFile.has(file)) wordsByFile.set(file, [...new Set(codeAt(file).match(UPPER_CASE_WORD))]);
  return wordsByFile.get(file)!;
}

function watching(values: Variables): Variables {
  // In a copy, whatever differs from the original was set by whoever made the copy.
  const isOwn = (name: string): boolean =>
    values !== realEnv && (Object.hasOwn(values, name) ? values[name] !== realEnv[name] : name in realEnv);
  const valueOf = (name: string): string | undefined => {
    lastRead = name;
    return isOwn(name) ? values[name] : read(variableInput(name), values[name]);
  };
  const isName = (key: string | symbol): key is string =>
    typeof key === 'string' && !(key in Object.prototype) && !/^(toJSON|then|__esModule)$/.test(key);
  const write = (key: string | symbol, change: () => boolean): boolean => {
    if (typeof key !== 'string') return change();
    const before = values[key];
    const isDone = change();
    // What a package writes, as dotenv does, comes from outside.
    if (originOfCall().by.endsWith('package')) return isDone;
    if (!assigned.has(key)) defaulted[lastRead === key ? 'add' : 'delete'](key);
    if (!written.has(key)) written.set(key, before);
    if (!assigned.has(key)) assigned.set(key, before);
    if (assigned.get(key) === values[key]) assigned.delete(key);
    return isDone;
  };
  // With a blank target, the proxy may show variables that the process lacks.
  const proxy = new Proxy<Variables>(
    {},
    {
      get: (_, key) => (isName(key) ? valueOf(key) : Reflect.get(values, key)),
      has: (_, key) => (isName(key) ? valueOf(key) !== undefined : key in values),
      getOwnPropertyDescriptor(_, key) {
        const value = isName(key) ? valueOf(key) : undefined;
        return value === undefined ? undefined : { value, writable: true, enumerable: true, configurable: true };
      },
      ownKeys() {
        const names = read(ALL_VARIABLES, Object.keys(values));
        for (const name of names) listed.add(name);
        return names;
      },
      set: (_, key, value) => write(key, () => Reflect.set(values, key, value)),
      defineProperty: (_, key, descriptor) => write(key, () => Reflect.defineProperty(values, key, descriptor)),
      deleteProperty: (_, key) => write(key, () => Reflect.deleteProperty(values, key)),
    },
  );
  watched.add(proxy);
  return proxy;
}

/** The variable was among those listed in this test or run, so its reads may be only part of a copy. */
export function isListed(name: string): boolean {
  return listed.has(name);
}
