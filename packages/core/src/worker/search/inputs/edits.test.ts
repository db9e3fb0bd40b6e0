import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parameter } from '../../../shared/program.ts';
import { Random } from '../../../shared/random.ts';
import { ExpressionWriter } from '../../seeds/expressions.ts';
import { Evaluator } from '../run/evaluate.ts';
import { Edits } from './edits.ts';

test('edits apply to the data that they were made for, and between them change every part of it', () => {
  const make = () => ({ id: 1, tags: ['b', 'a'], rows: new Map([['a', { count: 2 }]]), seen: new Set([3]) });
  const model = new ExpressionWriter().write(make());
  const changed = new Set<string>();
  fc.assert(
    fc.property(fc.integer(), (seed) => {
      const draft = make();
      const edit = new Edits(new Random(seed)).of(parameter('draft'), model)!;
      new Evaluator({ modules: new Map(), dirty: new Set() }).value(edit, { draft });
      for (const [key, before] of Object.entries(make()))
        if (Reflect.has(draft, key) && !isDeepStrictEqual(Reflect.get(draft, key), before)) changed.add(key);
    }),
    { seed: 1 },
  );
  expect([...changed].sort()).toEqual(['id', 'rows', 'seen', 'tags']);
});
