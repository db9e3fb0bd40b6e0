import type { Exploration, MainPath } from '../../../shared/jobs/search.ts';
import type { ModulePlan } from '../../../shared/mutation-plan.ts';

const MUTANTS_PER_PART = 500;
/** How far past its share a part may run to finish a function. */
const OVERHANG = 0.25;

/**
 * Cuts a large file's mutants into runs of about equal size, at function boundaries where it can. Each is searched on its own, so
 * that several cores can share one file. The cut depends on the file alone, never on the number of cores.
 */
export function partsOf(mutants: number[], plan: ModulePlan): number[][] {
  const count = Math.ceil(mutants.length / MUTANTS_PER_PART);
  const size = mutants.length / (count > 1 ? count + (count % 2) : 1);
  const parts: number[][] = [[]];
  mutants.forEach((mutant, index) => {
    const isBoundary = index > 0 && plan.mutants[mutant]!.fn !== plan.mutants[mutants[index - 1]!]!.fn;
    if (index >= (parts.length + (isBoundary ? 0 : OVERHANG)) * size) parts.push([]);
    parts.at(-1)!.push(mutant);
  });
  return parts;
}

/** The first main path of each subject. */
export function bestOf(ranked: MainPath[]): MainPath[] {
  return ranked.filter(({ subject }, index) => subject !== ranked[index - 1]?.subject);
}

/** What the searches of all parts found out about the file's subjects. */
export function findingsOf(
  explorations: Exploration[],
): Pick<Exploration, 'facts' | 'outcomes' | 'suspects' | 'mainPaths' | 'enteredFunctions'> {
  const { facts } = explorations[0]!;
  const suspects = explorations.flatMap((each) => each.suspects);
  return {
    facts,
    outcomes: facts.subjects.map((_, index) => ({
      usable: explorations.reduce((sum, { outcomes }) => sum + outcomes[index]!.usable, 0),
      obstacle: explorations.map(({ outcomes }) => outcomes[index]!.obstacle).find(Boolean),
    })),
    suspects: suspects.filter((suspect) => suspect === suspects.find(({ subject }) => subject === suspect.subject)),
    mainPaths: explorations
      .flatMap((each) => each.mainPaths)
      .sort((a, b) => a.subject - b.subject || a.rating - b.rating)
      .filter((each, index, all) => each.subject !== all[index - 1]?.subject || each.rating !== all[index - 1]!.rating),
    enteredFunctions: [...new Set(explorations.flatMap((each) => each.enteredFunctions))],
  };
}
