import { expect, test } from 'vitest';
import { differenceFrom, masked, Snapshotter } from './snapshotter.ts';

const snapshotter = new Snapshotter({});

test('a value that cannot be looked at is opaque, and differs from anything else', () => {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();

  expect(snapshotter.capture(proxy)).toEqual({ kind: 'opaque' });
  expect(differenceFrom(snapshotter.capture([1]), proxy)).toEqual([]);
});

test('masking an unstable field leaves the others pinned', () => {
  const rest = masked(snapshotter.capture({ id: 'x1', total: 3 }), ['id'])!;

  expect(differenceFrom(rest, { id: 'y2', total: 3 })).toBeUndefined();
  expect(differenceFrom(rest, { id: 'x1', total: 4 })).toEqual(['total']);
});

test('a stack trace is never pinned', () => {
  expect(
    differenceFrom(snapshotter.capture({ code: 1, stack: 'at here' }), { code: 1, stack: 'at there' }),
  ).toBeUndefined();
});

test("a path of this clone is not for a test to expect, and a database's own keys are", () => {
  const value = { entities: '/home/ada/shop/src/*.ts', _count: 2, _cache: 1 };

  expect(new Snapshotter({}, '/home/ada/shop/').capture(value)).toMatchObject({
    keys: ['entities', '_count'],
    items: [{ kind: 'opaque' }, { value: 2 }],
  });
});

test('a subclass of Map is an object with a size', () => {
  class Cache extends Map {}
  expect(new Snapshotter({}).capture(new Cache([['a', 1]]))).toMatchObject({ kind: 'object', keys: ['size'] });
});
