import type { ts } from 'ts-morph';
import type { FunctionFacts, Subject } from '../../../shared/facts.ts';
import type { Mutant } from '../../../shared/mutation-plan.ts';
import { lineOf } from '../../../shared/syntax/nodes.ts';
import { nameOf } from '../../analysis/functions.ts';
import { suspendedFunctions } from '../../gate/admit.ts';
import { missingHelpers } from '../../project/helper-packages.ts';
import type { FileJob } from '../author.ts';
import { declaredNames } from '../written/extract.ts';
import type { TestScope } from '../written/scope.ts';
import { isOffLimits } from '../written/screening.ts';
import type { CodeGraph } from './code-graph.ts';
import { holderAt } from './holders.ts';

/** A function that a test can call. */
export interface TargetEntry {
  name: string;
  titles: string[];
  holder: ts.Node;
  /** Absent for code that no function of the file leads to, such as an exported table. */
  facts?: FunctionFacts;
  /** Absent if only loading the file reveals it. */
  subject?: Subject;
}

/** An entry, with the mutants in it and in the private code that it is the nearest way to. */
export interface ModelTarget extends TargetEntry {
  aims: Mutant[];
}

export function entriesOf(job: FileJob, scope: TestScope): TargetEntry[] {
  return job.functions.flatMap((facts): TargetEntry[] => {
    if (isBarred(facts, job)) return [];
    const own = facts.name.replace(/ \(setter\)$/, '').split('.');
    // In untyped code, only search's tests may show that a function can be reached from outside.
    const titles =
      facts.strategy === 'through callers'
        ? job.earlier.find((test) => test.titles.at(-1) === facts.name)?.titles
        : own;
    return titles
      ? [{ name: facts.name, facts, titles, subject: subjectOf(facts, job), holder: holderFor(facts, job, scope) }]
      : [];
  });
}

/** Groups the mutants that a test may aim at by the entry through which to reach them, in the order of the source. */
export function targetsFor(
  ids: number[],
  entries: TargetEntry[],
  job: FileJob,
  scope: TestScope,
  graph: CodeGraph,
): ModelTarget[] {
  const suspended = suspendedFunctions(job.assessment);
  const closed = new Set(
    job.functions
      .filter((facts) => isBarred(facts, job) || suspended.has(facts.fn))
      .map((facts) => holderFor(facts, job, scope)),
  );
  const byHolder = new Map(entries.toReversed().map((entry) => [entry.holder, entry]));
  const owners = new Map<ts.Node, TargetEntry | undefined>();
  const ownerOf = (holder: ts.Node): TargetEntry | undefined => {
    const chain = graph.chainFrom(holder, (each) => byHolder.has(each) && !closed.has(each));
    if (closed.has(holder) || !graph.mayShow(holder)) return undefined;
    if (chain) return byHolder.get(chain.at(-1)!);
    if (graph.chainFrom(holder, (each) => closed.has(each))) return undefined;
    const name =
      job.functions.find((facts) => holderFor(facts, job, scope) === holder)?.name ??
      declaredNames(holder)[0] ??
      job.name;
    return { name, titles: [name], holder };
  };

  const targets = new Map<TargetEntry, ModelTarget>();
  for (const mutant of ids.map((id) => job.plan.mutants[id]!).sort((a, b) => a.start - b.start || a.id - b.id)) {
    const holder = holderAt(scope.file, mutant);
    if (!owners.has(holder)) owners.set(holder, ownerOf(holder));
    const owner = owners.get(holder);
    if (!owner) continue;
    if (!targets.has(owner)) targets.set(owner, { ...owner, aims: [] });
    targets.get(owner)!.aims.push(mutant);
  }
  return [...targets.values()];
}

/** Parts targets into runs of neighbours with at most `size` mutants each, and about equally many. */
export function clustersOf(targets: ModelTarget[], size: number): ModelTarget[][] {
  const pieces = targets.flatMap((target) => {
    const count = Math.ceil(target.aims.length / size);
    const each = Math.ceil(target.aims.length / count);
    return Array.from({ length: count }, (_, index) => ({
      ...target,
      aims: target.aims.slice(index * each, (index + 1) * each),
    }));
  });
  const total = aimsOf(pieces).length;
  const even = total / Math.ceil(total / size);
  const clusters: ModelTarget[][] = [];
  for (const piece of pieces) {
    const filled = aimsOf(clusters.at(-1) ?? []).length;
    if (filled > 0 && filled < even && filled + piece.aims.length <= size) clusters.at(-1)!.push(piece);
    else clusters.push([piece]);
  }
  return clusters;
}

export function aimsOf(targets: ModelTarget[]): Mutant[] {
  return targets.flatMap(({ aims }) => aims);
}

function isBarred(facts: FunctionFacts, job: FileJob): boolean {
  const { skeleton, runner } = job;
  const drive = subjectOf(facts, job)?.drive;
  const lacking = drive ? missingHelpers(drive.needs, skeleton.source, skeleton.isTyped, runner) : [];
  return isOffLimits(facts) || lacking.length > 0;
}

function subjectOf({ name }: FunctionFacts, { facts }: FileJob): Subject | undefined {
  return facts.subjects.find((each) => nameOf(each) === name);
}

function holderFor({ fn, line }: FunctionFacts, { plan }: FileJob, { file }: TestScope): ts.Node {
  const span = plan.functions[fn];
  return span ? holderAt(file, span) : (file.statements.find(({ end }) => lineOf(file, end) >= line) ?? file);
}
