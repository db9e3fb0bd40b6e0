import { ANY } from '../../shared/facts.ts';
import { hasNode, someNode, type Expr, type Program, type Step } from '../../shared/program.ts';
import type { Evidence, Recording } from '../../shared/recording.ts';
import type { Snapshot } from '../../shared/snapshot.ts';
import { mixesGenerics } from './cost.ts';
import { isWholeNumberName } from './samples/by-name.ts';
import type { SearchSession } from './session.ts';
import { LIMITS } from './tuning.ts';

export const BEST_GRADE = 4;
const natural = new WeakMap<Recording, boolean>();

/**
 * The quality of a kill, from 0 to `BEST_GRADE`. At best, a natural call of the mutated function itself gives another
 * outcome. At worst, the mutant merely breaks the test's set-up.
 */
export function gradeOf(session: SearchSession, recording: Recording, mutant: number, evidence?: Evidence): number {
  if (evidence === 'breaks set-up') return 0;
  return 1 + (isNatural(recording) ? 2 : 0) + (callsOwner(session, recording.program, mutant) ? 1 : 0);
}

/** The subject that a program calls last. */
export function subjectOf({ steps }: Program): number {
  return steps.findLast(({ subject }) => subject !== undefined)!.subject!;
}

export function resultOf({ observations, program }: Pick<Recording, 'observations' | 'program'>): Snapshot | undefined {
  return observations.find((each) => each?.target.on === 'result' && each.target.step === program.steps.length - 1)
    ?.snapshot;
}

/** It throws an error. A thrown object of another kind, such as a redirect, is the code's way to answer. */
export function isFailure({ thrown }: Recording): boolean {
  return thrown !== undefined && !thrown.isObject;
}

/** The error that came out is one that the test's own mock or callback threw. */
export function rethrowsOwnError({ program, thrown }: Recording): boolean {
  const isMessage = (node: Expr): boolean => node.kind === 'literal' && node.value === thrown?.message;
  return (
    thrown !== undefined &&
    hasNode(program, (node) => node.kind === 'function' && node.throws === true && someNode(node, isMessage))
  );
}

/** The program calls the function that the mutant lies in. */
function callsOwner({ owners, facts }: SearchSession, { steps }: Program, mutant: number): boolean {
  const owner = owners[mutant];
  return (
    owner === undefined ||
    steps.some(({ subject }) => subject !== undefined && facts.subjects[subject]!.fn === facts.subjects[owner]!.fn)
  );
}

/** A person might have written this call: its inputs are typical, and its outcome has no `NaN` or the like. */
export function isNatural(recording: Recording): boolean {
  if (!natural.has(recording)) {
    const { program, observations } = recording;
    const isForced = hasNode(
      program,
      (node) =>
        node.isAtypical === true ||
        node.kind === 'escape' ||
        // An earlier result that only fills a slot for any value ties two unrelated calls together.
        (node.kind === 'variable' && node.slot?.shape === ANY) ||
        (node.kind === 'literal' &&
          typeof node.value === 'number' &&
          isUnnaturalNumber(node.value, node.slot?.name ?? '')),
    );
    // A callback that calls back into the object is a trick, unless it sets off a guard.
    const isReentrant =
      !recording.thrown && hasNode(program, (node) => node.kind === 'function' && someNode(node, isCallOnResult));
    // A value object is clearer made outright than reached through a chain of operations.
    const typeOf = (step: number): string | undefined => {
      const snapshot = observations.find((each) => each?.target.on === 'result' && each.target.step === step)?.snapshot;
      return snapshot?.kind === 'object' ? snapshot.type : undefined;
    };
    const isIndirect = program.steps.some(
      (_, step) =>
        step > 0 &&
        step < program.steps.length - 1 &&
        typeOf(step) !== undefined &&
        typeOf(step) === typeOf(0) &&
        program.steps[step]!.expr.kind === 'call' &&
        hasNode(program, (node) => node.kind === 'variable' && node.step === program.steps[step]!.id),
    );
    natural.set(
      recording,
      !isIndirect &&
        !isReentrant &&
        !program.steps.findLast(({ expr }) => expr.kind !== 'wait')!.isDetached &&
        hasSensibleOutcome(recording) &&
        !isForced &&
        !mixesGenerics(program) &&
        !rethrowsOwnError(recording),
    );
  }
  return natural.get(recording)!;
}

export function hasSensibleOutcome({ observations }: Recording): boolean {
  return !observations.some(
    (each) => each && each.target.on !== 'calls' && looksWrong(each.snapshot, each.target.on === 'result'),
  );
}

export function isCallOnResult({ kind, items: [callee] }: Expr): boolean {
  return kind === 'call' && someNode(callee!, (node) => node.kind === 'variable');
}

function isUnnaturalNumber(value: number, name: string): boolean {
  return !(Math.abs(value) < 1e15) || (!Number.isInteger(value) && isWholeNumberName(name));
}

function looksWrong(snapshot: Snapshot, isResult: boolean): boolean {
  if (snapshot.kind === 'primitive') {
    const { value } = snapshot;
    return typeof value === 'number'
      ? !(Math.abs(value) < 1e18) && (isResult || Number.isNaN(value))
      : typeof value === 'string' && /NaN|undefined|Invalid Date|\[object /.test(value);
  }
  if (snapshot.kind === 'date') return Number.isNaN(snapshot.time);
  if (
    snapshot.kind === 'array' &&
    (snapshot.length > LIMITS.naturalListLength ||
      snapshot.items.some((item) => item.kind === 'primitive' && item.value === undefined))
  )
    return true;
  return 'items' in snapshot && snapshot.items.some((item) => looksWrong(item, false));
}

/** Every step bears on the last: through a value that they share or, with `isStateful`, through the module's own state. */
export function isCoherent({ steps }: Program, isStateful: boolean): boolean {
  if (steps.length === 1) return true;
  const uses = (user: number, used: number): boolean =>
    someNode(steps[user]!.expr, (node) => node.kind === 'variable' && node.step === steps[used]!.id);
  const last = steps.findLastIndex(({ expr }) => expr.kind !== 'wait');
  const isOnModule = ({ expr, subject }: Step): boolean =>
    subject !== undefined && expr.kind !== 'new' && !someNode(expr.items[0] ?? expr, ({ kind }) => kind === 'variable');
  const linked = new Set([
    last,
    ...(isStateful ? steps.flatMap((step, index) => (isOnModule(step) ? [index] : [])) : []),
  ]);
  for (const index of linked)
    for (const other of steps.keys()) if (uses(index, other) || uses(other, index)) linked.add(other);
  return steps.every(({ expr }, index) => linked.has(index) || expr.kind === 'wait');
}
