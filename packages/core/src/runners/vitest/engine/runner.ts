import type { TestRunner } from '../../../engine/seams/test-runner.ts';
import { VITE_CONFIGS } from '../../../shared/paths.ts';
import { installedVitest } from '../../../shared/vitest-package.ts';
import { hasVitestConfig } from './has-config.ts';

export const vitest: TestRunner = {
  name: 'vitest',
  command: /\bvitest\b/,
  testMark: /['"]vitest['"]|(?<![\w./-])vi\s*\.\w+\s*[(<]/,
  detect({ settings, isScripted, hasFile, dependsOn }) {
    if (settings.vitestConfig || isScripted || hasFile(VITE_CONFIGS.filter((name) => name.startsWith('vitest'))))
      return 'used';
    return dependsOn('vitest') && hasFile(VITE_CONFIGS) ? 'set up' : 'default';
  },
  async open(root, _script, settings) {
    const runner = {
      ...(await import('./open.ts')).openVitestRunner(),
      missingPackages: installedVitest(root) ? [] : ['vitest'],
    };
    if (settings.vitestConfig || hasVitestConfig(root)) return runner;
    const { impliedConfigOf, overridesFor } = await import('./implied-config.ts');
    const implied = await impliedConfigOf(root, settings);
    return { ...runner, pipeline: implied && overridesFor(root, implied) };
  },
};
