import type { FileFacts } from '../../shared/facts.ts';
import type {
  Caught,
  DifferentialFailure,
  DifferentialInput,
  DifferentialOutput,
} from '../../shared/jobs/differential.ts';
import type { Draft } from '../../shared/jobs/search.ts';
import { placesOf, replaced, type Program } from '../../shared/program.ts';
import { isLikelyReal, weightOf } from '../../shared/reports/confidence.ts';
import type { Driver } from '../runtime/driver.ts';
import { Explorer } from '../search/explore/explorer.ts';
import { RegexMutantSearch } from '../search/explore/regex-mutants.ts';
import { isFree } from '../search/inputs/vary.ts';
import { shrink } from '../search/refine/shrink.ts';
import { RunCounter } from '../search/run/run-counter.ts';
import { ownersOf, type SearchSession } from '../search/session.ts';
import { DIFFERENTIAL } from '../search/tuning.ts';
import { ComparingObserver } from './comparing-observer.ts';
import { describe } from './describe.ts';
import { DifferenceCollector, type ConfirmedDifference } from './difference-collector.ts';
import { draftOf } from './draft.ts';
import { LoadedVersion } from './loaded-version.ts';

export function locatorFor({ formers }: DifferentialInput): (path: string) => string | undefined {
  return (path) => (path in formers ? (formers[path] ?? undefined) : path);
}

/** Searches for programs on which the old and the new code differ. `complete` is called right after a draft has run. */
export async function differential(
  driver: Driver,
  session: SearchSession,
  input: DifferentialInput,
  complete: (draft: Draft) => Draft = (draft) => draft,
): Promise<DifferentialOutput | DifferentialFailure> {
  const { traced, entries, fatal } = input;
  const counter = new RunCounter(fatal);
  const shared = {
    traced,
    entries,
    fatal,
    counter,
    imported: [...new Set([session.facts.path, ...session.runnerParts.imported])],
  };
  const before = await LoadedVersion.open(driver, session, { ...shared, locate: locatorFor(input) });
  if ('failure' in before) return { loadFailure: before.failure, isFormer: true };
  const after = await LoadedVersion.open(driver, session, { ...shared, locate: (path) => path });
  if ('failure' in after) return { loadFailure: after.failure };

  const search = new DifferentialSearch(session, input, before, after);
  const isThorough = await search.run();
  const { collector } = search;
  await collector.confirmPending();
  const caught: Caught[] = [];
  for (const rough of selected(collector.findings, session.facts)) {
    const finding = await shrunk(session, collector, counter, rough);
    const { program, difference, subject, causes, rule } = finding;
    const description = describe(program, difference, session.facts);
    // Shrinking can take away the step that set two findings apart.
    if (caught.some((each) => each.subject === subject && each.causes.join() === causes.join())) continue;
    const { recording } = await before.recordFresh(program);
    const draft = recording && draftOf(finding, recording);
    caught.push({ ...description, subject, causes, rule, draft: draft && complete(draft) });
  }
  const { compared, reached, ran } = collector;
  return {
    facts: session.facts,
    entry: session.runner.loader.entry,
    caught,
    compared,
    reached: [...reached],
    ran: [...ran],
    isThorough,
  };
}

/** Steers the ordinary search at the changed code, first in the new version and then in the old. */
class DifferentialSearch {
  readonly collector: DifferenceCollector;
  readonly #session: SearchSession;
  readonly #input: DifferentialInput;
  readonly #versions: Record<'before' | 'after', LoadedVersion>;
  #seeds: Program[] = [];
  /** That of the current phase. Once it is done, the remaining phases are skipped. */
  #observer: ComparingObserver | undefined;

  constructor(session: SearchSession, input: DifferentialInput, before: LoadedVersion, after: LoadedVersion) {
    this.#session = session;
    this.#input = input;
    this.#versions = { before, after };
    this.collector = new DifferenceCollector(before, after, input.after.plan, input.watched, input.changedSignatures);
  }

  get #isDone(): boolean {
    return this.#observer?.isDone ?? false;
  }

  /** Says whether it caught every changed function, or else killed most mutants of the changed code. */
  async run(): Promise<boolean> {
    const { before, after, isBrief } = this.#input;
    const killedNear = await this.#explore('after', after.near, 1);
    await this.#searchPatterns();
    await this.#explore('before', before.near, 1);
    const killedAround =
      isBrief && after.near.length > 0 ? [] : await this.#explore('after', after.around, DIFFERENTIAL.aroundShare);
    if (!isBrief) {
      await this.#explore('after', after.near, DIFFERENTIAL.infectingShare, false);
      await this.#explore('before', before.near, DIFFERENTIAL.infectingShare, false);
    }
    const [killed, wanted] = after.near.length > 0 ? [killedNear, after.near] : [killedAround, after.around];
    return this.#isDone || (wanted.length > 0 && killed.length >= wanted.length * DIFFERENTIAL.thoroughShare);
  }

  async #explore(version: 'before' | 'after', wanted: number[], share: number, runsMutants = true): Promise<number[]> {
    if (this.#isDone) return [];
    const session = this.#startPhase(version);
    const scale = this.#input.effort * share * Math.min(1, Math.sqrt(DIFFERENTIAL.fullEffortMutants / wanted.length));
    const { killers, killed } = await new Explorer(session, wanted, scale, {
      shouldStop: () => this.#isDone,
      runsMutants,
      needsFreshState: true,
    }).run();
    this.#seeds = [...this.#seeds, ...killers].slice(0, DIFFERENTIAL.maxSeeds);
    return killed;
  }

  /** Feeds the code strings on which an old and a new regular expression disagree. */
  async #searchPatterns(): Promise<void> {
    if (this.#isDone) return;
    const session = this.#startPhase('after');
    const mutants = this.#input.patterns.map((pattern, id) => ({
      id,
      operator: 'regex',
      start: 0,
      end: 0,
      replacement: '',
      fn: -1,
      pattern,
    }));
    const regexSearch = new RegexMutantSearch({ ...session, plan: { ...session.plan, mutants } });
    for (const { id } of this.#seeds.length > 0 ? mutants : []) {
      for (let tries = 0; tries < DIFFERENTIAL.triesPerPattern && !this.#isDone; tries++) {
        const program = regexSearch.aimAny(this.#seeds, id);
        if (program && !session.runner.skipIfFatal()) await session.runner.record(program);
      }
    }
  }

  /** A session that searches one version, and whose runs are compared with the other. */
  #startPhase(version: 'before' | 'after'): SearchSession {
    const { facts } = this.#session;
    const { after, successors, traced } = this.#input;
    const { plan } = this.#input[version];
    const isFormer = version === 'before';
    const [own, other] = [this.#versions[version], this.#versions[isFormer ? 'after' : 'before']];
    const mutants = plan.mutants.map((mutant) => ({
      ...mutant,
      fn: traced !== facts.path ? -1 : isFormer ? (successors[mutant.fn] ?? -1) : mutant.fn,
    }));
    this.#observer = new ComparingObserver(version, other.runner, this.collector);
    return {
      ...this.#session,
      plan,
      facts: { ...facts, examples: [...this.#seeds.map((program) => ({ program })), ...facts.examples] },
      runner: own.observedRunner(this.#observer),
      owners: ownersOf({ ...after.plan, mutants, functions: traced === facts.path ? after.plan.functions : [] }, facts),
    };
  }
}

/** One fault shows through many calls. A few per cause are enough, and a call of the changed function itself comes first. */
function selected(findings: ConfirmedDifference[], { subjects }: FileFacts): ConfirmedDifference[] {
  const isDirect = ({ subject, causes }: ConfirmedDifference): boolean => causes.includes(subjects[subject]!.fn);
  const chosen: ConfirmedDifference[] = [];
  const worth = (finding: ConfirmedDifference): number => Number(isLikelyReal(finding)) * 2 + Number(isDirect(finding));
  for (const finding of findings.toSorted((a, b) => worth(b) - worth(a))) {
    const isExplained = (fn: number): boolean =>
      chosen.some((each) => each.causes.includes(fn) && (isDirect(each) || each.subject === finding.subject)) ||
      chosen.filter(({ causes }) => causes.includes(fn)).length >= DIFFERENTIAL.findingsPerCause;
    const isNews =
      finding.causes.length > 0
        ? !finding.causes.every(isExplained)
        : chosen.length < DIFFERENTIAL.findingsPerCause && !chosen.some(({ subject }) => subject === finding.subject);
    if (isNews) chosen.push(finding);
  }
  return chosen;
}

async function shrunk(
  session: SearchSession,
  collector: DifferenceCollector,
  counter: RunCounter,
  finding: ConfirmedDifference,
): Promise<ConfirmedDifference> {
  const program = await shrink(session, withShrinkableStrings(finding.program), async (candidate) => {
    if (counter.nextIsFatal()) return false;
    const { ranked } = await collector.compare(candidate);
    return ranked.some((each) => each.rule === finding.rule || weightOf(each) > weightOf(finding));
  });
  const confirmed = await collector.confirm(program);
  return confirmed && weightOf(confirmed) >= weightOf(finding) ? confirmed : finding;
}

/** Lets shrinking cut natural strings too, which it otherwise keeps whole. A catch is clearest with the least input. */
function withShrinkableStrings(program: Program): Program {
  return placesOf(program).reduce((each, _, index) => {
    const place = placesOf(each)[index]!;
    const { node } = place;
    return isFree(node, 'string') ? replaced(each, place, { ...node, isOdd: true }) : each;
  }, program);
}
