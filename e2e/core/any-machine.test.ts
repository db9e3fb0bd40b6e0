import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';

const CONFIG = { 'testwright.config.json': '{ "effort": 0.2, "lint": false, "workers": 1 }' };

test("existing tests pass on neither this machine's zone nor its shell", async () => {
  const project = inlineProject({
    ...CONFIG,
    // Only the existing test knows the day with this checksum.
    'src/hour.ts': `import { createHash } from 'node:crypto';
      export function hourOf(at: Date, isKnown: boolean): number {
        const sum = createHash('md5').update(at.toISOString().slice(0, 10)).digest('hex');
        return isKnown && sum.startsWith('b5dd5d') ? at.getUTCHours() + 1 : 0;
      }`,
    'src/hour.test.ts': `import { expect, it } from 'vitest';
      import { hourOf } from './hour.js';
      it('knows no hour of 2023-11-17 on ' + process.env.BOX, () => {
        expect(hourOf(new Date(2023, 10, 17, 12), false)).toBe(0);
      });`,
  });

  const report = await project.generate([], { env: { TZ: 'Asia/Kolkata', BOX: 'build-seven.corp' } });

  expect(project.read('src/hour.gen.test.ts')).toContain('2023-11-17T12:00');
  expect(JSON.stringify(report)).toContain('2023-11-17 on [secret]');
  expect(JSON.stringify(report)).not.toContain('build-seven');
});

test('a submitted test must kill under the hooks of its block, and import only what a clone has', async () => {
  const submission = (tests: string) => `import { execSync } from 'node:child_process';
    import { describe, expect, it, vi } from 'vitest';
    import { fee } from '../src/fee.js';
    import { GUEST } from './names.js';
    describe('fee', () => {\n${tests}\n});`;
  const project = inlineProject({
    ...CONFIG,
    '.gitignore': 'node_modules\nscratch\n',
    'src/fee.ts': `import { execSync } from 'node:child_process';
      export function fee(id: string): number {
        if (id === 'guest') return 0;
        return execSync('whoami', { encoding: 'utf8' }).trim().length;
      }`,
    'scratch/names.ts': "export const GUEST = ['guest'];",
    'scratch/first.ts': submission(
      "it('counts', () => { vi.mocked(execSync).mockReturnValue('ada'); expect(fee('a')).toBe(3); });\n" +
        "it('imports', () => { expect(fee('guest')).toBe(GUEST.length - 1); });",
    ),
    // With no reply, the guard's mutants crash. With the hook's, they give 0 too.
    'scratch/second.ts': submission("it('spares a guest', () => { expect(fee('guest')).toBe(0); });"),
  });
  await project.run('git', ['init', '-q']);
  const submit = (file: string) => project.report(['submit', file]);

  expect((await submit('scratch/first.ts')).tests).toMatchObject([
    { status: 'kept' },
    { status: 'rejected', reason: expect.stringContaining('a fresh clone lacks it') },
  ]);

  const hooked = project
    .read('src/fee.gen.test.ts')
    .replace('afterEach, ', 'afterEach, beforeEach, ')
    .replace('afterEach(', "beforeEach(() => { execSyncMock.mockReturnValue(''); });\nafterEach(");
  project.write('src/fee.gen.test.ts', hooked);
  await submit('scratch/second.ts');
  const settled = project.read('src/fee.gen.test.ts');

  expect((await submit('scratch/second.ts')).tests).toMatchObject([{ status: 'rejected', stage: 'value' }]);
  expect(project.read('src/fee.gen.test.ts')).toBe(settled);
});
