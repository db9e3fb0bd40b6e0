import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { messageOf } from '../../shared/errors.ts';
import { FileProblem } from '../../shared/file-problem.ts';
import { manifestIn } from '../../shared/manifest.ts';
import { ancestorsOf, isWithin, slash } from '../../shared/paths.ts';
import { runTool } from '../../shared/run-tool.ts';
import { EslintProcess } from './eslint.ts';
import { biomeFindings, eslintFindings, oxlintFindings, type LinterFinding } from './findings.ts';
import { inMirror } from './mirror.ts';

const DENIES_WARNINGS = /--(max-warnings[= ]0|deny-warnings|error-on-warnings)/;
const FLAT_CONFIGS = ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'].map((extension) => `eslint.config.${extension}`);
const ESLINTRCS = ['', '.js', '.cjs', '.json', '.yaml', '.yml'].map((extension) => `.eslintrc${extension}`);
/** The links in a mirror mislead these rules, and the gate proves that imports resolve. */
const MISLED_BY_MIRROR = /\/(noUnresolvedImports|no-unresolved)$/;

/** What a linter finds in a text, and that text with its safe fixes. */
export interface LintResult {
  text: string;
  findings: LinterFinding[];
}

/** One of the project's linters, set up for one test file. It gives only the findings that would fail the project's lint. */
export interface Linter {
  name: string;
  /** The folder of its config. */
  home: string;
  check(text: string, mayFix: boolean): Promise<LintResult>;
  /** The comment that turns a rule off for a file. */
  directiveFor(rule: string): string;
}

/** Linters that start at once, and so are run anew for each text. */
const COMMANDS = [
  {
    name: 'Biome',
    configs: ['biome.json', 'biome.jsonc'],
    bin: '@biomejs/biome/bin/biome',
    // `check` also sorts imports.
    args: ['check', '--reporter=json', '--max-diagnostics=none', '--no-errors-on-unmatched', '--vcs-enabled=false'],
    fix: '--write',
    read: biomeFindings,
    directiveFor: (rule: string) => `// biome-ignore-all ${rule}: generated tests`,
  },
  {
    name: 'oxlint',
    configs: ['.oxlintrc.json', '.oxlintrc.jsonc', 'oxlint.config.ts'],
    bin: 'oxlint/bin/oxlint',
    args: ['--format=json'],
    fix: '--fix',
    read: oxlintFindings,
    directiveFor: (rule: string) => `/* oxlint-disable ${rule} -- generated tests */`,
  },
];

/** Each is known by its config file. */
export const LINTERS = [{ configs: [...FLAT_CONFIGS, ...ESLINTRCS] }, ...COMMANDS];

/** The linters of one run. They stop when `signal` aborts. */
export class Linters {
  readonly #workspaceRoot: string;
  readonly #signal: AbortSignal;
  readonly #eslints = new Map<string, EslintProcess>();

  constructor(workspaceRoot: string, signal: AbortSignal) {
    this.#workspaceRoot = workspaceRoot;
    this.#signal = signal;
  }

  /** Those that are both configured and installed where a test file is. */
  of(testFile: string): Linter[] {
    const folders = ancestorsOf(dirname(testFile)).filter((folder) => isWithin(this.#workspaceRoot, slash(folder)));
    const homeOf = (configs: string[]): string | undefined =>
      folders.find((folder) => configs.some((name) => existsSync(join(folder, name))));
    const installed = (file: string): string | undefined =>
      folders.map((folder) => join(folder, 'node_modules', file)).find((path) => existsSync(path));

    const linters: Linter[] = [];
    const flatHome = homeOf(FLAT_CONFIGS);
    const eslintHome = flatHome ?? homeOf(ESLINTRCS) ?? folders.find((folder) => 'eslintConfig' in manifestIn(folder));
    const eslint = installed('eslint');
    if (eslintHome && eslint) linters.push(this.#eslint(testFile, eslint, eslintHome, flatHome !== undefined));
    for (const command of COMMANDS) {
      const [home, program] = [homeOf(command.configs), installed(command.bin)];
      if (home && program) linters.push(this.#command(testFile, command, program, home));
    }

    const isStrict = folders.some((folder) => DENIES_WARNINGS.test(JSON.stringify(manifestIn(folder).scripts ?? {})));
    return linters.map((linter) => ({
      ...linter,
      check: async (given, mayFix) => {
        const { text, findings } = await linter.check(given, mayFix).catch((error) => this.#fail(linter, error));
        return { text, findings: findings.filter(({ isError }) => isError || isStrict) };
      },
    }));
  }

  close(): void {
    for (const eslint of this.#eslints.values()) eslint.close();
  }

  #eslint(path: string, folder: string, home: string, isFlat: boolean): Linter {
    const eslint = this.#eslints.get(home) ?? new EslintProcess(realpathSync(folder), home, isFlat, this.#signal);
    this.#eslints.set(home, eslint);
    return {
      name: 'ESLint',
      home,
      directiveFor: (rule) => `/* eslint-disable ${rule} -- generated tests */`,
      async check(text, mayFix) {
        const { messages, output = text } = await eslint.lint({ path, text, mayFix });
        return { text: output, findings: eslintFindings(messages, output) };
      },
    };
  }

  #command(testFile: string, command: (typeof COMMANDS)[number], program: string, home: string): Linter {
    const { name, args, fix, read, directiveFor } = command;
    const check = (given: string, mayFix: boolean): Promise<LintResult> =>
      inMirror(this.#workspaceRoot, testFile, async (placeOf) => {
        const run = (flags: string[]): ReturnType<typeof runTool> =>
          runTool([program, ...args, ...flags, `./${relative(home, testFile)}`], {
            cwd: placeOf(home),
            signal: this.#signal,
          });
        writeFileSync(placeOf(testFile), given);
        let result = await run(mayFix ? [fix] : []);
        const text = readFileSync(placeOf(testFile), 'utf8');
        // After a fix, positions may be those of the earlier text.
        if (text !== given) result = await run([]);
        if (!result.output.includes('"diagnostics"')) throw result.error ?? new Error(result.output);
        return { text, findings: read(result.output, text).filter(({ rule }) => !MISLED_BY_MIRROR.test(rule ?? '')) };
      });
    return { name, home, directiveFor, check };
  }

  #fail({ name }: Linter, error: unknown): never {
    this.#signal.throwIfAborted();
    const lines = messageOf(error)
      .replace(/^Command failed: .*/, '')
      .trim()
      .split(/\s*\n\s*/);
    throw new FileProblem(
      'LINTER_FAILED',
      `The project's ${name} failed: ${lines.slice(0, 4).join(' ')}`,
      'Fix its configuration, or set "lint" to false.',
    );
  }
}
