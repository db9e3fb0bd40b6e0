import type { Field, ShapeId } from './field.ts';
import type { Fixture } from './print/fixtures.ts';
import type { MockHelper } from './print/mock-helpers.ts';
import type { Expr, Import, Program } from './program.ts';

export interface Signature {
  parameters: Field[];
  returns: ShapeId;
  /** A first type argument that takes any value. Giving it makes the others fall back on their defaults. */
  typeArgument?: string;
}

/** A way to get a value from the project: a constant, or with `signature` a call. */
export interface Producer {
  callee: Expr;
  signature?: Signature;
  isNew?: boolean;
  /** The fields that the constructor leaves unset, to be assigned afterwards. */
  assigned?: ShapeId;
}

export interface ObjectShape {
  kind: 'object';
  name?: string;
  /** The type itself, if the project exports it and it takes no type arguments. */
  type?: Import;
  fields: Field[];
  /** The values under arbitrary keys. */
  index?: ShapeId;
  calls: Signature[];
  producers: Producer[];
  /** A literal cannot stand in for it, because it has private members. */
  isNominal?: boolean;
  isClass?: boolean;
  /** The type `object`, which a list or a built-in fits as well. */
  isAnyObject?: boolean;
}

/** A type, reduced to what it takes to make values of it. */
export type Shape =
  | { kind: 'any' | 'generic' | 'number' | 'string' | 'boolean' | 'bigint' | 'symbol' | 'never' | 'this' }
  /** `equals`: for a member of an enum, its value. */
  | { kind: 'constant'; value: Expr; equals?: string | number }
  /** `isGuess`: inferred from how untyped code uses the value. `isOrdered`: the first option is the typical one. */
  | { kind: 'union'; options: ShapeId[]; isGuess?: boolean; isOrdered?: boolean }
  /** Code around values, as in the expression of that kind. */
  | { kind: 'snippet'; run: string; print: string; items: Field[]; isInTurn?: boolean }
  /** `widensTo`: the declared type, if it takes more than arrays. */
  | { kind: 'array'; item: ShapeId; widensTo?: 'Iterable' | 'ArrayLike' }
  | { kind: 'tuple'; items: Field[] }
  | { kind: 'builtin'; name: string; arguments: ShapeId[] }
  /** Only the members that the code uses, for a type that cannot be built whole. */
  | { kind: 'partial'; of: ShapeId }
  | ObjectShape;

/** Every table of shapes starts with these. */
export const FIXED_SHAPES = ['any', 'never', 'number', 'string', 'boolean', 'generic', 'this'] as const;
export const [ANY, NEVER, NUMBER, STRING, BOOLEAN, GENERIC, THIS] = [0, 1, 2, 3, 4, 5, 6] as const;

/** Something that a test can call or read from outside the module. */
export interface Subject {
  /** The titles of its `describe` blocks, such as `['Stack', 'push']`. */
  titles: string[];
  /** What it does, such as `handles added`, if its titles are no function's name. */
  purpose?: string;
  /** The function in the file's plan that implements it, or -1. */
  fn: number;
  use: 'call' | 'new' | 'get' | 'set';
  /** What to call or read. For a member of instances, absent. */
  target?: Expr;
  /** The instances that it is a member of, under the last of its titles. */
  receiver?: ShapeId;
  signatures: Signature[];
  /** It can reach a mock target, so its tests need the mocks whether or not they call them. */
  hasEffects?: boolean;
  /** It is driven through a framework and not called, as a component or a router is. These come last in a file's subjects. */
  drive?: Drive;
}

/** It takes nothing and returns nothing, so all that it can do is change what later calls do. */
export function isSwitch({ target, use, signatures: [signature], drive }: Subject, shapes: Shape[]): boolean {
  const result = signature && shapes[signature.returns];
  const isVoid = result?.kind === 'constant' && result.value.kind === 'literal' && result.value.value === undefined;
  return target !== undefined && use === 'call' && !drive && isVoid && signature!.parameters.length === 0;
}

/** In a mock target's path, what `util.promisify` makes of the function before it. */
export const PROMISIFIED = 'nodejs.util.promisify.custom';

export interface MockedModule {
  specifier: string;
  /** What the mock takes the place of: an import, a `require()`, `process.getBuiltinModule`, or one real member. */
  via: 'import' | 'require' | 'builtin' | 'spy';
  /** The runner keeps one registry of module mocks, for imports and `require()` alike. */
  isInRegistry?: boolean;
  /** Some of the module stays real. */
  needsOriginal: boolean;
  /** The real members that lie beside mocked ones, deeper than the module's own exports. */
  kept?: string[][];
}

export interface MockScript {
  /** A `selector` hook applies its argument to the reply. A `container` is a component that shows its children. */
  kind: 'hook' | 'selector' | 'component' | 'container';
  /** What the source calls it. */
  name: string;
  /** The field of a scenario that holds the reply. */
  key: string;
}

/** A function through which code leaves the process. Tests put a mock in its place. */
export interface MockTarget {
  /** A framework calls it at each render, so a scenario gives its reply and the driver records its calls. */
  script?: MockScript;
  /** The mock's name in a test. */
  name: string;
  /** Absent for a global. */
  module?: MockedModule;
  /** Only start-up code uses it, so no test needs a mock function. This code, which does nothing, stands in for it. */
  inert?: string;
  /** From the module or `globalThis` to the function. `()` and `new` stand for what a call returns. */
  path: string[];
  /** The shape of a function that could stand in for it. */
  shape: ShapeId;
  /** The same as one subject uses it, by that subject's titles joined with dots. */
  shapeFor?: Record<string, ShapeId>;
  /** Start-up code calls it with functions, which tests take from its calls. A `class` is called with `new`. */
  receives?: 'function' | 'class';
  /** Goes around the mock function. */
  wrapper?: MockHelper;
}

export interface Example {
  program: Program;
  /** What the doc comment says that the last step gives. */
  documented?: { value: Expr; text: string };
}

export type LookupKind = 'headers' | 'params' | 'form' | 'schemaFields' | 'selectors' | 'attributes';

/** Values that the code itself suggests. */
export interface Vocabulary {
  numbers: number[];
  strings: string[];
  keys: string[];
  patterns: { source: string; flags: string }[];
  /** Environment variables that the file, or what it imports, reads. */
  env: string[];
  /** The variables among `env` that are used with no fallback or check. */
  expectedEnv?: string[];
  hasTypeGuards: boolean;
  /** The words in the names of its package, its file and its parsers. */
  topics?: string[];
  /** The names of the methods and classes that it calls. */
  calls?: string[];
  /** What it checks values for, such as `Map`, `bigint` or `Infinity`. */
  checkedTypes?: string[];
  /** What it looks for in headers, query strings, forms and elements. */
  lookups?: Partial<Record<LookupKind, string[]>>;
  /** By a field's or a parameter's name, what the project's tests, fixtures and docs give it. */
  samples?: Record<string, (string | number)[]>;
}

export type Strategy = 'direct' | 'with mocks' | 'through callers' | 'refactor first' | 'skip';

export interface FunctionFacts {
  name: string;
  line: number;
  /** The function in the file's plan, or -1 if another function made it. */
  fn: number;
  parameters: { name: string; type: string }[];
  returns: string;
  isAsync: boolean;
  isGenerator: boolean;
  doc?: string;
  dependencies: { name: string; from: string; isMockable: boolean }[];
  effects: string[];
  strategy: Strategy;
  /** Why it is skipped, or how to refactor it. */
  advice?: string;
}

/** What the search needs to know about a file. Plain data, since it crosses into a worker. */
export interface FileFacts {
  path: string;
  shapes: Shape[];
  subjects: Subject[];
  examples: Example[];
  vocabulary: Vocabulary;
  mockTargets: MockTarget[];
  /** What every test file sets for the source to load. */
  beforeImports?: Fixture[];
  /** A search should end early once it touches the outside, to be run again with more mocks. */
  mayMockMore?: boolean;
  /** The error classes that the file tells apart. */
  errors: ShapeId[];
  /** Per class name, the members that are not for callers. */
  hiddenMembers: Record<string, string[]>;
  /** For JavaScript, whose exports may show only at run time: the default export, and a signature per function. */
  untyped?: { exports: Import[]; signatures: Signature[]; offLimits: number[] };
}

/**
 * How a test uses an export that is not simply called. The search sees it as a function whose one argument is
 * a scenario: what to pass in, and what a user or a client then does.
 */
export interface Drive<Details = unknown> {
  /** Its name in the engine's registry and in the worker's. */
  framework: string;
  /** Which sort of subject it is, in the framework's own terms. */
  kind: string;
  scenario: ShapeId;
  /** The names of its parameters, if it is a function whose arguments the scenario holds. */
  parameters?: string[];
  /** Other exports that the driver needs, such as a component to put around the subject. */
  collaborators?: Expr[];
  needs: DriveNeeds;
  /** Imported expressions, such as authentication middleware, that tests replace with this code. */
  replacements?: { file: string; start: number; code: string }[];
  /** Judged from the text: frameworks read the clock all the time, so a run cannot tell whether the code itself does. */
  readsClock: boolean;
  /** Plain data that only the framework reads. */
  details?: Details;
}

/** What a test of a driven subject depends on, beyond the framework itself. */
export interface DriveNeeds {
  /** `generate` may install these, so they are constants and never come from the user's code. */
  packages: string[];
  /** Further packages, for a test in TypeScript. */
  typings?: string[];
  dom?: boolean;
  /** What a test usually takes from those packages. A model is offered these names. */
  imports: Import[];
  /** Functions to call after each test, whoever wrote it. */
  cleanUps?: Import[];
}
