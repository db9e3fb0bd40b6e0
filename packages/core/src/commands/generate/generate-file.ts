import { existsSync, readFileSync } from 'node:fs';
import type { Authored } from '../../engine/authors/author.ts';
import { profileFor } from '../../engine/authors/prepare-job.ts';
import { withinBoundary } from '../../engine/authors/within-boundary.ts';
import type { WatchPass } from '../../engine/drafts.ts';
import { formatterFor } from '../../engine/emit/formatter.ts';
import { patchOf, saveTestFile } from '../../engine/emit/save.ts';
import { admit, type Admitted } from '../../engine/gate/admit.ts';
import { conventionsFor, type Conventions } from '../../engine/lint/conventions.ts';
import { assess } from '../../engine/mutation/assess.ts';
import type { Verdict } from '../../engine/mutation/existing-tests.ts';
import { primeSoon } from '../../engine/prime.ts';
import type { TestFile } from '../../engine/project/discover.ts';
import { ignoredImportOf } from '../../engine/project/ignored-imports.ts';
import type { Toolchain } from '../../engine/toolchain.ts';
import { FileProblem } from '../../shared/file-problem.ts';
import type { Mutant } from '../../shared/mutation-plan.ts';
import { relativePath } from '../../shared/paths.ts';
import type { FileReport, MutantResult } from '../../shared/reports/generate.ts';
import { parse, syntaxErrorOf } from '../../shared/syntax/nodes.ts';
import { editOf, focusOn, rememberOutline } from '../watch/outline.ts';
import { Revision } from '../watch/revision.ts';
import type { Authoring } from './authoring.ts';
import { blankReport } from './blank-report.ts';
import { functionReports } from './function-reports.ts';
import { withTodos } from './todos.ts';

export interface FileOptions {
  dryRun: boolean;
  todo?: boolean;
  authoring: Authoring;
  signal: AbortSignal;
  watch?: WatchPass;
  warn(message: string): void;
}

/** The whole pipeline for one source file: assess, author, admit, write. */
export async function generateFile(
  toolchain: Toolchain,
  source: string,
  { dryRun, todo, authoring, signal, watch, warn }: FileOptions,
): Promise<FileReport> {
  const { project, sandbox } = toolchain;
  const report = blankReport(project, source, 'unchanged');
  if (toolchain.planOf(source).mutants.length === 0) {
    if (watch) await Revision.dropAll(project, watch, source);
    return report;
  }
  const test = testFileOf(toolchain, source);
  const obstacle = await project.obstacleFor(source, test);
  if (obstacle) throw new FileProblem(obstacle.code, obstacle.reason, obstacle.next);
  const onDisk = project.files.read(test.path);
  const profile = await profileFor(toolchain, source, test, onDisk);
  sandbox.warm(profile);
  sandbox.warm({ ...profile, isElsewhere: true });

  const { revision, focus } = watch ? await beginRevision(toolchain, watch, source, test) : {};
  const existing = revision ? revision.text : onDisk;
  let assessment = await assess(toolchain, source, test, existing, signal, {
    only: focus,
    mayDefer: authoring.isCheap,
  });
  const { byHand, byGenerated, plan, missing } = assessment;
  let authored: Authored[] = [];
  let admitted: Admitted = { needed: [], kills: new Map(), covered: new Set() };
  if (missing.length > 0 || authoring.isInsistent) {
    const lacking = await ignoredImportOf(project, source);
    if (lacking) throw lacking;
    await toolchain.requireHermeticSetUp(test, signal);
    if (!toolchain.isWarm) primeSoon(toolchain, source, test);
    let conventions!: Conventions;
    const { job } = await withinBoundary(toolchain, test, existing, assessment, signal, async (each) => {
      conventions = conventionsFor(toolchain, each.skeleton, signal, warn);
      authored = [];
      for (const author of await authoring.authors())
        authored.push(await author.write({ ...each, earlier: authored.flatMap(({ candidates }) => candidates) }));
    });
    assessment = job.assessment;
    if (byGenerated.loadFailure)
      throw new FileProblem(
        'TEST_FILE_UNUSABLE',
        `${report.testFile} does not load: ${byGenerated.loadFailure.message}`,
        'Fix it, or run `testwright update --prune`.',
      );
    const sample = existing ?? project.files.read(source)!;
    const format = await formatterFor(test.path, project.host.workspaceRoot, sample, signal);
    admitted = await admit(
      job,
      await conventions.titled(authored.flatMap(({ candidates }) => candidates)),
      assessment,
      existing,
      format,
      conventions.lintFor(format),
    );
    if (todo) admitted.text = await withTodos(admitted.text ?? existing, assessment.functions, job.skeleton, format);
    report.rejected = [...job.gate.rejections.values()];
  }

  const text = admitted.text ?? existing;
  if (text !== onDisk) {
    signal.throwIfAborted();
    if (!dryRun) refuseIfEdited(toolchain, source);
    if (!dryRun && !revision) {
      saveTestFile(test.path, report.testFile!, onDisk, text!);
      project.noteWritten(test.path);
    }
    if (revision?.save(text) ?? true) {
      report.status = dryRun ? 'proposed' : 'written';
      report.patch = patchOf(relativePath(project.host.workspaceRoot, test.path), onDisk, text ?? '');
    }
  }
  if (!dryRun && !watch?.unfinished.has(source)) rememberOutline(toolchain, source);

  const verdicts = new Map<number, Verdict>([...byHand.kills, ...byGenerated.kills]);
  const caughtBefore = verdicts.size;
  for (const [mutant, { how, by }] of admitted.kills)
    verdicts.set(mutant, { how, by: [report.testFile, ...(by ? [...by.titles, by.name] : [])].join(' > ') });
  const covered = new Set([...byHand.covered, ...byGenerated.covered, ...admitted.covered]);
  const setAside = new Set(authored.flatMap((each) => each.setAside ?? []).filter((mutant) => !verdicts.has(mutant)));
  const untried = missing.filter((id) => byHand.deferred?.has(id) && !verdicts.has(id) && !setAside.has(id)).length;
  return {
    ...report,
    tests: admitted.needed.map(({ titles, name, author }) => ({ subject: titles.join('.'), name, author })),
    mutants: {
      total: plan.mutants.length - setAside.size,
      caughtBefore,
      caughtAfter: verdicts.size,
      ...(setAside.size > 0 && { setAside: setAside.size }),
      ...(untried > 0 && { untried }),
    },
    mutantResults: plan.mutants.map((mutant) => ({
      ...resultOf(mutant, verdicts.get(mutant.id), covered.has(mutant.id)),
      ...(setAside.has(mutant.id) && { isSetAside: true }),
    })),
    secretSpans: toolchain.masked.spansOf(source),
    functions: functionReports(assessment, {
      written: admitted.needed,
      isCaught: (mutant) => verdicts.has(mutant),
      authored,
      rejected: report.rejected,
    }),
    suspectedBugs: authored.flatMap(({ suspectedBugs }) => suspectedBugs),
    ignoredTests: assessment.ignoredTests,
  };
}

export function resultOf(
  { operator, start, end, replacement }: Mutant,
  verdict: Verdict | undefined,
  isCovered: boolean,
): MutantResult {
  const status = verdict ? (verdict.how === 'timeout' ? 'timeout' : 'killed') : isCovered ? 'survived' : 'not covered';
  return { operator, start, end, replacement, status, killedBy: verdict?.by };
}

/** Takes out the stale drafts. For a save in a large file, `focus` has the only mutants to work on for now. */
async function beginRevision(
  toolchain: Toolchain,
  watch: WatchPass,
  source: string,
  test: TestFile,
): Promise<{ revision: Revision; focus?: number[] }> {
  const revision = await Revision.open(toolchain.project, watch, source, test.path);
  const edit = editOf(toolchain, source);
  const bared = await revision.takeOutStale(toolchain, test, edit);
  const focus = watch.isUrgent ? focusOn(toolchain.planOf(source), [...edit.functions, ...bared]) : undefined;
  if (focus) watch.unfinished.add(source);
  return { revision, focus };
}

/** Tests made from an older text of the source might be red on arrival. */
function refuseIfEdited({ project }: Toolchain, source: string): void {
  if (!existsSync(source) || readFileSync(source, 'utf8') !== project.files.read(source))
    throw new FileProblem(
      'CONCURRENT_EDIT',
      'It changed while its tests were being made, so none was written.',
      'Run again.',
    );
}

function testFileOf({ project }: Toolchain, source: string): TestFile {
  const test = project.testPaths.of(source);
  const { reason, next } = project.runner.noTestPath;
  if (!test) throw new FileProblem('NO_TEST_PATH', reason, next);
  const name = project.nameOf(test.path);
  const rival = project.testPaths.firstClaimantOf(test.path);
  if (rival !== source)
    throw new FileProblem(
      'NO_TEST_PATH',
      `${name} is already the test file of ${project.nameOf(rival!)}.`,
      'Put {dir} or {subdir} in the "testPath" setting, or rename one of the two.',
    );
  const syntaxError = syntaxErrorOf(parse(test.path, project.files.read(test.path) ?? ''));
  if (syntaxError)
    throw new FileProblem(
      'TEST_FILE_UNUSABLE',
      `${name} does not parse: ${syntaxError}`,
      'Fix its syntax, or delete it to start afresh.',
    );
  return test;
}
