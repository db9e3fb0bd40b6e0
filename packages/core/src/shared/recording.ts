import { CONSOLE_METHODS } from './fixtures.ts';
import type { Stubs } from './outside-inputs.ts';
import type { Expr, Program } from './program.ts';
import type { ErrorSnapshot, Path, Snapshot } from './snapshot.ts';

/** What a run touched beyond its arguments. Its test must control each of these. */
export interface AmbientUsage {
  clock: boolean;
  timers: boolean;
  /** It may depend on the time zone. Switching zones is slow, so only such runs are tried in others. */
  dates: boolean;
  random: boolean;
  /** How often it drew secure random numbers, which no test can fix. */
  draws: number;
  /** It read the default locale. */
  locale: boolean;
  /** The variables, and the facts of the machine, that `Program.env` may change. */
  env: Set<string>;
  stubs: Stubs;
  /** What the modules read while they loaded. It is the same for every run of a search. */
  stubsAtImport: Stubs;
  mockTargets: Set<number>;
  logs: Set<(typeof CONSOLE_METHODS)[number]>;
  /** A step returned a promise or an iterator. */
  isLazy: boolean;
}

/** How a test must treat what a step returns. */
export type Handling = { as: 'value' | 'pending' | 'list' | 'asyncList' } | { as: 'promise'; afterMs?: number };

/** Something that a test can look at. */
export type Observable =
  | { on: 'result' | 'state'; step: number }
  /** The result is the very object that went in. */
  | { on: 'identity'; step: number }
  /** With `isSetUp`, a constructor in an earlier step made all the calls. */
  | { on: 'argument' | 'calls'; node: Expr; isSetUp?: boolean }
  | { on: 'console'; method: (typeof CONSOLE_METHODS)[number] }
  | { on: 'mockTarget'; mockTarget: number };

export interface Observation {
  target: Observable;
  snapshot: Snapshot;
}

/** What a program does on the unmutated code. */
export interface Recording {
  /** Cut off after the step that threw, if one did. */
  program: Program;
  handlings: Handling[];
  thrown?: ErrorSnapshot;
  /** In the executor's order. A gap is something not worth asserting, or not stable. */
  observations: (Observation | undefined)[];
  /** The inputs that an `identity` observation can point to. */
  tracked: Expr[];
  usage: AmbientUsage;
  fuel: number;
  /** How many values it builds and looks at. */
  size: number;
  changesModuleState: boolean;
}

/** How a mutant shows: in some observations, or by failing the test whatever it asserts. */
export type Evidence = 'breaks' | 'breaks set-up' | { observation: number; path: Path }[];
