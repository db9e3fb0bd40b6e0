import { expect, test, vi } from 'vitest';
import { withoutFormerApi } from './former-api.ts';

function run(code: string, names: object): unknown {
  return new Function(...Object.keys(names), withoutFormerApi('a.test.js', code))(...Object.values(names));
}

test.for(['vi.fn((id) => ({ id }))', 'vi.fn().mockImplementationOnce((id) => ({ id }))'])(
  '%s can be constructed',
  (mock) => {
    expect(run(`const Client = ${mock}; return new Client(7);`, { vi })).toEqual({ id: 7 });
  },
);

test('options move ahead of the body, and a timeout stays behind it', () => {
  const it = vi.fn();

  run("it('a', () => {}, { retry: 2 }); it('b', () => {}, 50);", { it });

  expect(it.mock.calls).toEqual([
    ['a', { retry: 2 }, expect.any(Function), undefined],
    ['b', expect.any(Function), 50],
  ]);
});
