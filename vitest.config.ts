import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Most tests wait on processes of their own, so even two cores keep two files busy.
    maxWorkers: '100%',
    projects: [
      { test: { name: 'unit', include: ['packages/*/src/**/*.test.ts'], testTimeout: 30_000 } },
      {
        test: {
          name: 'e2e',
          include: ['e2e/**/*.test.ts'],
          globalSetup: 'e2e/support/install.ts',
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
    ],
  },
});
