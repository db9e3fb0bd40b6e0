import type { TestRunner } from '../../../engine/seams/test-runner.ts';
import { VITE_CONFIGS } from '../../../shared/paths.ts';

export const vitest: TestRunner = {
  name: 'vitest',
  command: /\bvitest\b/,
  detect({ settings, isScripted, hasFile, dependsOn }) {
    if (settings.vitestConfig || isScripted || hasFile(VITE_CONFIGS.filter((name) => name.startsWith('vitest'))))
      return 'used';
    return dependsOn('vitest') && hasFile(VITE_CONFIGS) ? 'set up' : 'default';
  },
  open: async () => (await import('./open.ts')).openVitestRunner(),
};
