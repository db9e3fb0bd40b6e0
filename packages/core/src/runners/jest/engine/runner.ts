import type { TestRunner } from '../../../engine/seams/test-runner.ts';
import { JEST_CONFIGS } from '../../../shared/paths.ts';

export const jest: TestRunner = {
  name: 'jest',
  command: /\bjest\b|\b(react-scripts|craco|react-app-rewired) test\b/,
  testMark: /['"]@jest\/globals['"]|(?<![\w./-])jest\s*\.\w+\s*[(<]/,
  detect({ manifest, isScripted, hasFile, dependsOn }) {
    if (isScripted) return 'used';
    return manifest.jest || hasFile(JEST_CONFIGS) || (dependsOn('jest') && !dependsOn('vitest')) ? 'set up' : undefined;
  },
  open: async (root, script) => (await import('./open.ts')).openJest(root, script),
};
