import { createRequire } from 'node:module';
import {
  ANY,
  type FileFacts,
  type ObjectShape,
  type Shape,
  type Signature,
  type Subject,
  type Vocabulary,
} from '../../../shared/facts.ts';
import { PROBE } from '../../../shared/mutation-plan.ts';
import { call, construct, get, globalName, imported, someNode, type Expr } from '../../../shared/program.ts';
import { requiredFiles } from '../../runtime/commonjs.ts';
import { loadedSources } from '../../runtime/modules.ts';
import type { Snapshotter } from '../../runtime/snapshotter.ts';
import type { ModuleSet } from './module-loader.ts';

const ENTRY_MARK = new RegExp(`${PROBE}\\.enter\\(\\s*(\\d+)`);
const MAX_MEMBERS = 120;
const ids = new WeakMap<object, number>();

/** Which function of a file's plan a live function is. Instrumentation leaves the answer in its text. */
function functionIdOf(fn: object): number {
  if (!ids.has(fn)) ids.set(fn, Number(ENTRY_MARK.exec(Function.prototype.toString.call(fn))?.[1] ?? -1));
  return ids.get(fn)!;
}

function methodsOf(value: object): [string, object][] {
  const found = new Map<string, object>();
  for (
    let level: object | null = value;
    level && level !== Object.prototype && level !== Function.prototype;
    level = Object.getPrototypeOf(level) as object | null
  ) {
    for (const [key, { value: member }] of Object.entries(Object.getOwnPropertyDescriptors(level))) {
      if (
        typeof member === 'function' &&
        key !== 'constructor' &&
        key[0] !== '_' &&
        !found.has(key) &&
        functionIdOf(member) >= 0
      )
        found.set(key, member);
    }
  }
  return [...found].slice(0, MAX_MEMBERS);
}

/** Something that can be called on a value. */
export interface Member {
  key: string;
  fn: number;
  takesArguments: boolean;
  /** Not a method, but code that shows the contents of a value whose fields do not. */
  reading?(value: Expr): Expr;
}

const readsArguments = new Map<string, boolean>();

function memberOf(key: string, member: object): Member {
  const text = Function.prototype.toString.call(member);
  if (!readsArguments.has(text))
    readsArguments.set(text, /^[^(]*\(\s*[^\s)]|^\w+\s*=>|\barguments\b|\[native code\]/.test(text));
  return { key, fn: functionIdOf(member), takesArguments: readsArguments.get(text)! };
}

const knownMembers = new WeakMap<object, Member[]>();

/** What can be called on a value, whatever its type says: itself (the empty key), or the project's own methods. */
export function callableMembers(value: unknown, snapshotter: Snapshotter): Member[] {
  try {
    const readings = readingsOf(value).map((reading) => ({ key: '', fn: -1, takesArguments: false, reading }));
    return [...membersOf(value, snapshotter), ...readings];
  } catch {
    // A proxy may refuse to be looked at.
    return [];
  }
}

function readingsOf(value: unknown): NonNullable<Member['reading']>[] {
  if (typeof value !== 'object' || value === null) return [];
  const listed = (of: Expr): Expr => call(get(globalName('Array'), 'from'), of);
  const text = (of: Expr): Expr => call(get(of, 'text'));
  if (value instanceof Response || value instanceof Request) return [text, (of) => listed(get(of, 'headers'))];
  if (value instanceof Blob) return [text];
  if (value instanceof ArrayBuffer) return [(of) => construct('Uint8Array', of)];
  const isShown = Array.isArray(value) || ArrayBuffer.isView(value) || value instanceof Map || value instanceof Set;
  return !isShown && Symbol.iterator in value && !('next' in value) ? [listed] : [];
}

function membersOf(value: unknown, snapshotter: Snapshotter): Member[] {
  if (typeof value === 'function') {
    const call = memberOf('', value);
    const attached = Object.keys(value).length > 0 ? methodsOf(value) : [];
    // Calling the function itself stays the likeliest.
    return [call, ...attached.flatMap(([key, member]) => [call, memberOf(key, member)])];
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value) || ArrayBuffer.isView(value)) return [];
  if (typeof (value as Iterator<unknown>).next === 'function') return [{ key: 'next', fn: -1, takesArguments: false }];
  const prototype = Object.getPrototypeOf(value) as object | null;
  const isInstance = prototype !== null && prototype !== Object.prototype;
  const cached = isInstance && knownMembers.get(prototype);
  if (cached) return cached;
  const hidden = isInstance ? snapshotter.describeClass(prototype).hidden : undefined;
  const members = methodsOf(value).flatMap(([key, member]) => (hidden?.has(key) ? [] : [memberOf(key, member)]));
  if (isInstance) knownMembers.set(prototype, members);
  return members;
}

/** Drops the values whose modules failed to load. One test that imports such a module would fail its whole file. */
export function withLoadedValues(facts: FileFacts, { modules }: ModuleSet): FileFacts {
  const isLoaded = (expr: Expr): boolean =>
    !someNode(expr, (node) => node.kind === 'import' && !modules.has(node.of.from));
  const shapes = facts.shapes.map((shape): Shape => {
    if (shape.kind === 'constant') return isLoaded(shape.value) ? shape : { kind: 'never' };
    if (shape.kind !== 'object' || shape.producers.every(({ callee }) => isLoaded(callee))) return shape;
    const producers = shape.producers.filter(({ callee }) => isLoaded(callee));
    return { ...shape, producers, isClass: shape.isClass && producers.length > 0 };
  });
  return { ...facts, shapes };
}

/** Adds the subjects of a JavaScript module that only loading it reveals, as with UMD bundles and built-up prototypes. */
export function withReflectedSubjects(facts: FileFacts, moduleSet: ModuleSet): FileFacts {
  if (!facts.untyped) return facts;
  const { exports, signatures, offLimits } = facts.untyped;
  const [shapes, subjects] = [[...facts.shapes], [...facts.subjects]];
  const seen = new Set<unknown>();
  const signatureOf = (fn: number): Signature => signatures[fn] ?? { parameters: [], returns: ANY };
  const add = (subject: Omit<Subject, 'signatures'>, signature = signatureOf(subject.fn)): void => {
    const isKnown = subjects.some(
      ({ titles, fn }) =>
        titles.join() === subject.titles.join() || (fn === subject.fn && titles.at(-1) === subject.titles.at(-1)),
    );
    if (!isKnown && !offLimits.includes(subject.fn))
      subjects.push({ ...subject, signatures: [signature], hasEffects: facts.mockTargets.length > 0 });
  };

  function visit(titles: string[], target: Expr, value: unknown): void {
    if ((typeof value !== 'object' && typeof value !== 'function') || value === null || seen.has(value)) return;
    seen.add(value);
    if (typeof value === 'function' && functionIdOf(value) >= 0) {
      const methods = value.prototype ? methodsOf(value.prototype as object) : [];
      const fn = functionIdOf(value);
      if (methods.length === 0) add({ titles, fn, use: 'call', target });
      else {
        const instance: ObjectShape = {
          kind: 'object',
          name: titles.at(-1),
          fields: [],
          calls: [],
          producers: [],
          isClass: true,
          isNominal: true,
        };
        const receiver = shapes.push(instance) - 1;
        const signature = { ...signatureOf(fn), returns: receiver };
        instance.producers.push({ callee: target, signature, isNew: true });
        add({ titles: [...titles, 'constructor'], fn, use: 'new', target }, signature);
        for (const [key, method] of methods)
          add({ titles: [...titles, key], fn: functionIdOf(method), use: 'call', receiver });
      }
    }
    if (titles.length > 1) return;
    for (const [key, { value: member }] of Object.entries(Object.getOwnPropertyDescriptors(value))) {
      if (
        key[0] !== '_' &&
        key !== 'prototype' &&
        (typeof member === 'function' || Object.getPrototypeOf(member ?? 0) === Object.prototype)
      )
        visit([...titles, key], get(target, key), member);
    }
  }

  for (const of of exports) visit([of.local], imported(of), moduleSet.modules.get(of.from)![of.name]);
  return { ...facts, shapes, subjects };
}

/** Adds the patterns that the loaded modules export, which may have been put together at run time. */
export function withReflectedPatterns(vocabulary: Vocabulary): Vocabulary {
  const { cache } = createRequire(import.meta.url);
  const modules = [...loadedSources(), ...requiredFiles().map((path) => cache[path])];
  const patternsIn = (value: unknown, depth: number): RegExp[] => {
    if (value instanceof RegExp) return [value];
    return depth > 0 && typeof value === 'object' && value !== null
      ? Object.values(value)
          .slice(0, MAX_MEMBERS)
          .flatMap((inner) => patternsIn(inner, depth - 1))
      : [];
  };
  const found = modules.flatMap((module) => {
    try {
      return patternsIn(module?.exports, 2);
    } catch {
      // A getter threw.
      return [];
    }
  });
  const patterns = new Map([...vocabulary.patterns, ...found].map(({ source, flags }) => [source, { source, flags }]));
  return { ...vocabulary, patterns: [...patterns.values()].slice(0, MAX_MEMBERS) };
}
