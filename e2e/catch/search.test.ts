import { readFileSync, renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';

const SHOP = `import { randomUUID } from 'node:crypto';
import { round } from './money.ts';
import rates from './rates.json';

export function shipping(total: number): number {
  return total >= 50 ? 0 : 5;
}
export function isSku(text: string): boolean {
  return /^[A-Z]{3}-\\d+$/.test(text);
}
export function cheapest(prices: number[]): number | undefined {
  return [...prices].sort((a, b) => a - b)[0];
}
export function withTax(net: number): number {
  return round(net * rates.tax);
}
export function receipt(total: number) {
  return { id: randomUUID(), at: Date.now(), lucky: Math.random() < 0.5, total, json: JSON.stringify({ a: 1, total }) };
}
export function discount(price: number, percent: number): number {
  return price - (price * percent) / 100;
}
export function sale(price: number): number {
  return discount(price, 10);
}
export function announce(listener: (text: string) => void): void {
  listener('open');
}
// testwright-ignore
export function banner(): string {
  return 'hello';
}
`;
const MONEY = 'export function round(value: number): number {\n  return Math.round(value * 100) / 100;\n}\n';

const bySubject = (catches: { subject: string }[]) => Object.fromEntries(catches.map((each) => [each.subject, each]));

test('shows what each regression changed, ignores noise, and leaves the repository alone', async () => {
  const project = inlineProject({
    'src/shop.ts': SHOP,
    'src/money.ts': MONEY,
    'src/rates.json': '{ "tax": 2 }',
    'logo.png': 'a\0',
  });
  await project.commit();
  renameSync(project.path('src/money.ts'), project.path('src/cash.ts'));
  project.write('logo.png', 'b\0');
  project.write('src/rates.json', '{ "tax": 3 }');
  project.write('src/fresh.ts', 'export const fresh = (): number => 1;\n');
  project.edit('src/shop.ts', (text) =>
    text
      .replace('./money.ts', './cash.ts')
      .replace('>= 50', '> 50')
      .replace('\\d+$', '\\d*$')
      .replace('[...prices]', 'prices')
      .replace(
        /\{ id: .*/,
        '{ total, json: JSON.stringify({ total, a: 1 }), lucky: !(Math.random() >= 0.5), at: +new Date(), id: randomUUID() };',
      )
      .replace('price: number, percent: number', 'percent: number, price: number')
      .replace("listener('open');", "listener('open');\n  listener('open');")
      .replace('hello', 'goodbye')
      .replaceAll('\n', '\r\n'),
  );
  const state = async () => [
    readFileSync(project.path('.git/index')),
    (await project.run('git', ['--no-optional-locks', 'status', '--porcelain'])).stdout,
  ];
  const before = await state();

  const report = await project.report(['catch', '--threshold', 'low', '--report', 'node_modules/catch.md']);

  expect(report.code).toBe(1);
  const catches = bySubject(report.catches);
  expect(Object.keys(catches).sort()).toEqual(['announce', 'cheapest', 'isSku', 'sale', 'shipping', 'withTax']);
  expect(catches).toMatchObject({
    shipping: {
      call: 'shipping(50)',
      before: 'gave 0',
      after: 'now gives 5',
      confidence: 'medium',
      cause: { name: 'shipping', line: 6 },
    },
    isSku: {
      call: expect.stringMatching(/^isSku\('[A-Z]{3}-'\)$/),
      after: 'now gives true',
      rule: 'flipped boolean',
      confidence: 'high',
    },
    cheapest: { observed: 'the argument prices afterwards', rule: 'changed argument' },
    announce: { rule: 'call count', confidence: 'low' },
  });
  expect(report.files).toMatchObject([
    { source: 'logo.png', status: 'other' },
    { source: 'src/cash.ts', status: 'renamed', from: 'src/money.ts', functions: [] },
    { source: 'src/fresh.ts', status: 'new' },
    { source: 'src/rates.json', status: 'other', callers: ['src/shop.ts'] },
    {
      source: 'src/shop.ts',
      functions: expect.arrayContaining([expect.objectContaining({ name: 'discount', status: 'signature changed' })]),
    },
  ]);
  expect(project.read('node_modules/catch.md')).toContain('shipping(50)');
  expect(await state()).toEqual(before);
});

test('judges the index alone for a staged change, and a kept catch is red until the fix', async () => {
  const source = 'export function isAdult(age: number): boolean {\n  return age >= 18;\n}\n';
  const project = inlineProject({ 'src/age.ts': source });
  await project.commit();
  project.write('src/age.ts', source.replace('>=', '>'));
  await project.run('git', ['add', '-A']);
  project.write('src/age.ts', source.replace('18', '21'));

  const { code, stdout } = await project.testwright(['catch', '--diff', 'staged', '--keep']);

  expect(code).toBe(1);
  expect(stdout).toContain('isAdult(18)\n  - gave true\n  + now gives false\n');
  expect(stdout).toContain('Kept in src/age.gen.test.ts');
  expect(await project.vitest()).toMatchObject({ passed: 0, failed: 1 });
  project.write('src/age.ts', source);
  expect(await project.vitest()).toMatchObject({ passed: 1, failed: 0 });
});

test('follows a branch to the callers that it broke, and passes a refactor across files', async () => {
  const project = inlineProject({
    'tsconfig.json': null,
    'src/unit.ts': 'export const scale = (value: number, factor: number): number => value / factor;\n',
    'src/half.ts':
      "import { scale as by } from './unit';\nexport const half = (value: number): number => by(value, 2);\n",
    'vitest.config.ts': "export default { test: { setupFiles: ['./setup.ts'] } };\n",
    'setup.ts': "import { vi } from 'vitest';\nvi.mock('./src/db', () => ({ rows: () => 7 }));\n",
    'src/db.ts': 'export const rows = (): number => 1;\n',
    'src/total.ts': "import { rows } from './db';\nexport const total = (): number => rows() * 2;\n",
    'src/gone.ts': 'export const one = (): number => 1;\n',
    'src/two.ts': "import { one } from './gone';\nexport const two = (): number => one() + 1;\n",
    'src/pad.cjs': "exports.pad = (text) => '[' + text + ']';\n",
    'src/label.cjs': "const { pad } = require('./pad.cjs');\nexports.label = (text) => pad(text) + '!';\n",
  });
  await project.commit();
  await project.run('git', ['checkout', '-qb', 'feature']);
  project.edit('src/unit.ts', (text) => text.replace('value: number, factor: number', 'factor: number, value: number'));
  rmSync(project.path('src/gone.ts'));
  project.edit('src/db.ts', (text) => text.replace('1', '2'));
  project.edit('src/total.ts', (text) => text.replace('* 2', '+ rows()'));
  project.edit('src/pad.cjs', (text) => text.replace('pad', 'bracket'));
  project.edit('src/label.cjs', (text) => text.replace(/pad\b(?!\.)/g, 'bracket'));
  await project.commit('Reorder');

  const report = await project.report(['catch', '--diff', 'branch:main']);

  expect(report.catches).toMatchObject([
    { subject: 'src/two.ts', rule: 'load failure', cause: { source: 'src/gone.ts' } },
    { subject: 'half', source: 'src/half.ts', cause: { source: 'src/unit.ts' } },
  ]);
  expect(report.files.filter(({ problem }: { problem?: object }) => problem)).toMatchObject([
    { source: 'src/db.ts', problem: { reason: expect.stringContaining('A set-up file mocks it') } },
  ]);
});

test('exits with 0 for no change, and with 2 when git cannot give the diff', async () => {
  const project = inlineProject({ 'src/one.ts': 'export const one = 1;\n' });
  await project.run('git', ['init', '-q']);
  expect(await project.testwright(['catch'])).toMatchObject({ code: 2, stderr: expect.stringContaining('no commits') });
  await project.commit();
  const [clean, unknown] = await Promise.all([
    project.testwright(['catch']),
    project.testwright(['catch', '--diff', 'branch:nope']),
  ]);
  expect(clean).toMatchObject({ code: 0, stdout: 'Nothing has changed (uncommitted).\n' });
  expect(unknown).toMatchObject({ code: 2, stderr: expect.stringContaining('"nope" is not a branch') });
});
