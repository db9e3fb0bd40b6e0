// Which functions of a source file changed since it was last worked on in full.
import { mutantsOf } from '../../engine/mutation/assess.ts';
import type { Toolchain } from '../../engine/toolchain.ts';
import { hashOf } from '../../shared/files.ts';
import type { ModulePlan } from '../../shared/mutation-plan.ts';

/** With fewer mutants than this to spare, one full pass costs less than a quick one and then a full one. */
const MIN_MUTANTS_SPARED = 40;

export interface OutlineChange {
  /** The outermost functions that are new or different. */
  functions: number[];
  /** A function is gone, or different. */
  hasLoss: boolean;
}

export function rememberOutline(toolchain: Toolchain, source: string): void {
  toolchain.project.store.write(`outline ${source}`, [...outlineOf(toolchain, source).values()]);
}

export function editOf(toolchain: Toolchain, source: string): OutlineChange {
  const outline = outlineOf(toolchain, source);
  const before = toolchain.project.store.read<string[]>(`outline ${source}`) ?? [];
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

function outlineOf(toolchain: Toolchain, source: string): Map<number, string> {
  const text = toolchain.project.files.read(source) ?? '';
  return new Map(
    toolchain
      .planOf(source)
      .functions.filter(({ parent }) => parent === -1)
      .map(({ id, name, start, end }) => [id, hashOf(`${name} ${text.slice(start, end)}`)]),
  );
}
