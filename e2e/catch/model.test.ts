import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';
import { failure, scriptedServer } from '../support/scripted-server.ts';

/** Only one input tells the two checksums apart, and nothing in the code leads a search to it. */
const SOURCE = `export function isBlocked(name: string): boolean {
  return btoa(name) === 'bWFsbG9yeQ==';
}
export function fee(total: number): number {
  return total > 100 ? 1 : 2;
}
// testwright-ignore
export const secretPlan = (): string => 'old plan';
`;
const block = (code: string) => `\`\`\`ts\n${code}\n\`\`\``;

function answer(prompt: string): string {
  if (prompt.includes('Verdict:'))
    return /\nfee\(\d/.test(prompt)
      ? '**Verdict:** intended\nReason: Fees were meant to rise.'
      : 'Verdict: unintended\nReason: Only fees were meant to change.';
  if (prompt.includes('Intent: <')) return 'Intent: Raise the fee.\n- Risk: The block list stops working.';
  if (prompt.includes('Write one Vitest test')) {
    const argument = prompt.includes('does not compile') ? "'mallory'" : '7';
    return block(`it('blocks mallory', () => {\n  expect(isBlocked(${argument})).toBe(true);\n});`);
  }
  return `${block('export function isBlocked( {')}\n${block('function isBlocked(name: string): boolean {\n  return false;\n}')}`;
}

async function changedProject() {
  const project = inlineProject({ 'src/rules.ts': SOURCE });
  await project.commit();
  await project.run('git', ['checkout', '-qb', 'feature']);
  project.write(
    'src/rules.ts',
    SOURCE.replace("yeQ=='", "yeQ='").replace('? 1 : 2', '? 3 : 2').replace('old plan', 'new plan'),
  );
  await project.commit('Charge more for large orders');
  return project;
}

const envFor = (baseUrl: string) => ({ env: { TESTWRIGHT_BASE_URL: baseUrl, TESTWRIGHT_MODEL: 'scripted' } });

test('a repaired test from the model catches what the search cannot, and an intended change drops out', async () => {
  const [project, server] = await Promise.all([changedProject(), scriptedServer(({ prompt }) => answer(prompt))]);

  const dry = await project.report(['catch', '--diff', 'branch:main', '--dry-run'], envFor(server.baseUrl));
  expect(dry).toMatchObject({
    code: 0,
    callsCompared: 0,
    model: { intent: 'Raise the fee.', risks: ['The block list stops working.'] },
  });
  expect(server.requests.map(({ prompt }) => prompt)).toEqual([
    expect.stringContaining('Charge more for large orders'),
  ]);

  const report = await project.report(['catch', '--diff', 'branch:main', '--max-mutants', '1'], envFor(server.baseUrl));
  expect(report).toMatchObject({
    code: 1,
    belowThreshold: 1,
    model: { mutants: 1, tests: 1, problems: [] },
    catches: [
      {
        author: 'model',
        subject: 'isBlocked',
        rule: 'flipped boolean',
        call: expect.stringContaining("isBlocked('mallory')"),
        assessment: { isIntended: false },
      },
    ],
  });
  expect(server.requests.filter(({ prompt }) => /(old|new) plan/.test(prompt))).toEqual([]);
});

test('exits with 2 when the server refuses', async () => {
  const [project, server] = await Promise.all([changedProject(), scriptedServer([failure(401, 'Bad key')])]);
  const report = await project.report(['catch', '--diff', 'branch:main', '--dry-run'], envFor(server.baseUrl));
  expect(report).toMatchObject({ code: 2, model: { error: expect.stringContaining('Bad key') } });
});
