import { BOOLEAN_VARIABLES } from '../outside-inputs.ts';
import { printPrimitive, printString } from './literals.ts';

/** A module to import within a test, and the exports to take from it. */
export interface FreshImport {
  specifier: string;
  names: { name: string; local: string }[];
}

interface FixtureKind<Data> {
  setUp(data: Data): string[];
  /** The statement for `afterEach`. */
  undo?: string;
  /** The calls by which a test written as text shows that it needs `undo`. */
  calls?: string[];
  awaits?: true;
}

const SYNC_EXPORTS = "process.getBuiltinModule('node:module').syncBuiltinESMExports();";

const kind = <Data = unknown>(entry: FixtureKind<Data>): FixtureKind<Data> => entry;

/** What a test can set, in Vitest's words. A new kind needs only an entry here. Undoing follows this order. */
const KINDS = {
  /** `before` and `after` set and undo what the modules read while they load. */
  freshModules: kind<{ imports: FreshImport[]; before?: string[]; after?: string[] }>({
    setUp: ({ imports, before = [], after = [] }) => [
      'vi.resetModules();',
      ...before,
      ...imports.map(printFreshImport),
      ...after,
    ],
    awaits: true,
  }),
  storage: kind({ setUp: () => ['localStorage.clear();'] }),
  /** Fake timers, and with `now` a fixed date too. */
  clock: kind<{ now?: string }>({
    setUp: ({ now }) => [`vi.useFakeTimers(${now ? `{ now: new Date(${printString(now)}) }` : ''});`],
    undo: 'vi.useRealTimers();',
    calls: ['vi.useFakeTimers'],
  }),
  /** A fixed date, with real timers. */
  date: kind<{ now: string }>({
    setUp: ({ now }) => [`vi.setSystemTime(new Date(${printString(now)}));`],
    undo: 'vi.useRealTimers();',
    calls: ['vi.setSystemTime'],
  }),
  random: kind<{ value: number }>({
    setUp: ({ value }) => [`vi.spyOn(Math, 'random').mockReturnValue(${value});`],
    undo: 'vi.restoreAllMocks();',
  }),
  /** Silences a method. `local` names its spy, for a test that asserts on it. */
  console: kind<{ method: string; local?: string }>({
    setUp: ({ method, local }) => [
      `${local ? `const ${local} = ` : ''}vi.spyOn(console, ${printString(method)}).mockReturnValue();`,
    ],
    undo: 'vi.restoreAllMocks();',
  }),
  /** `owner` and `implementation` are code. */
  method: kind<{ owner: string; name: string; implementation: string }>({
    setUp: ({ owner, name, implementation }) => [
      `vi.spyOn(${owner}, ${printString(name)}).mockImplementation(${implementation});`,
    ],
    undo: 'vi.restoreAllMocks();',
    calls: ['vi.spyOn'],
  }),
  /** What a function or getter of Node gives. `owner` and `value` are code. */
  result: kind<{ owner: string; name: string; value: string; isGetter?: boolean }>({
    setUp: ({ owner, name, value, isGetter }) => [
      `vi.spyOn(${owner}, ${printString(name)}${isGetter ? ", 'get'" : ''}).mockReturnValue(${value});`,
    ],
    undo: 'vi.restoreAllMocks();',
  }),
  /** Servers open no port. */
  noListening: kind({
    setUp: () => ["vi.spyOn(process.getBuiltinModule('node:net').Server.prototype, 'listen').mockReturnThis();"],
    undo: 'vi.restoreAllMocks();',
  }),
  /** Lets a spy on one of Node's modules reach those that import its functions by name. */
  namedImports: kind({ setUp: () => [SYNC_EXPORTS], undo: SYNC_EXPORTS }),
  /** An environment variable. With no `value` it is unset. */
  variable: kind<{ name: string; value: string | undefined }>({
    setUp: ({ name, value }) => [
      `vi.stubEnv(${printString(name)}, ${printPrimitive(BOOLEAN_VARIABLES.includes(name) ? Boolean(value) : value)});`,
    ],
    undo: 'vi.unstubAllEnvs();',
    calls: ['vi.stubEnv'],
  }),
  /** `value` is code. */
  global: kind<{ name: string; value: string }>({
    setUp: ({ name, value }) => [`vi.stubGlobal(${printString(name)}, ${value});`],
    undo: 'vi.unstubAllGlobals();',
    calls: ['vi.stubGlobal'],
  }),
};

export type FixtureName = keyof typeof KINDS;

/** Something outside the subject that a test sets before it starts. */
export type Fixture = {
  [Name in FixtureName]: { kind: Name } & Parameters<(typeof KINDS)[Name]['setUp']>[0];
}[FixtureName];

const NAMES = Object.keys(KINDS) as FixtureName[];

export function printSetUp(fixture: Fixture): string[] {
  return (KINDS[fixture.kind] as FixtureKind<unknown>).setUp(fixture);
}

export function isAwaited(fixture: Fixture): boolean {
  return KINDS[fixture.kind].awaits === true;
}

/** The statements that undo fixtures of these kinds, each once. */
export function printUndos(names: FixtureName[]): string[] {
  return [...new Set(NAMES.filter((name) => names.includes(name)).flatMap((name) => KINDS[name].undo ?? []))];
}

/** The kinds of fixture that a test sets by making these calls. */
export function fixturesSetBy(calls: ReadonlySet<string>): FixtureName[] {
  return NAMES.filter((name) => KINDS[name].calls?.some((call) => calls.has(call)));
}

function printFreshImport({ specifier, names }: FreshImport): string {
  const bound = names.map(({ name, local }) => (name === local ? name : `${name}: ${local}`));
  return `${bound.length > 0 ? `const { ${bound.join(', ')} } = ` : ''}await import(${printString(specifier)});`;
}
