/**
 * Measures Testwright's own time per model-written candidate, against a scripted server that answers at once. Build first.
 *
 *   npx tsx tools/bench/model-overhead.ts [--files 8]
 *
 * Each file has four functions, and yields 28 candidates: sound, redundant, ill-typed, wrongly guessed and repaired ones.
 * `addedMs` is the run's time less that of the same run with no model; `wholeRunMs` also counts start-up and search.
 */
import { parseArgs } from 'node:util';
import { startScriptedServer } from '../../e2e/support/scripted-server.ts';
import { generateIn, rejectionsByStage } from '../model/scratch.ts';

const FUNCTIONS = ['alpha', 'beta', 'gamma', 'delta'];
/** The hash of "open sesame", which search cannot invert. */
const SOURCE = `const isRight = (word: string): boolean =>
  [...word].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 1000003, 7) === 199111;
${FUNCTIONS.map(
  (name) => `
export function ${name}(word: string, total: number): number {
  if (!isRight(word)) return 0;
  return total >= 50 ? total - 10 : total + 5;
}`,
).join('\n')}
`;

function replyTo(prompt: string, name: string): string {
  const test = (title: string, total: string, expected: number): string =>
    `it('${title}', () => {\n  expect(${name}('open sesame', ${total})).toBe(${expected});\n});`;
  const tests = prompt.includes('was rejected')
    ? [test('takes 10 off at exactly 50', '50', 40), test('adds 5 to 20', '20', 25)]
    : [
        test('takes 10 off a large total', '80', 70),
        test('adds 5 to a small total', '10', 15),
        test('takes 10 off another', '90', 80),
        test('takes 10 off at exactly 50', '50', 55),
        test('adds 5 to 20', "'20'", 25),
      ];
  return `\`\`\`ts\n${tests.join('\n\n')}\n\`\`\``;
}

const { values: options } = parseArgs({ options: { files: { type: 'string', default: '8' } } });
const files = Object.fromEntries(
  Array.from({ length: Number(options.files) }, (_, index) => [`src/till${index}.ts`, SOURCE]),
);
const server = await startScriptedServer(({ prompt }) => FUNCTIONS.map((name) => replyTo(prompt, name)).join('\n'));
try {
  // One worker, so that a second core does not flatter the figure.
  const alone = await generateIn(files, { workers: 1 });
  const both = await generateIn(files, { workers: 1, model: { baseUrl: server.baseUrl, name: 'scripted' } });
  const { candidates, kept, requests, killedBeyondSearch } = both.model!;
  const perCandidate = (seconds: number): number => Math.round((seconds * 10_000) / candidates) / 10;
  console.log(
    JSON.stringify({
      candidates,
      kept,
      rejected: rejectionsByStage(both),
      requests,
      killedBeyondSearch,
      addedMs: perCandidate(both.seconds - alone.seconds),
      wholeRunMs: perCandidate(both.seconds),
    }),
  );
} finally {
  await server.close();
}
