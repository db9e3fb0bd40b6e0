/**
 * Times a warm `submit` of five tests over MCP against a cold `vitest run` of five. Build first.
 *
 *   npx tsx tools/bench/submit.ts
 */
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI, measure, median, rounded } from '../support/measure.ts';

const ROUNDS = 7;
const LIMITS = [10, 20, 30, 40, 50, 60, 70, 80, 90, 100];
const PACKAGES = fileURLToPath(new URL('../../node_modules', import.meta.url));

const root = mkdtempSync(join(tmpdir(), 'submit-bench-'));
const branches = LIMITS.map((limit) => `  if (points < ${limit}) return 'under ${limit}';\n`).join('');
mkdirSync(join(root, 'src'));
symlinkSync(PACKAGES, join(root, 'node_modules'));
writeFileSync(join(root, 'package.json'), '{ "type": "module" }');
writeFileSync(join(root, 'tsconfig.json'), '{ "compilerOptions": { "strict": true, "module": "preserve" } }');
writeFileSync(
  join(root, 'src/grade.ts'),
  `export function grade(points: number): string {\n${branches}  return 'top';\n}\n`,
);

const client = new Client({ name: 'bench', version: '1.0.0' });
await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: root }));

/** Each round's text is new to the engine. */
async function submit(limits: number[], round: number): Promise<number> {
  const code = limits
    .map((limit) => `it('gives under ${limit}', () => expect(grade(${limit - 10}.${round})).toBe('under ${limit}'));`)
    .join('\n');
  const started = performance.now();
  const result = await client.callTool({
    name: 'submit',
    arguments: { source: 'src/grade.ts', code, dryRun: round > 0 },
  });
  if (!JSON.stringify(result).includes('5 of 5')) throw new Error(JSON.stringify(result));
  return performance.now() - started;
}

await submit(LIMITS.slice(0, 5), 0);
const [submits, runs]: [number[], number[]] = [[], []];
for (let round = 1; round <= ROUNDS; round++) {
  submits.push(await submit(LIMITS.slice(5), round));
  runs.push((await measure(process.execPath, [join(PACKAGES, 'vitest/vitest.mjs'), 'run'], root)).seconds * 1000);
}
await client.close();
rmSync(root, { recursive: true });
console.log(JSON.stringify({ submitMs: rounded(median(submits), 0), vitestMs: rounded(median(runs), 0) }));
