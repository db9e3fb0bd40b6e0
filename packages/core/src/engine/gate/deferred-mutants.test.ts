import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Candidate } from './candidate.ts';
import { siftWithDeferred } from './deferred-mutants.ts';

const MUTANTS = [0, 1, 2, 3, 4, 5, 6, 7];

/** A gate for candidates that kill just what they claim. */
async function sift(candidates: Candidate[], mutants: number[]) {
  const killerOf = (mutant: number, among: Candidate[]) => among.find(({ claims }) => claims.includes(mutant));
  const killed = mutants.filter((mutant) => killerOf(mutant, candidates));
  let needed = candidates;
  for (const candidate of candidates) {
    const others = needed.filter((each) => each !== candidate);
    if (killed.every((mutant) => killerOf(mutant, others))) needed = others;
  }
  const kills = new Map(killed.map((mutant) => [mutant, { how: 'failed' as const, by: killerOf(mutant, needed) }]));
  return { needed, kills, covered: new Set<number>() };
}

async function siftAll(claims: number[][], slow: number[], killedBySlow: number[]) {
  const pool = claims.map((each) => ({ titles: ['subject'], claims: each }) as Candidate);
  const [waiting, kills, judged] = [new Set(slow), new Map(), [] as number[]];
  const judge = async (mutants: number[]) => {
    judged.push(...mutants);
    for (const mutant of mutants) if (waiting.delete(mutant) && killedBySlow.includes(mutant)) kills.set(mutant, {});
    return mutants.filter((mutant) => !kills.has(mutant));
  };
  const byHand = { kills, deferred: { has: (mutant: number) => waiting.has(mutant), judge } };
  const standing = { byHand, byGenerated: { passing: [] } as never, alive: MUTANTS, missing: MUTANTS };
  return { ...(await siftWithDeferred({ sift }, pool, standing)), judged };
}

test('each kept test has a survivor of its own, and none that a candidate kills is left', async () => {
  const some = fc.subarray(MUTANTS);
  await fc.assert(
    fc.asyncProperty(fc.array(some, { maxLength: 5 }), some, some, async (claims, slow, killedBySlow) => {
      const { needed, kills } = await siftAll(claims, slow, killedBySlow);
      const survivors = MUTANTS.filter((mutant) => !(slow.includes(mutant) && killedBySlow.includes(mutant)));
      const killersOf = (mutant: number) => needed.filter((each) => each.claims.includes(mutant));
      for (const candidate of needed)
        expect(survivors.map(killersOf).some((all) => all.length === 1 && all[0] === candidate)).toBe(true);
      for (const mutant of survivors) expect(kills.has(mutant)).toBe(claims.flat().includes(mutant));
    }),
    { seed: 1 },
  );
});

test('no slow test runs for a mutant that a needed test kills, or that no candidate does', async () => {
  const { judged } = await siftAll([[0, 1], [2]], [1, 2, 3], []);
  expect(judged).toEqual([2]);
});
