import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';
import { fileOf, subjectsOf } from './reports.ts';

const TWICE = 'export const twice = (count: number) => count * 2;';

test('sources are found in every format, and their tests go where each Vitest project looks', async () => {
  const project = inlineProject({
    '.gitignore': 'node_modules\nscratch\n',
    'tsconfig.json': `\uFEFF{
      // As editors save it.
      "compilerOptions": { "strict": true, "module": "preserve", "target": "es2022", "skipLibCheck": true,
        "jsx": "react", "jsxFactory": "h", "paths": { "@rates": ["./api/src/rates.ts"] }, },
    }`,
    'testwright.config.ts': "export default { include: ['*/src', '!**/legacy'] as string[], effort: 0.2 };",
    'vitest.config.ts': "export default { test: { projects: ['api', 'web'] } };",
    'api/vitest.config.ts': `export default {
      resolve: { alias: { '@rates': import.meta.dirname + '/src/rates.ts' } },
      test: { include: ['test/**/*.spec.{ts,js}'] },
    };`,
    'api/src/rates.ts': 'export const RATE = 3 + 4;',
    'api/src/billing/fee.ts': `import { RATE } from '@rates';
      export const fee = (days: number) => days * RATE;
      // testwright-ignore
      export const refund = (days: number) => days - RATE;`,
    'api/src/common.cjs': 'module.exports = { triple(count) { return count * 3; } };',
    'api/src/saved.ts': '\uFEFFexport function greet(name: string) {\r\n  return `Hello,\r\n${name}`;\r\n}\r\n',
    'api/src/ignored.ts': `// testwright-ignore\n\n${TWICE}`,
    'api/src/client.ts': `// @generated\n${TWICE}`,
    'api/src/types.d.ts': 'export declare const version: string;',
    'api/src/legacy/old.ts': TWICE,
    'api/src/scratch/draft.ts': TWICE,
    'web/vitest.config.ts': 'export default {};',
    'web/src/[id] (new)/label.tsx': `
      const h = (tag: string, _props: unknown, ...children: unknown[]) => ({ tag, children });
      declare global { namespace JSX { interface IntrinsicElements { b: {} } } }
      export const label = (count: number) => <b>{count + 1}</b>;`,
  });

  const report = await project.generate();

  expect(
    report.files.map(({ source, testFile, status }: Record<string, string>) => [source, testFile, status]),
  ).toEqual([
    ['api/src/billing/fee.ts', 'api/test/billing/fee.gen.spec.ts', 'written'],
    ['api/src/common.cjs', 'api/test/common.gen.spec.js', 'written'],
    ['api/src/ignored.ts', 'api/test/ignored.gen.spec.ts', 'unchanged'],
    ['api/src/rates.ts', 'api/test/rates.gen.spec.ts', expect.stringMatching(/written|unchanged/)],
    ['api/src/saved.ts', 'api/test/saved.gen.spec.ts', 'written'],
    ['web/src/[id] (new)/label.tsx', 'web/src/[id] (new)/label.gen.test.tsx', 'written'],
  ]);
  expect(subjectsOf(fileOf(report, 'api/src/billing/fee.ts'))).toEqual(['fee']);
  expect(await project.vitest()).toMatchObject({ code: 0, passed: report.testsWritten });
});

test("a project's config wins over its workspace's, key by key", async () => {
  const project = inlineProject({
    'package.json':
      '{ "workspaces": ["app"], "testwright": { "exclude": ["src/old.ts"], "testPath": "all/{name}.test.ts" } }',
    'app/package.json': '{ "type": "module" }',
    'app/.testwrightrc': '\uFEFF// Ours.\r\n{ "testPath": "checks/{subdir}/{name}.test.{ext}", }\r\n',
    'app/src/old.ts': TWICE,
    'app/src/maths/twice.ts': TWICE,
    'tsconfig.json': null,
  });

  const report = await project.generate(['--dry-run'], { cwd: 'app/src' });

  expect(report.files).toMatchObject([{ testFile: 'checks/maths/twice.test.ts', status: 'proposed' }]);
  expect(report.files[0].patch).toContain("+import { twice } from '../../src/maths/twice';");
  expect(project.exists('app/checks')).toBe(false);
});
