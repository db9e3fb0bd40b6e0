import { expect, test } from 'vitest';
import { call, construct, free, get, variable, type Expr } from '../../../../shared/program.ts';
import { historyOf } from './history.ts';

const scope = { isTyped: false, named: new Map(), nameOfStep: () => 'stack', nameOfImport: () => '' };
const method = (name: string): Expr => call(get(variable(0), name));
const wait: Expr = { kind: 'wait', items: [free(100)] };

test.each([
  [[method('pop')], undefined],
  [[method('pop'), method('pop')], 'after an earlier call'],
  [[method('push'), method('push'), method('pop'), method('pop')], 'after calling push twice and pop'],
  [[method('push'), wait, method('pop')], 'after calling push and waiting 100 ms'],
])('the calls before the last, case %#', (calls, words) => {
  const steps = [construct('Stack'), ...calls].map((expr, id) => ({ id, expr }));
  expect(historyOf({ steps, flavour: 'any' }, scope)).toBe(words);
});
