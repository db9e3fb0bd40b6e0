import type { ModulePlan } from '../../shared/mutation-plan.ts';
import type { IgnoredTest } from '../../shared/reports/generate.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import type { Analysis } from '../analysis/analyser.ts';
import { generatedBlocksOf } from '../emit/test-file.ts';
import type { TestFile } from '../project/discover.ts';
import type { Toolchain } from '../toolchain.ts';
import type { Protection } from './existing-tests.ts';

/** A source file, and how well it is protected before anything is written. */
export interface Assessment extends Analysis {
  plan: ModulePlan;
  byHand: Protection;
  /** By the tests generated for this file earlier. Those of other files do not count, so files are independent. */
  byGenerated: Protection;
  /** The mutants that the hand-written tests leave alive. */
  alive: number[];
  /** Those that the generated tests leave alive too. */
  missing: number[];
  ignoredTests: IgnoredTest[];
}

/** `existing` is the text of the source's test file, if it has one. `only` narrows the mutants to judge. */
export async function assess(
  toolchain: Toolchain,
  source: string,
  test: TestFile | undefined,
  existing: string | undefined,
  signal: AbortSignal,
  only?: number[],
): Promise<Assessment> {
  const { existingTests } = toolchain;
  const plan = toolchain.planOf(source);
  const all = only ?? plan.mutants.map(({ id }) => id);
  const hasGenerated = test && existing !== undefined && generatedBlocksOf(parse(test.path, existing)).length > 0;
  const [byHand, analysis] = await Promise.all([
    toolchain.handWrittenSuitesOf(source).then((suites) => existingTests.protectionOf(source, suites, all, signal)),
    toolchain.analyse(source),
  ]);
  const alive = all.filter((mutant) => !byHand.kills.has(mutant));
  const byGenerated = await existingTests.protectionOf(
    source,
    hasGenerated ? [{ ...test, text: existing }] : [],
    alive,
    signal,
  );
  const ignored = new Map(
    [...byHand.ignored, ...byGenerated.ignored].map((each) => [
      `${each.file} ${each.name}`,
      { ...each, reason: toolchain.secrets.redact(each.reason) },
    ]),
  );
  return {
    ...analysis,
    plan,
    byHand,
    byGenerated,
    alive,
    missing: alive.filter((mutant) => !byGenerated.kills.has(mutant)),
    ignoredTests: [...ignored.values()],
  };
}

/** The mutants in a function and in the functions nested in it. */
export function mutantsOf({ mutants, functions }: ModulePlan, fn: number): number[] {
  const span = functions[fn];
  return span ? mutants.filter(({ start, end }) => start >= span.start && end <= span.end).map(({ id }) => id) : [];
}
