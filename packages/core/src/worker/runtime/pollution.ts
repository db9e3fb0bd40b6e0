import { isInCompiledCode } from '../../host/worker/compile-once.ts';
import { isHostGlobal } from '../../host/worker/state.ts';
import { codeAt } from './guards/files.ts';
import { watchTouches } from './guards/touches.ts';
import { hookRequire } from './require-hooks.ts';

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
/** Packages look for these to tell where they run. */
const BROWSER_GLOBAL = /^(window|self|document|navigator|location|crypto|(local|session)Storage|indexedDB)$/;
const requiredCode = new Map<string, string>();
const ownGlobals = new Set<string>();
const unwatched = new Set<string>();
let retirements = 0;

// Whatever job first loads a package, what that load touches must be noticed.
watchTouches();
hookRequire({ onLoad: (path) => void (path.includes('/node_modules/') || requiredCode.set(path, codeAt(path))) });

/** Makes the worker count as polluted once its job is done. */
export function retireWorker(): void {
  retirements++;
}

/** For globals that a library sets anew around everything that it does, so that no test can inherit their value. */
export function leaveUnwatched(names: string[]): void {
  for (const name of names) unwatched.add(name);
}

/** Globals and built-ins as they stand. Accessors are left unread, since Node loads much of itself through them. */
export function surveyGlobals(): Map<string, unknown> {
  const found = new Map<string, unknown>([[`retirements.${retirements}`, true]]);
  WATCHED.forEach((owner, index) => {
    for (const name of Object.getOwnPropertyNames(owner)) {
      const descriptor = Object.getOwnPropertyDescriptor(owner, name)!;
      if (isWatched(name)) found.set(`${index}.${name}`, 'value' in descriptor ? descriptor.value : surveyGlobals);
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

/** Gives a function that removes what has been added to the prototypes of plain values since now, and says if there was any. */
export function guardPrototypes(): () => boolean {
  const known = [Object.prototype, Array.prototype, Function.prototype].map((owner) => ({
    owner,
    keys: Reflect.ownKeys(owner),
  }));
  return () => {
    const grown = known.filter(({ owner, keys }) => Reflect.ownKeys(owner).length > keys.length);
    for (const { owner, keys } of grown)
      for (const key of Reflect.ownKeys(owner)) if (!keys.includes(key)) Reflect.deleteProperty(owner, key);
    return grown.length > 0;
  };
}

/** Undoes what the project's own modules have done to globals since `clean`, which is module state like any other. */
export function dropOwnGlobals(clean: Map<string, unknown>): void {
  for (const name of Object.keys(globalThis)) {
    const before = clean.get(`0.${name}`);
    const isAdded = !clean.has(`0.${name}`);
    const isAsBefore = !isAdded && (before === surveyGlobals || Object.is(before, Reflect.get(globalThis, name)));
    if (isAsBefore || !isWatched(name) || !/^\w+$/.test(name)) continue;
    const setting = new RegExp(`\\.${name}\\s*(\\?\\?|\\|\\|)?=[^=]|defineProperty\\(\\w+, ['"]${name}['"]`);
    if (!ownGlobals.has(name) && !isInCompiledCode(setting)) continue;
    ownGlobals.add(name);
    if (isAdded) Reflect.deleteProperty(globalThis, name);
    else Reflect.set(globalThis, name, before);
  }
}

/**
 * Whether an added global is a package's private registry, which lasts as long as the package's modules do. A polyfill is
 * not: it is a function or a browser's object, or the project's code names it.
 */
export function isPrivateGlobal(key: string): boolean {
  if (key.startsWith('0.__')) return true;
  const name = /^0\.(\w+)$/.exec(key)?.[1];
  if (name === undefined || BROWSER_GLOBAL.test(name)) return false;
  const { value } = Object.getOwnPropertyDescriptor(globalThis, name) ?? {};
  const mention = new RegExp(`\\b${name}\\b`);
  return (
    typeof value === 'object' &&
    !isInCompiledCode(mention) &&
    ![...requiredCode.values()].some((code) => mention.test(code))
  );
}

function isWatched(name: string): boolean {
  return !isHostGlobal(name) && !unwatched.has(name);
}
