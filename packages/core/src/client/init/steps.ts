// What `testwright init` and `nx g testwright:init` do. Each step is only worked out here, and the caller applies it.
import { posix } from 'node:path';
import { detectRunner } from '../../engine/project/choose-runner.ts';
import { RUNNERS } from '../../main/engine/runners.ts';
import { vitest } from '../../runners/vitest/engine/runner.ts';
import { SEARCH_PLACES } from '../../shared/config/load.ts';
import type { ModelOptions } from '../../shared/config/model-schema.ts';
import { messageOf, TestwrightError } from '../../shared/errors.ts';
import { VITE_CONFIGS } from '../../shared/paths.ts';
import { addNxPlugin } from './add-nx-plugin.ts';
import { addVitePlugin } from './add-vite-plugin.ts';
import { NX_PLUGIN, PATCH_FOLDER } from './names.ts';
import { lineEndingOf, type Edited } from './source-edits.ts';
import { configText, modelLines, vitePluginLines, VITEST_CONFIG_TEXT } from './templates.ts';

/** The text of a file, by its path from the folder being set up. */
export type Read = (file: string) => string | undefined;

export type InitStep = { file: string } & (
  | { action: 'create' | 'edit'; text: string }
  | { action: 'keep' }
  /** The user must add these lines. */
  | { action: 'manual'; lines: string[] }
);

export interface InitManifest {
  type?: string;
  testwright?: object;
  workspaces?: unknown;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

export function manifestOf(read: Read, folder = '.'): InitManifest {
  const file = posix.join(folder, 'package.json');
  try {
    return { ...(JSON.parse(read(file)?.trimStart() ?? '{}') as InitManifest) };
  } catch (cause) {
    throw new TestwrightError('BAD_CONFIG', `${file} is not valid JSON: ${messageOf(cause)}. Fix it, and run again.`, {
      cause,
    });
  }
}

export function existingConfigOf(read: Read): string | undefined {
  return SEARCH_PLACES.find(
    (file) => (file === 'package.json' ? manifestOf(read).testwright : read(file)) !== undefined,
  );
}

export function configStep(read: Read, model?: ModelOptions): InitStep {
  const file = existingConfigOf(read);
  if (file)
    return model
      ? { file, action: 'manual', lines: modelLines(model, !/\.[cm]?[jt]s$/.test(file)) }
      : { file, action: 'keep' };
  const isTypeScript = usesTypeScript(read, '.');
  return {
    file: `testwright.config.${isTypeScript ? 'ts' : 'mjs'}`,
    action: 'create',
    text: configText(isTypeScript, model),
  };
}

export function viteConfigsOf(read: Read, folder = '.'): string[] {
  return ['vitest.', 'vite.'].flatMap(
    (tool) =>
      VITE_CONFIGS.filter((name) => name.startsWith(tool))
        .map((name) => posix.join(folder, name))
        .find((file) => read(file) !== undefined) ?? [],
  );
}

export function usesVitest(read: Read, folder = '.'): boolean {
  return (
    detectRunner(RUNNERS, manifestOf(read, folder), (file) => read(posix.join(folder, file)) !== undefined) === vitest
  );
}

/** Vitest reads only its own config and a build only Vite's, so a project with both needs the plugin in both. */
export function vitePluginSteps(read: Read, folder = '.'): InitStep[] {
  const files = viteConfigsOf(read, folder);
  if (files.length === 0) {
    // A Vitest config would make a Jest or node:test project get Vitest tests, which its runner fails on.
    if (!usesVitest(read, folder)) return [];
    const extension =
      (manifestOf(read, folder).type === 'module' ? '' : 'm') + (usesTypeScript(read, folder) ? 'ts' : 'js');
    return [{ file: posix.join(folder, `vitest.config.${extension}`), action: 'create', text: VITEST_CONFIG_TEXT }];
  }
  const inheritsFromVite = files.length === 2 && /['"]\.\/vite\.config\b/.test(read(files[0]!)!);
  return files.slice(inheritsFromVite ? 1 : 0).map((file) => {
    const text = read(file)!;
    return editStep(file, text, addVitePlugin(file, text), vitePluginLines(text.includes('module.exports')));
  });
}

export function nxSteps(read: Read): InitStep[] {
  const [nxJson, ignores] = [read('nx.json') ?? '', read('.gitignore')];
  return [
    editStep('nx.json', nxJson, addNxPlugin(nxJson), [`"plugins": ["${NX_PLUGIN}"]`]),
    ignores === undefined
      ? { file: '.gitignore', action: 'create', text: ignoringPatches('') }
      : editStep('.gitignore', ignores, ignoringPatches(ignores), [PATCH_FOLDER]),
  ];
}

export function describeManualStep({ file, lines }: Extract<InitStep, { action: 'manual' }>): string[] {
  return [`${file} was left as it is. Add this to it:`, ...lines.map((line) => `    ${line}`)];
}

function ignoringPatches(text: string): string {
  if (text.split('\n').some((line) => line.trim().replace(/^\/|\/$/g, '') === PATCH_FOLDER)) return text;
  const ending = lineEndingOf(text);
  return text + (text === '' || text.endsWith('\n') ? '' : ending) + PATCH_FOLDER + ending;
}

function editStep(file: string, before: string, after: Edited, lines: string[]): InitStep {
  if (after === before) return { file, action: 'keep' };
  // Bytes that are not UTF-8 were read as U+FFFD, and writing that back would lose them.
  return after === undefined || before.includes('\uFFFD')
    ? { file, action: 'manual', lines }
    : { file, action: 'edit', text: after };
}

function usesTypeScript(read: Read, folder: string): boolean {
  return ['tsconfig.json', 'tsconfig.base.json'].some((name) => read(posix.join(folder, name)) !== undefined);
}
