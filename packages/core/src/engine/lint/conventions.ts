import { extname } from 'node:path';
import { messageOf } from '../../shared/errors.ts';
import { FileProblem } from '../../shared/file-problem.ts';
import type { TestCase } from '../../shared/test-case.ts';
import type { Format } from '../emit/formatter.ts';
import { aliasesOf, handWrittenSamples } from '../emit/style.ts';
import { styledTitle, titleStyleNamed, titleStyleOf } from '../emit/titles.ts';
import type { Skeleton } from '../emit/skeleton.ts';
import { typeFaultsOf } from '../gate/types.ts';
import type { Toolchain } from '../toolchain.ts';
import { lintWith, type Lint } from './lint.ts';
import { Linters, type Linter } from './linters.ts';
import { acceptedTitleStyle } from './title-rules.ts';

/** What the project's tests, settings and linters ask of a new test. */
export interface Conventions {
  /** Rewords the candidates' titles in place, as the gate knows each by its identity. */
  titled<Test extends TestCase>(candidates: Test[]): Promise<Test[]>;
  lintFor(format: Format): Lint | undefined;
}

interface Run {
  signal: AbortSignal;
  linters: Linters;
  titleStyles: Map<string, Promise<string>>;
  /** The rules and the broken linters that the user has been warned of. */
  warned: Set<string | undefined>;
}

/** A linter keeps the configs and types that it has read, so it serves only one run, which is known by its signal. */
const latestRuns = new WeakMap<Toolchain, Run>();

/** Call it before the authors start, since a linter then loads while they work. */
export function conventionsFor(
  toolchain: Toolchain,
  skeleton: Skeleton,
  signal: AbortSignal,
  warn?: (message: string) => void,
): Conventions {
  const { project, compiler } = toolchain;
  const { testFile, source, dialect, testFunction } = skeleton;
  const { settings } = project;
  const run = runOf(toolchain, signal);
  const warnOnce = (key: string | undefined, message: string): void => {
    if (!run.warned.has(key)) warn?.(message);
    run.warned.add(key);
  };
  /** A linter that fails on the source too is broken already, so no test can make the project's lint worse. */
  const unlessBroken = (linter: Linter, index: number): Linter => ({
    ...linter,
    async check(text, mayFix) {
      const key = `${linter.name} ${linter.home}`;
      if (run.warned.has(key)) return { text, findings: [] };
      try {
        return await linter.check(text, mayFix);
      } catch (error) {
        const own = run.linters.of(source)[index];
        const fails = await own?.check(project.files.read(source)!, false).then(
          () => false,
          (cause) => cause instanceof FileProblem,
        );
        if (!fails || own!.home !== linter.home) throw error;
        warnOnce(key, `${messageOf(error)} It fails on the project's own files too, so the tests were not linted.`);
        return { text, findings: [] };
      }
    },
  });
  const linters = settings.lint ? run.linters.of(testFile).map(unlessBroken) : [];

  const detectTitleStyle = (): Promise<string> => {
    const tests = project.inventory.tests.filter((each) => each.project === skeleton.profile.project);
    const usual = titleStyleOf(handWrittenSamples(tests.map(({ path }) => project.files.read(path) ?? '')));
    return acceptedTitleStyle(linters, usual, testFunction);
  };
  const key = JSON.stringify([skeleton.profile.project.name, extname(testFile), linters.map(({ home }) => home)]);
  const detected = run.titleStyles.get(key) ?? detectTitleStyle();
  run.titleStyles.set(key, detected);
  // A linter's failure counts only if there turn out to be tests.
  detected.catch(() => {});

  const tsconfig = project.tsconfigs.ownerOfTest(testFile, source)?.path;
  return {
    async titled(candidates) {
      if (candidates.length === 0) return candidates;
      const style = settings.titleStyle ? titleStyleNamed(settings.titleStyle) : await detected;
      for (const candidate of candidates) {
        candidate.name = styledTitle(candidate.name, style);
        candidate.otherNames = candidate.otherNames?.map((name) => styledTitle(name, style));
        candidate.qualifiedName &&= styledTitle(candidate.qualifiedName, style);
        if (candidate.row) candidate.row = { ...candidate.row, outcome: styledTitle(candidate.row.outcome, style) };
      }
      return candidates;
    },
    lintFor: (format) =>
      linters.length === 0
        ? undefined
        : lintWith({
            testFile,
            linters,
            format,
            aliases: aliasesOf(compiler.optionsOf(tsconfig)),
            remedies: toolchain.frameworks.flatMap(({ lintRemedies = [] }) => lintRemedies),
            typeFaultsOf: (text) => typeFaultsOf(compiler, tsconfig, testFile, text, dialect.globalTypes),
            warn({ name }, { rule, message }) {
              const gist = message.split('\n')[0]!;
              warnOnce(
                rule,
                `${name} objects to ${project.nameOf(testFile)} whatever it holds: ${gist} Let its config admit such files, or change "testPath".`,
              );
            },
          }),
  };
}

function runOf(toolchain: Toolchain, signal: AbortSignal): Run {
  const latest = latestRuns.get(toolchain);
  if (latest?.signal === signal) return latest;
  latest?.linters.close();
  const run = {
    signal,
    linters: new Linters(toolchain.project.host.workspaceRoot, signal),
    titleStyles: new Map(),
    warned: new Set<string>(),
  };
  latestRuns.set(toolchain, run);
  return run;
}
