import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';

test('generated tests pass, and catch an off-by-one at a threshold', async () => {
  const project = inlineProject({
    'src/shipping.ts': 'export const shipping = (total: number) => (total >= 50 ? 0 : 5);',
  });

  const report = await project.generate();
  expect(report.files).toMatchObject([{ testFile: 'src/shipping.gen.test.ts', status: 'written' }]);
  expect(project.read('src/shipping.gen.test.ts')).toContain('returns 0 when total is exactly 50');
  expect(await project.vitest()).toMatchObject({ code: 0, passed: report.testsWritten });

  project.edit('src/shipping.ts', (source) => source.replace('>= 50', '> 50'));
  expect(await project.vitest()).toMatchObject({ code: 1, failed: 1 });
});
