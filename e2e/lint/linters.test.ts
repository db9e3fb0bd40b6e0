import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, inject, test, vi } from 'vitest';
import { formatterFor } from '../../packages/core/src/engine/emit/formatter.ts';
import { lintWith } from '../../packages/core/src/engine/lint/lint.ts';
import { Linters } from '../../packages/core/src/engine/lint/linters.ts';
import { headerFor, isGeneratedFile } from '../../packages/core/src/shared/marks.ts';
import { npmInstall, VITEST_VERSION } from '../support/install.ts';
import { inlineProject } from '../support/project.ts';

// Most tests here call the sources, which can start only a built ESLint server.
vi.mock('../../packages/core/src/shared/package.ts', () => ({
  bundledFile: (name: string) => join(inject('installation'), `node_modules/testwright/dist/${name}.js`),
}));

const BIOMES = ['1.9.4', '2.1.4'];

const ESLINT_CONFIG = `
  import { createInterface } from 'node:readline';
  import vitest from '@vitest/eslint-plugin';
  import jestDom from 'eslint-plugin-jest-dom';
  import testingLibrary from 'eslint-plugin-testing-library';
  import ts from 'typescript-eslint';

  // As a shared config that offers to install a plugin.
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  await new Promise((resolve) => prompt.on('close', resolve).question('Install it? ', resolve));

  const files = ['**/*.test.*'];
  const naming = { create: (context) => ({ Program: (node) => context.report({ node, message: 'Name it otherwise.' }) }) };
  const titles = { selector: 'CallExpression[callee.name="it"]:not([arguments.0.value=/^should /])', message: 'Say "should".' };
  const banned = { selector: 'CallExpression[callee.name="legacy"]', message: 'Leave it.' };
  export default [
    ...ts.configs.strictTypeChecked,
    ...ts.configs.stylisticTypeChecked,
    { languageOptions: { parserOptions: { projectService: true } } },
    { files, ...vitest.configs.recommended },
    { files, ...jestDom.configs['flat/recommended'] },
    { files, ...testingLibrary.configs['flat/react'] },
    { files, plugins: { own: { rules: { naming } } }, rules: { 'own/naming': 2, 'no-restricted-syntax': [2, titles, banned] } },
  ];`;

const VIEWS = `
  import { useEffect, useState } from 'react';

  export function Greeting({ load }: { load: () => Promise<string> }) {
    const [name, setName] = useState<string>();
    useEffect(() => {
      void load().then(setName);
    }, [load]);
    return <p>{name ? 'Hello ' + name : 'Loading'}</p>;
  }

  export function Spinner({ big }: { big: boolean }) {
    return <div className={big ? 'wide' : 'narrow'}>{big && <i className="dot" />}</div>;
  }`;

const ORDERS = `
  export async function doubled(find: (id: string) => Promise<{ total: number }>): Promise<number> {
    return (await find('a')).total * 2;
  }

  export function late(): Promise<void> {
    return new Promise((_, reject) => setTimeout(() => { reject(new Error('Too late')); }, 100));
  }

  export const legacy = (n: number): number => n + 1;`;

let tools: string;
let env: NodeJS.ProcessEnv;

beforeAll(() => {
  tools = mkdtempSync(join(inject('installation'), 'linters-'));
  writeFileSync(join(tools, 'package.json'), '{ "private": true }');
  npmInstall(tools, [
    `vitest@${VITEST_VERSION}`,
    'typescript@5.9',
    'happy-dom@20',
    'react@19',
    'react-dom@19',
    '@types/react@19',
    '@testing-library/react@16',
    '@testing-library/dom@10',
    'eslint-plugin-testing-library@7',
    '@testing-library/jest-dom@6',
    'eslint-plugin-jest-dom@5',
    'eslint@9',
    'typescript-eslint@8',
    '@vitest/eslint-plugin@1',
    ...BIOMES.map((version) => `biome-${version}@npm:@biomejs/biome@${version}`),
  ]);
  const bins = [tools, inject('installation')].map((folder) => join(folder, 'node_modules/.bin'));
  env = { PATH: [...bins, process.env.PATH].join(':') };
});

/** Tools are looked for within a project, so it gets a link to each that it needs. */
async function projectWith(files: Record<string, string>, packages: Record<string, string>) {
  const project = inlineProject({ 'node_modules/@biomejs/.keep': '', ...files }, tools);
  for (const [name, installed] of Object.entries(packages))
    await project.run('ln', ['-s', join(tools, 'node_modules', installed), `node_modules/${name}`]);
  return project;
}

function linted(testFile: string, root: string, text: string) {
  const all = new Linters(root, new AbortController().signal);
  const parts = { testFile, aliases: [], format: async (code: string) => code, typeFaultsOf: () => [] };
  return lintWith({ ...parts, linters: all.of(testFile) })(text, undefined).finally(() => all.close());
}

test('tests are written as ESLint and its usual presets want them', async ({ expect }) => {
  const project = await projectWith(
    {
      'eslint.config.js': ESLINT_CONFIG,
      'vitest.config.js':
        "export default { test: { globals: true, environment: 'happy-dom', setupFiles: 'test/set-up.ts' } };",
      'test/set-up.ts': "import '@testing-library/jest-dom/vitest';",
      'testwright.config.json': '{ "effort": 0.2, "testPath": "test/{name}.test.{ext}" }',
      'tsconfig.json': JSON.stringify({
        compilerOptions: { strict: true, target: 'es2022', module: 'preserve', jsx: 'react-jsx', skipLibCheck: true },
        include: ['src', 'test'],
      }),
      'src/views.tsx': VIEWS,
      'src/orders.ts': ORDERS,
    },
    { eslint: 'eslint' },
  );

  const report = await project.generate([], { env });
  const rejected = report.files.flatMap((file: { rejected: { stage: string }[] }) => file.rejected);
  const lost = rejected.filter(({ stage }: { stage: string }) => stage !== 'value');
  expect(new Set(lost.map(({ subject, reason }: Record<string, string>) => `${subject}: ${reason}`))).toEqual(
    new Set(["legacy: it breaks ESLint's no-restricted-syntax: Leave it."]),
  );
  const views = project.read('test/views.test.tsx');
  expect(views).toMatch(/await screen\.findAllByText\('Hello /);
  expect(views).toContain('.toHaveClass(');
  expect(views).not.toMatch(/\b(cleanup|act|container)\b/);
  expect(views.match(/eslint-disable \S+/g)).toEqual(['eslint-disable own/naming']);
  expect(project.read('test/orders.test.ts')).toMatch(/it\('should return [^]*it\('should reject .*"Too late"/);

  const linting = project.start('eslint', ['test'], { env });
  linting.stdin!.end();
  expect(await linting.result).toMatchObject({ code: 0, stdout: '' });
  expect(await project.vitest([], { env })).toMatchObject({ code: 0, passed: report.testsWritten });
});

test('an ESLint that never answers is stopped with the run', async ({ expect }) => {
  const config = `
    (await import('node:fs')).writeFileSync('pid', String(process.pid));
    await new Promise(() => setInterval(() => {}, 1000));`;
  const project = await projectWith({ 'eslint.config.js': config }, { eslint: 'eslint' });
  const controller = new AbortController();
  const [eslint] = new Linters(project.root, controller.signal).of(project.path('a.test.js'));

  const checking = eslint!.check('', true);
  await expect.poll(() => project.read('pid'), { timeout: 60_000 }).toMatch(/\d/);
  controller.abort(new Error('Out of time'));

  await expect(checking).rejects.toThrow('Out of time');
  expect(() => process.kill(Number(project.read('pid')), 0)).toThrow('ESRCH');
});

test.for([
  ['waits for an answer that cannot come', 'await new Promise(() => {});'],
  [
    'has a tsconfig without the file',
    `import ts from 'typescript-eslint';
    export default [{ ...ts.configs.base, files: ['**/*.ts'] }, { languageOptions: { parserOptions: { project: true } } }];`,
  ],
])('an ESLint that %s rejects no test', async ([, config], { expect }) => {
  const project = await projectWith({ 'eslint.config.js': config!, 'src/a.ts': '' }, { eslint: 'eslint' });
  const text = "it('is', () => {});\n";

  expect(await linted(project.path('test/a.test.ts'), project.root, text)).toEqual({
    text,
    findings: [],
  });
});

test("a broken config is reported with ESLint's own error", async ({ expect }) => {
  const project = await projectWith({ 'eslint.config.js': "import 'eslint-plugin-absent';" }, { eslint: 'eslint' });

  await expect(linted(project.path('a.test.js'), project.root, '')).rejects.toMatchObject({
    problem: { code: 'LINTER_FAILED', reason: expect.stringContaining('eslint-plugin-absent') },
  });
});

test('a linter that is broken for the whole project holds no test back, and is named once', async ({ expect }) => {
  const project = await projectWith(
    {
      'eslint.config.js': "import 'eslint-plugin-absent';",
      'src/double.js': 'export const double = (n) => n * 2;',
      'src/half.js': 'export const half = (n) => n / 2;',
    },
    { eslint: 'eslint' },
  );
  const { stdout, stderr } = await project.testwright(['generate', '--json']);

  expect(JSON.parse(stdout).files).toMatchObject([{ status: 'written' }, { status: 'written' }]);
  expect(stderr.match(/eslint-plugin-absent.*were not linted/g)).toHaveLength(1);
});

test.for(BIOMES)(
  'Biome %s has its say on each line, and may leave formatting to others',
  async (version, { expect }) => {
    const config = { formatter: { enabled: false }, linter: { rules: { style: { noNonNullAssertion: 'error' } } } };
    const project = await projectWith(
      { 'biome.json': JSON.stringify(config) },
      { '@biomejs/biome': `biome-${version}` },
    );
    const path = project.path('src/a.test.ts');

    const format = await formatterFor(path, project.root, "const a = 'b';");
    expect(await format('f(  "é"  )')).toBe("f('é');\n");

    const imports = "import { it } from 'vitest';\nimport { a } from '@app/a';";
    const given = `${headerFor('a.ts')}\n${imports}\n\nit('éé', () => {\n  a.b!.c();\n  debugger;\n});\n`;
    const { text, findings } = await linted(path, project.root, given);
    expect(isGeneratedFile(text)).toBe(true);
    expect(text).toMatch(/@app[^]*vitest[^]*a\.b as NonNullable/);
    expect(findings).toMatchObject([{ rule: "Biome's lint/suspicious/noDebugger" }]);
    expect(text.split('\n')[findings[0]!.line - 1]).toContain('debugger');
  },
);

test("init writes what the project's ESLint accepts", async ({ expect }) => {
  const rules = { semi: [2, 'never'], 'no-restricted-exports': [2, { restrictDefaultExports: { direct: true } }] };
  const project = await projectWith(
    {
      'eslint.config.cjs': `module.exports = [{ rules: ${JSON.stringify(rules)} }]\n`,
      'src/a.js': 'export const a = 1\n',
    },
    { eslint: 'eslint' },
  );
  const { steps } = await project.report(['init'], { env });
  expect(steps[1]).toMatchObject({ file: 'vitest.config.mjs', action: 'create' });
  expect(await project.run('eslint', ['.'], { env })).toMatchObject({ code: 0, stdout: '' });
});
