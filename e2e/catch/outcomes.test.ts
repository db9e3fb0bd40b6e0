import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';

const CONFIG = { 'testwright.config.json': '{ "effort": 0.2, "lint": false }' };

const BEFORE = `import { createHash } from 'node:crypto';

class HttpError extends Error {
  constructor(public status: number, message: string) {
    super(message);
  }
}
export function guard(role: string): void {
  if (role !== 'admin') throw new HttpError(403, 'Forbidden');
}
export function dayOf(date: Date): number {
  return date.getUTCDate();
}
export function page(): string {
  return 'a'.repeat(900) + 'one' + 'z'.repeat(900);
}
export function hourOf(time: number): string {
  return new Intl.DateTimeFormat('en-US', { hour: 'numeric' }).format(time || 0);
}
export function sizeOfGuard(): number {
  return String(isKnown).length + 0;
}
function isKnown(code: string): boolean {
  return createHash('md5').update(code).digest('hex') === '5f4dcc3b5aa765d61d8327deb882cf99';
}
`;

test('compares whole outcomes, and takes neither probes nor a refactoring for a change', async () => {
  const project = inlineProject({ ...CONFIG, 'src/all.ts': BEFORE });
  await project.commit();
  project.edit('src/all.ts', (text) =>
    text
      .replace('403', '500')
      .replace('getUTCDate', 'getDate')
      .replace("'one'", "'two'")
      .replace(/(export function hourOf.*\n  return )(new Intl.*\}\))/, 'const HOURS = $2;\n$1HOURS')
      .replace('.length + 0', '.length'),
  );

  const report = await project.report(['catch', '--threshold', 'low', '--keep']);

  const bySubject = Object.fromEntries(report.catches.map((each: { subject: string }) => [each.subject, each]));
  expect(Object.keys(bySubject).sort()).toEqual(['dayOf', 'guard', 'page']);
  const kept = { testFile: 'src/all.gen.test.ts' };
  expect(bySubject).toMatchObject({
    guard: { rule: 'changed error', observed: 'the error, at .status', before: 'was 403', after: 'now is 500', kept },
    dayOf: { call: expect.stringMatching(/^process\.env\.TZ = '\w+\/\w+'; dayOf\(/), kept },
    page: { after: expect.stringMatching(/^now gives …'a{30}twoz{27}'… \(1803 characters\)$/), kept },
  });
  expect(report.files[0].statements.filter(({ isCompared }: { isCompared: boolean }) => !isCompared)).toEqual([]);
});

test('a change that no call reached is no all clear, until a test shows the way', async () => {
  const source = `import { createHash } from 'node:crypto';
export function login(answer: string, isLocked: boolean): string {
  const digest = createHash('md5').update(answer).digest('hex');
  if (digest !== '9cc2ae8a1ba7a93da39b46fc1019c481') return 'denied';
  if (isLocked) throw new Error('Locked');
  return 'welcome';
}
`;
  const project = inlineProject({ ...CONFIG, 'src/login.ts': source });
  await project.commit();
  project.write('src/login.ts', source.replace(/.*'Locked'.*\n/, '').replace("'denied'", '`denied`'));

  const unreached = await project.report(['catch', '--report', 'node_modules/catch.md']);

  expect(unreached).toMatchObject({ code: 0, catches: [], isAllClear: false });
  expect(unreached.files[0].statements).toMatchObject([
    { line: 4, isCompared: true },
    { line: 5, isRemoved: true, isCompared: false },
    { line: 5, isRemoved: true, isCompared: false, text: "throw new Error('Locked');" },
  ]);
  expect(project.read('node_modules/catch.md')).toContain('Inconclusive: 2 of 3 changed statements were not compared.');

  project.write(
    'src/login.test.ts',
    `import { expect, test } from 'vitest';
import { login } from './login.ts';
test('lets in', () => expect(login('correct horse battery staple', false)).toBe('welcome'));
`,
  );
  expect(await project.report(['catch'])).toMatchObject({ code: 1, catches: [{ rule: 'lost throw' }] });
});
