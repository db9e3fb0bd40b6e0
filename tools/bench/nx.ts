/**
 * Measures the Nx batch executor against the same projects run one after another. Build first.
 *
 *   npx tsx tools/bench/nx.ts [--projects 20] [--runs 3]
 *
 * Every run starts with no tests and no engine cache, and all must write the same tests. The figures are medians.
 * - batch: `nx run-many -t gen-tests`
 * - nxInTurn: the same with `--batch=false --parallel=1`
 * - cliInTurn: `testwright generate` in each project, which pays nothing for Nx
 */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { writeFileSync } from 'atomically';

const { values: options } = parseArgs({
  options: { projects: { type: 'string', default: '20' }, runs: { type: 'string', default: '3' } },
});
const root = mkdtempSync(join(tmpdir(), 'testwright-nx-'));
const folders = Array.from({ length: Number(options.projects) }, (_, at) => join(root, `packages/p${at}`));

function run(cwd: string, command: string, args: string[]): string {
  return execFileSync(command, args, { cwd, encoding: 'utf8', env: { ...process.env, NX_DAEMON: 'false' } });
}

function sourcesOf(at: number): Record<string, string> {
  return {
    shipping: `export function shipping(total: number, isExpress: boolean): number {
  if (total < 0) throw new RangeError('total must not be negative');
  if (total >= ${50 + at}) return isExpress ? 5 : 0;
  return isExpress ? 12 : 4;
}
`,
    label: `export function label(name: string): string {
  const trimmed = name.trim();
  if (trimmed === '') return 'unnamed';
  return trimmed.length > ${8 + at} ? trimmed.slice(0, ${8 + at}) + '...' : trimmed;
}
`,
  };
}

function createWorkspace(): void {
  const save = (path: string, value: object): void => writeFileSync(path, JSON.stringify(value));
  const compilerOptions = { strict: true, target: 'es2022', lib: ['es2023'], module: 'preserve', skipLibCheck: true };
  save(join(root, 'package.json'), { private: true, workspaces: ['packages/*'] });
  save(join(root, 'nx.json'), { plugins: ['testwright/nx'] });
  for (const [at, folder] of folders.entries()) {
    save(join(folder, 'package.json'), { name: `p${at}`, version: '1.0.0', type: 'module' });
    save(join(folder, 'tsconfig.json'), { compilerOptions, include: ['src'] });
    writeFileSync(join(folder, 'vitest.config.ts'), 'export default {};\n');
    for (const [name, text] of Object.entries(sourcesOf(at))) writeFileSync(join(folder, `src/${name}.ts`), text);
  }
  const repository = fileURLToPath(new URL('../..', import.meta.url));
  const packed = run(repository, 'npm', ['pack', '--silent', '--ignore-scripts', '--pack-destination', root]);
  const packages = [`./${packed.trim().split('\n').at(-1)}`, 'nx@24', '@nx/devkit@24', 'vitest@4.1'];
  run(root, 'npm', ['install', '--silent', '--prefer-offline', '--save-dev', ...packages]);
}

const bin = (name: string): string => join(root, 'node_modules/.bin', name);
const WAYS = {
  batch: () => run(root, bin('nx'), ['run-many', '-t', 'gen-tests']),
  nxInTurn: () => run(root, bin('nx'), ['run-many', '-t', 'gen-tests', '--batch=false', '--parallel=1']),
  cliInTurn: () => folders.map((folder) => run(folder, bin('testwright'), ['generate'])),
};

/** Times one way of generating, and then takes its tests and its cache away. */
function measure(way: () => unknown): { seconds: number; tests: string } {
  const started = performance.now();
  way();
  const seconds = (performance.now() - started) / 1000;
  const files = folders.flatMap((folder) =>
    Object.keys(sourcesOf(0)).map((name) => join(folder, `src/${name}.gen.test.ts`)),
  );
  const tests = files.map((file) => readFileSync(file, 'utf8')).join('');
  for (const path of [...files, join(root, 'node_modules/.cache/testwright')]) rmSync(path, { recursive: true });
  return { seconds, tests };
}

try {
  createWorkspace();
  // The first call builds Nx's project graph, which no later one pays for.
  run(root, bin('nx'), ['show', 'projects']);
  const rounds = Array.from({ length: Number(options.runs) }, () => Object.values(WAYS).map(measure));
  if (new Set(rounds.flat().map(({ tests }) => tests)).size > 1) throw new Error('The runs wrote different tests.');
  const [batch, nxInTurn, cliInTurn] = Object.keys(WAYS).map(
    (_, at) => rounds.map((round) => round[at]!.seconds).sort((a, b) => a - b)[Math.floor(rounds.length / 2)],
  ) as [number, number, number];
  const figures = {
    projects: folders.length,
    cores: availableParallelism(),
    seconds: { batch, nxInTurn, cliInTurn },
    speedUp: { overNxInTurn: nxInTurn / batch, overCliInTurn: cliInTurn / batch },
  };
  console.log(
    JSON.stringify(figures, (_, value: unknown) => (typeof value === 'number' ? Number(value.toFixed(2)) : value)),
  );
} finally {
  rmSync(root, { recursive: true, force: true });
}
