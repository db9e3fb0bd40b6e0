// What `testwright init` and `nx g testwright:init` do. Each step is only worked out here, and the caller applies it.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { runnerOf } from '../../engine/project/choose-runner.ts';
import { RUNNERS } from '../../main/engine/runners.ts';
import { hasVitestConfig } from '../../runners/vitest/engine/has-config.ts';
import { impliedConfigOf } from '../../runners/vitest/engine/implied-config.ts';
import { vitest } from '../../runners/vitest/engine/runner.ts';
import { loadConfig, SEARCH_PLACES } from '../../shared/config/load.ts';
import type { ModelOptions } from '../../shared/config/model-schema.ts';
import type { Settings } from '../../shared/config/schema.ts';
import { messageOf, TestwrightError } from '../../shared/errors.ts';
import { ancestorsOf, relativePath, VITE_CONFIGS } from '../../shared/paths.ts';
import { addNxPlugin } from './add-nx-plugin.ts';
import { addVitePlugin } from './add-vite-plugin.ts';
import { conform } from './conform.ts';
import { NX_PLUGIN, PATCH_FOLDER } from './names.ts';
import { lineEndingOf, type Edited } from './source-edits.ts';
import { configText, modelLines, vitePluginLines, vitestConfigText } from './templates.ts';

const NX_VERSIONS = { oldest: 22, newest: 24 };
const SCHEMA = 'node_modules/testwright/dist/schema.json';

/** The text of a file, by its path from the folder being set up. */
export type Read = (file: string) => string | undefined;

export type InitStep = { file: string } & (
  | { action: 'create' | 'edit'; text: string }
  | { action: 'keep' }
  | { action: 'skip'; reason: string }
  /** The user must add these lines. */
  | { action: 'manual'; lines: string[] }
);

export interface InitManifest {
  type?: string;
  version?: string;
  testwright?: object;
  workspaces?: unknown;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

export function readerOf(root: string): Read {
  return (file) =>
    statSync(join(root, file), { throwIfNoEntry: false })?.isFile()
      ? readFileSync(join(root, file), 'utf8')
      : undefined;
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

export async function configStep(root: string, model?: ModelOptions): Promise<InitStep> {
  const existing = existingConfigOf(readerOf(root));
  if (existing)
    return model
      ? { file: existing, action: 'manual', lines: modelLines(model, !/\.[cm]?[jt]s$/.test(existing)) }
      : { file: existing, action: 'keep' };
  const home = ancestorsOf(root).find((folder) => existsSync(join(folder, SCHEMA))) ?? root;
  const file = 'testwright.config.json';
  const text = configText(`${relativePath(root, home) || '.'}/${SCHEMA}`, model);
  return { file, action: 'create', text: (await conform(root, file, text)) ?? text };
}

export function viteConfigsOf(read: Read): string[] {
  return ['vitest.', 'vite.'].flatMap(
    (tool) => VITE_CONFIGS.find((file) => file.startsWith(tool) && read(file) !== undefined) ?? [],
  );
}

export async function usesVitest(root: string): Promise<boolean> {
  const { runner, unsupported } = await runnerOf(RUNNERS, root, (await loadConfig(root)).settings);
  return runner === vitest && !unsupported;
}

/** Vitest reads only its own config and a build only Vite's, so a project with both needs the plugin in both. */
export async function vitePluginSteps(root: string): Promise<InitStep[]> {
  const read = readerOf(root);
  const files = viteConfigsOf(read);
  // A Vitest config would make a Jest or node:test project get Vitest tests, which its runner fails on.
  if (files.length === 0)
    return (await usesVitest(root)) ? newVitestConfigSteps(root, true, (await loadConfig(root)).settings) : [];
  const inheritsFromVite = files.length === 2 && /['"]\.\/vite\.config\b/.test(read(files[0]!)!);
  return Promise.all(
    files.slice(inheritsFromVite ? 1 : 0).map((file) => {
      const text = read(file)!;
      return conformingEdit(
        root,
        file,
        text,
        addVitePlugin(file, text),
        vitePluginLines(text.includes('module.exports')),
      );
    }),
  );
}

/** Nothing where a new config would take over from one that Vitest uses now. */
export async function newVitestConfigSteps(root: string, hasPlugin: boolean, settings: Settings): Promise<InitStep[]> {
  if (settings.vitestConfig || hasVitestConfig(root)) return [];
  const template = vitestConfigText(hasPlugin, await impliedConfigOf(root, settings));
  // JavaScript stays out of most type checks and builds, but a linter with types takes only what the tsconfig lists.
  const extensions = manifestOf(readerOf(root)).type === 'module' ? ['mjs', 'js', 'ts'] : ['mjs', 'mts'];
  for (const file of extensions.map((extension) => `vitest.config.${extension}`)) {
    const text = await conform(root, file, template);
    if (text !== undefined) return [{ file, action: 'create', text }];
  }
  return [{ file: 'vitest.config.mjs', action: 'manual', lines: template.trimEnd().split('\n') }];
}

/** Why the workspace's Nx cannot take the plugin, if so. A plugin that Nx cannot load stops all its commands. */
export function unsupportedNxOf(read: Read): InitStep | undefined {
  const { dependencies, devDependencies } = manifestOf(read);
  const version =
    manifestOf(read, 'node_modules/nx').version ??
    manifestOf(read, '.nx/installation/node_modules/nx').version ??
    { ...dependencies, ...devDependencies }.nx;
  const major = Number(/^\D{0,2}(\d+)/.exec(version ?? '')?.[1]);
  const { oldest, newest } = NX_VERSIONS;
  if (!(major < oldest || major > newest)) return undefined;
  const reason = `the plugin needs Nx ${oldest} to ${newest}, and this is Nx ${major}. \`testwright generate\` works without it.`;
  return { file: 'nx.json', action: 'skip', reason };
}

export async function nxSteps(root: string): Promise<InitStep[]> {
  const read = readerOf(root);
  const unsupported = unsupportedNxOf(read);
  if (unsupported) return [unsupported];
  const [nxJson, ignores] = [read('nx.json') ?? '', read('.gitignore')];
  return [
    await conformingEdit(root, 'nx.json', nxJson, addNxPlugin(nxJson), [`"plugins": ["${NX_PLUGIN}"]`]),
    ignores === undefined
      ? { file: '.gitignore', action: 'create', text: ignoringPatches('') }
      : editStep('.gitignore', ignores, ignoringPatches(ignores), [PATCH_FOLDER]),
  ];
}

export function describeManualStep(step: Extract<InitStep, { action: 'manual' | 'skip' }>): string[] {
  if (step.action === 'skip') return [`${step.file} was left as it is: ${step.reason}`];
  return [`${step.file} was left as it is. Add this to it:`, ...step.lines.map((line) => `    ${line}`)];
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

async function conformingEdit(
  root: string,
  file: string,
  before: string,
  after: Edited,
  lines: string[],
): Promise<InitStep> {
  const isEdit = after !== undefined && after !== before;
  return editStep(file, before, isEdit ? await conform(root, file, after, before) : after, lines);
}
