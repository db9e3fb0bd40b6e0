import type { ChangedSignature } from '../../shared/jobs/differential.ts';
import type { ModulePlan } from '../../shared/mutation-plan.ts';
import { hasNode, type Expr, type Program } from '../../shared/program.ts';
import type { CatchRule } from '../../shared/reports/catch.ts';
import { isLikelyReal, weightOf } from '../../shared/reports/confidence.ts';
import { costOf } from '../search/cost.ts';
import type { Attempt } from '../search/run/program-runner.ts';
import { DIFFERENTIAL } from '../search/tuning.ts';
import { areComparable, differencesBetween, isSameDifference, type Difference } from './differences.ts';
import { inOtherZones, outcomeOf, zoneOf } from './outcomes.ts';
import { ruleFor } from './rules.ts';
import type { LoadedVersion } from './loaded-version.ts';

const OTHER_RANDOMS = [0.07, 0.41, 0.93];
/** Switching zones is slow. Of the calls that read local time, the first so many are tried elsewhere, and then ever fewer. */
const ZONE_TRIALS = 40;

export interface Ranked {
  difference: Difference;
  rule: CatchRule;
}

/** A difference that shows on every run. */
export interface ConfirmedDifference extends Ranked {
  program: Program;
  subject: number;
  /** The watched functions that it runs. */
  causes: number[];
}

/** Sees each program's two runs, and keeps the best confirmed difference per subject and cause. */
export class DifferenceCollector {
  compared = 0;
  /** Every watched function is the cause of a likely regression. */
  hasCaughtAll = false;
  /** The watched functions that some compared call ran. */
  readonly reached = new Set<number>();
  /** The traced statements that some compared call ran. */
  readonly ran = new Set<number>();
  readonly #before: LoadedVersion;
  readonly #after: LoadedVersion;
  readonly #watched: number[];
  /** The watched functions that run while the module loads, and so may affect any call. */
  readonly #runAtLoad: number[];
  readonly #changedSignatures: ChangedSignature[];
  readonly #findings = new Map<string, ConfirmedDifference>();
  readonly #falseAlarms = new Map<string, number>();
  #pending: ConfirmedDifference | undefined;
  /** The last program, if it is still to be tried in other time zones. */
  #zoned: Program | undefined;
  /** By cause, how many calls have read local time. */
  readonly #zonedCalls = new Map<string, number>();

  constructor(
    before: LoadedVersion,
    after: LoadedVersion,
    plan: ModulePlan,
    watched: number[],
    changedSignatures: ChangedSignature[],
  ) {
    const atLoad = new Set([...after.runner.loader.staticMutants].map((mutant) => plan.mutants[mutant]!.fn));
    this.#runAtLoad = watched.filter((fn) => atLoad.has(fn));
    this.#before = before;
    this.#after = after;
    this.#watched = watched;
    this.#changedSignatures = changedSignatures;
  }

  /** The likeliest and simplest first. One that runs all the causes of another, and more, shows nothing new. */
  get findings(): ConfirmedDifference[] {
    const all = [...this.#findings.values()];
    const explains = (narrow: ConfirmedDifference, { causes }: ConfirmedDifference): boolean =>
      isLikelyReal(narrow) &&
      narrow.causes.length > 0 &&
      narrow.causes.length < causes.length &&
      narrow.causes.every((fn) => causes.includes(fn));
    return all
      .filter((finding) => !all.some((other) => explains(other, finding)))
      .sort((a, b) => weightOf(b) - weightOf(a) || costOf(a.program) - costOf(b.program));
  }

  /** Call right after both runs. It runs nothing, so their traces stay as they are. */
  note(program: Program, before: Attempt, after: Attempt): void {
    if (!areComparable(before, after) || !this.#isComparable(program)) return;
    const causes = this.#causes();
    this.compared++;
    // After a crash of the old code, nothing but the crash is compared.
    if (before.crash === undefined) {
      for (const fn of causes) this.reached.add(fn);
      for (const { execution } of [before, after]) for (const id of outcomeOf(execution).ran) this.ran.add(id);
    }
    if ((before.usage.dates || after.usage.dates) && !zoneOf(program) && this.#isDueInZones(causes))
      this.#zoned = program;
    for (const ranked of this.#rank(program, before, after)) {
      const finding = findingOf(program, ranked, causes);
      if (!finding || (this.#falseAlarms.get(placeOf(finding)) ?? 0) >= DIFFERENTIAL.maxFalseAlarms) continue;
      if (this.#isBetter(finding)) this.#pending = finding;
      return;
    }
  }

  /** Follows up the last noted program. */
  async confirmPending(): Promise<void> {
    const zoned = this.#zoned;
    this.#zoned = undefined;
    await this.#keepIfStable();
    for (const program of zoned && !this.hasCaughtAll ? inOtherZones(zoned) : []) {
      this.note(program, await this.#before.recordFresh(program), await this.#after.recordFresh(program));
      await this.#keepIfStable();
    }
  }

  #isDueInZones(causes: number[]): boolean {
    if (causes.length === 0 && this.#watched.length > 0) return false;
    const count = (this.#zonedCalls.get(causes.join()) ?? 0) + 1;
    this.#zonedCalls.set(causes.join(), count);
    return count % Math.ceil(count / ZONE_TRIALS) ** 2 === 0;
  }

  /** Reruns the last noted difference. */
  async #keepIfStable(): Promise<void> {
    const pending = this.#pending;
    if (!pending) return;
    this.#pending = undefined;
    const confirmed = await this.confirm(pending.program);
    if (confirmed && this.#isBetter(confirmed)) {
      this.#findings.set(keyOf(confirmed), confirmed);
      const real = this.findings.filter(isLikelyReal);
      this.hasCaughtAll =
        real.length > 0 && this.#watched.every((fn) => real.some(({ causes }) => causes.includes(fn)));
    }
    if (!confirmed || weightOf(confirmed) < weightOf(pending) || keyOf(confirmed) !== keyOf(pending))
      this.#falseAlarms.set(placeOf(pending), (this.#falseAlarms.get(placeOf(pending)) ?? 0) + 1);
  }

  /** The differences on fresh module state, likeliest first. */
  async compare(program: Program): Promise<{ ranked: Ranked[]; before: Attempt; after: Attempt }> {
    const before = await this.#before.recordFresh(program);
    const after = await this.#after.recordFresh(program);
    return { ranked: this.#isComparable(program) ? this.#rank(program, before, after) : [], before, after };
  }

  /** The first step that differs is the one to blame, since later ones may only pass its result on. */
  async confirm(program: Program): Promise<ConfirmedDifference | undefined> {
    let best: ConfirmedDifference | undefined;
    for (let length = 1; length <= program.steps.length; length++) {
      const found = await this.#confirmWhole({ ...program, steps: program.steps.slice(0, length) });
      if (found && isLikelyReal(found)) return found;
      if (found && (!best || weightOf(found) > weightOf(best))) best = found;
    }
    return best;
  }

  /** The likeliest difference that shows again on another load and on every repeat, with the same two values. */
  async #confirmWhole(program: Program): Promise<ConfirmedDifference | undefined> {
    const { before, after, ...first } = await this.compare(program);
    const causes = this.#causes();
    const among = (list: Ranked[], others: Ranked[]): Ranked[] =>
      list.filter(({ difference }) => others.some((other) => isSameDifference(difference, other.difference)));
    if (first.ranked.length === 0) return undefined;
    const elsewhere = [
      await this.#before.recordOnSecondLoad(program),
      await this.#after.recordOnSecondLoad(program),
    ] as const;
    let ranked = among(first.ranked, this.#rank(program, ...elsewhere));
    // Repeats on fresh state each cost a load.
    const repeats = before.recording?.changesModuleState ? DIFFERENTIAL.repeats / 2 : DIFFERENTIAL.repeats;
    for (let count = 0; count < repeats && ranked.length > 0; count++)
      ranked = among(ranked, (await this.compare(program)).ranked);

    let steady = ranked;
    for (const random of before.usage.random || after.usage.random ? OTHER_RANDOMS : [])
      steady = among(steady, (await this.compare({ ...program, random })).ranked);
    const best = steady[0] ?? (ranked[0] && { ...ranked[0], rule: 'random value' as const });
    return best && findingOf(program, best, causes);
  }

  /** The watched functions that the new code's last run depended on. */
  #causes(): number[] {
    const entered = this.#watched.filter((fn) => this.#after.runner.probe.entered.has(fn));
    return entered.length > 0 ? entered : this.#runAtLoad;
  }

  #rank(program: Program, before: Attempt, after: Attempt): Ranked[] {
    return differencesBetween(before, after)
      .map((difference) => ({ difference, rule: ruleFor(difference, program) }))
      .sort((a, b) => weightOf(b) - weightOf(a));
  }

  #isBetter(finding: ConfirmedDifference): boolean {
    const known = this.#findings.get(keyOf(finding));
    // A catch that needs no other time zone is the clearer one.
    if (known && zoneOf(finding.program) && weightOf(finding) <= weightOf(known)) return false;
    return (
      !known ||
      weightOf(finding) > weightOf(known) ||
      (weightOf(finding) === weightOf(known) && costOf(finding.program) < costOf(known.program) * 0.7)
    );
  }

  #isComparable(program: Program): boolean {
    const usesChangedSignature = ({ kind, items }: Expr): boolean => {
      const [callee] = kind === 'call' || kind === 'new' ? items : [];
      const called = callee?.kind === 'import' ? callee.of.local : callee?.kind === 'get' ? callee.key : undefined;
      return this.#changedSignatures.some(({ name, arity }) => name === called && items.length - 1 > arity);
    };
    return this.#changedSignatures.length === 0 || !hasNode(program, usesChangedSignature);
  }
}

function findingOf(whole: Program, ranked: Ranked, causes: number[]): ConfirmedDifference | undefined {
  const steps = whole.steps.slice(0, ranked.difference.step + 1);
  const subject = (
    steps.findLast((step) => step.subject !== undefined) ?? whole.steps.find((step) => step.subject !== undefined)
  )?.subject;
  // A recording needs a call of a subject, even when an earlier step already differs.
  const program = steps.some((step) => step.subject !== undefined) ? { ...whole, steps } : whole;
  return subject === undefined ? undefined : { ...ranked, program, subject, causes };
}

function keyOf({ subject, causes }: ConfirmedDifference): string {
  return `${subject} ${causes.join()}`;
}

function placeOf(finding: ConfirmedDifference): string {
  return `${keyOf(finding)} ${finding.difference.key}`;
}
