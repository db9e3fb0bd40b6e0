import { hostname } from 'node:os';
import { beforeAll, describe, expect, test } from 'vitest';
import { otherMachine } from '../support/other-machine.ts';
import { inlineProject } from '../support/project.ts';

type Project = ReturnType<typeof inlineProject>;

const SETTINGS = { 'testwright.config.json': '{ "effort": 0.2, "lint": false }' };
const TSCONFIG = JSON.stringify({
  compilerOptions: {
    strict: true,
    target: 'es2022',
    module: 'preserve',
    skipLibCheck: true,
    types: ['node', 'vite/client'],
  },
  include: ['src'],
});

function packageOf(name: string, code: string) {
  return {
    [`node_modules/${name}/package.json`]: JSON.stringify({ name, type: 'module', main: 'index.js' }),
    [`node_modules/${name}/index.js`]: code,
    [`node_modules/${name}/index.d.ts`]: 'export function read(text?: string): string;',
  };
}

describe('under Vitest', () => {
  let project: Project;
  let report: { files: { source: string; rejected: { reason: string }[] }[] };
  const testsOf = (name: string) => project.read(`src/${name}.gen.test.ts`);
  const subjectsOf = (name: string) => [...testsOf(name).matchAll(/^describe\(.(\w+)/gm)].map((match) => match[1]);
  const reasonsIn = (name: string) =>
    report.files.find(({ source }) => source === `src/${name}.ts`)!.rejected.map(({ reason }) => reason);

  beforeAll(async () => {
    project = inlineProject({
      ...SETTINGS,
      'tsconfig.json': TSCONFIG,
      'vitest.config.ts': "export default { test: { env: { TZ: 'Asia/Tokyo' } } };",
      '.env': 'VITE_API_URL=https://private.example.net\n',
      '.env.test': 'VITE_API_KEY=placeholder\n',
      '.env.example': 'DATABASE_URL=postgres://localhost/shop\n',
      'src/at-import.ts': `const RETRIES = process.env.CI ? 3 : 1;
const HOME = process.env.HOME ?? '.';
const KEY: string = import.meta.env.VITE_API_KEY ?? '';
const today = new Date();
const IS_WEEKEND = [0, 6].includes(today.getDay());
const BUCKET = Math.random() < 0.1 ? 'b' : 'a';
export const attempts = (n: number) => n * RETRIES;
export const rcFile = (app: string) => \`\${HOME}/.\${app}rc\`;
export const authHeader = () => \`Bearer \${KEY}\`;
export const surcharge = (n: number) => (IS_WEEKEND ? n + 5 : n + 1);
export const variant = (page: string) => page + BUCKET;`,
      'src/in-call.ts': `import { env } from 'node:process';
const read = (name: string) => process.env[name] ?? '/';
export const editor = (file: string) => \`\${env.SHELL ?? 'sh'} \${file}\`;
export const home = (folder: string) => read('HOME') + folder;
export const isCi = (variables = process.env) => ('CI' in variables ? 'ci' : 'desk');
export const apiUrl = (path: string) => \`\${import.meta.env.VITE_API_URL}/\${path}\`;
export const errorText = (error: Error) => (import.meta.env.PROD ? 'Something went wrong' : error.message);
export const logLevel = () => (import.meta.env.DEV ? 'debug' : 'warn');
export const weekday = () => new Intl.DateTimeFormat('en', { weekday: 'long', timeZone: 'UTC' }).format();
export const stamp = (date: Date) => date.toLocaleString('en-GB', { dateStyle: 'short', timeStyle: 'short' });`,
      'src/machine.ts': `import os, { totalmem } from 'node:os';
import path from 'node:path';
const CONFIG = path.join(os.homedir(), '.config');
export const configOf = (app: string) => \`\${CONFIG}/\${app}\`;
export const host = (prefix: string) => prefix + os.hostname().toUpperCase();
export const poolSize = (reserved: number) => os.availableParallelism() - reserved;
export const memory = () => totalmem() / 2 ** 30;
export const nodeMajor = () => Number(process.versions.node.split('.')[0]);
export const lockName = (name: string) => \`\${name}.\${process.pid}.lock\`;
export const projectName = () => path.basename(process.cwd());
export const opener = () => (process.platform === 'win32' ? 'start' : 'open');`,
      'src/unsettable.ts': `import path from 'node:path';
import { arch } from 'node:process';
const IS_LINUX = process.platform === 'linux';
export const sorted = () => ['z', 'ä', 'aa'].sort((a, b) => a.localeCompare(b)).join();
export const isLinux = () => IS_LINUX;
export const isArm = () => arch === 'arm64';
export const isRoot = () => process.getuid?.() === 0;
export const extras = () => Object.keys(process.env).filter((name) => name.startsWith('SHOP_')).length;
export const folderSize = () => path.basename(path.resolve(import.meta.dirname, '..')).length;
export const double = (n: number) => n * 2;`,
      'src/config.ts': `const problems = Object.entries({ DATABASE_URL: /^postgres:/, SESSION_SECRET: /.{32}/, SHOP_MODE: /^(retail|trade)$/ })
  .filter(([name, pattern]) => !pattern.test({ ...process.env }[name] ?? ''))
  .map(([name]) => (name === 'SHOP_MODE' ? 'SHOP_MODE must be one of [retail, trade]' : \`\${name} is invalid\`));
if (problems.length > 0) throw new Error(problems.join('; '));
export const describeShop = (name: string) => \`\${name} \${process.env.SHOP_MODE}\`;`,
      ...packageOf('tiers', "export const read = () => process.env.SHOP_TIER ?? 'free';"),
      ...packageOf('regions', "const region = process.env.SHOP_REGION ?? 'eu'; export const read = () => region;"),
      ...packageOf(
        'paint',
        'const isOn = !process.env.NO_COLOR && process.env.FORCE_COLOR; export const read = (text) => (isOn ? `\\x1b[31m${text}` : text);',
      ),
      ...packageOf(
        'flags',
        "export const read = () => Object.keys(process.env).filter((name) => name.startsWith('FLAG_')).join();",
      ),
      ...packageOf(
        'screen',
        "const kind = process.stdout.isTTY ? 'terminal' : 'pipe'; export const read = () => kind;",
      ),
      ...packageOf(
        'tracing',
        `const options = [${Array.from({ length: 20 }, (_, n) => `process.env.TRACING_${n}`)}]; export const read = (text) => text;`,
      ),
      ...packageOf('spawner', 'const inherited = { ...process.env }; export const read = (text) => text;'),
      'src/traced.ts': `import { read as trace } from 'tracing';
import { read as spawn } from 'spawner';
export const greet = (name: string) => trace(spawn(\`Hello \${name}\`));`,
      'src/packages.ts': `import { read as flags } from 'flags';
import { read as paint } from 'paint';
import { read as screen } from 'screen';
import { read as region } from 'regions';
import { read as tier } from 'tiers';
export const plan = (name: string) => \`\${name} \${tier()}\`;
export const bucket = (name: string) => \`\${name}-\${region()}\`;
export const summary = (name: string) => name + flags();
export const output = (name: string) => name + screen();
export const warning = (text: string) => paint(\`Warning: \${text}\`);`,
    });
    report = await project.generate();
  });

  test('the tests are green here, and in CI on another machine and day', async () => {
    const here = await project.vitest();
    expect(here).toMatchObject({ code: 0, failed: 0 });
    expect(await project.vitest([], otherMachine(project))).toMatchObject({ code: 0, passed: here.passed });
  });

  test('variables that a package only copies, or reads by the dozen to no effect, are not set', () => {
    const text = project.read('src/traced.gen.test.ts');
    expect(text).toContain('greet(');
    expect(text).not.toContain('stubEnv');
  });

  test('what is read at import is set before the imports', () => {
    expect(subjectsOf('at-import')).toEqual(['attempts', 'rcFile', 'authHeader', 'surcharge', 'variant']);
    expect(testsOf('at-import')).toMatch(/vi\.hoisted\([^]*stubEnv\('VITE_API_KEY'[^]*^vi\.unstubAllEnvs/m);
  });

  test('what a call reads is an input, by any route', () => {
    const all = ['editor', 'home', 'isCi', 'apiUrl', 'errorText', 'logLevel', 'weekday', 'stamp'];
    expect(subjectsOf('in-call')).toEqual(all);
    for (const code of ["stubEnv('PROD', true)", "stubEnv('DEV', false)", "'VITE_API_URL', 'https://example.com'"])
      expect(testsOf('in-call')).toContain(code);
  });

  test('a zone that the config sets may be relied on', () => {
    expect(testsOf('in-call')).toMatch(/'\d\d\/\d\d\/\d{4}, \d\d:\d\d'/);
  });

  test('tests stub a stand-in machine, and hold nothing of this one', () => {
    const all = ['configOf', 'host', 'poolSize', 'memory', 'nodeMajor', 'lockName', 'projectName', 'opener'];
    expect(subjectsOf('machine')).toEqual(all);
    expect(testsOf('machine')).toContain("mockReturnValue('win32')");
    for (const fact of [`${hostname().toUpperCase()}'`, process.versions.node, 'prôject'])
      expect(testsOf('machine')).not.toContain(fact);
  });

  test('a test that depends on what it cannot set is rejected, and the input is named', () => {
    expect(subjectsOf('unsettable')).toEqual(['double']);
    for (const input of [
      'process.platform',
      'process.arch',
      'process.getuid',
      "the project's location",
      'which variables start with SHOP_',
    ])
      expect(reasonsIn('unsettable')).toContainEqual(expect.stringContaining(`it depends on ${input}`));
  });

  test('a config that checks its variables loads with plausible ones', () => {
    expect(testsOf('config')).toContain("stubEnv('DATABASE_URL', 'postgres://localhost/shop')");
    expect(testsOf('config')).toContain("stubEnv('SHOP_MODE', 'retail')");
  });

  test('what a package reads is set too, or else the test is rejected', () => {
    expect(subjectsOf('packages')).toEqual(['plan', 'bucket', 'warning']);
  });
});

test('a test that fails on few machines is not written, and a stub that changes nothing is not either', async () => {
  const isEven = (text: string) => `[...${text}].reduce((sum, sign) => sum + sign.charCodeAt(0), 0) % 2`;
  const withDependency = (name: string, code: string) => ({
    ...packageOf(name, `import { read as inner } from '${name}-core'; ${code}`),
    [`node_modules/${name}/package.json`]: JSON.stringify({
      type: 'module',
      main: 'index.js',
      dependencies: { [`${name}-core`]: '1' },
    }),
    ...packageOf(
      `${name}-core`,
      `const mode = process.env.${name.toUpperCase()}_MODE; export const read = () => mode;`,
    ),
    [`src/${name}.ts`]: `import { read } from '${name}';\nexport const ${name} = (text: string) => text + read();`,
  });
  const project = inlineProject({
    ...SETTINGS,
    ...packageOf('office', "const hour = new Date(0).getHours(); export const read = () => (hour === 5 ? 'a' : 'b');"),
    ...packageOf('place', `const seen = ${isEven('process.cwd()')}; export const read = () => String(seen);`),
    ...withDependency('loud', "export const read = () => (inner() ? 'LOUD' : 'calm');"),
    ...withDependency('quiet', "export const read = () => 'calm';"),
    'src/shift.ts': `import { read as office } from 'office';
import { read as place } from 'place';
const FOLDER = ${isEven('process.cwd()')};
export const inOffice = (name: string) => name + office();
export const inPlace = (name: string) => name + place();
export const inFolder = (count: number) => count + FOLDER + 1;
export const half = (hours: number) => hours / 2;`,
    'src/pay.ts': `const HOUR = new Date(0).getHours();
export const pay = (hours: number) => (HOUR === 5 ? hours * 2 : hours + 1);`,
  });
  const { files } = await project.generate();
  const [pay, shift] = ['pay', 'shift'].map((name) => files.find(({ source }) => source === `src/${name}.ts`));

  expect(pay.tests).toEqual([]);
  expect(pay.rejected[0].reason).toContain('time zone');
  expect(shift.tests).toEqual([expect.objectContaining({ subject: 'half' })]);
  expect(project.read('src/loud.gen.test.ts')).toContain("stubEnv('LOUD_MODE', undefined)");
  expect(project.read('src/quiet.gen.test.ts')).not.toContain('stubEnv');
});

test("a set-up file's fallbacks and mocks leave each source with tests, or with a reason", async () => {
  const project = inlineProject({
    'vitest.config.js': "export default { test: { setupFiles: 'prepare.js' } };",
    'prepare.js': `import { vi } from 'vitest';
      process.env.DATABASE_URL ??= 'postgres://localhost/tests';
      vi.mock('./src/token.js', () => ({ sign: () => 'signed' }));`,
    'src/config.js': `if (!process.env.DATABASE_URL?.startsWith('postgres:')) throw new Error('DATABASE_URL is required');
      export const pageSize = 20;`,
    'src/pages.js': "import { pageSize } from './config.js';\nexport const offsetOf = (page) => (page - 1) * pageSize;",
    'src/token.js': 'export const sign = (name) => `${name}.sig`;',
  });

  const { files } = await project.generate(['src/pages.js', 'src/token.js']);

  expect(files).toMatchObject([
    { status: 'written' },
    { problem: { code: 'IMPORT_FAILED', reason: expect.stringContaining('a set-up file replaces it') } },
  ]);
  expect(await project.vitest([], { env: { DATABASE_URL: 'mysql://elsewhere' } })).toMatchObject({
    code: 0,
    failed: 0,
  });
});
