import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '../../shared/config/schema.ts';
import { manifestIn, type Manifest } from '../../shared/manifest.ts';
import { JEST_CONFIGS, VITE_CONFIGS } from '../../shared/paths.ts';
import type { Runner } from './runner.ts';

const COMMANDS = { vitest: /\bvitest\b/, jest: /\bjest\b/, node: /\b(node|tsx)\b[^&|;]*\s--test(\s|$)/ };

/** The project's runner, unless that is Vitest. For a Vitest project this costs a few file checks. */
export async function detectRunner(root: string, settings: Settings): Promise<Runner | undefined> {
  const manifest = manifestIn(root);
  const exists = (file: string): boolean => existsSync(join(root, file));
  const name = settings.runner ?? (settings.vitestConfig ? 'vitest' : runnerNameOf(manifest, exists));
  if (name === 'vitest') return undefined;
  const script = testScriptsOf(manifest).find((each) => COMMANDS[name].test(each)) ?? '';
  return name === 'jest'
    ? (await import('../jest/engine/config.ts')).readJest(root, script)
    : (await import('../node/engine/config.ts')).readNode(root, script);
}

function testScriptsOf({ scripts }: Manifest): string[] {
  return Object.entries(scripts ?? {})
    .filter(([name]) => /^(test|unit)\b/.test(name))
    .sort(([a], [b]) => Number(b === 'test') - Number(a === 'test'))
    .map(([, script]) => script);
}

/** The runner that a project's manifest and the files in its root point to. */
export function runnerNameOf(manifest: Manifest, exists: (file: string) => boolean): keyof typeof COMMANDS {
  const scripts = testScriptsOf(manifest);
  const holds = (names: string[]): boolean => names.some(exists);
  const runs = (name: keyof typeof COMMANDS): boolean => scripts.some((script) => COMMANDS[name].test(script));
  const packages = { ...manifest.dependencies, ...manifest.devDependencies };
  if (runs('vitest') || holds(VITE_CONFIGS.filter((name) => name.startsWith('vitest')))) return 'vitest';
  if (runs('jest')) return 'jest';
  if (runs('node')) return 'node';
  if (packages.vitest && holds(VITE_CONFIGS)) return 'vitest';
  return manifest.jest || holds(JEST_CONFIGS) || (packages.jest && !packages.vitest) ? 'jest' : 'vitest';
}

/** The words of the one command in `script` that `pattern` matches. */
export function wordsOf(script: string, pattern: RegExp): string[] {
  const command = script.split(/&&|\|\||;/).find((each) => pattern.test(each)) ?? '';
  return (command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/["']/g, ''));
}
