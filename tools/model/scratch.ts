import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Config, GenerateReport } from '@testwright/core';

const repository = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(repository, 'dist/cli.js');

const COMPILER_OPTIONS = { strict: true, target: 'es2022', lib: ['es2023'], module: 'preserve', skipLibCheck: true };

/** Runs the built `testwright generate` on a throwaway project that holds `files`. */
export async function generateIn(files: Record<string, string>, config: Config): Promise<GenerateReport> {
  const root = mkdtempSync(join(tmpdir(), 'testwright-model-'));
  const all = {
    'package.json': '{ "private": true, "type": "module" }',
    'tsconfig.json': JSON.stringify({ compilerOptions: COMPILER_OPTIONS, include: ['src'] }),
    'testwright.config.json': JSON.stringify(config),
    ...files,
  };
  try {
    for (const [name, text] of Object.entries(all)) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), text);
    }
    mkdirSync(join(root, 'node_modules'));
    symlinkSync(join(repository, 'node_modules/vitest'), join(root, 'node_modules/vitest'), 'junction');
    // These would send the run to some other model.
    const env = { ...process.env, TESTWRIGHT_BASE_URL: '', TESTWRIGHT_MODEL: '', TESTWRIGHT_API_KEY: '' };
    const options = { cwd: root, env, maxBuffer: 2 ** 28 };
    const { stdout } = await promisify(execFile)(process.execPath, [CLI, 'generate', '--json'], options);
    return JSON.parse(stdout) as GenerateReport;
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

/** How many of the model's tests each stage of the gate turned down. */
export function rejectionsByStage({ files }: GenerateReport): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const { author, stage } of files.flatMap(({ rejected }) => rejected))
    if (author === 'model') counts[stage] = (counts[stage] ?? 0) + 1;
  return counts;
}
