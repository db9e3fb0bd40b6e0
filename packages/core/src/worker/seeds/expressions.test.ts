import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { HOLE } from '../../shared/program.ts';
import { Evaluator } from '../search/run/evaluate.ts';
import { ExpressionWriter } from './expressions.ts';

const evaluator = new Evaluator({ modules: new Map(), dirty: new Set() });

test('small data is written as an expression that gives it back', () => {
  const leaf = fc.oneof(
    fc.string(),
    fc.double(),
    fc.boolean(),
    fc.bigInt(),
    fc.date({ noInvalidDate: true }),
    fc.uint8Array({ maxLength: 4 }),
  );
  const list = fc.array(leaf, { maxLength: 2 });
  const data = fc.record(
    { leaf, list, set: list.map((items) => new Set(items)), map: leaf.map((item) => new Map([['a', item]])) },
    { noNullPrototype: true },
  );
  fc.assert(
    fc.property(data, (value) => {
      expect(evaluator.value(new ExpressionWriter().write(value))).toEqual(value);
    }),
    { seed: 1 },
  );
});

test('a mock is written with the reply that it went on to give, and a cycle or a plain function as a hole', async () => {
  const users = { find: vi.fn(async () => ({ id: 7 })), log: () => {}, self: {} };
  users.self = users;
  const writer = new ExpressionWriter();
  const [find, ...others] = writer.write(users).items;
  await users.find();
  writer.noteReplies();

  await expect((evaluator.value(find!) as () => unknown)()).resolves.toEqual({ id: 7 });
  expect(others).toEqual([HOLE, HOLE]);
});

test('a mock that returns its owner is written as one that returns this', () => {
  const response = { status: vi.fn().mockReturnThis(), json: vi.fn() };
  const writer = new ExpressionWriter();
  const written = writer.write(response);
  response.status(404);
  writer.noteReplies();

  const copy = evaluator.value(written) as typeof response;
  expect(copy.status(200)).toBe(copy);
});

test('mocks whose replies hold each other are written to a finite depth', () => {
  const query = { where: vi.fn(() => ({ ...query })), limit: vi.fn(() => ({ ...query, rows: 3 })) };
  const writer = new ExpressionWriter();
  const written = writer.write(query);
  query.where().limit();
  writer.noteReplies();

  expect((evaluator.value(written) as typeof query).where().limit().rows).toBe(3);
});
