import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';
import { completion, scriptedServer } from '../support/scripted-server.ts';
import { configFor, DIGEST, KEY, OPENS, PASSWORD_DIGEST, VAULT } from './fixtures.ts';

const SAFE = `import { digest } from './digest';

export interface Dial {
  word: string;
}

const isRight = (dial: Dial): boolean => digest(dial.word) === ${PASSWORD_DIGEST};

/** Counts the coins behind the right word. */
export async function coins(dial: Dial): Promise<number> {
  return isRight(dial) ? Math.max(3, dial.word.length) : 0;
}

export const double = (amount: number): number => amount * 2;

// testwright-ignore
export const wipe = (): string => 'ignored-text';
`;

/** The gate's other reasons are shown on submitted tests, which go through the same code. */
const BAD_TESTS = {
  'attempts an effect': [
    'run',
    `try { process.getBuiltinModule('fs').writeFileSync('loot.txt', 'x'); } catch {} expect(open('open sesame')).toBe('treasure');`,
  ],
  'adds nothing': ['value', `expect(open('wrong')).toBe('locked');`],
};

test('the model gets what search left, the gate judges each of its tests, and a rerun is free', async () => {
  const bad = Object.entries(BAD_TESTS).map(([name, [, body]]) => `it('${name}', () => { ${body} });`);
  const wholeFile = `<think>it('only a thought', () => {});</think>Here's the file:
\`\`\`ts
import * as vault from '../lib/vault';
vi.mock('./digest', () => ({ digest: () => 0 }));
const open = () => 'a copy';
const PASSWORD = 'open sesame';
describe('vault', () => {
  ${bad.join('\n')}
  test("opens for the right password", () => { expect(vault.open(PASSWORD)).toBe('treasure'); }, 5000);
});
\`\`\`
That's all.`;
  const lacksAwaitAndImport = `it('counts a coin per letter', () => {
    const dial: Dial = { word: 'open sesame' };
    expect(coins(dial)).toBe(double(5.5));
  });
  it('is cut off', () => { expect(`;
  const server = await scriptedServer(({ prompt }) =>
    prompt.includes('vault.gen.test.ts') ? wholeFile : completion(lacksAwaitAndImport, 'length'),
  );
  const project = inlineProject({
    'src/digest.ts': DIGEST,
    'src/vault.ts': `// The key is ${KEY}\n${VAULT.replace('alone.', `alone, not for ${KEY}.`)}`,
    'src/safe.ts': SAFE,
    'tsconfig.json': JSON.stringify({
      compilerOptions: { strict: true, target: 'es2022', module: 'preserve', verbatimModuleSyntax: true },
      include: ['src'],
    }),
    'testwright.config.json': configFor(server, {
      apiKey: KEY,
      repairAttempts: 0,
      instructions: 'Use British spelling.',
    }),
  });
  const paths = ['src/vault.ts', 'src/safe.ts'];

  const report = await project.generate(paths);
  expect(report).toMatchObject({ code: 0, model: { requests: 2, promptTokens: 20, candidates: 4, kept: 2 } });
  expect(report.model.killedBeyondSearch).toBeGreaterThanOrEqual(3);
  const stages = report.files[1].rejected.map(({ name, stage }: Record<string, string>) => [name, stage]);
  expect(Object.fromEntries(stages)).toMatchObject(
    Object.fromEntries(Object.entries(BAD_TESTS).map(([name, [stage]]) => [name, stage])),
  );
  expect(project.exists('loot.txt')).toBe(false);
  const written = () => paths.map((path) => project.read(path.replace('.ts', '.gen.test.ts')));
  const [vaultTests, safeTests] = written();
  expect(vaultTests).toContain("expect(open(PASSWORD)).toBe('treasure');");
  expect(vaultTests).not.toMatch(/vi\.mock|a copy/);
  expect(safeTests).toContain('expect(await coins(dial))');
  expect(await project.vitest()).toMatchObject({ code: 0, passed: report.testsWritten });

  const { prompt, headers } = server.requests.find((request) => request.prompt.includes('safe.gen.test.ts'))!;
  for (const part of ['British', 'This passes already', 'Counts the coins', 'interface Dial', 'function digest'])
    expect(prompt).toContain(part);
  expect(prompt).not.toContain('ignored-text');
  expect(headers.authorization).toBe(`Bearer ${KEY}`);
  expect(JSON.stringify([report, written(), server.requests.map(({ body }) => body)])).not.toContain(KEY);

  // A clone has no cache, and the model would now answer otherwise.
  const clone = inlineProject(
    Object.fromEntries(
      ['digest.ts', 'vault.ts', 'safe.ts', 'vault.gen.test.ts', 'safe.gen.test.ts']
        .map((name) => `src/${name}`)
        .concat('tsconfig.json', 'testwright.config.json')
        .map((name) => [name, project.read(name)]),
    ),
  );
  expect(await clone.generate(paths)).toMatchObject({ testsWritten: 0, model: { requests: 0 } });

  rmSync(project.path('src/vault.gen.test.ts'));
  expect((await project.generate(paths)).model).toMatchObject({ requests: 0, cachedReplies: 1, kept: 1 });
  expect(written()).toEqual([vaultTests, safeTests]);
});

test('a file is made to load, tests are repaired or disputed, opinions are kept, and search goes on and is retitled', async () => {
  const guarded = (name: string, doc: string, result: string) =>
    `${doc}\nexport const ${name} = (word: string, amount: number) => (isRight(word) ? ${result} : null);`;
  const source = [
    `import { open } from './vault';`,
    `declare const BANK: { code: string };`,
    `const CODE = BANK.code;`,
    `const isRight = (word: string): boolean => open(word).length > 6;`,
    guarded('receipt', '', `{ label: CODE, lines: [{ net: amount, gross: amount * 2, tax: amount }] }`),
    guarded('deposit', '/** Adds 10 to the amount. */', 'amount - 10'),
    guarded('bonus', '', 'amount * 3'),
    `export const least = (a: number) => (a < 0 ? a : 0 + a * 0);`,
  ].join('\n');
  const guess = (name: string, value: string) =>
    `it('${name} works', () => { expect(${name}(word(), 50)).toEqual(${value}); });`;
  const server = await scriptedServer(({ prompt }) => {
    if (prompt.includes('throws when a unit test imports it')) return `vi.stubGlobal('BANK', { code: 'paid' });`;
    if (prompt.includes('You name unit tests')) return '1: "has a better name"';
    const numberOf = (name: string) => new RegExp(`Test (\\d) was rejected: for ${name}`).exec(prompt)?.[1];
    if (numberOf('receipt'))
      return `${guess('receipt', `{ label: 'paid', lines: [{ net: 50, gross: 100, tax: 50 }] }`)}\nBUG ${numberOf('deposit')}: it subtracts.`;
    if (numberOf('bonus')) return 'No idea.';
    const opinion = `EQUIVALENT ${/#(\d+) `a <= 0`/.exec(prompt)?.[1]}: it is 0 either way`;
    const tests = [guess('receipt', '{}'), guess('deposit', '60'), guess('bonus', '1')];
    return ['```ts', "const word = () => 'open sesame';", ...tests, '```', opinion].join('\n');
  });
  const project = inlineProject({
    'src/digest.ts': DIGEST,
    'src/vault.ts': VAULT,
    'src/bank.ts': source,
    'testwright.config.json': configFor(server, { retitle: true, contextTokens: 16_000 }),
  });

  const { files, model } = await project.generate(['src/bank.ts']);
  const [file] = files;
  expect(server.requests[2]!.prompt).toContain("gives { label: 'paid', lines: [ { net: 50, gross: 100, tax: 50 } ] }");
  expect(file.tests).toContainEqual({ subject: 'receipt', name: 'receipt works', author: 'model' });
  expect(file.tests).toContainEqual(expect.objectContaining({ name: 'has a better name', author: 'search' }));
  expect(file.suspectedBugs).toMatchObject([
    { subject: 'deposit', kind: 'contradicts model', expected: '60', actual: '40' },
  ]);
  expect(model.opinions).toMatchObject([
    { line: 11, verdict: 'equivalent', reason: 'it is 0 either way', by: 'scripted' },
  ]);
  const written = project.read('src/bank.gen.test.ts');
  expect(written).not.toContain("deposit('open sesame'");
  expect(written).toContain("bonus('open sesame'");

  project.edit('src/bank.ts', (text) => `// A new first line.\n${text}`);
  expect((await project.generate(['src/bank.ts'])).model).toMatchObject({ requests: 0, opinions: [{ line: 12 }] });
});

test('each scenario gets a test of its own or is reported as unmet, and a met one is not asked for again', async () => {
  const server = await scriptedServer(({ prompt }) => {
    if (prompt.includes('behaviour: stays locked'))
      return `it('locks', () => { expect(open('')).toBe('locked'); });\n${OPENS}`;
    return prompt.includes('password is short') ? `it('x', () => { expect(open.name).toBe('open'); });` : OPENS;
  });
  const project = inlineProject({
    'src/digest.ts': DIGEST,
    'src/vault.ts': VAULT,
    'testwright.config.json': configFor(server, { repairAttempts: 0 }),
  });
  const [met, idle] = ["stays locked when the user's password is empty", 'opens if the password is short'];

  const { stdout, code } = await project.testwright([
    'generate',
    ...[met, idle, 'zzz'].flatMap((text) => ['--scenario', text]),
  ]);
  expect(code).toBe(0);
  expect(stdout).toContain(`met   "${met}" (src/vault.ts)`);
  expect(stdout).toMatch(/unmet "opens if.*kills no mutant/);
  expect(stdout).toContain('unmet "zzz": No selected source file matches it.');
  expect(stdout).toMatch(/Model scripted: 3 requests; 30 prompt and 15 reply tokens/);
  expect(project.read('src/vault.gen.test.ts')).toContain(`it("${met}"`);

  expect(await project.generate(['src/vault.ts', '--scenario', met])).toMatchObject({
    testsWritten: 0,
    model: { requests: 0, cachedReplies: 0, scenarios: [{ status: 'met' }] },
  });
});

test('writeAllTests keeps only what the model wrote, and one test that does not load costs no other', async () => {
  const server = await scriptedServer([
    `it('is typed', () => { const n: number = 1; const n = 2; expect(half(n)).toBe(1); });
     it('halves', () => { expect(half(8)).toBe(4); });`,
  ]);
  const project = inlineProject({
    'src/half.js': 'export const half = (amount) => amount / 2;',
    'tsconfig.json': null,
    'testwright.config.json': configFor(server, { writeAllTests: true }),
  });

  const { files } = await project.generate(['--dry-run']);
  expect(files).toMatchObject([{ status: 'proposed', tests: [{ name: 'halves', author: 'model' }] }]);
  expect(project.exists('src/half.gen.test.js')).toBe(false);
});
