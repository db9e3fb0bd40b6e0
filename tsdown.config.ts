import { writeFileSync } from 'node:fs';
import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: {
    index: 'packages/core/src/index.ts',
    engine: 'packages/core/src/engine/main.ts',
    guard: 'packages/core/src/sandbox/worker/guard.ts',
    runner: 'packages/core/src/sandbox/worker/runner.ts',
    schema: 'packages/core/src/config/schema.ts',
    cli: 'packages/cli/src/main.ts',
    vitest: 'packages/vitest/src/index.ts',
    nx: 'packages/nx/src/index.ts',
  },

  fixedExtension: false,
  dts: true,
  logLevel: 'warn',
  deps: { neverBundle: ['vite', 'vitest'] },
  async onSuccess({ outDir }) {
    const { jsonSchema } = await import(`file://${outDir}/schema.js`);
    writeFileSync(`${outDir}/schema.json`, `${JSON.stringify(jsonSchema(), null, 2)}\n`);
  },
});
