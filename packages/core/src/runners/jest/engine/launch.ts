import { fileURLToPath } from 'node:url';
import { bundledFile } from '../../../shared/package.ts';
import type { Launch } from '../../engine/launch.ts';
import type { JestRunner } from '../../engine/runner.ts';

/** One file in one process, without the parts of the project's config that have effects. */
export function launchJest(runner: JestRunner, testFile: string, text: string, scratch: string): Launch {
  const preload = bundledFile('jest-proof');
  return {
    args: [
      '--allow-addons',
      ...(runner.isEsm ? ['--experimental-vm-modules'] : []),
      `--import=${preload.href}`,
      runner.program,
      ...runner.args,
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
