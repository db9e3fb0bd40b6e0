import { inspect } from 'node:util';
import type { ModelOptions } from '../../shared/config/model-schema.ts';
import { VITE_PLUGIN } from './names.ts';

export function modelLines(model: ModelOptions, isJson = false): string[] {
  if (isJson) return `"model": ${JSON.stringify(model, null, 2)}`.split('\n');
  const literal = (value: unknown): string => inspect(value, { breakLength: Infinity, maxStringLength: null });
  return ['model: {', ...Object.entries(model).map(([key, value]) => `  ${key}: ${literal(value)},`), '},'];
}

/** It imports types alone, so loading it costs next to nothing. */
export function configText(isTypeScript: boolean, model: ModelOptions | undefined): string {
  const lines = ['// Source files to leave alone, as globs.', 'exclude: [],', ...(model ? modelLines(model) : [])];
  const object = `{\n${lines.map((line) => `  ${line}\n`).join('')}}`;
  return isTypeScript
    ? `import type { Config } from 'testwright';\n\nexport default ${object} satisfies Config;\n`
    : `/** @type {import('testwright').Config} */\nexport default ${object};\n`;
}

export const VITEST_CONFIG_TEXT = `import { testwright } from '${VITE_PLUGIN}';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  plugins: [testwright()],
});
`;

export function vitePluginLines(isCommonJs: boolean): string[] {
  return [
    isCommonJs ? `const { testwright } = require('${VITE_PLUGIN}');` : `import { testwright } from '${VITE_PLUGIN}';`,
    'plugins: [testwright()],',
  ];
}
