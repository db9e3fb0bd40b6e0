import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { chromium } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { inlineProject, type Result } from '../support/project.ts';

const MARKUP = '</script><img src=x onerror="document.title=1"> ``` @all';
const SOURCE = 'src/a,b.ts';
const browserPath = process.env
  .PATH!.split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

let project: ReturnType<typeof inlineProject>;
let result: Result;

function validated(name: string) {
  const schema = createRequire(import.meta.url)('mutation-testing-report-schema/mutation-testing-report-schema.json');
  const validate = addFormats(new Ajv()).compile(schema);
  const report = JSON.parse(project.read(name));
  validate(report);
  expect(validate.errors).toBeNull();
  return report;
}

beforeAll(async () => {
  project = inlineProject({
    [SOURCE]: `\uFEFFexport const isFree = (total: number) => total % 100 >= 50;\r\nexport const banner = () =>\r\n  '${MARKUP}';\r\n`,
    'src/a.test.ts': `import { expect, it } from 'vitest';
import { banner, isFree } from './a,b.ts';
it('is free from 50', () => expect([isFree(10), isFree(80)]).toEqual([false, true]));
it('${MARKUP}', () => expect(banner()).toBeDefined());
`,
  });
  const reports = ['out/r.md', 'out/r.json', 'out/r.html'].flatMap((path) => ['--report', path]);
  result = await project.testwright(['score', '--json', ...reports], {
    env: { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: dirname(project.root) },
  });
});

test('annotations are escaped, relative to the repository, and kept off the JSON', () => {
  expect(JSON.parse(result.stdout).mutants.survived).toBe(2);
  expect(result.stderr.split('\n')[0]).toMatch(
    /^::warning file=my prôject \w+\/src\/a%2Cb\.ts,line=1,col=42,title=Mutants that survive::no test .*%0A- .*total %25 100 >= 50;%0A\+ .*> 50;$/,
  );
});

test('the console shows each survivor with its place and a diff', async () => {
  const { stdout, code } = await project.testwright(['score'], { env: { GITHUB_ACTIONS: '' } });
  expect(code).toBe(0);
  expect(stdout).toContain(`  ${SOURCE}:1:42 no test fails on this comparison mutant
    - export const isFree = (total: number) => total % 100 >= 50;
    + export const isFree = (total: number) => total % 100 > 50;
`);
  expect(stdout).toContain('Mutation score: 75%.');
  expect(stdout).not.toContain('::warning');
});

test("Markdown keeps the user's text inside a longer fence", () => {
  const markdown = project.read('out/r.md');
  expect(markdown).toContain(`| \`${SOURCE}\` | 75% | 6 | 2 | 0 |`);
  expect(markdown).toContain(MARKUP);
  expect(markdown.replace(/^````diff\n[^]*?\n````$/gm, '')).not.toContain('@all');
});

test('JSON follows the schema, and its locations hold the mutated text', () => {
  const { source, mutants } = validated('out/r.json').files[SOURCE];
  const survivors = mutants.filter(({ status }) => status === 'Survived');
  expect(
    survivors.map(({ location: { start, end } }) =>
      source.split('\n')[start.line - 1].slice(start.column - 1, end.column - 1),
    ),
  ).toEqual(['total % 100 >= 50', `'${MARKUP}'`]);
});

test.skipIf(!browserPath)('the page shows the source and its survivors, runs no markup and loads nothing', async () => {
  const browser = await chromium.launch({ executablePath: browserPath });
  try {
    const page = await browser.newPage();
    const troubles: string[] = [];
    page.on('pageerror', ({ message }) => troubles.push(message));
    page.on('request', (request) => /^(data:|file:.*r\.html$)/.test(request.url()) || troubles.push(request.url()));
    await page.goto(pathToFileURL(project.path('out/r.html')).href);
    await page.getByText('Tests that check little (1)').click();
    expect(await page.locator('details[open] li').innerText()).toContain(MARKUP);
    await page.getByRole('link', { name: 'a,b.ts' }).click();
    await page.locator('mte-file .mutant-dot.Survived').first().waitFor();
    expect(await page.locator('mte-file .mutant-dot.Survived').count()).toBe(2);
    expect(await page.locator('mte-file code').innerText()).toContain(MARKUP);
    expect(await page.locator('img[onerror]').count()).toBe(0);
    expect(troubles).toEqual([]);
  } finally {
    await browser.close();
  }
});

test('generate writes the same formats, over an earlier report', async () => {
  await project.generate(['--dry-run', '--report', 'out/r.json', '--report', 'out/r.md']);
  expect(validated('out/r.json').files[SOURCE].mutants).toHaveLength(8);
  expect(project.read('out/r.md')).toContain('Mutants caught, of 8: 6 (75%) before');
});

test.each([
  ['package.json', 'exists and is not a Testwright report'],
  ['report.txt', 'End the name in .md, .json or .html'],
])('--report %s is refused, and nothing is lost', async (path, reason) => {
  const { code, stderr } = await project.testwright(['score', '--report', path]);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(reason) });
  expect(JSON.parse(project.read('package.json')).name).toBe('fixture');
});
