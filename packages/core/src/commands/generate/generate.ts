import pLimit from 'p-limit';
import { modelOf } from '../../engine/model/settings.ts';
import { movesIn, type Move } from '../../engine/project/moved-sources.ts';
import type { Project } from '../../engine/project/project.ts';
import type { Context } from '../../engine/session.ts';
import { problemOf } from '../../shared/file-problem.ts';
import type { FileReport, GenerateReport, MutantCounts, Problem } from '../../shared/reports/generate.ts';
import type { GenerateRequest } from '../../shared/requests.ts';
import { inTurn } from '../../shared/turns.ts';
import { authoringFor } from './authoring.ts';
import { blankReport } from './blank-report.ts';
import { recordUpToDate } from './record-up-to-date.ts';
import { ReportCache, settled } from './report-cache.ts';
import { scheduleOf } from './schedule.ts';

/** A longer timer fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Writes the tests that the selected files lack, each file as soon as it is done. */
export async function generate(context: Context, request: GenerateRequest): Promise<GenerateReport> {
  const { project, emit, watch } = context;
  const started = performance.now();
  const drafted = watch?.drafts.sources ?? [];
  const sources = await scheduleOf(project, request, drafted);
  // A model takes too long for a save. It has its turn in the pass that follows.
  const defersModel = watch?.isUrgent && modelOf(project) && !project.settings.model?.writeAllTests;
  if (defersModel) for (const source of sources) watch.unfinished.add(source);
  const authoring = authoringFor(context, defersModel ? { ...request, noModel: true } : request);
  const dryRun = Boolean(request.dryRun || request.promptOnly);
  const memory =
    authoring.fingerprint === undefined
      ? undefined
      : new ReportCache(project, authoring.fingerprint + (request.todo ? ' todo' : ''), watch?.drafts);
  const signal = withinBudget(context.signal, request.budget);
  let isComplete = memory !== undefined;
  emit({ type: 'planned', files: sources.map((source) => project.nameOf(source)) });

  for (const source of drafted.filter((each) => project.files.read(each) === undefined))
    await (await import('../watch/revision.ts')).Revision.dropAll(project, watch!, source);

  const moves = await movesIn(project);

  async function workOn(source: string): Promise<FileReport> {
    if (signal.aborted) return blankReport(project, source, 'deferred');
    emit({ type: 'file-started', source: project.nameOf(source) });
    try {
      const [toolchain, { generateFile }] = await Promise.all([context.toolchain(), import('./generate-file.ts')]);
      const drafting = watch && (await import('../watch/revision.ts')).Revision;
      toolchain.existingTests.failing.draftsIn = drafting && ((path) => drafting.draftsIn(project, watch!, path));
      const warn = (message: string): void => emit({ type: 'warning', message });
      return await generateFile(toolchain, source, { dryRun, todo: request.todo, authoring, signal, watch, warn });
    } catch (error) {
      return signal.aborted
        ? blankReport(project, source, 'deferred')
        : { ...blankReport(project, source, 'failed'), problem: problemOf(error) };
    }
  }

  async function reportOn(source: string): Promise<FileReport> {
    if (context.signal.aborted) return blankReport(project, source, 'deferred');
    const move = moves.find((each) => each.source === source && each.test.path !== each.target.path);
    if (move) return { ...blankReport(project, source, 'failed'), problem: problemWith(move, project) };
    const remembered = await memory?.recall(source);
    if (remembered) return remembered;
    const report = await inTurn({ kind: 'worker' }, () => workOn(source));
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
  context.signal.throwIfAborted();

  files.sort((a, b) => (a.source < b.source ? -1 : 1));
  if (isComplete) {
    const again = files.map(settled);
    const report = { ...totalOf(project.root, again), model: authoringFor(context, request).report(again) };
    // A record only saves time, so a file that vanishes while it is written is no reason to fail.
    await recordUpToDate(project, request, report).catch(() => {});
  }
  if (watch && !watch.isUrgent) await keepWarm(context);
  return {
    ...totalOf(project.root, files),
    model: authoring.report(files),
    seconds: (performance.now() - started) / 1000,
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

/** `AbortSignal.any` would let the garbage collector take a timeout's signal, which then never fires. */
function withinBudget(signal: AbortSignal, seconds: number | undefined): AbortSignal {
  if (seconds === undefined) return signal;
  const controller = new AbortController();
  setTimeout(() => controller.abort(), Math.min(seconds * 1000, MAX_TIMER_MS)).unref();
  signal.addEventListener('abort', () => controller.abort(signal.reason));
  if (signal.aborted) controller.abort(signal.reason);
  return controller.signal;
}

/** A fault here shows again, with its explanation, when there is real work. */
async function keepWarm({ toolchain, signal }: Context): Promise<void> {
  const [open, { warmUp }] = await Promise.all([toolchain(), import('../watch/warm-up.ts')]);
  await warmUp(open, signal).catch(() => {});
}

function totalOf(root: string, files: FileReport[]): GenerateReport {
  const sum = (key: keyof MutantCounts): number => files.reduce((total, { mutants }) => total + mutants[key], 0);
  return {
    root,
    files,
    testsWritten: files.reduce((total, { tests }) => total + tests.length, 0),
    mutants: { total: sum('total'), caughtBefore: sum('caughtBefore'), caughtAfter: sum('caughtAfter') },
    seconds: 0,
  };
}
