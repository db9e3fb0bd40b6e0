import fc from 'fast-check';
import { expect, test } from 'vitest';
import { call, globalName, literal, placesOf, type Program } from '../../../shared/program.ts';
import type { Recording } from '../../../shared/recording.ts';
import type { SearchSession } from '../session.ts';
import { generatorsFor, parentOf } from '../test-support.ts';
import { judgeAll } from './judge.ts';
import { select } from './select.ts';

const MUTANTS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

/** Here a program passes a list of numbers, and kills the mutants with those ids. Shrinking may drop any of them. */
function programKilling(mutants: number[]): Program {
  const expr = call(globalName('f'), { kind: 'array', items: mutants.map(literal) });
  return { steps: [{ id: 0, subject: 0, expr }], flavour: 'number' };
}

function killsOf(program: Program): number[] {
  return placesOf(program).flatMap(({ node }) => (node.kind === 'literal' ? [node.value as number] : []));
}

function recordingOf(program: Program): Recording {
  return {
    program,
    handlings: [{ as: 'value' }],
    observations: [{ target: { on: 'result', step: 0 }, snapshot: { kind: 'primitive', value: 1 } }],
    tracked: [],
    usage: parentOf(program).usage,
    fuel: 1,
    size: 1,
    changesModuleState: false,
  };
}

async function selectFrom(matrix: number[][]): Promise<{ kills: number[]; assigned: number[] }[]> {
  const runner = {
    effort: 0,
    loader: { staticMutants: new Set() },
    probe: { touchedBranches: [] },
    skipIfFatal: () => false,
    refresh: async () => {},
    refreshIfDue: async () => {},
    infects: () => true,
    record: async (program: Program) => ({ recording: recordingOf(program) }),
    stabilise: async (recording: Recording) => recording,
    compare: async ({ program }: Recording, id: number) => (killsOf(program).includes(id) ? 'breaks' : undefined),
  };
  const plan = { mutants: MUTANTS.map(() => ({ fn: 0 })) };
  const session = { ...generatorsFor(1), runner, plan, owners: [] } as unknown as SearchSession;
  const pool = await judgeAll(session, [...matrix.map(programKilling).entries()], MUTANTS);
  const selected = await select(session, pool);
  return [...selected].map(([{ recording }, assigned]) => ({ kills: killsOf(recording.program), assigned }));
}

test('selection assigns every kill to one test that makes it, and keeps no redundant test', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.subarray(MUTANTS), { maxLength: 8 }), async (matrix) => {
      const tests = await selectFrom(matrix);

      expect(tests.flatMap(({ assigned }) => assigned).sort()).toEqual([...new Set(matrix.flat())].sort());
      for (const { kills, assigned } of tests) {
        const byOthers = tests.flatMap((other) => (other.kills === kills ? [] : other.kills));
        expect(kills).toEqual(expect.arrayContaining(assigned));
        expect(kills.filter((mutant) => !byOthers.includes(mutant))).not.toEqual([]);
      }
    }),
    { seed: 1 },
  );
});

test('one test that kills three mutants is chosen over three that kill one each', async () => {
  expect(await selectFrom([[0], [1], [0, 1, 2], [2]])).toEqual([{ kills: [0, 1, 2], assigned: [0, 1, 2] }]);
});
