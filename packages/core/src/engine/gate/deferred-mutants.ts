import type { Assessment } from '../mutation/assess.ts';
import type { DeferredTrials } from '../mutation/deferred-trials.ts';
import type { Candidate } from './candidate.ts';
import type { Gate, Sifted } from './gate.ts';
import { siftWithMainPaths } from './main-paths.ts';

type Standing = Pick<Assessment, 'byGenerated' | 'alive' | 'missing'> & {
  byHand: Pick<Assessment['byHand'], 'kills'> & { deferred?: Pick<DeferredTrials, 'has' | 'judge'> };
};

/**
 * Sifts candidates by the mutants that are known to survive the hand-written tests. A deferred mutant is judged only if
 * a candidate kills it and the needed ones do not.
 */
export async function siftWithDeferred(
  gate: Pick<Gate, 'sift'>,
  pool: Candidate[],
  standing: Standing,
): Promise<Sifted> {
  const { byGenerated, alive, missing } = standing;
  const { kills, deferred } = standing.byHand;
  if (!deferred) return siftWithMainPaths(gate, pool, standing);
  const isDeferred = (mutant: number): boolean => deferred.has(mutant);
  const survives = (mutant: number): boolean => !isDeferred(mutant) && !kills.has(mutant);
  const killable = (await gate.sift(pool, missing.filter(isDeferred))).kills;
  for (;;) {
    const certain = { byGenerated, alive: alive.filter(survives), missing: missing.filter(survives) };
    const sifted = await siftWithMainPaths(gate, pool, certain);
    const besides = (await gate.sift(sifted.needed, [...killable.keys()].filter(isDeferred))).kills;
    let survivors: number[] = [];
    while (survivors.length === 0) {
      // One survivor makes its candidate needed, which settles the rest that it kills.
      const open = [...killable].filter(([mutant]) => isDeferred(mutant) && !besides.has(mutant));
      const next = [...new Map(open.map(([mutant, { by }]) => [by, mutant])).values()];
      if (next.length === 0) return { ...sifted, kills: new Map([...sifted.kills, ...besides]) };
      survivors = await deferred.judge(next);
    }
  }
}
