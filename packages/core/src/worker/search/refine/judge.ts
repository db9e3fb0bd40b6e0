import type { Labels } from '../../../shared/jobs/search.ts';
import { isClosed, placesOf, type Program } from '../../../shared/program.ts';
import type { Evidence, Recording } from '../../../shared/recording.ts';
import { runtime } from '../../runtime/probe.ts';
import { soundPartOf, strayTextIn } from '../accidents.ts';
import { gradeOf, isNatural } from '../grade.ts';
import type { Attempt } from '../run/program-runner.ts';
import type { SearchSession } from '../session.ts';
import { REFINE } from '../tuning.ts';
import { isAdmissible } from './assertions.ts';

/** A program with what it does and what it kills. */
export interface Judged {
  /** The index of the program that it comes from. */
  origin: number;
  recording: Recording;
  /** How each branch went, and which came last. */
  outcomes: Map<number, number>;
  lastBranch: number;
  kills: Map<number, Evidence>;
}

export async function recordFresh(
  { runner, facts }: SearchSession,
  program: Program,
  isFinal = true,
): Promise<Attempt | undefined> {
  if (runner.skipIfFatal()) return undefined;
  await (isFinal ? runner.refresh() : runner.refreshIfDue());
  const attempt = await runner.record(program);
  const { recording } = attempt;
  return recording && isAdmissible(recording) && !strayTextIn(recording, facts) ? attempt : undefined;
}

async function evidenceOf(session: SearchSession, recording: Recording, mutant: number): Promise<Evidence | undefined> {
  return soundPartOf(session, recording, mutant, await session.runner.compare(recording, mutant, true));
}

/**
 * Builds the kill matrix, with `isFinal` on fresh module state for each program. Mutants that act at load come last,
 * one at a time, since each needs modules of its own.
 */
export async function judgeAll(
  session: SearchSession,
  programs: [origin: number, program: Program][],
  mutants: number[],
  isFinal = true,
): Promise<Judged[]> {
  const { runner } = session;
  const { staticMutants } = runner.loader;
  const pool: Judged[] = [];
  const slow = new Map<Judged, number[]>();
  const tryOn = async (test: Judged, mutant: number): Promise<void> => {
    const evidence = await evidenceOf(session, test.recording, mutant);
    if (evidence) test.kills.set(mutant, evidence);
  };

  for (const [origin, program] of programs) {
    const { recording } = (await recordFresh(session, program, isFinal)) ?? {};
    const infected = recording ? mutants.filter((mutant) => runner.infects(mutant)) : [];
    if (infected.length === 0) continue;
    const { touchedBranches, outcomes, lastBranch } = runner.probe;
    const trace = { outcomes: new Map(touchedBranches.map((branch) => [branch, outcomes[branch]!])), lastBranch };
    const stable = await runner.stabilise(recording!);
    if (!stable || !isAdmissible(stable)) continue;
    pool.push({ origin, recording: stable, ...trace, kills: new Map() });
    const switchable = infected.filter((mutant) => !staticMutants.has(mutant));
    if (stable.fuel > REFINE.slowFuel) slow.set(pool.at(-1)!, switchable);
    else for (const mutant of switchable) await tryOn(pool.at(-1)!, mutant);
  }
  for (const [test, infected] of [...slow].sort(([a], [b]) => a.recording.fuel - b.recording.fuel)) {
    const isSettled = (mutant: number): boolean =>
      pool.some(
        (other) =>
          other.kills.has(mutant) &&
          gradeOf(session, other.recording, mutant, other.kills.get(mutant)) >=
            gradeOf(session, test.recording, mutant),
      );
    for (const mutant of infected) if (!isSettled(mutant)) await tryOn(test, mutant);
  }
  for (const mutant of mutants) if (staticMutants.has(mutant)) for (const test of pool) await tryOn(test, mutant);
  return pool.filter(({ kills }) => kills.size > 0);
}

/** Whether `program` kills all of `mutants`, and is as natural as `original`. Reorders `mutants`. */
export async function doesAsWell(
  session: SearchSession,
  program: Program,
  original: Judged,
  mutants: number[],
): Promise<boolean> {
  const { runner } = session;
  const { recording } = (await recordFresh(session, program, false)) ?? {};
  if (
    !recording ||
    (isNatural(original.recording) && !isNatural(recording)) ||
    (recording.thrown && !original.recording.thrown)
  )
    return false;
  if (!mutants.every((mutant) => runner.infects(mutant))) return false;
  for (const [index, mutant] of mutants.entries()) {
    const evidence = await evidenceOf(session, recording, mutant);
    if (evidence && (evidence !== 'breaks set-up' || original.kills.get(mutant) === evidence)) continue;
    // A mutant that survived one candidate is the likeliest to survive the next, so it is tried first.
    mutants.unshift(...mutants.splice(index, 1));
    return false;
  }
  return true;
}

export async function labelsOf(session: SearchSession, program: Program): Promise<Labels> {
  const evaluator = (await recordFresh(session, program, false))?.execution.evaluator;
  const labels: Labels = { inputs: new Map() };
  if (!evaluator) return labels;
  const text = textOf(() => evaluator.variables.get(program.steps.at(-1)!.id));
  labels.result = labelOf(text);
  labels.isResultExact = text !== undefined && text === labels.result;
  for (const { node, parent, index } of placesOf(program)) {
    const isInput = parent ? !parent.parent : index < program.steps.length - 1;
    const label =
      isInput && (node.kind === 'new' || node.kind === 'call') && isClosed(node)
        ? labelOf(textOf(() => evaluator.value(node, {})))
        : undefined;
    if (label) labels.inputs.set(node, label);
  }
  return labels;
}

function labelOf(text: string | undefined): string | undefined {
  const label = text?.replace(/\d+\.\d{4,}/g, (digits) => String(Number(Number(digits).toPrecision(3))));
  return label && label.length <= REFINE.labelLength && /^[ -~]+$/.test(label) ? label : undefined;
}

function textOf(make: () => unknown): string | undefined {
  runtime.fuel = REFINE.labelFuel;
  try {
    const value = make();
    // Only the project's own `toString` says something; a built-in one depends on the zone, or says `[object Object]`.
    if (
      typeof value !== 'object' ||
      !value ||
      Function.prototype.toString.call(value.toString).includes('[native code]')
    )
      return undefined;
    return String(value.toString());
  } catch {
    return undefined;
  }
}
