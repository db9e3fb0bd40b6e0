import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { defineConfig } from 'tsdown';
import { copyVitest } from './tools/copy-vitest.ts';
import { inlinePluginTypes } from './tools/plugin-types.ts';

export default defineConfig({
  entry: {
    index: 'packages/core/src/client/index.ts',
    engine: 'packages/core/src/main/engine/main.ts',
    guard: 'packages/core/src/main/worker/guard.ts',
    runner: 'packages/core/src/main/worker/runner.ts',
    'vitest-server': 'packages/core/src/runners/vitest/worker/server.ts',
    'vitest-guard': 'packages/core/src/runners/vitest/worker/guard.ts',
    'jest-shim': 'packages/core/src/runners/jest/worker/shim.ts',
    'jest-proof': 'packages/core/src/runners/jest/worker/proof.ts',
    'node-shim': 'packages/core/src/runners/node/worker/shim.ts',
    'node-proof': 'packages/core/src/runners/node/worker/proof.ts',
    'node-hooks': 'packages/core/src/runners/node/worker/hooks.ts',
    'node-reporter': 'packages/core/src/runners/node/worker/reporter.ts',
    'eslint-server': 'packages/core/src/engine/lint/eslint-server.ts',
    schema: 'packages/core/src/shared/config/schema.ts',
    cli: 'packages/cli/src/main.ts',
    vitest: 'packages/vitest/src/index.ts',
    nx: 'packages/nx/src/index.ts',
    'nx-executor': 'packages/nx/src/executor/executor.ts',
    'nx-generator': 'packages/nx/src/generator/generator.ts',
    'nx-schemas': 'packages/nx/src/schemas.ts',
  },
  fixedExtension: false,
  dts: { eager: true },
  logLevel: 'warn',
  deps: { neverBundle: ['vite', 'vitest', '@nx/devkit'] },
  async onSuccess({ outDir, dts }) {
    if (dts) inlinePluginTypes(`${outDir}/vitest.d.ts`);
    copyVitest(resolve('node_modules'), `${outDir}/host/node_modules`);
    const { jsonSchema } = await import(pathToFileURL(`${outDir}/schema.js`).href);
    const { nxSchemas } = await import(pathToFileURL(`${outDir}/nx-schemas.js`).href);
    for (const [name, schema] of Object.entries({ 'schema.json': jsonSchema(), ...nxSchemas() }))
      writeFileSync(`${outDir}/${name}`, `${JSON.stringify(schema, null, 2)}\n`);
  },
});
