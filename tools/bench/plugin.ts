/**
 * Measures the Vite and Vitest plugin on made-up projects. Build first.
 *
 *   npx tsx tools/bench/plugin.ts [--files 100] [--runs 11] [--saves 200] [--only idle|watch]
 *
 * `idle` times a build, a test run and the CLI with nothing to do, with and without the plugin by turns.
 * `watch` saves one new function after another under `vitest --watch`, and follows the time to its tests and the memory.
 */
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { median } from '../support/measure.ts';

const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
const VITEST = join(REPOSITORY, 'node_modules/vitest/vitest.mjs');
const VITE = join(REPOSITORY, 'node_modules/vite/bin/vite.js');
const CLI = join(REPOSITORY, 'dist/cli.js');
const TINY_TEST = "import { expect, test } from 'vitest';\ntest('adds', () => expect(1 + 1).toBe(2));\n";
const WAIT_LIMIT_MS = 600_000;
const FUNCTIONS_IN_LARGE_FILE = 10;

const { values: options } = parseArgs({
  options: {
    files: { type: 'string', default: '100' },
    runs: { type: 'string', default: '11' },
    saves: { type: 'string', default: '200' },
    only: { type: 'string' },
  },
});
const [files, runs, saves] = [Number(options.files), Number(options.runs), Number(options.saves)];
const scratch = mkdtempSync(join(tmpdir(), 'testwright-bench-'));
const env = { ...process.env, CI: '', NO_COLOR: '1' };

/** Thirty lines. */
function quoteFunction(name: string, limit: number): string {
  return `export function ${name}(order: { total: number; weight: number; country: string; coupon?: string }): number {
  if (order.total < 0) {
    throw new Error('total must not be negative');
  }
  if (order.total >= ${limit}) {
    return 0;
  }
  let cost = 5;
  if (order.country === 'US') {
    cost = 8;
  } else if (order.country === 'JP') {
    cost = 12;
  }
  if (order.weight > 20) {
    cost += 15;
  } else if (order.weight > 5) {
    cost += 4;
  }
  switch (order.coupon) {
    case 'HALF':
      cost /= 2;
      break;
    case 'FLAT':
      cost = 3;
      break;
    default:
      break;
  }
  return Math.min(cost, 25);
}
`;
}

function configOf(plugin: string): string {
  const imports = plugin ? "import { testwright } from 'testwright/vitest';\n" : '';
  return `${imports}export default { plugins: [${plugin}], build: { lib: { entry: 'src/index.ts', formats: ['es'] } } };\n`;
}

function write(root: string, name: string, text: string): void {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), text);
}

function makeProject(name: string, count: number): string {
  const root = join(scratch, name);
  const compilerOptions = { strict: true, target: 'es2022', module: 'preserve', noEmit: true, skipLibCheck: true };
  const modules = Array.from({ length: count }, (_, index) => `fee${index}`);
  write(root, 'package.json', '{ "name": "bench", "type": "module" }');
  write(root, 'tsconfig.json', JSON.stringify({ compilerOptions, include: ['src'] }));
  write(root, 'vite.config.ts', configOf(''));
  write(root, 'src/tiny.test.ts', TINY_TEST);
  write(root, 'src/index.ts', modules.map((each) => `export * from './${each}';\n`).join(''));
  for (const [index, each] of modules.entries())
    write(root, `src/${each}.ts`, `export const ${each} = (total: number): number => (total > ${index} ? 0 : 5);\n`);
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(REPOSITORY, join(root, 'node_modules/testwright'));
  for (const each of ['vite', 'vitest', 'typescript'])
    symlinkSync(join(REPOSITORY, 'node_modules', each), join(root, 'node_modules', each));
  return root;
}

function timed(root: string, args: string[]): number {
  const started = performance.now();
  execFileSync(process.execPath, args, { cwd: root, env, stdio: 'pipe' });
  return performance.now() - started;
}

function repeated(measure: () => number): number {
  return median(Array.from({ length: runs }, measure));
}

function measureIdle(coldRun: number): void {
  const root = makeProject('idle', files);
  console.log(`First generation for ${files} files: ${(timed(root, [CLI, 'generate']) / 1000).toFixed(1)} s`);
  const rerun = repeated(() => timed(root, [CLI, 'generate']));
  console.log(`CLI rerun: ${rerun.toFixed(0)} ms, ${(rerun / coldRun).toFixed(2)} times a cold run (target 2)`);

  // The plain side has a project of its own, since an edit to the config is a reason to look again.
  const plain = makeProject('plain', files);
  write(root, 'vite.config.ts', configOf("testwright({ triggers: ['build', 'run'], deadline: 3600 })"));
  // One tiny test, not the hundred generated files, among which the plugin's share would vanish.
  const commands = { 'vite build': [VITE, 'build'], 'vitest run': [VITEST, 'run', 'tiny'] };
  for (const [label, args] of Object.entries(commands)) {
    timed(root, args);
    const pairs = Array.from({ length: runs }, () => [timed(plain, args), timed(root, args)] as const);
    const [without, withPlugin] = [median(pairs.map(([ms]) => ms)), median(pairs.map(([, ms]) => ms))];
    const added = (100 * (withPlugin / without - 1)).toFixed(1);
    console.log(
      `${label}: ${without.toFixed(0)} ms, with the plugin ${withPlugin.toFixed(0)} ms, ${added}% more (target 10)`,
    );
  }
}

async function until(isMet: () => boolean, what: () => string): Promise<void> {
  for (const started = performance.now(); !isMet(); await sleep(4))
    if (performance.now() - started > WAIT_LIMIT_MS) throw new Error(`Gave up waiting for ${what()}`);
}

/** The resident memory of the engine under `host`, and of its workers, in MiB. */
function memoryUnder(host: number): { engine: number; workers: number } {
  const rows = execFileSync('ps', ['-eo', 'pid=,ppid=,rss=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => ({ line, numbers: line.trim().split(/\s+/, 3).map(Number) }));
  const [engine, , kib] = rows.find(({ line, numbers }) => numbers[1] === host && line.includes('engine.js'))!.numbers;
  const workers = rows.reduce((total, { numbers }) => total + (numbers[1] === engine ? numbers[2]! : 0), 0);
  return { engine: Math.round(kib! / 1024), workers: Math.round(workers / 1024) };
}

async function measureWatch(coldRun: number): Promise<void> {
  const root = makeProject('watch', files);
  const large = Array.from({ length: FUNCTIONS_IN_LARGE_FILE }, (_, index) => quoteFunction(`old${index}`, 40 + index));
  write(root, 'src/large.ts', large.join('\n'));
  write(root, 'vite.config.ts', configOf('testwright({ debug: true })'));
  timed(root, [CLI, 'generate']);
  const host = spawn(process.execPath, [VITEST, '--watch'], { cwd: root, env });
  let output = '';
  for (const stream of [host.stdout, host.stderr]) stream.on('data', (text) => (output += text));
  const settled = (): Promise<void> =>
    until(
      () => output.includes('Up to date.'),
      () => `the watcher:\n${output}`,
    );

  async function save(file: string, before: string, index: number): Promise<number> {
    const [name, testFile] = [`quote${index}x`, join(root, `src/${file}.gen.test.ts`)];
    output = '';
    const started = performance.now();
    write(root, `src/${file}.ts`, before + quoteFunction(name, 50 + index));
    await until(
      () => existsSync(testFile) && readFileSync(testFile, 'utf8').includes(name),
      () => `tests of ${name}:\n${output}`,
    );
    const ms = performance.now() - started;
    await settled();
    return ms;
  }
  const describe = (label: string, times: number[]): void => {
    const ratio = (median(times) / coldRun).toFixed(2);
    console.log(
      `${label}: first ${times[0]!.toFixed(0)} ms, median ${median(times).toFixed(0)} ms, ${ratio} times a cold run (target 2)`,
    );
  };

  try {
    await settled();
    const times: number[] = [];
    for (let count = 1; count <= saves; count++) {
      times.push(await save('quote', '', count));
      if (count % Math.ceil(saves / 10) > 0) continue;
      const { engine, workers } = memoryUnder(host.pid!);
      console.log(`After ${count} saves: engine ${engine} MiB, workers ${workers} MiB`);
    }
    describe('Save to tests, in a file of its own', times);
    const inLarge: number[] = [];
    for (let count = 1; count <= runs; count++) inLarge.push(await save('large', large.join('\n'), count));
    describe(`Save to tests, beside ${FUNCTIONS_IN_LARGE_FILE} other functions`, inLarge);
  } finally {
    host.kill();
  }
}

try {
  const tiny = makeProject('tiny', 0);
  const coldRun = repeated(() => timed(tiny, [VITEST, 'run']));
  console.log(`Cold vitest run of one tiny test: ${coldRun.toFixed(0)} ms`);
  if (options.only !== 'watch') measureIdle(coldRun);
  if (options.only !== 'idle') await measureWatch(coldRun);
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
