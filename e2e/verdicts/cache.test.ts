// TESTWRIGHT_EDIT_RUNS=20 tries more sequences of edits, and TESTWRIGHT_EDIT_SEED others.
import { renameSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';

const RUNS = Number(process.env.TESTWRIGHT_EDIT_RUNS ?? 0);
const SEED = Number(process.env.TESTWRIGHT_EDIT_SEED ?? 1);

const [RIGHT, WRONG] = ['{ "a": 6, "want": 3 }', '{ "a": 6, "want": 4 }'];
const SNAPSHOT = '// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[`halves 1`] = `3`;\n';
const CONFIG = "export default { define: { WANT: '3' } };\n";

/** Each has a source of its own, so that no edit hides a stale verdict on another. */
const CHECKS = {
  source: "it('halves', () => expect(half(6)).toBe(3));",
  test: "it('halves', () => expect(half(6)).toBe(3));",
  listed: `import { readdirSync, readFileSync } from 'node:fs';
it('halves', () => {
  for (const name of readdirSync('cases')) {
    const { a, want } = JSON.parse(readFileSync('cases/' + name, 'utf8'));
    expect(half(a)).toBe(want);
  }
});`,
  snapshot: "it('halves', () => expect(half(6)).toMatchSnapshot());",
  glob: `const cases = Object.values(import.meta${'.'}glob('../globbed/*.json', { eager: true }));
it('halves', () => cases.forEach(({ a, want }) => expect(half(a)).toBe(want)));`,
  config: "it('halves', () => expect(half(6)).toBe(WANT));",
  dependency: "import { want } from 'wanted';\nit('halves', () => expect(half(6)).toBe(want));",
  variable: "it.skipIf(process.env.SKIP_HALF)('halves', () => expect(half(6)).toBe(3));",
};

const FILES: Record<string, string> = {
  'testwright.config.json': '{ "effort": 0.1, "lint": false }',
  'vitest.config.js': CONFIG,
  'cases/a.json': RIGHT,
  'cases/zero.json': '{ "a": 0, "want": 0 }',
  'globbed/a.json': RIGHT,
  'src/__snapshots__/snapshot.test.js.snap': SNAPSHOT,
  'node_modules/wanted/package.json': '{ "name": "wanted", "type": "module", "main": "index.js" }',
  'node_modules/wanted/index.js': 'export const want = 3;\n',
};
for (const [name, check] of Object.entries(CHECKS)) {
  FILES[`src/${name}.js`] = 'export const half = (a) => a / 2;\n';
  FILES[`src/${name}.test.js`] =
    `import { expect, it } from 'vitest';\nimport { half } from './${name}.js';\n${check}\n`;
}

/** Each gives a file another text, or none. Made again, it is undone. */
const EDITS = {
  'fixture deleted': ['cases/a.json', undefined],
  'fixture added': ['cases/b.json', WRONG],
  'snapshot edited': ['src/__snapshots__/snapshot.test.js.snap', SNAPSHOT.replace('`3`', '`4`')],
  'file added under a glob': ['globbed/b.json', WRONG],
  'dependency changed': ['node_modules/wanted/index.js', 'export const want = 4;\n'],
  'source edited': ['src/source.js', 'export const half = (a) => a - 3;\n'],
  'test edited': ['src/test.test.js', FILES['src/test.test.js']!.replace('toBe(3)', 'toBeDefined()')],
  'config edited': ['vitest.config.js', CONFIG.replace('3', '4')],
} satisfies Record<string, [string, string | undefined]>;
type Edit = keyof typeof EDITS | 'variable set';

async function expectWarmToEqualCold(rounds: Edit[][]): Promise<void> {
  const project = inlineProject(FILES);
  const made = new Set<Edit>();
  const reports = async (): Promise<unknown[]> => {
    const env = made.has('variable set') ? { SKIP_HALF: '1' } : {};
    const all = [await project.generate(['--check'], { env }), await project.report(['score'], { env })];
    return all.map(({ seconds: _seconds, reusedTestFiles: _reused, ...report }) => report);
  };
  const cache = project.path('node_modules/.cache');
  expect(await reports()).toMatchObject([{ code: 0 }, { score: 100 }]);

  for (const edits of rounds) {
    for (const edit of edits) {
      if (!made.delete(edit)) made.add(edit);
      if (edit === 'variable set') continue;
      const [name, edited] = EDITS[edit];
      const text = made.has(edit) ? edited : FILES[name];
      if (text === undefined) rmSync(project.path(name));
      else project.write(name, text);
    }
    const warm = await reports();
    renameSync(cache, `${cache}-warm`);
    expect(warm, `after ${edits.join(', ')}`).toEqual(await reports());
    rmSync(cache, { recursive: true });
    renameSync(`${cache}-warm`, cache);
  }
}

test('after any edits, cached verdicts equal cold ones', { timeout: 240_000 * (RUNS + 1) }, async () => {
  const edits = fc.subarray<Edit>([...(Object.keys(EDITS) as Edit[]), 'variable set'], { minLength: 1, maxLength: 3 });
  // No code file shows these, so they are always tried.
  const unseen: Edit[] = ['fixture deleted', 'snapshot edited', 'file added under a glob', 'dependency changed'];
  const drawn = fc.array(edits, { minLength: 1, maxLength: RUNS > 0 ? 3 : 1 });
  await fc.assert(
    fc.asyncProperty(drawn, (rounds) => expectWarmToEqualCold(RUNS > 0 ? rounds : [unseen, ...rounds])),
    { seed: SEED, numRuns: Math.max(RUNS, 1), endOnFailure: RUNS === 0 },
  );
});
