import type { Store } from '../../../shared/store.ts';
import { suspendedFunctions } from '../../gate/admit.ts';
import type { FileEntry } from '../../model/ledger.ts';
import { mostRelevant } from '../../model/relevance.ts';
import type { FileJob } from '../author.ts';
import { excerptOf } from './excerpts.ts';
import { History } from './history.ts';
import type { TestScope } from './scope.ts';
import { targetsFor, type ModelTarget, type TargetEntry } from './targets.ts';

export interface PlanParts {
  job: FileJob;
  scope: TestScope;
  entries: TargetEntry[];
  store: Store;
  entry: FileEntry;
  /** The mutants that the earlier authors leave alive. */
  left: number[];
  scenarios: string[];
}

/** The requests that are worth their tokens. The others are noted in `entry`. */
export function planRequests(parts: PlanParts): ModelTarget[] {
  const { job, entry } = parts;
  const suspended = suspendedFunctions(job.assessment);
  return [...scenarioTargets(parts), ...mutantTargets(parts)].filter(({ facts, scenario }) => {
    if (scenario && suspended.has(facts.fn)) entry.scenarios.set(scenario, `${facts.name} has a failing test.`);
    return !suspended.has(facts.fn);
  });
}

function mutantTargets({ job, scope, entries, store, entry, left }: PlanParts): ModelTarget[] {
  const history = new History(job, store);
  const targetsOf = (ids: number[]): ModelTarget[] =>
    targetsFor(
      ids.map((id) => job.plan.mutants[id]!),
      entries,
      scope,
    );
  const isLeft = new Set(left);
  const bySearch = targetsOf(job.alive.filter((id) => !isLeft.has(id)));
  return targetsOf(left).filter((target) => {
    if (!history.hasSurvivors(target)) return false;
    const killed = bySearch.find(({ node }) => node === target.node)?.aims.map(({ id }) => id) ?? [];
    if (history.wasAskedBefore(target, killed)) {
      entry.passedOver.push({ subject: target.facts.name, reason: 'Its tests show that it was asked about before.' });
      return false;
    }
    history.noteAsked(target);
    return true;
  });
}

function scenarioTargets({ job, entries, entry, scenarios }: PlanParts): ModelTarget[] {
  const { byHand, byGenerated } = job.assessment;
  return scenarios.flatMap((scenario) => {
    const isItsTest = ({ titles }: { titles: string[] }): boolean => titles.at(-1) === scenario;
    if ([...byHand.passing, ...byGenerated.passing].some(isItsTest)) entry.scenarios.set(scenario, true);
    else if (byGenerated.failing.some(isItsTest)) entry.scenarios.set(scenario, 'It has a test, which fails.');
    if (entry.scenarios.has(scenario)) return [];
    const [best = entries[0]] = mostRelevant(scenario, entries, ({ facts, node }) => ({
      name: facts.name,
      text: excerptOf(node),
    }));
    return best ? [{ ...best, aims: [], scenario }] : [];
  });
}
