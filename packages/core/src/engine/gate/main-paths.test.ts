import { expect, test } from 'vitest';
import type { Assessment } from '../mutation/assess.ts';
import type { Candidate } from './candidate.ts';
import type { Sifted } from './gate.ts';
import { siftWithMainPaths } from './main-paths.ts';

const mainPath = (title: string, claims: number[]) => ({ titles: [title], claims, isMainPath: true }) as Candidate;

/** Here a candidate kills just what it claims. */
async function sift(candidates: Candidate[], mutants: number[]): Promise<Sifted> {
  const kills: Sifted['kills'] = new Map();
  for (const mutant of mutants) {
    const by = candidates.find(({ claims }) => claims.includes(mutant));
    if (by) kills.set(mutant, { how: 'killed', by } as never);
  }
  const isNeeded = (each: Candidate) => each.isRequested || [...kills.values()].some(({ by }) => by === each);
  return { needed: candidates.filter(isNeeded), kills, covered: new Set() };
}

async function admitted(pool: Candidate[], alive: number[], missing: number[], present: string[][] = []) {
  const byGenerated = { passing: present.map((titles) => ({ titles })) } as Assessment['byGenerated'];
  const { needed } = await siftWithMainPaths({ sift }, pool, { byGenerated, alive, missing });
  return needed.map(({ titles }) => titles[0]);
}

test('a main path stays though another test kills all that it does', async () => {
  expect(await admitted([mainPath('add', [1]), mainPath('sum', [1])], [1], [1])).toEqual(['add', 'sum']);
});

test('a main path goes if the hand-written tests kill all that it does', async () => {
  expect(await admitted([mainPath('add', [1]), mainPath('sum', [2])], [1], [1])).toEqual(['add']);
});

test('a function that has generated tests gets no second main path', async () => {
  expect(await admitted([mainPath('Sum', [1])], [1, 2], [2], [['sum', 'adds two numbers']])).toEqual([]);
});
