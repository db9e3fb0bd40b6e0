import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runnerOf } from '../engine/project/choose-runner.ts';
import { RUNNERS } from '../main/engine/runners.ts';
import { impliedConfigOf } from '../runners/vitest/engine/implied-config.ts';
import { vitest } from '../runners/vitest/engine/runner.ts';
import { loadConfig } from '../shared/config/load.ts';
import type { Config } from '../shared/config/schema.ts';
import { TestwrightError } from '../shared/errors.ts';

/**
 * For a project with no Vite config. We follow its tsconfig and Vitest does not, so the tests that we are about to write
 * may need a config in order to pass. Gives what to tell the user.
 */
export async function prepareVitest(root: string, overrides: Config | undefined): Promise<string[]> {
  const { settings } = await loadConfig(root, overrides);
  const { runner, unsupported } = await runnerOf(RUNNERS, root, settings);
  if (runner !== vitest || unsupported || settings.vitestConfig || !(await impliedConfigOf(root, settings))) return [];
  const { describeManualStep, newVitestConfigSteps } = await import('./init/steps.ts');
  return (await newVitestConfigSteps(root, false, settings)).flatMap((step) => {
    if (step.action === 'manual') throw new TestwrightError('BAD_CONFIG', describeManualStep(step).join('\n'));
    if (step.action !== 'create') return [];
    writeFileSync(join(root, step.file), step.text, { flag: 'wx' });
    return `Created ${step.file}, without which Vitest cannot load this project's code. Commit it with the tests.`;
  });
}
