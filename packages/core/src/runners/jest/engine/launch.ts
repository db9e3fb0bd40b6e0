import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundledFile } from '../../../shared/package.ts';
import type { Launch } from '../../engine/run-confined.ts';
import type { JestConfig } from './config.ts';

/** A process that runs one file for each order, without the parts of the project's config that have effects. */
export function launchJest(config: JestConfig, scratch: string): Launch {
  const entry = fileURLToPath(bundledFile('jest-proof'));
  const resolvedFile = join(scratch, 'jest.config.json');
  if (config.resolved) writeFileSync(resolvedFile, JSON.stringify(config.resolved));
  return {
    args: [
      '--allow-addons',
      ...(config.isEsm ? ['--experimental-vm-modules'] : []),
      entry,
      config.program,
      ...(config.resolved ? ['--config', resolvedFile] : config.args),
      `--cacheDirectory=${scratch}`,
      `--reporters=${entry}`,
      '--haste={"forceNodeFilesystemAPI":true}',
      '--globalSetup=',
      '--globalTeardown=',
      '--testResultsProcessor=',
      '--coverage=false',
      '--watchman=false',
      '--runInBand',
      '--ci',
      '--silent',
      '--forceExit',
      '--runTestsByPath',
    ],
    setup: { texts: {} },
  };
}
