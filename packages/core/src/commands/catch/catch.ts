import type { Context } from '../../engine/session.ts';
import { TestwrightError } from '../../shared/errors.ts';
import { isWithin } from '../../shared/paths.ts';
import type { CatchReport, ChangedFile, Confidence } from '../../shared/reports/catch.ts';
import { isWhollyCompared } from '../../shared/reports/compared.ts';
import { CONFIDENCES, levelOf } from '../../shared/reports/confidence.ts';
import type { Request } from '../../shared/requests.ts';
import { readDiff } from './diff.ts';

export interface CatchRequest extends Request {
  /** `uncommitted` (the default), `staged` or `branch:NAME`. */
  diff?: string;
  /** The least confidence that is reported. By default `medium`. */
  threshold?: Confidence;
  /** Write these catches, or all that are reported, as tests of the old behaviour. */
  keep?: boolean | number[];
  /** Map the diff and ask the model for its intent, but run nothing. */
  dryRun?: boolean;
  /** Use the embedded search alone, even if a model is configured. */
  noModel?: boolean;
  /** The most mutants that the model writes for one change. */
  maxMutants?: number;
}

/** Finds calls that behave differently after a change. */
export async function catchRegressions(context: Context, request: CatchRequest): Promise<CatchReport> {
  const { project } = context;
  const started = performance.now();
  const { diff: name = 'uncommitted', threshold = 'medium', dryRun = false } = request;
  if (levelOf(threshold) === -1)
    throw new TestwrightError('BAD_USAGE', `"${threshold}" is not a threshold. Give one of ${CONFIDENCES.join(', ')}.`);
  if (dryRun && request.keep)
    throw new TestwrightError('BAD_USAGE', 'A dry run finds no catches to keep. Leave out --dry-run or --keep.');
  const selected = request.paths?.length ? new Set(project.select(request.paths, request.cwd)) : undefined;
  const diff = await readDiff(project, name);
  for (const [path, text] of diff.staged) project.files.pin(path, text);

  const found =
    diff.files.length === 0
      ? { files: [], catches: [], belowThreshold: 0, callsCompared: 0 }
      : await (await import('./examine.ts')).examine(context, diff, { ...request, threshold, selected });
  project.graph.save();
  const others = diff.others
    .filter((path) => !selected && isWithin(project.root, path))
    .map((path): ChangedFile => ({
      source: project.nameOf(path),
      status: 'other',
      functions: [],
      statements: [],
      callsCompared: 0,
      callers: [],
    }));
  const files = [...found.files, ...others].sort((a, b) => (a.source < b.source ? -1 : 1));
  // With no call, only an edit of comments, layout or types is known to be harmless.
  const isKnown = found.callsCompared > 0 || files.every(({ status }) => status === 'modified');
  return {
    root: project.root,
    diff: name,
    threshold,
    isDryRun: dryRun,
    ...found,
    files,
    isAllClear: !dryRun && isKnown && found.catches.length === 0 && files.every(isWhollyCompared),
    seconds: (performance.now() - started) / 1000,
  };
}
