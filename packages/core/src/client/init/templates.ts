import { inspect } from 'node:util';
import type { ImpliedConfig } from '../../runners/vitest/engine/implied-config.ts';
import type { ModelOptions } from '../../shared/config/model-schema.ts';
import { VITE_PLUGIN } from './names.ts';

const literal = (value: unknown): string =>
  inspect(value, { breakLength: Infinity, compact: true, depth: null, maxStringLength: null });

export function modelLines(model: ModelOptions, isJson = false): string[] {
  if (isJson) return `"model": ${JSON.stringify(model, null, 2)}`.split('\n');
  return ['model: {', ...Object.entries(model).map(([key, value]) => `  ${key}: ${literal(value)},`), '},'];
}

/** JSON, since no type check or build takes that in. `schema` gives editors the settings. */
export function configText(schema: string, model: ModelOptions | undefined): string {
  return `${JSON.stringify({ $schema: schema, model }, null, 2)}\n`;
}

/** It is valid as JavaScript and as TypeScript, and before Vitest is installed. */
export function vitestConfigText(hasPlugin: boolean, implied: ImpliedConfig | undefined): string {
  const aliases = (implied?.aliases ?? []).map(({ name, target }) => {
    const url = `./${target.replace(/[%#?]/g, encodeURIComponent)}`;
    const key = /^[a-z]\w*$/i.test(name) ? name : literal(name);
    return `    ${key}: fileURLToPath(new URL(${literal(url)}, import.meta.url)),`;
  });
  const imports = [
    ...(aliases.length > 0 ? ["import { fileURLToPath, URL } from 'node:url';"] : []),
    ...(hasPlugin ? [`import { testwright } from '${VITE_PLUGIN}';`] : []),
  ];
  const lines = [
    ...(hasPlugin ? ['plugins: [testwright()],'] : []),
    ...(aliases.length > 0
      ? [
          'resolve: {',
          "  // Vitest does not follow the tsconfig's baseUrl and paths.",
          '  alias: {',
          ...aliases,
          '  },',
          '},',
        ]
      : []),
    ...Object.entries(implied?.options ?? {}).map(([key, value]) => `${key}: ${literal(value)},`),
  ];
  const config = `const config = {\n${lines.map((line) => `  ${line}\n`).join('')}};`;
  return `${[imports.join('\n'), config, 'export default config;'].filter(Boolean).join('\n\n')}\n`;
}

export function vitePluginLines(isCommonJs: boolean): string[] {
  return [
    isCommonJs ? `const { testwright } = require('${VITE_PLUGIN}');` : `import { testwright } from '${VITE_PLUGIN}';`,
    'plugins: [testwright()],',
  ];
}
