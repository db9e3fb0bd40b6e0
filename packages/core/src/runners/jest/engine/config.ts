import { execFile } from 'node:child_process';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { gistOf, messageOf, TestwrightError } from '../../../shared/errors.ts';
import { matcherOf } from '../../../shared/globs.ts';
import { isWithin, JEST_CONFIGS, slash } from '../../../shared/paths.ts';
import type { TestLayout } from '../../engine/pipeline.ts';
import { jestProgramOf, type JestProgram } from './program.ts';
import { asConfigFile, needsResolvedConfig, type ShownConfig } from './resolved-config.ts';

const OLDEST_VERSION = 26;

export interface JestConfig extends TestLayout, Pick<JestProgram, 'program' | 'isWrapped' | 'args'> {
  version: string;
  /** What the final run reads in place of the project's config file. */
  resolved: object | undefined;
  configFiles: string[];
  hasGlobals: boolean;
  isEsm: boolean;
  /** The options that reset mocks before each test. */
  mockOptions: { clearMocks: boolean; mockReset: boolean; restoreMocks: boolean };
  snapshotFormat: object;
  /** The statements that turn off, for one file, the options under which our tests would not run the real code. */
  prologue: string[];
}

interface ProjectConfig extends ShownConfig {
  rootDir: string;
  roots: string[];
  testRegex: string[];
  testPathIgnorePatterns: string[];
  testEnvironment: string;
  setupFiles: string[];
  setupFilesAfterEnv: string[];
  modulePaths?: string[];
  moduleDirectories: string[];
  /** From Jest 26.5. */
  injectGlobals?: boolean;
  clearMocks: boolean;
  resetMocks: boolean;
  restoreMocks: boolean;
  automock: boolean;
  globals?: object;
  snapshotFormat?: object;
  fakeTimers?: { enableGlobally?: boolean };
  /** Before Jest 28. */
  timers?: string;
}

/** Asks the project's Jest for its configuration, with presets and defaults filled in. */
export async function readJest(root: string, script: string): Promise<JestConfig> {
  const { program, isWrapped, args, configFile, configs, version } = await showConfig(root, script);
  if (parseInt(version) < OLDEST_VERSION)
    throw new TestwrightError(
      'BAD_CONFIG',
      `${root} uses Jest ${version}, and Testwright needs ${OLDEST_VERSION} or later. Upgrade it, or set "runner" to "vitest".`,
    );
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
    isWrapped,
    args,
    version,
    resolved: needsResolvedConfig(config) ? asConfigFile(config) : undefined,
    include: [...globs.filter((glob) => !glob.startsWith('*')), ...roots.map((folder) => `${folder}/**/*.test.*`)],
    isTest: (path) =>
      roots.some((folder) => isWithin(folder, path)) &&
      (isGlobbed(path) || matches(config.testRegex, path)) &&
      !matches(config.testPathIgnorePatterns, path),
    environment: /jsdom|happy-dom/.exec(config.testEnvironment.split('node_modules').at(-1)!)?.[0] ?? 'node',
    setupFiles: [...config.setupFiles, ...config.setupFilesAfterEnv],
    aliases: config.moduleNameMapper.map(([pattern, targets]) => [pattern, [targets].flat()]),
    modulePaths: [
      ...config.moduleDirectories
        .filter((name) => name !== 'node_modules')
        .map((name) => resolve(config.rootDir, name)),
      ...(config.modulePaths ?? []),
    ],
    configFiles: [
      ...(configFile ? [configFile] : []),
      ...[...JEST_CONFIGS, 'package.json'].map((name) => join(root, name)),
    ],
    globals: config.globals ?? {},
    hasGlobals: config.injectGlobals ?? true,
    isEsm: `${script} ${process.env.NODE_OPTIONS}`.includes('--experimental-vm-modules'),
    mockOptions: { clearMocks: config.clearMocks, mockReset: config.resetMocks, restoreMocks: config.restoreMocks },
    snapshotFormat: {
      ...(parseInt(version) < 29 && { escapeString: true, printBasicPrototype: true }),
      ...config.snapshotFormat,
    },
    prologue: [
      ...(config.automock ? ['jest.disableAutomock();'] : []),
      ...(config.fakeTimers?.enableGlobally || (config.timers ?? 'real') !== 'real' ? ['jest.useRealTimers();'] : []),
    ],
  };
}

interface Shown {
  configs: ProjectConfig[];
  version: string;
}

async function showConfig(root: string, script: string): Promise<JestProgram & Shown> {
  try {
    const found = jestProgramOf(root, script);
    const { stdout } = await promisify(execFile)(process.execPath, [found.program, '--showConfig', ...found.args], {
      cwd: root,
    });
    // A config file may print lines of its own first.
    return { ...found, ...(JSON.parse(stdout.slice(stdout.search(/^\{\s*"configs"/m))) as Shown) };
  } catch (cause) {
    const detail = (cause as { stderr?: string }).stderr?.trim() || gistOf(messageOf(cause));
    throw new TestwrightError(
      'BAD_CONFIG',
      `${root} uses Jest, which did not start: ${detail}\nFix it until \`jest --showConfig\` works, or change the "runner" setting.`,
      { cause },
    );
  }
}
