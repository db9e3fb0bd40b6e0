import fc from 'fast-check';
import { expect, test } from 'vitest';
import { free, hasNode, type Program } from '../../../shared/program.ts';
import type { SearchSession } from '../session.ts';
import { anySeed, anySubject, defectsOf, evolved, generatorsFor, type Generators } from '../test-support.ts';
import { Pricing } from './pricing.ts';
import { shrink } from './shrink.ts';

/** Shrinking reads only the effort from the runner. */
const sessionOf = (generators: Generators) => ({ ...generators, runner: { effort: 0 } }) as SearchSession;

test('shrinking towards a main path offers only cheaper, well formed programs, and gives the last that was accepted', async () => {
  const verdicts = fc.infiniteStream(fc.boolean());
  await fc.assert(
    fc.asyncProperty(anySeed, anySubject, verdicts, async (seed, subject, answers) => {
      const generators = generatorsFor(seed);
      let best = evolved(generators, subject, 6);
      const pricing = new Pricing(generators.facts, [
        { subject, program: generators.programs.typical(subject), rating: 0 },
      ]);
      const result = await shrink(
        sessionOf(generators),
        best,
        async (candidate) => {
          expect(pricing.priceOf(candidate)).toBeLessThan(pricing.priceOf(best));
          expect(defectsOf(candidate)).toEqual([]);
          if (answers.next().value) best = candidate;
          return best === candidate;
        },
        pricing,
      );

      expect(result).toBe(best);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('shrinking drops the steps and items that do not matter', async () => {
  const generators = generatorsFor(1);
  const { programs } = generators;
  const [step] = programs.fresh(0, true).steps;
  const [callee, list] = step!.expr.items;
  const items = [7, -12.25, 4711, 3, 900].map((value) => free(value, true));
  const sum = { ...step!, expr: { ...step!.expr, items: [callee!, { ...list!, items }] } };
  const start = programs.withCall({ steps: [sum], flavour: 'number' }, 1, 0);
  const isAsGood = async (program: Program) => hasNode(program, (node) => 'value' in node && node.value === 4711);

  const { steps } = await shrink(sessionOf(generators), start, isAsGood);

  expect(steps).toMatchObject([{ subject: 0, expr: { items: [callee, { items: [{ value: 4711 }] }] } }]);
});

test('with nothing to keep, a program shrinks to its main path', async () => {
  await fc.assert(
    fc.asyncProperty(anySeed, fc.nat(2), async (seed, subject) => {
      const generators = generatorsFor(seed);
      const pricing = new Pricing(generators.facts, [
        { subject, program: generators.programs.typical(subject), rating: 0 },
      ]);
      const start = generators.programs.withCall({ steps: [], flavour: 'number' }, subject, 0);

      const result = await shrink(sessionOf(generators), start, async () => true, pricing);

      expect(pricing.departuresOf(result)).toEqual([]);
    }),
    { seed: 1, numRuns: 30 },
  );
});
