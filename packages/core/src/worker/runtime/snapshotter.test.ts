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
