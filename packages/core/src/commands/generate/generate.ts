import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { modelOf } from '../../engine/model/settings.ts';
import { movesIn, type Move } from '../../engine/project/moved-sources.ts';
import type { Project } from '../../engine/project/project.ts';
import { unsupportedSourcesOf } from '../../engine/project/unsupported.ts';
import type { Context } from '../../engine/session.ts';
import type { Toolchain } from '../../engine/toolchain.ts';
import { isEnvExample } from '../../shared/env-files.ts';
import { gistOf } from '../../shared/errors.ts';
import { problemOf } from '../../shared/file-problem.ts';
import type { Failure } from '../../shared/jobs/failure.ts';
import type { FileReport, GenerateReport, Problem } from '../../shared/reports/generate.ts';
import { totalOf } from '../../shared/reports/totals.ts';
import { msUntil, type GenerateRequest } from '../../shared/requests.ts';
import { inTurn } from '../../shared/turns.ts';
import { authoringFor } from './authoring.ts';
import { blankReport } from './blank-report.ts';
import { recordUpToDate } from './record-up-to-date.ts';
import { ReportCache, settled } from './report-cache.ts';
import { scheduleOf } from './schedule.ts';

/** How long after the deadline the mutants of unfinished files are still counted. */
const COUNTING_MS = 500;

/** Writes the tests that the selected files lack, each file as soon as it is done. */
export async function generate(context: Context, request: GenerateRequest): Promise<GenerateReport> {
  const { project, emit, watch } = context;
  const started = performance.now();
  const drafted = watch?.drafts.sources ?? [];
  const deadline = request.deadline ?? Date.now() + (request.budget ?? Infinity) * 1000;
  const timeUp = deadline === Infinity ? undefined : signalAt(deadline);
  const signal = timeUp ? AbortSignal.any([context.signal, timeUp]) : context.signal;
  const expired = timeUp
    ? [new Promise<undefined>((resolve) => timeUp.addEventListener('abort', () => resolve(undefined)))]
    : [];
  context.suites.deadline = timeUp;
  const sources = await scheduleOf(project, request, drafted);
  // A model takes too long for a save. It has its turn in the pass that follows.
  const defersModel = watch?.isUrgent && modelOf(project) && !project.settings.model?.writeAllTests;
  if (defersModel) for (const source of sources) watch.unfinished.add(source);
  const authoring = authoringFor(context, defersModel ? { ...request, noModel: true } : request);
  const dryRun = Boolean(request.dryRun || request.promptOnly);
  const memory =
    authoring.fingerprint === undefined
      ? undefined
      : new ReportCache(project, context.suites, authoring.fingerprint + (request.todo ? ' todo' : ''), watch?.drafts);
  let isComplete = memory !== undefined;
  emit({ type: 'planned', files: sources.map((source) => project.nameOf(source)) });

  for (const source of drafted.filter((each) => project.files.read(each) === undefined))
    await (await import('../watch/revision.ts')).Revision.dropAll(project, watch!, source);

  const [moves, unsupported] = await Promise.all([
    movesIn(project),
    watch ? [] : unsupportedSourcesOf(project, request),
  ]);
  let opened: Toolchain | undefined;
  const openToolchain = async (): Promise<Toolchain> => (opened = await context.toolchain());

  /** The report on a file that was not finished. Its mutants still count. */
  function unfinished(source: string, problem?: Problem): FileReport {
    const report = { ...blankReport(project, source, problem ? 'failed' : 'deferred'), problem };
    const hasTime = !context.signal.aborted && Date.now() < deadline + COUNTING_MS;
    const total = opened && hasTime ? mutantCountOf(opened, source) : undefined;
    return total === undefined
      ? { ...report, isUncounted: true }
      : { ...report, mutants: { ...report.mutants, total } };
  }

  async function workOn(source: string): Promise<FileReport> {
    if (signal.aborted) return unfinished(source);
    emit({ type: 'file-started', source: project.nameOf(source) });
    try {
      const [toolchain, { generateFile }] = await Promise.all([openToolchain(), import('./generate-file.ts')]);
      const drafting = watch && (await import('../watch/revision.ts')).Revision;
      toolchain.existingTests.failing.draftsIn = drafting && ((path) => drafting.draftsIn(project, watch!, path));
      const warn = (message: string): void => emit({ type: 'warning', message });
      return await generateFile(toolchain, source, { dryRun, todo: request.todo, authoring, signal, watch, warn });
    } catch (error) {
      if (signal.aborted) return unfinished(source);
      const problem = problemOf(error);
      return unfinished(source, opened ? await confirmed(problem, opened, source, signal) : problem);
    }
  }

  async function reportOn(source: string): Promise<FileReport> {
    if (context.signal.aborted) return unfinished(source);
    const move = moves.find((each) => each.source === source && each.test.path !== each.target.path);
    if (move) return openToolchain().then(() => unfinished(source, problemWith(move, project)));
    const remembered = await memory?.recall(source);
    if (remembered) return remembered;
    // Work that cannot be interrupted is not waited for. It writes nothing once the time is up.
    const report =
      (await Promise.race([inTurn({ kind: 'worker' }, () => workOn(source)), ...expired])) ?? unfinished(source);
    const isWhole = authoring.isFinished(source) && !watch?.unfinished.has(source);
    if (!(isWhole && (await memory?.keep(source, report)))) isComplete = false;
    return report;
  }

  const files = await pLimit(project.settings.workers).map(sources, async (source) => {
    const report = await reportOn(source);
    emit({ type: 'file-finished', source: report.source, report });
    return report;
  });
  project.graph.save();
  const lacking = Object.keys(project.host.setupVariables).filter((name) => !project.secrets.isWithheld(name));
  if (lacking.length > 0 && !watch)
    emit({
      type: 'warning',
      message: `The project's set-up files load only with the variables of its example .env file, such as ${lacking[0]}. Copy that file to .env before you run any test.`,
    });
  context.signal.throwIfAborted();

  files.sort((a, b) => (a.source < b.source ? -1 : 1));
  if (isComplete) {
    const again = files.map(settled);
    const report = {
      ...totalOf(project.root, again),
      unsupported,
      model: authoringFor(context, request).report(again),
    };
    // A record only saves time, so a file that vanishes while it is written is no reason to fail.
    await recordUpToDate(project, request, report, memory?.inputs).catch(() => {});
  }
  if (watch && !watch.isUrgent) await keepWarm(context);
  return {
    ...totalOf(project.root, files),
    unsupported,
    model: authoring.report(files),
    seconds: (performance.now() - started) / 1000,
  };
}

/** An import that works on plain code failed for our probes, mocks or stand-ins. */
async function confirmed(
  problem: Problem,
  { project, suiteRunner }: Toolchain,
  source: string,
  signal: AbortSignal,
): Promise<Problem> {
  const test = project.testPaths.of(source);
  // Only the probes stop an endless loop quickly.
  if (!test || !/^It cannot be imported: (?!.*(without end|did not finish))/.test(problem.reason)) return problem;
  if (!(await suiteRunner.importsUninstrumented(source, test, signal).catch(() => false))) {
    const inSetup = await suiteRunner.setupFailureOf(test, signal).catch(() => undefined);
    return inSetup ? setupProblem(inSetup, project) : problem;
  }
  return {
    code: 'IMPORT_FAILED',
    reason: `It loads as plain code, so this limit is Testwright's. ${problem.reason}`,
    next: 'Exclude the file and write its tests by hand, or report this as a bug in Testwright.',
  };
}

function setupProblem({ kind, message }: Failure, { root, runner }: Project): Problem {
  const example = readdirSync(root).find(isEnvExample);
  const copy = example && !existsSync(join(root, '.env')) ? `Copy ${example} to .env, or fix` : 'Fix';
  return {
    code: 'IMPORT_FAILED',
    reason: `The project's set-up files for tests do not load: ${gistOf(message)}`,
    next:
      kind === 'effect'
        ? 'Testwright allows no such effect. Move it into the tests that need it.'
        : `${copy} them so that ${runner.title} can run an empty test.`,
  };
}

/** New tests would repeat those that the source left behind. */
function problemWith({ test, oldSource, target }: Move, project: Project): Problem {
  const [from, to] = [project.nameOf(test.path), project.nameOf(target.path)];
  return {
    code: 'TEST_FILE_UNUSABLE',
    reason: `Its tests are still in ${from}, from when it was ${project.nameOf(oldSource)}.`,
    next: `Run \`testwright update\`, which moves them to ${to}.`,
  };
}

/** The garbage collector may take the signal of `AbortSignal.timeout`, which then never fires. */
function signalAt(time: number): AbortSignal {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), msUntil(time)).unref();
  return controller.signal;
}

function mutantCountOf(toolchain: Toolchain, source: string): number | undefined {
  try {
    return toolchain.planOf(source).mutants.length;
  } catch {
    // It has no plan, and its report says why or the next run does.
    return undefined;
  }
}

/** A fault here shows again, with its explanation, when there is real work. */
async function keepWarm({ toolchain, signal }: Context): Promise<void> {
  const [open, { warmUp }] = await Promise.all([toolchain(), import('../watch/warm-up.ts')]);
  await warmUp(open, signal).catch(() => {});
}
