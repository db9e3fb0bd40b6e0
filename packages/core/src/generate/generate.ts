import pLimit from 'p-limit';
import type { Context } from '../engine/session.ts';
import { inTurn } from '../engine/turns.ts';
import type { Project } from '../project/project.ts';
import type { FileReport, GenerateReport, MutantCounts } from '../report.ts';
import { selectSources, type Selection } from '../project/selection.ts';
import { authoringFor, type AuthoringRequest } from './authoring.ts';
import { blankReport } from './blank-report.ts';
import { problemOf } from './problem.ts';

export interface GenerateRequest extends Selection, AuthoringRequest {
  /** Do everything but write. */
  dryRun?: boolean;
  /** Seconds after which unfinished files are left for the next run. */
  budget?: number;
}

interface Remembered {
  fingerprint: string;
  report: FileReport;
}

/** Writes the tests that the selected files lack, each file as soon as it is done. */
export async function generate(context: Context, request: GenerateRequest): Promise<GenerateReport> {
  const { project, emit } = context;
  const started = performance.now();
  const sources = await selectSources(project, request);
  const authoring = authoringFor(context, request);
  const dryRun = Boolean(request.dryRun || request.promptOnly);
  const keyOf = async (source: string): Promise<string> =>
    authoring.fingerprint + (await fingerprintOf(project, source));
  const signal =
    request.budget === undefined
      ? context.signal
      : AbortSignal.any([context.signal, AbortSignal.timeout(request.budget * 1000)]);
  emit({ type: 'planned', files: sources.map((source) => project.nameOf(source)) });

  async function reportOn(source: string): Promise<FileReport> {
    const remembered = authoring.fingerprint === undefined ? undefined : project.store.read<Remembered>(source);
    if (remembered && remembered.fingerprint === (await keyOf(source))) return remembered.report;
    return inTurn({ kind: 'worker' }, () => workOn(source));
  }

  async function workOn(source: string): Promise<FileReport> {
    if (signal.aborted) return blankReport(project, source, 'deferred');
    emit({ type: 'file-started', source: project.nameOf(source) });
    try {
      const [workshop, { generateFile }] = await Promise.all([context.workshop(), import('./generate-file.ts')]);
      const report = await generateFile(workshop, source, { dryRun, authoring, signal });
      if (report.status !== 'proposed' && authoring.fingerprint !== undefined && authoring.isFinished(source))
        project.store.write(source, { fingerprint: await keyOf(source), report: settled(report) });
      return report;
    } catch (error) {
      return signal.aborted
        ? blankReport(project, source, 'deferred')
        : { ...blankReport(project, source, 'failed'), problem: problemOf(error) };
    }
  }

  // The largest go first, so that no core is left alone with one at the end.
  const sizeOf = (source: string): number => project.files.read(source)?.length ?? 0;
  const files = await pLimit(project.settings.workers).map(
    sources.toSorted((a, b) => sizeOf(b) - sizeOf(a)),
    async (source) => {
      const report = await reportOn(source);
      emit({ type: 'file-finished', source: report.source, report });
      return report;
    },
  );
  project.graph.save();
  context.signal.throwIfAborted();

  const sum = (key: keyof MutantCounts): number => files.reduce((total, { mutants }) => total + mutants[key], 0);
  return {
    root: project.root,
    files: files.sort((a, b) => (a.source < b.source ? -1 : 1)),
    testsWritten: files.reduce((total, { tests }) => total + tests.length, 0),
    mutants: { total: sum('total'), caughtBefore: sum('caughtBefore'), caughtAfter: sum('caughtAfter') },
    model: authoring.report(),
    seconds: (performance.now() - started) / 1000,
  };
}

async function fingerprintOf(project: Project, source: string): Promise<string> {
  const tests = [project.testPaths.of(source), ...(await project.handWrittenTestsOf(source))];
  return project.fingerprintOf([source, ...tests.flatMap((test) => test?.path ?? [])]);
}

/** The report that running again would give. */
function settled(report: FileReport): FileReport {
  return {
    ...report,
    status: 'unchanged',
    tests: [],
    patch: undefined,
    mutants: { ...report.mutants, caughtBefore: report.mutants.caughtAfter },
    functions: report.functions.map((each) =>
      each.status === 'tested' ? { ...each, status: 'protected', newTests: 0 } : each,
    ),
  };
}
