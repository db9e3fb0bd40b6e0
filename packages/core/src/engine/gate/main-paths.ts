import type { Assessment } from '../mutation/assess.ts';
import type { Candidate } from './candidate.ts';
import type { Gate, Sifted } from './gate.ts';

/**
 * Sifts candidates, and spares each main path that kills a mutant which the hand-written tests leave. A function that
 * has generated tests already gets no such favour, so a rerun adds nothing.
 */
export async function siftWithMainPaths(
  gate: Pick<Gate, 'sift'>,
  pool: Candidate[],
  { byGenerated, alive, missing }: Pick<Assessment, 'byGenerated' | 'alive' | 'missing'>,
): Promise<Sifted> {
  // A linter's fix may have changed the case of a title.
  const keyOf = (titles: string[]): string => titles.join('.').toLowerCase();
  const tested = new Set(byGenerated.passing.map(({ titles }) => keyOf(titles.slice(0, -1))));
  const spared = pool.filter(({ isMainPath, titles }) => isMainPath && !tested.has(keyOf(titles)));
  for (const candidate of spared) candidate.isRequested = true;
  const sifted = await gate.sift(pool, missing);

  const credited = new Set([...sifted.kills.values()].map(({ by }) => by));
  const idle = new Set<Candidate>();
  for (const candidate of spared.filter((each) => !credited.has(each))) {
    const { kills } = await gate.sift(
      [candidate],
      candidate.claims.filter((mutant) => alive.includes(mutant)),
    );
    if (kills.size === 0) idle.add(candidate);
  }
  return { ...sifted, needed: sifted.needed.filter((candidate) => !idle.has(candidate)) };
}
