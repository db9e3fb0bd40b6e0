import { expect, test, vi } from 'vitest';
import { imported } from '../../../shared/program.ts';
import { search } from '../search/author.ts';
import { searchFrom } from './seeding.ts';

vi.mock('../search/author.ts', async (original) => ({ ...(await original<object>()), search: vi.fn() }));

test('seeds number their subjects as the search does, which leaves out those that a framework drives', async () => {
  const importOf = (name: string) => ({ from: '/app/a.ts', name, local: name });
  const subjectOf = (name: string) => ({
    titles: [name],
    use: 'call',
    target: imported(importOf(name)),
    signatures: [],
  });
  const job = {
    facts: { subjects: [{ ...subjectOf('handler'), drive: {} }, subjectOf('total')] },
    skeleton: { testFile: '/app/a.test.ts', print: () => "it('adds', () => { expect(total(1)).toBe(1); });" },
    settings: { effort: 1 },
  };
  const scope = { bindings: new Map([['total', { of: importOf('total') }]]) };

  await searchFrom([{} as never], [0], job as never, scope as never);

  expect(vi.mocked(search).mock.calls[0]![1]).toMatchObject([{ program: { steps: [{ subject: 0 }] } }]);
});
