import fc from 'fast-check';
import { expect, test } from 'vitest';
import { call, free, globalName, type Program } from '../../../shared/program.ts';
import { anySeed, anySubject, defectsOf, evolved, generatorsFor, parentOf } from '../test-support.ts';
import { LIMITS } from '../tuning.ts';
import { Crossover } from './crossover.ts';
import { Steering } from './steer.ts';

test('the same seed gives the same programs, and other seeds give others', () => {
  const programFor = (seed: number, subject: number) => evolved(generatorsFor(seed), subject, 5);
  fc.assert(
    fc.property(anySeed, anySubject, (seed, subject) => {
      expect(programFor(seed, subject)).toEqual(programFor(seed, subject));
    }),
    { seed: 1 },
  );
  expect(programFor(1, 1)).not.toEqual(programFor(2, 1));
});

test('a new program is well formed and calls its subject', () => {
  fc.assert(
    fc.property(anySeed, anySubject, (seed, subject) => {
      const program = evolved(generatorsFor(seed), subject, 0);

      expect(defectsOf(program)).toEqual([]);
      expect(program.steps.map((step) => step.subject)).toContain(subject);
    }),
    { seed: 1 },
  );
});

test('variation keeps a program well formed and short, and leaves its parent as it was', () => {
  fc.assert(
    fc.property(anySeed, anySubject, fc.nat(30), (seed, subject, generations) => {
      const generators = generatorsFor(seed);
      const parent = evolved(generators, subject, generations);
      const copy = structuredClone(parent);
      const child = generators.variations.of(parentOf(parent));

      expect(defectsOf(child)).toEqual([]);
      expect(child.steps.length).toBeLessThanOrEqual(LIMITS.steps);
      expect(parent).toEqual(copy);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('crossover gives a well formed program', () => {
  fc.assert(
    fc.property(anySeed, anySubject, anySubject, (seed, first, second) => {
      const generators = generatorsFor(seed);
      const crossover = new Crossover(generators.programs, generators.random);
      const child = crossover.of(evolved(generators, first, 8), evolved(generators, second, 8));
      fc.pre(child !== undefined);

      expect(defectsOf(child)).toEqual([]);
      expect(child.steps.length).toBeLessThanOrEqual(LIMITS.steps);
    }),
    { seed: 1 },
  );
});

test('steering moves an input onto the value that it was compared with, and to either side', () => {
  const { values, variations, random } = generatorsFor(1);
  const steering = new Steering(values, variations, random);
  const inputsAfter = (input: number | string, operands: [unknown, unknown]) => {
    const program: Program = { steps: [{ id: 0, expr: call(globalName('f'), free(input)) }], flavour: 'number' };
    return Array.from({ length: 50 }, () => {
      const steered = steering.towards(program, operands, true)?.steps[0]!.expr.items[1];
      return steered?.kind === 'literal' ? steered.value : undefined;
    });
  };

  expect(inputsAfter(3, [3, 4711])).toEqual(expect.arrayContaining([4710, 4711, 4712]));
  expect(new Set(inputsAfter('role=guest', ['guest', 'admin']))).toEqual(new Set(['role=admin']));
});
