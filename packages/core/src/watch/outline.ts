// Which functions of a source file changed since it was last worked on in full.
import type { Workshop } from '../engine/workshop.ts';
import { mutantsOf } from '../generate/assess.ts';
import { hashOf } from '../project/files.ts';

/** With fewer mutants than this to spare, one full pass costs less than a quick one and then a full one. */
const MIN_MUTANTS_SPARED = 40;

export interface Edit {
  /** The outermost functions that are new or different. */
  functions: number[];
  /** A function is gone, or different. */
  hasLoss: boolean;
  /** The mutants of those functions, when aiming at them alone saves time. */
  focus?: number[];
}

export function rememberOutline(workshop: Workshop, source: string): void {
  workshop.project.store.write(`outline ${source}`, [...outlineOf(workshop, source).values()]);
}

export function editOf(workshop: Workshop, source: string): Edit {
  const plan = workshop.planOf(source);
  const outline = outlineOf(workshop, source);
  const before = workshop.project.store.read<string[]>(`outline ${source}`) ?? [];
  const [old, current] = [new Set(before), new Set(outline.values())];
  const functions = [...outline].filter(([, hash]) => !old.has(hash)).map(([fn]) => fn);
  const mutants = functions.flatMap((fn) => mutantsOf(plan, fn));
  return {
    functions,
    hasLoss: before.some((hash) => !current.has(hash)),
    focus: before.length > 0 && plan.mutants.length - mutants.length >= MIN_MUTANTS_SPARED ? mutants : undefined,
  };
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
