import type { Drafts } from '../../engine/drafts.ts';
import { stateOfAll, withFolders } from '../../engine/mutation/input-states.ts';
import type { SuiteCache } from '../../engine/mutation/suite-cache.ts';
import { supportFileOf } from '../../engine/project/helper-files.ts';
import { docFilesOf } from '../../engine/project/doc-files.ts';
import type { Project } from '../../engine/project/project.ts';
import type { FileReport, Problem } from '../../shared/reports/generate.ts';
import { envFilesStampOf } from '../../shared/up-to-date/project-files.ts';

/** The files and folders that a report's runs read, and their state at the time. */
export interface SeenInputs {
  paths: string[];
  state: string;
}

interface CachedReport {
  inputs: SeenInputs;
  fingerprint: string;
  report: FileReport;
  /** The watch process that made it. */
  by?: string;
}

/** Each source file's last outcome, good for as long as nothing that it depends on changes. */
export class ReportCache {
  /** Those of every report that has been recalled or kept. */
  readonly inputs: SeenInputs[] = [];
  readonly #project: Project;
  readonly #suites: SuiteCache;
  readonly #authors: string;
  readonly #drafts: Drafts | undefined;

  /** `authors` identifies who writes the tests. */
  constructor(project: Project, suites: SuiteCache, authors: string, drafts: Drafts | undefined) {
    this.#project = project;
    this.#suites = suites;
    this.#authors = authors;
    this.#drafts = drafts;
  }

  async recall(source: string): Promise<FileReport | undefined> {
    const remembered = this.#project.store.read<CachedReport>(source);
    // Any other process leaves a stale draft as it finds it.
    if (!remembered || (this.#drafts?.of(source) && remembered.by !== this.#drafts.owner)) return undefined;
    const { fingerprint, inputs, report } = remembered;
    if (fingerprint !== (await this.#keyOf(source, report))) return undefined;
    if (inputs.state !== stateOfAll(this.#project, inputs.paths)) return undefined;
    this.inputs.push(inputs);
    return report;
  }

  /** Says whether running again would give nothing new, which is when the report is kept. */
  async keep(source: string, report: FileReport): Promise<boolean> {
    const { status, problem } = report;
    if (status === 'proposed' || status === 'deferred' || (problem && !isLasting(problem))) return false;
    const fingerprint = await this.#keyOf(source, report);
    const project = this.#project;
    const read = await this.#suites.inputsOf(await this.#testsOf(source, report));
    const paths = withFolders(project, [...(await project.graph.closureOf([source])), ...read]);
    const inputs = { paths, state: stateOfAll(project, paths) };
    this.inputs.push(inputs);
    project.store.write(source, { fingerprint, inputs, report: settled(report), by: this.#drafts?.owner });
    return true;
  }

  async #testsOf(source: string, { rejected }: FileReport): Promise<string[]> {
    const project = this.#project;
    const test = project.testPaths.of(source);
    const tests = [test, ...(await project.handWrittenTestsOf(source))].flatMap((each) => each?.path ?? []);
    // Any test of a file that it loads may be the one that holds it back.
    if (rejected.some(({ stage }) => stage === 'failing test'))
      tests.push(...project.inventory.tests.map(({ path }) => path));
    return tests;
  }

  async #keyOf(source: string, report: FileReport): Promise<string> {
    const project = this.#project;
    const { problem } = report;
    const test = project.testPaths.of(source);
    const tests = await this.#testsOf(source, report);
    const support = supportFileOf(project, source);
    // A problem may be mended away from the file: by renaming a rival for its test file, or in `.env`.
    const remedies = problem && [test && project.testPaths.firstClaimantOf(test.path), envFilesStampOf(project.root)];
    return (
      this.#authors +
      (remedies?.join() ?? '') +
      docFilesOf(source)
        .map((path) => project.files.hash(path))
        .join() +
      (await project.fingerprintOf([source, ...tests, ...(support ? [support] : [])]))
    );
  }
}

/** It comes from the code alone. A missing module may be installed or built, and a crash may be the machine's. */
function isLasting({ code, reason }: Problem): boolean {
  if (code === 'IMPORT_FAILED' || code === 'TEST_FILE_UNUSABLE')
    return !/cannot find|failed to (load|resolve)|could not|ENOENT|did not finish|memory|ended the process/i.test(
      reason,
    );
  return ['SYNTAX_ERROR', 'TOO_LARGE', 'NO_TEST_PATH', 'WORK_ON_IMPORT'].includes(code);
}

/** The report that running again would give. */
export function settled(report: FileReport): FileReport {
  return {
    ...report,
    status: report.problem ? 'failed' : 'unchanged',
    tests: [],
    patch: undefined,
    mutants: { ...report.mutants, caughtBefore: report.mutants.caughtAfter },
    functions: report.functions.map((each) =>
      each.status === 'tested' ? { ...each, status: 'protected', newTests: 0 } : each,
    ),
  };
}
