import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { VerifyRequest } from '../../../engine/seams/test-runner.ts';
import { bundledFile } from '../../../shared/package.ts';
import type { Launch } from '../../engine/run-confined.ts';
import type { JestConfig } from './config.ts';

/** One file in one process, without the parts of the project's config that have effects. */
export function launchJest(config: JestConfig, { testFile, text }: VerifyRequest, scratch: string): Launch {
  const preload = bundledFile('jest-proof');
  const resolvedFile = join(scratch, 'jest.config.json');
  if (config.resolved) writeFileSync(resolvedFile, JSON.stringify(config.resolved));
  return {
    args: [
      '--allow-addons',
      ...(config.isEsm ? ['--experimental-vm-modules'] : []),
      `--import=${preload.href}`,
      config.program,
      ...(config.resolved ? ['--config', resolvedFile] : config.args),
      `--cacheDirectory=${scratch}`,
      `--reporters=${fileURLToPath(preload)}`,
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
      testFile,
    ],
    setup: { texts: { [testFile]: text } },
  };
}
