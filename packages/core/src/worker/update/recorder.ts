import { expect } from '../../host/worker/vitest.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Seen, TestObservation, Thrown } from '../../shared/jobs/record.ts';
import { MAX_TEXT, type Path, type Snapshot } from '../../shared/snapshot.ts';
import { isCrash } from '../runtime/crashes.ts';
import { Snapshotter } from '../runtime/snapshotter.ts';
import { snapshotOfError } from '../runtime/thrown.ts';

const TEST_ERRORS = /^(AssertionError|TestingLibraryElementError)$/;
const IMPLIED: Record<string, unknown> = { toBeNull: null, toBeNaN: Number.NaN };

type Notes = Omit<TestObservation, 'titles' | 'failure'>;
type Settled = { value: unknown } | { error: unknown };
type Chain = Record<string, unknown>;

/** Stands in for `expect` inside a worker. An assertion that fails is noted, and the test goes on. */
export class Recorder {
  readonly #snapshotter: Snapshotter;
  #notes = blankNotes();
  #statement = 0;

  constructor(hiddenMembers: Record<string, string[]>) {
    this.#snapshotter = new Snapshotter(hiddenMembers);
  }

  begin(imports: Record<string, unknown>): void {
    this.#notes = { ...blankNotes(), missing: Object.keys(imports).filter((name) => imports[name] === undefined) };
  }

  at(statement: number): void {
    this.#statement = statement;
  }

  caught(error: unknown): void {
    this.#notes.mismatches.push({ statement: this.#statement, thrown: thrownOf(error, this.#snapshotter) });
  }

  /** `chain` is the modifiers and the matcher, such as `['rejects', 'toThrow']`. */
  check(statement: number, chain: string[], actual: unknown, args: unknown[]): Promise<void> | void {
    const matcher = chain.at(-1)!;
    const assert = (subject: unknown): unknown => {
      const owner = chain.slice(0, -1).reduce((link, name) => link[name] as Chain, expect(subject) as unknown as Chain);
      return (owner[matcher] as (...args: unknown[]) => unknown)(...args);
    };
    const note = (outcome: Settled): void => {
      const seen =
        'error' in outcome
          ? { thrown: thrownOf(outcome.error, this.#snapshotter) }
          : this.#describe(matcher, outcome.value, args);
      this.#notes.mismatches.push({ statement, ...seen });
    };
    if (chain[0] === 'rejects' || chain[0] === 'resolves') {
      const promise = Promise.resolve(typeof actual === 'function' ? actual() : actual);
      return (assert(promise) as Promise<void>).catch(() =>
        promise.then(
          (value) => note({ value }),
          (error: unknown) => note({ error }),
        ),
      );
    }
    const isCall = matcher.startsWith('toThrow');
    const outcome = isCall ? outcomeOf(actual as () => unknown) : { value: actual };
    const replay = (): void => {
      if ('error' in outcome) throw outcome.error;
    };
    if ('error' in outcomeOf(() => assert(isCall ? replay : actual))) note(outcome);
  }

  /** What was noted since the last call. */
  take(): Notes {
    const notes = this.#notes;
    this.#notes = blankNotes();
    return notes;
  }

  /** Notes the inputs that no test passes in, since a value that depends on them would not hold for the user. */
  watchSurroundings(): () => void {
    const [{ random }, { env }] = [Math, process];
    Math.random = () => {
      this.#notes.usesRandom = true;
      return random();
    };
    process.env = new Proxy(env, {
      get: (_, name: string) => {
        if (typeof name === 'string' && !(name in env)) this.#notes.unsetVariables.push(name);
        return env[name];
      },
      set: (_, name, value) => Reflect.set(env, name, value),
    });
    return () => {
      Math.random = random;
      process.env = env;
    };
  }

  #describe(matcher: string, actual: unknown, args: unknown[]): Seen {
    const capture = (value: unknown): Snapshot => this.#snapshotter.capture(value);
    const [first, second] = args;
    if (/^toHaveBeen\w*Called/.test(matcher)) {
      const calls = (actual as { mock?: { calls: unknown[] } } | undefined)?.mock?.calls;
      const [call, expected] = matcher.includes('Nth') ? [Number(first) - 1, args.slice(1)] : [0, args];
      const isListed = matcher.endsWith('With') && call < (calls?.length ?? 0);
      return { value: capture(calls), expected: capture(undefined), paths: isListed ? leavesOf(expected, [call]) : [] };
    }
    const value = capture(actual);
    if (matcher === 'toHaveProperty') {
      const path = Array.isArray(first) ? (first as Path) : (String(first).match(/[^.[\]]+/g) ?? []);
      const part = (path as Path).reduce((owner, key) => (owner as Chain | undefined)?.[key], actual);
      return { value, expected: capture(second), paths: [], part: capture(part) };
    }
    const expected: Snapshot =
      matcher === 'toBeCloseTo'
        ? { kind: 'close', value: Number(first), digits: Number(second ?? 2) }
        : capture(args.length > 0 ? first : IMPLIED[matcher]);
    return { value, expected, paths: matcher === 'toMatchObject' ? leavesOf(first, []) : [] };
  }
}

function blankNotes(): Notes {
  return { mismatches: [], missing: [], unsetVariables: [], usesRandom: false };
}

function outcomeOf(work: () => unknown): Settled {
  try {
    return { value: work() };
  } catch (error) {
    return { error };
  }
}

function thrownOf(error: unknown, snapshotter: Snapshotter): Thrown {
  const seen = snapshotOfError(error, snapshotter);
  const hasCrashed = !seen || (error instanceof Error && isCrash(error));
  const isFromTest = error instanceof Error && TEST_ERRORS.test(error.name);
  return { message: messageOf(error).slice(0, MAX_TEXT), type: typeof error, ...seen, isCrash: hasCrashed, isFromTest };
}

/** The paths to the values in a literal. */
function leavesOf(value: unknown, path: Path): Path[] {
  const isLiteral = Array.isArray(value) || (value instanceof Object && value.constructor === Object);
  const entries = isLiteral ? Object.entries(value) : [];
  return entries.length === 0
    ? [path]
    : entries.flatMap(([key, item]) => leavesOf(item, [...path, Array.isArray(value) ? Number(key) : key]));
}
