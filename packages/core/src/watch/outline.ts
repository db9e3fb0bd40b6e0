// Which functions of a source file changed since it was last worked on in full.
import type { Workshop } from '../engine/workshop.ts';
import { mutantsOf } from '../generate/assess.ts';
import type { ModulePlan } from '../mutate/plan.ts';
import { hashOf } from '../project/files.ts';

/** With fewer mutants than this to spare, one full pass costs less than a quick one and then a full one. */
const MIN_MUTANTS_SPARED = 40;

export interface Edit {
  /** The outermost functions that are new or different. */
  functions: number[];
  /** A function is gone, or different. */
  hasLoss: boolean;
}

export function rememberOutline(workshop: Workshop, source: string): void {
  workshop.project.store.write(`outline ${source}`, [...outlineOf(workshop, source).values()]);
}

export function editOf(workshop: Workshop, source: string): Edit {
  const outline = outlineOf(workshop, source);
  const before = workshop.project.store.read<string[]>(`outline ${source}`) ?? [];
  const [old, current] = [new Set(before), new Set(outline.values())];
  return {
    functions: [...outline].filter(([, hash]) => !old.has(hash)).map(([fn]) => fn),
    hasLoss: before.some((hash) => !current.has(hash)),
  };
}

/** The mutants of these functions, if aiming at them alone saves time. */
export function focusOn(plan: ModulePlan, functions: number[]): number[] | undefined {
  const mutants = new Set([...new Set(functions)].flatMap((fn) => mutantsOf(plan, fn)));
  return plan.mutants.length - mutants.size >= MIN_MUTANTS_SPARED ? [...mutants].sort((a, b) => a - b) : undefined;
}

function outlineOf(workshop: Workshop, source: string): Map<number, string> {
  const text = workshop.project.files.read(source) ?? '';
  return new Map(
    workshop
      .planOf(source)
      .functions.filter(({ parent }) => parent === -1)
      .map(({ id, name, start, end }) => [id, hashOf(`${name} ${text.slice(start, end)}`)]),
  );
}
