import type { Store } from '../../../shared/store.ts';
import { suspendedFunctions } from '../../gate/admit.ts';
import type { FileEntry } from '../../model/ledger.ts';
import { mostRelevant } from '../../model/relevance.ts';
import type { Briefer } from '../brief/brief.ts';
import { aimsOf, clustersOf, type ModelTarget } from '../brief/targets.ts';
import { History } from './history.ts';

const LIKELY_FUNCTIONS = 3;

/** What one request, with those that follow it up, is about. */
export interface Assignment {
  targets: ModelTarget[];
  /** A behaviour that the user asked to have tested. */
  scenario?: string;
}

export interface PlanParts {
  briefer: Briefer;
  store: Store;
  entry: FileEntry;
  /** The mutants that the earlier authors leave alive. */
  left: number[];
  scenarios: string[];
  /** The model has had its say on this mutant. */
  isSettled(mutant: number): boolean;
  /** The most mutants that one reply has room for. */
  size: number;
  fits(targets: ModelTarget[]): boolean;
}

/** The requests that are worth their tokens. The others are noted in `entry`. */
export function planRequests(parts: PlanParts): Assignment[] {
  const fitted = (targets: ModelTarget[]): Assignment[] => {
    const count = aimsOf(targets).length;
    // Halving one function's mutants would only repeat its code.
    return targets.length === 1 || parts.fits(targets)
      ? [{ targets }]
      : clustersOf(targets, Math.ceil(count / 2)).flatMap(fitted);
  };
  return [...scenarioAssignments(parts), ...clustersOf(mutantTargets(parts), parts.size).flatMap(fitted)];
}

function mutantTargets({ briefer, store, entry, left, isSettled }: PlanParts): ModelTarget[] {
  const { job } = briefer;
  const history = new History(job, store);
  const [isLeft, missing] = [new Set(left), new Set(job.assessment.missing)];
  const bySearch = briefer.targetsFor(job.alive.filter((id) => !isLeft.has(id)));
  return briefer.targetsFor(left).filter((target) => {
    if (!target.aims.some(({ id }) => missing.has(id) && !isSettled(id))) return false;
    const killed = bySearch.find(({ holder }) => holder === target.holder)?.aims.map(({ id }) => id) ?? [];
    if (history.wasAskedBefore(target, killed)) {
      entry.passedOver.push({ subject: target.name, reason: 'Its tests show that it was asked about before.' });
      return false;
    }
    history.noteAsked(target);
    return true;
  });
}

function scenarioAssignments({ briefer: { job, entries }, entry, scenarios }: PlanParts): Assignment[] {
  const { byHand, byGenerated } = job.assessment;
  return scenarios.flatMap((scenario) => {
    const isItsTest = ({ titles }: { titles: string[] }): boolean => titles.at(-1) === scenario;
    const ranked = mostRelevant(scenario, entries, ({ name, holder }) => ({ name, text: holder.getFullText() }));
    // Its function is only guessed from its words, so the likeliest few are shown.
    const targets = [...new Set([...ranked, ...entries])]
      .slice(0, LIKELY_FUNCTIONS)
      .map((each) => ({ ...each, aims: [] }));
    const [best] = targets;
    if ([...byHand.passing, ...byGenerated.passing].some(isItsTest)) entry.scenarios.set(scenario, true);
    else if (byGenerated.failing.some(isItsTest)) entry.scenarios.set(scenario, 'It has a test, which fails.');
    else if (best && suspendedFunctions(job.assessment).has(best.facts!.fn))
      entry.scenarios.set(scenario, `${best.name} has a failing test.`);
    return best && !entry.scenarios.has(scenario) ? [{ targets, scenario }] : [];
  });
}
