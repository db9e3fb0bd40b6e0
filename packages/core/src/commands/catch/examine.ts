import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import pLimit from 'p-limit';
import { modelClientOf } from '../../engine/model/session.ts';
import { modelOf } from '../../engine/model/settings.ts';
import type { Context } from '../../engine/session.ts';
import { TestwrightError } from '../../shared/errors.ts';
import { unmarked } from '../../shared/former-version.ts';
import { isWithin } from '../../shared/paths.ts';
import type { Catch, CatchReport, ChangedFile, Confidence } from '../../shared/reports/catch.ts';
import { levelOf, weightOf } from '../../shared/reports/confidence.ts';
import type { Problem, Span } from '../../shared/reports/generate.ts';
import type { CatchRequest } from './catch.ts';
import { ChangeSearch } from './change-search.ts';
import { changeOf, type Change, type FileChange } from './change.ts';
import type { Diff } from './diff.ts';
import type { FoundCatch } from './found.ts';
import { keep } from './keep.ts';
import { isCompared } from './statements.ts';
import { VersionRunner, warmFor } from './version-runner.ts';

const DEFAULT_MAX_MUTANTS = 6;
const MOCKED: Problem = {
  code: 'IMPORT_FAILED',
  reason: 'A set-up file mocks it, so neither version of it runs.',
  next: 'Mock it only in the tests that need that.',
};

type Examination = Pick<
  CatchReport,
  'files' | 'catches' | 'secretSpans' | 'belowThreshold' | 'callsCompared' | 'model'
>;

interface ExamineOptions extends CatchRequest {
  threshold: Confidence;
  /** Look only at the changes in these sources. */
  selected: Set<string> | undefined;
}

/** Maps a diff to code, searches for differences, ranks them, and keeps those that were asked for. */
export async function examine(context: Context, diff: Diff, options: ExamineOptions): Promise<Examination> {
  const toolchain = await context.toolchain();
  const first = diff.files.find(({ path, before, after }) => toolchain.sources.has(path) && before && after);
  if (first && !options.dryRun) await warmFor(toolchain, first.path);
  const change = await changeOf(toolchain, diff);
  toolchain.sources.trace(change.traced);
  try {
    return await compare(context, diff, change, options);
  } finally {
    toolchain.sources.trace(new Map());
  }
}

async function compare(context: Context, diff: Diff, change: Change, options: ExamineOptions): Promise<Examination> {
  const { project, emit, signal } = context;
  const toolchain = await context.toolchain();
  const versions = new VersionRunner(toolchain, change, signal);
  const files = change.files.filter(({ path, callers }) =>
    options.selected ? options.selected.has(path) : isWithin(project.root, path) || callers.length > 0,
  );

  const client = options.noModel ? undefined : await modelClientOf(context);
  const reviewer = client && new (await import('./model/reviewer.ts')).Reviewer(versions, client, files);
  await reviewer?.inferIntent(await diff.commitMessages());

  const searches = new Map(options.dryRun ? [] : files.map((file) => [file, new ChangeSearch(versions, file)]));
  emit({ type: 'planned', files: [...searches.keys()].map(({ path }) => project.nameOf(path)) });
  await pLimit(project.settings.workers).map(searches, async ([{ path }, search]) => {
    emit({ type: 'file-started', source: project.nameOf(path) });
    await search.run();
    emit({ type: 'file-finished', source: project.nameOf(path) });
  });
  const searched = [...searches.values()].flatMap(({ found }) => found);
  const written = options.dryRun ? [] : await reviewer?.search(options.maxMutants ?? DEFAULT_MAX_MUTANTS, searched);
  const all = distinct([...searched, ...(written ?? [])]);
  await reviewer?.assess(all);

  const shown = all
    .filter(({ confidence }) => levelOf(confidence) >= levelOf(options.threshold))
    .sort((a, b) => levelOf(b.confidence) - levelOf(a.confidence));
  const kept = options.keep === true ? shown.map((_, index) => index + 1) : options.keep || [];
  const unknown = kept.find((id) => !shown[id - 1]);
  if (unknown !== undefined)
    throw new TestwrightError(
      'BAD_USAGE',
      `There is no catch ${unknown}, so none was kept. Run without --keep to see their numbers.`,
    );
  for (const id of kept) shown[id - 1]!.kept = await keep(versions, shown[id - 1]!);

  const masked = await project.maskedFiles();
  // Reports quote the disk's text, which may not be the staged one.
  const spansOf = (path: string): Span[] => (existsSync(path) ? masked.spansOf(path, readFileSync(path, 'utf8')) : []);
  const ranStatements = new Set([...searches.values()].flatMap((search) => [...search.ranStatements]));
  const reportOf = (file: FileChange): ChangedFile => {
    const { path, status, origin, edit, callers } = file;
    const search = searches.get(file);
    const isSoleCause = file.statements.length === 1 && Boolean(search?.found.length);
    const statements = file.statements.map((traced) => {
      const { witnesses: _, ...statement } = traced;
      return {
        ...statement,
        isCompared: isCompared(traced, ranStatements) || (traced.isMarkup === true && isSoleCause),
      };
    });
    const problem = file.isMocked ? MOCKED : search?.problem;
    return {
      source: project.nameOf(path),
      status,
      from: origin === undefined || origin === path ? undefined : project.nameOf(origin),
      functions: (edit?.functions ?? []).map((fn) => ({
        name: fn.name,
        line: fn.line,
        status: fn.status,
        wasRun: search?.ran.has(fn.name) ?? false,
      })),
      statements,
      callsCompared: search?.compared ?? 0,
      ...(search?.obstacles.size && { obstacles: [...search.obstacles] }),
      callers: callers.map((caller) => project.nameOf(caller.path)),
      problem: problem && { ...problem, reason: unmarked(problem.reason) },
    };
  };
  return {
    files: files.map(reportOf),
    catches: shown.map((found, index) => catchOf(found, index + 1)),
    secretSpans: Object.fromEntries(
      [...shown.map(({ cause }) => posix.join(project.root, cause.source)), ...files.map(({ path }) => path)].map(
        (path) => [project.nameOf(path), spansOf(path)],
      ),
    ),
    model: reviewer && { name: modelOf(project)!.name, ...reviewer.report },
    belowThreshold: all.length - shown.length,
    callsCompared: [...searches.values()].reduce((sum, { compared }) => sum + compared, 0),
  };
}

function catchOf(found: FoundCatch, id: number): Catch {
  const { test: _, call, before, after, ...rest } = found;
  return { id, ...rest, call: unmarked(call), before: unmarked(before), after: unmarked(after) };
}

/** Two changed files can lead to the same export. A catch that can name its cause wins. */
function distinct(found: FoundCatch[]): FoundCatch[] {
  const ranked = found.toSorted((a, b) => Number(b.cause.name !== undefined) - Number(a.cause.name !== undefined));
  const repeats = (one: FoundCatch, earlier: FoundCatch): boolean =>
    one.source === earlier.source &&
    one.subject === earlier.subject &&
    (one.call === earlier.call || (one.cause.name === undefined && weightOf(one) <= weightOf(earlier)));
  return ranked.filter((one, index) => !ranked.slice(0, index).some((earlier) => repeats(one, earlier)));
}
