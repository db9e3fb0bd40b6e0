import type { TestRunner } from '../../../engine/seams/test-runner.ts';

export const nodeTest: TestRunner = {
  name: 'node',
  command: /\b(node|tsx)\b[^&|;]*\s--test([\s"']|$)/,
  testMark: /['"]node:test['"]/,
  detect: ({ isScripted }) => (isScripted ? 'used' : undefined),
  open: async (root, script) => (await import('./open.ts')).openNodeTest(root, script),
};
