import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '../../shared/config/schema.ts';
import { manifestIn, type Manifest } from '../../shared/manifest.ts';
import { EVIDENCE, type ProjectRunner, type TestRunner } from '../seams/test-runner.ts';

/** Opens the runner that the settings name, or else the one that the project uses. */
export function openRunner(runners: TestRunner[], root: string, settings: Settings): Promise<ProjectRunner> {
  const manifest = manifestIn(root);
  const runner =
    runners.find(({ name }) => name === settings.runner) ??
    detectRunner(runners, manifest, (file) => existsSync(join(root, file)), settings);
  return runner.open(root, scriptOf(runner, manifest) ?? '');
}

/** The runner with the strongest evidence, and of equals the first. */
export function detectRunner(
  runners: TestRunner[],
  manifest: Manifest,
  exists: (file: string) => boolean,
  settings: Partial<Settings> = {},
): TestRunner {
  const packages = { ...manifest.dependencies, ...manifest.devDependencies };
  const found = runners.map((runner) =>
    runner.detect({
      manifest,
      settings,
      isScripted: scriptOf(runner, manifest) !== undefined,
      hasFile: (names) => names.some(exists),
      dependsOn: (name) => name in packages,
    }),
  );
  return runners[found.indexOf(EVIDENCE.find((evidence) => found.includes(evidence)))]!;
}

function scriptOf({ command }: TestRunner, { scripts }: Manifest): string | undefined {
  return Object.entries(scripts ?? {})
    .filter(([name]) => /^(test|unit)\b/.test(name))
    .sort(([a], [b]) => Number(b === 'test') - Number(a === 'test'))
    .find(([, script]) => command.test(script))?.[1];
}
