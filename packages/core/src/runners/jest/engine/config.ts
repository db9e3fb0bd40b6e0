import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { gistOf, messageOf, TestwrightError } from '../../../shared/errors.ts';
import { matcherOf } from '../../../shared/globs.ts';
import { isWithin, JEST_CONFIGS, slash } from '../../../shared/paths.ts';
import type { TestLayout } from '../../engine/pipeline.ts';
import { wordsOf } from '../../engine/script.ts';

export interface JestConfig extends TestLayout {
  program: string;
  /** What selects the project's config on Jest's command line. */
  args: string[];
  configFiles: string[];
  hasGlobals: boolean;
  isEsm: boolean;
  /** The options that reset mocks before each test. */
  mockOptions: { clearMocks: boolean; mockReset: boolean; restoreMocks: boolean };
  /** The statements that turn off, for one file, the options under which our tests would not run the real code. */
  prologue: string[];
}

interface ProjectConfig {
  rootDir: string;
  roots: string[];
  testMatch: string[];
  testRegex: string[];
  testPathIgnorePatterns: string[];
  testEnvironment: string;
  setupFiles: string[];
  setupFilesAfterEnv: string[];
  moduleNameMapper: [string, string | string[]][];
  modulePaths?: string[];
  injectGlobals: boolean;
  clearMocks: boolean;
  resetMocks: boolean;
  restoreMocks: boolean;
  automock: boolean;
  fakeTimers?: { enableGlobally?: boolean };
  /** Before Jest 28. */
  timers?: string;
}

/** Asks the project's Jest for its configuration, with presets and defaults filled in. */
export async function readJest(root: string, script: string): Promise<JestConfig> {
  const words = wordsOf(script, /\bjest\b/).flatMap((word) => word.split(/(?<=^--config)=/));
  const configFile = words.find((_, index) => /^(-c|--config)$/.test(words[index - 1] ?? ''));
  const args = configFile ? ['--config', resolve(root, configFile)] : [];
  const { program, configs } = await showConfig(root, args);
  const config = configs.length === 1 ? configs[0] : configs.find(({ rootDir }) => slash(rootDir) === root);
  if (!config)
    throw new TestwrightError('BAD_USAGE', `The Jest config of ${root} lists projects. Run the command in each.`);

  const roots = config.roots.map(slash);
  const globs = config.testMatch.filter((glob) => !glob.startsWith('!'));
  const isGlobbed = matcherOf(config.testMatch);
  const matches = (patterns: string[], path: string): boolean =>
    patterns.some((pattern) => new RegExp(pattern).test(resolve(path)));
  return {
    program,
    args,
    include: [...globs.filter((glob) => !glob.startsWith('*')), ...roots.map((folder) => `${folder}/**/*.test.*`)],
    isTest: (path) =>
      roots.some((folder) => isWithin(folder, path)) &&
      (isGlobbed(path) || matches(config.testRegex, path)) &&
      !matches(config.testPathIgnorePatterns, path),
    environment: /jsdom|happy-dom/.exec(config.testEnvironment.split('node_modules').at(-1)!)?.[0] ?? 'node',
    setupFiles: [...config.setupFiles, ...config.setupFilesAfterEnv],
    aliases: config.moduleNameMapper.map(([pattern, targets]) => [pattern, [targets].flat()]),
    modulePaths: config.modulePaths ?? [],
    configFiles: [...args.slice(1), ...[...JEST_CONFIGS, 'package.json'].map((name) => join(root, name))],
    hasGlobals: config.injectGlobals,
    isEsm: `${script} ${process.env.NODE_OPTIONS}`.includes('--experimental-vm-modules'),
    mockOptions: { clearMocks: config.clearMocks, mockReset: config.resetMocks, restoreMocks: config.restoreMocks },
    prologue: [
      ...(config.automock ? ['jest.disableAutomock();'] : []),
      ...(config.fakeTimers?.enableGlobally || (config.timers ?? 'real') !== 'real' ? ['jest.useRealTimers();'] : []),
    ],
  };
}

async function showConfig(root: string, args: string[]): Promise<{ program: string; configs: ProjectConfig[] }> {
  try {
    const program = createRequire(join(root, 'package.json')).resolve('jest/bin/jest');
    const { stdout } = await promisify(execFile)(process.execPath, [program, '--showConfig', ...args], { cwd: root });
    // A config file may print lines of its own first.
    const { configs } = JSON.parse(stdout.slice(stdout.search(/^\{\s*"configs"/m))) as { configs: ProjectConfig[] };
    return { program, configs };
  } catch (cause) {
    const detail = (cause as { stderr?: string }).stderr?.trim() || gistOf(messageOf(cause));
    throw new TestwrightError(
      'BAD_CONFIG',
      `${root} uses Jest, which did not start: ${detail}\nFix it until \`jest --showConfig\` works, or change the "runner" setting.`,
      { cause },
    );
  }
}
