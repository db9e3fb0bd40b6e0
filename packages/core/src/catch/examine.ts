import pLimit from 'p-limit';
import type { Context } from '../engine/session.ts';
import { TestwrightError } from '../errors.ts';
import { modelClientOf, modelOf } from '../model/session.ts';
import { isWithin } from '../project/paths.ts';
import { unmarked } from '../sandbox/former.ts';
import { Arena, warmFor } from './arena.ts';
import type { CatchRequest } from './catch.ts';
import { changeOf, type FileChange } from './change.ts';
import { levelOf, weightOf } from './confidence.ts';
import type { Diff } from './diff.ts';
import type { Found } from './found.ts';
import { Hunt } from './hunt.ts';
import { keep } from './keep.ts';
import type { Catch, CatchReport, ChangedFile, Confidence } from './report.ts';

const DEFAULT_MAX_MUTANTS = 6;

type Examination = Pick<CatchReport, 'files' | 'catches' | 'belowThreshold' | 'callsCompared' | 'model'>;

interface Options extends CatchRequest {
  threshold: Confidence;
  /** Look only at the changes in these sources. */
  selected: Set<string> | undefined;
}

/** Maps a diff to code, hunts for differences, ranks them, and keeps those that were asked for. */
export async function examine(context: Context, diff: Diff, options: Options): Promise<Examination> {
  const { project, emit, signal } = context;
  const workshop = await context.workshop();
  const first = diff.files.find(({ path, before, after }) => workshop.sources.has(path) && before && after);
  if (first && !options.dryRun) warmFor(workshop, first.path);
  const change = await changeOf(workshop, diff);
  const arena = new Arena(workshop, change, signal);
  const files = change.files.filter(({ path, callers }) =>
    options.selected ? options.selected.has(path) : isWithin(project.root, path) || callers.length > 0,
  );

  const client = options.noModel ? undefined : await modelClientOf(context);
  const reviewer = client && new (await import('./model/reviewer.ts')).Reviewer(arena, client, files);
  await reviewer?.inferIntent(await diff.commitMessages());

  const hunts = new Map(options.dryRun ? [] : files.map((file) => [file, new Hunt(arena, file)]));
  emit({ type: 'planned', files: [...hunts.keys()].map(({ path }) => project.nameOf(path)) });
  await pLimit(project.settings.workers).map(hunts, async ([{ path }, hunt]) => {
    emit({ type: 'file-started', source: project.nameOf(path) });
    await hunt.run();
    emit({ type: 'file-finished', source: project.nameOf(path) });
  });
  const searched = [...hunts.values()].flatMap(({ found }) => found);
  const written = options.dryRun ? [] : await reviewer?.hunt(options.maxMutants ?? DEFAULT_MAX_MUTANTS, searched);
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
  for (const id of kept) shown[id - 1]!.kept = await keep(arena, shown[id - 1]!);

  const safe = (text: string): string => workshop.secrets.redact(unmarked(text));
  const reportOf = (file: FileChange): ChangedFile => {
    const { path, status, origin, edit, callers } = file;
    const { problem, ran } = hunts.get(file) ?? {};
    return {
      source: project.nameOf(path),
      status,
      from: origin === undefined || origin === path ? undefined : project.nameOf(origin),
      functions: (edit?.functions ?? []).map((fn) => ({
        name: fn.name,
        line: fn.line,
        status: fn.status,
        wasRun: ran?.has(fn.name) ?? false,
      })),
      callers: callers.map((caller) => project.nameOf(caller.path)),
      problem: problem && { ...problem, reason: safe(problem.reason) },
    };
  };
  return {
    files: files.map(reportOf),
    catches: shown.map((found, index) => catchOf(found, index + 1, safe)),
    model: reviewer && { name: modelOf(project)!.name, ...reviewer.report },
    belowThreshold: all.length - shown.length,
    callsCompared: [...hunts.values()].reduce((sum, { compared }) => sum + compared, 0),
  };
}

function catchOf(found: Found, id: number, safe: (text: string) => string): Catch {
  const { test: _, call, before, after, ...rest } = found;
  return { id, ...rest, call: safe(call), before: safe(before), after: safe(after) };
}

/** Two changed files can lead to the same export. A catch that can name its cause wins. */
function distinct(found: Found[]): Found[] {
  const ranked = found.toSorted((a, b) => Number(b.cause.name !== undefined) - Number(a.cause.name !== undefined));
  const repeats = (one: Found, earlier: Found): boolean =>
    one.source === earlier.source &&
    one.subject === earlier.subject &&
    (one.call === earlier.call || (one.cause.name === undefined && weightOf(one) <= weightOf(earlier)));
  return ranked.filter((one, index) => !ranked.slice(0, index).some((earlier) => repeats(one, earlier)));
}
