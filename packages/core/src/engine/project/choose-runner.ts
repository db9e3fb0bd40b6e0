import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '../../shared/config/schema.ts';
import { TestwrightError } from '../../shared/errors.ts';
import { manifestIn, type Manifest } from '../../shared/manifest.ts';
import { isGeneratedFile } from '../../shared/marks.ts';
import { installedVitest } from '../../shared/vitest-package.ts';
import { EVIDENCE, type ProjectRunner, type TestRunner } from '../seams/test-runner.ts';
import { codeFilesIn } from './code-files.ts';

const TEST_PATH = /[._-](test|spec)\.\w+$|(^|\/)(tests?|specs?|__tests?__)\//;
const DECLARES_TESTS = /^\s*(await )?(describe|it|test)[.(]/m;
const END_TO_END = /['"](@playwright\/test|@wdio\/globals)['"]|\bcy\.\w+\(/;
const MAX_SAMPLED_TESTS = 200;
const UNSUPPORTED_COMMAND = /(?<![\w./-])(mocha|ava|tap|tape|jasmine|karma|uvu|(bun|deno|ng) test)(?![\w./:-])/;

export interface ProjectClues {
  manifest: Manifest;
  settings: Partial<Settings>;
  exists(file: string): boolean;
  /** The texts of its hand-written tests. */
  tests: string[];
}

export interface RunnerChoice {
  runner: TestRunner;
  /** The command of a runner that we cannot write for, when the project uses that and no other. */
  unsupported?: string;
}

/** Opens the runner that the settings name, or else the one that the project uses. */
export async function openRunner(runners: TestRunner[], root: string, settings: Settings): Promise<ProjectRunner> {
  const { runner, unsupported } = await runnerOf(runners, root, settings);
  if (unsupported)
    throw new TestwrightError(
      'BAD_CONFIG',
      `This project's tests run under \`${unsupported}\`, which would fail on tests for Vitest, Jest or node:test. ` +
        `To add Vitest tests beside them, set "runner" to "vitest" and "testPath" to a place where \`${unsupported}\` ` +
        'does not look, such as "unit/{subdir}/{name}.gen.test.{ext}". Then run `testwright generate --install`.',
    );
  return runner.open(root, scriptOf(runner, manifestIn(root)) ?? '', settings);
}

export async function runnerOf(
  runners: TestRunner[],
  root: string,
  settings: Partial<Settings>,
): Promise<RunnerChoice> {
  const named = runners.find(({ name }) => name === settings.runner);
  if (named) return { runner: named };
  const paths = settings.vitestConfig ? [] : (await codeFilesIn(root)).filter((path) => TEST_PATH.test(path));
  const stride = Math.ceil(paths.length / MAX_SAMPLED_TESTS);
  const tests = paths
    .filter((_, index) => index % stride === 0)
    .map((path) => readFileSync(join(root, path), 'utf8'))
    .filter((text) => !isGeneratedFile(text));
  const exists = (file: string): boolean => existsSync(join(root, file));
  const choice = detectRunner(runners, { manifest: manifestIn(root), settings, exists, tests });
  // Whoever installed Vitest beside another runner means to use it.
  return choice.unsupported && installedVitest(root) ? { runner: choice.runner } : choice;
}

/** The runner that most of the tests are written for. Of equals, the one with the strongest evidence, then the first. */
export function detectRunner(runners: TestRunner[], { manifest, settings, exists, tests }: ProjectClues): RunnerChoice {
  const packages = { ...manifest.dependencies, ...manifest.devDependencies };
  const ranked = runners
    .map((runner) => {
      const isScripted = scriptOf(runner, manifest) !== undefined;
      const evidence = runner.detect({
        manifest,
        settings,
        isScripted,
        hasFile: (names) => names.some(exists),
        dependsOn: (name) => name in packages,
      });
      return { runner, isScripted, evidence, rank: evidence ? EVIDENCE.indexOf(evidence) : EVIDENCE.length, votes: 0 };
    })
    .sort((a, b) => a.rank - b.rank);
  // A test that names no runner takes globals from whichever one runs it.
  const ofGlobals = ranked.find(({ isScripted }) => isScripted) ?? ranked[0]!;
  const marked = tests.map((text) => ranked.find(({ runner }) => runner.testMark.test(text)));
  tests.forEach((text, index) => {
    const owner = marked[index] ?? (DECLARES_TESTS.test(text) && !END_TO_END.test(text) ? ofGlobals : undefined);
    if (owner) owner.votes++;
  });
  const best = ranked.toSorted((a, b) => b.votes - a.votes)[0]!;
  const isGuess = best.evidence === 'default' && !marked.includes(best);
  return {
    runner: best.runner,
    unsupported: isGuess ? UNSUPPORTED_COMMAND.exec(testScriptsOf(manifest).join('\n'))?.[0] : undefined,
  };
}

function scriptOf({ command }: TestRunner, manifest: Manifest): string | undefined {
  return testScriptsOf(manifest).find((script) => command.test(script));
}

/** `test` and the scripts that it runs, then others with such a name. */
function testScriptsOf({ scripts = {} }: Manifest): string[] {
  const reachedFrom = (start: string[]): string[] => {
    const names = new Set(start);
    for (const name of names)
      for (const [, called] of String(scripts[name]).matchAll(
        /\b(?:npm|pnpm|yarn|bun|node) (?:-*run |-\S+ )*([\w:.-]+)/g,
      ))
        if (Object.hasOwn(scripts, called!)) names.add(called!);
    return [...names];
  };
  const named = Object.keys(scripts).filter((name) => /^(test|unit)\b/.test(name));
  const names = new Set([...reachedFrom(named.filter((name) => name === 'test')), ...reachedFrom(named)]);
  return [...names].map((name) => scripts[name]!);
}
