import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { scrubberFor } from '../../engine/authors/brief/scrub.ts';
import { testsIn } from '../../engine/authors/written/extract.ts';
import { Judgements, verdictsIn } from '../../engine/authors/written/opinions.ts';
import type { Project } from '../../engine/project/project.ts';
import type { Context } from '../../engine/session.ts';
import type { Toolchain } from '../../engine/toolchain.ts';
import { TestwrightError } from '../../shared/errors.ts';
import { problemOf } from '../../shared/file-problem.ts';
import { realPath } from '../../shared/paths.ts';
import type { SubmitReport, SubmittedTest } from '../../shared/reports/agents.ts';
import type { FileReport } from '../../shared/reports/generate.ts';
import type { Opinion } from '../../shared/reports/model.ts';
import type { SubmitRequest } from '../../shared/requests.ts';
import { parse, syntaxErrorOf } from '../../shared/syntax/nodes.ts';
import type { Authoring } from '../generate/authoring.ts';
import { blankReport } from '../generate/blank-report.ts';
import { generateFile } from '../generate/generate-file.ts';
import { homesOf } from './homes.ts';
import { SUBMITTED, SubmittedAuthor, type Submission } from './submitted-author.ts';

const NO_HOME = 'it uses no source file of this project. Import one, or name it with --source';

/** Puts tests that anyone wrote through the gate, and merges those that earn their place. */
export async function submit(context: Context, request: SubmitRequest): Promise<SubmitReport> {
  const { project, emit, signal } = context;
  const started = performance.now();
  const dryRun = Boolean(request.dryRun);
  const named = request.source === undefined ? undefined : sourceNamed(request.source, request.cwd, project);
  const submission = submissionOf(request, project);
  const { text, path = project.testPaths.of(named!)?.path ?? named! } = submission;
  const syntaxError = syntaxErrorOf(parse(path, text));
  if (syntaxError) refuse(`${request.file ?? 'The code'} does not parse: ${syntaxError}`);
  const [tests, verdicts] = [testsIn(text, path), verdictsIn(text)];
  if (tests.length === 0 && verdicts.size === 0)
    refuse(`${request.file ?? 'The code'} holds no it() or test() with a body.`);
  if (submission.path) setAside(submission.path, context);

  const toolchain = await context.toolchain();
  const homes = named ? tests.map(() => named) : await homesOf(tests, path, text, toolchain);
  const sources = [...new Set([named, ...homes])].filter((source) => source !== undefined);
  if (verdicts.size > 0 && sources.length !== 1)
    refuse("A mutant's number counts within one source file. Name it with --source.");
  if (sources.some((source) => project.testPaths.of(source)?.path === submission.path) && submission.path)
    refuse(`${request.file} is the file that kept tests go to. Write the new ones in a file of their own.`);
  emit({ type: 'planned', files: sources.map((source) => project.nameOf(source)) });

  const results = tests
    .filter((_, index) => !homes[index])
    .map(({ titles, name, line }): SubmittedTest => ({
      name: toolchain.secrets.redact([...titles, name].join(' > ')),
      line,
      status: 'rejected',
      kills: 0,
      stage: 'form',
      reason: NO_HOME,
    }));
  const files: FileReport[] = [];
  for (const source of sources) {
    emit({ type: 'file-started', source: project.nameOf(source) });
    const author = new SubmittedAuthor(
      toolchain,
      submission,
      tests.filter((_, index) => homes[index] === source),
    );
    const authoring: Authoring = {
      fingerprint: undefined,
      isInsistent: true,
      isCheap: false,
      authors: async () => [author],
      isFinished: () => true,
      report: () => undefined,
    };
    const warn = (message: string): void => emit({ type: 'warning', message });
    const report = await generateFile(toolchain, source, { dryRun, authoring, signal, warn }).catch(
      (error: unknown) => {
        signal.throwIfAborted();
        return { ...blankReport(project, source, 'failed'), problem: problemOf(error) };
      },
    );
    files.push(report);
    results.push(...author.verdictsIn(report));
    emit({ type: 'file-finished', source: report.source });
  }
  return {
    root: project.root,
    isDryRun: dryRun,
    tests: results.sort((a, b) => a.line - b.line),
    files: files.map(({ source, testFile, status, problem, patch, mutants }) => ({
      source,
      testFile,
      status,
      problem,
      patch,
      mutants,
    })),
    testsWritten: results.filter(({ status }) => status === 'kept').length,
    opinions:
      verdicts.size > 0 && !files[0]!.problem ? noteOpinions(text, sources[0]!, files[0]!, toolchain, dryRun) : [],
    seconds: (performance.now() - started) / 1000,
  };
}

function submissionOf({ file, code, source, cwd }: SubmitRequest, project: Project): Submission {
  if ((file === undefined) === (code === undefined)) refuse('Give either a test file or the code of the tests.');
  if (file === undefined && source === undefined) refuse('Name the source file that the code tests.');
  const path = file === undefined ? undefined : resolve(cwd ?? project.root, file);
  if (path && !statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new TestwrightError('PATH_NOT_FOUND', `${file} is not a file. Name the file that holds the tests.`);
  const text = (path ? readFileSync(path, 'utf8') : code!).replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  return { text, path: path && realPath(path) };
}

function sourceNamed(source: string, cwd: string | undefined, project: Project): string {
  const [path] = project.select([source], cwd);
  if (path !== realPath(resolve(cwd ?? project.root, source)))
    refuse(`${source} is a folder. Name the one source file that the tests are about.`);
  return path;
}

/** For this command, the file is no test of the project. It would kill its own mutants, and blame the code for its faults. */
function setAside(path: string, { project, emit }: Context): void {
  const { inventory } = project;
  const tests = inventory.tests.filter((test) => test.path !== path);
  if (
    tests.length === inventory.tests.length ||
    inventory.sources.some((source) => project.testPaths.of(source)?.path === path)
  )
    return;
  project.inventory = { ...inventory, tests };
  emit({
    type: 'warning',
    message: `${project.runner.title} also runs ${project.nameOf(path)} itself. Delete it once its tests are merged.`,
  });
}

function noteOpinions(
  text: string,
  source: string,
  report: FileReport,
  toolchain: Toolchain,
  dryRun: boolean,
): Opinion[] {
  const job = { name: report.source, plan: toolchain.planOf(source) };
  const judgements = new Judgements(job, toolchain.sources.parsed(source), toolchain.project.store);
  const given = [...verdictsIn(scrubberFor(toolchain)(text))]
    .map(([number, verdict]) => ({ id: number - 1, verdict }))
    .filter(({ id }) => /^(survived|not covered)$/.test(report.mutantResults[id]?.status ?? ''));
  for (const { id, verdict } of given) judgements.note(id, SUBMITTED, verdict);
  if (!dryRun) judgements.save();
  return given.map(({ id }) => judgements.of(id)!.opinion!);
}

function refuse(message: string): never {
  throw new TestwrightError('BAD_USAGE', message);
}
