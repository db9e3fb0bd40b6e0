import fc from 'fast-check';
import { expect, test } from 'vitest';
import { picked } from './user-events.ts';

test('a pick stays on its choice when another choice goes', () => {
  const keys = fc.uniqueArray(fc.string(), { minLength: 2 });
  const law = fc.property(fc.integer(), keys, fc.nat(), (pick, all, at) => {
    const choices = all.map((key, index) => ({ key, weight: 1 + (index % 3), steps: [key] }));
    const [chosen] = picked(pick, choices);
    const gone = all.filter((key) => key !== chosen)[at % (all.length - 1)];
    expect(
      picked(
        pick,
        choices.filter(({ key }) => key !== gone),
      ),
    ).toEqual([chosen]);
  });
  fc.assert(law, { seed: 1 });
});
