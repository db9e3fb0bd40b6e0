import type { ts } from 'ts-morph';
import type { FunctionFacts, Subject } from '../../../shared/facts.ts';
import type { Mutant } from '../../../shared/mutation-plan.ts';
import { nameOf } from '../../analysis/functions.ts';
import { missingHelpers } from '../../project/helper-packages.ts';
import type { FileJob } from '../author.ts';
import { encloses, type TestScope } from './scope.ts';

/** A function that a test can call. */
export interface TargetEntry {
  facts: FunctionFacts;
  titles: string[];
  node: ts.Node;
  /** Absent if only loading the file reveals it. */
  subject?: Subject;
}

/** What one request is about. */
export interface ModelTarget extends TargetEntry {
  /** The mutants to aim at. */
  aims: Mutant[];
  /** A behaviour that the user asked to have tested. */
  scenario?: string;
}

export function entriesOf(
  { functions, earlier, skeleton, runner, facts: { subjects } }: FileJob,
  scope: TestScope,
): TargetEntry[] {
  return functions.flatMap((facts): TargetEntry[] => {
    const subject = subjects.find((each) => nameOf(each) === facts.name);
    const lacking = subject?.drive
      ? missingHelpers(subject.drive.needs, skeleton.source, skeleton.isTyped, runner)
      : [];
    if (facts.advice || lacking.length > 0) return [];
    const own = facts.name.replace(/ \(setter\)$/, '').split('.');
    // In untyped code, only search's tests may show that a function can be reached from outside.
    const titles =
      facts.strategy === 'through callers' ? earlier.find((test) => test.titles.at(-1) === facts.name)?.titles : own;
    return titles ? [{ facts, titles, subject, node: scope.declarationOf(facts) }] : [];
  });
}

/** The entry that a mutant lies in, or else the first that uses the code which it lies in. */
export function ownerOf({ start, end }: Mutant, entries: TargetEntry[], scope: TestScope): TargetEntry | undefined {
  const holds = (node: ts.Node): boolean => node.getSourceFile() === scope.file && encloses(node, { pos: start, end });
  const narrowest = (nodes: ts.Node[]): ts.Node | undefined =>
    nodes.filter(holds).sort((a, b) => a.getWidth() - b.getWidth())[0];
  const direct = narrowest(entries.map(({ node }) => node));
  if (direct) return entries.find(({ node }) => node === direct);
  const helper = narrowest(entries.flatMap(({ node }) => scope.helpersOf(node)));
  return helper && entries.find(({ node }) => scope.helpersOf(node).includes(helper));
}

/** One target for each entry that owns some of `mutants`. */
export function targetsFor(mutants: Mutant[], entries: TargetEntry[], scope: TestScope): ModelTarget[] {
  const owners = mutants.map((mutant) => ownerOf(mutant, entries, scope));
  return entries
    .map((entry) => ({ ...entry, aims: mutants.filter((_, index) => owners[index] === entry) }))
    .filter(({ aims }) => aims.length > 0);
}
