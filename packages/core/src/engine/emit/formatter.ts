import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type * as Prettier from 'prettier';
import { messageOf } from '../../shared/errors.ts';
import { FileProblem } from '../../shared/file-problem.ts';
import { manifestIn } from '../../shared/manifest.ts';
import { ancestorsOf, isJavaScript, isWithin, slash } from '../../shared/paths.ts';
import { runTool } from '../../shared/run-tool.ts';

/** Any formatter that is at work changes this. */
const UNTIDY = 'f(  1  )\n';

/** Formatters that are programs, each known by its config file. */
const COMMANDS = [
  {
    configs: ['biome.json', 'biome.jsonc'],
    bin: '@biomejs/biome/bin/biome',
    args: (path: string) => ['format', `--stdin-file-path=${path}`],
  },
  {
    configs: ['.oxfmtrc.json', '.oxfmtrc.jsonc', 'oxfmt.config.ts'],
    bin: 'oxfmt/bin/oxfmt',
    args: (path: string) => [`--stdin-filepath=${path}`],
  },
];

/** The project's own formatter. With none, Prettier in the style of `sample`, a file of the project. */
export async function formatterFor(
  testFile: string,
  workspaceRoot: string,
  sample: string,
  signal?: AbortSignal,
): Promise<Format> {
  const fail = (error: unknown): never => {
    signal?.throwIfAborted();
    const reason = `The project's formatter failed: ${messageOf(error).trim().split('\n').slice(0, 3).join(' ')}`;
    throw new FileProblem('FORMATTER_FAILED', reason, 'Fix its configuration, or install the plugin that it names.');
  };
  const format = await findFormatter(testFile, workspaceRoot, sample, signal).catch(fail);
  return (code) => format(code).catch(fail);
}

async function findFormatter(
  testFile: string,
  workspaceRoot: string,
  sample: string,
  signal?: AbortSignal,
): Promise<Format> {
  const folders = ancestorsOf(dirname(testFile)).filter((folder) => isWithin(workspaceRoot, slash(folder)));
  const installed = (file: string): string | undefined =>
    folders.map((folder) => join(folder, 'node_modules', file)).find((path) => existsSync(path));
  for (const { configs, bin, args } of COMMANDS) {
    const home = folders.find((folder) => configs.some((name) => existsSync(join(folder, name))));
    const program = installed(bin);
    if (!home || !program) continue;
    const run = (input: string): ReturnType<typeof runTool> =>
      runTool([program, ...args(testFile)], { cwd: home, input, signal });
    // One that is turned off, or that ignores this file, gives the text back as it is.
    if ((await run(UNTIDY)).output.trim() === UNTIDY.trim()) continue;
    return async (code) => {
      const { output, error } = await run(code);
      if (error) throw error;
      return output || code;
    };
  }
  const prettier = loadPrettier(installed('prettier/package.json'));
  // With no config file, a script that runs it checks against its defaults.
  const isRun = folders.some((folder) => /\bprettier\b/.test(Object.values(manifestIn(folder).scripts ?? {}).join()));
  const configured = await prettier.resolveConfig(testFile, { editorconfig: true, useCache: false });
  const options =
    isRun || (await prettier.resolveConfigFile(testFile)) ? configured : { ...styleOf(sample), ...configured };
  // Babel's parser loads and runs several times faster than TypeScript's, and prints the same.
  return async (code) =>
    prettier.format(code, {
      parser: /\.[cm]?tsx?$/.test(testFile) ? 'babel-ts' : isJavaScript(testFile) ? 'babel' : undefined,
      ...options,
      filepath: testFile,
    });
}

function loadPrettier(manifest: string | undefined): typeof Prettier {
  return createRequire(manifest ?? import.meta.url)('prettier') as typeof Prettier;
}

function styleOf(sample: string): Prettier.Options {
  const code = sample.replace(/\/\*[\s\S]*?\*\/|^\s*\/\/.*|`(?:\\.|[^`\\])*`/gm, '');
  const count = (pattern: RegExp): number => code.match(pattern)?.length ?? 0;
  const [, outer = '', inner = '  '] = /^([ \t]*)\S.*\{\r?\n([ \t]+)\S/m.exec(code) ?? [];
  const indent = inner.slice(outer.length);
  return {
    printWidth: 100,
    singleQuote: count(/'/g) >= count(/"/g),
    semi: count(/^\s*(return|const|let|import|throw)\b.*[^;{[(,\s]\s*$/gm) <= count(/;\s*$/gm),
    useTabs: indent[0] === '\t',
    tabWidth: indent.length === 4 ? 4 : 2,
  };
}

/** Formats code as a file of its own. */
export type Format = (code: string) => Promise<string>;
