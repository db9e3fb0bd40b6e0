import type { TracedNodes } from '../../engine/mutation/instrument/instrument.ts';
import { mayMean } from '../../engine/pool/former-imports.ts';
import { supportFileOf } from '../../engine/project/helper-files.ts';
import type { MaskedFiles } from '../../engine/project/masked-files.ts';
import type { Toolchain } from '../../engine/toolchain.ts';
import { formerPath } from '../../shared/former-version.ts';
import type { ChangedFile } from '../../shared/reports/catch.ts';
import { importedNames } from '../../shared/syntax/names.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import { callersOf, type Caller } from './callers.ts';
import { normalised, type Diff, type FileDiff } from './diff.ts';
import { editOf, type SourceChange } from './edit.ts';
import { mockedBySetup } from './setup-mocks.ts';
import { StatementTracer, type TracedStatement } from './statements.ts';
import { isFunctionUnit, unitsOf } from './units.ts';

export interface FileChange {
  path: string;
  status: ChangedFile['status'];
  /** The file that held its code before, which is itself unless it is renamed or new. */
  origin?: string;
  /** Only a source file has one. */
  edit?: SourceChange;
  statements: TracedStatement[];
  callers: Caller[];
  /** A set-up file mocks it, so no call can run it. */
  isMocked?: boolean;
}

/** A diff, mapped to the code that it affects. */
export interface Change {
  files: FileChange[];
  /** What workers get in place of the disk: the former version of all that is affected, and the staged texts. */
  overlay: Map<string, string>;
  /** For each affected file, its former version. `null` when there is none. */
  formers: Record<string, string | null>;
  traced: ReadonlyMap<string, TracedNodes>;
}

export async function changeOf(toolchain: Toolchain, real: Diff): Promise<Change> {
  const { project, sources } = toolchain;
  const masked = await project.maskedFiles();
  const diff = maskedDiff(real, masked);
  const changed = diff.files.filter(({ isBinary }) => !isBinary);
  const origins = new Map(changed.map((file) => [file, originOf(file, changed, sources.has(file.path))]));
  const deleted = changed.filter(({ path, after }) => after === undefined && !path.endsWith('.json'));
  const importers = await importersIn(toolchain, deleted);

  // A module that the set-up files mock must stay one module, or only the new code would get the mock.
  const mocked = await mockedBySetup(project);
  const isLoaded = (file: FileDiff): boolean =>
    sources.has(file.path) || importers.has(file.path) || deleted.includes(file);
  const affected = new Set(changed.filter((file) => isLoaded(file) && !mocked.has(file.path)).map(({ path }) => path));
  for (const path of affected)
    for (const importer of importers.get(path) ?? []) if (!mocked.has(importer)) affected.add(importer);
  const overlay = new Map(diff.staged);
  const formers: Change['formers'] = {};
  for (const path of affected) {
    const file = changed.find((each) => each.path === path);
    const text = file ? file.before : masked.read(path);
    if (text !== undefined) overlay.set(formerPath(path), text);
    const origin = file ? origins.get(file)?.path : path;
    formers[path] = origin === undefined ? null : formerPath(origin);
  }

  const successors = new Set([...origins].flatMap(([file, origin]) => (origin === file ? [] : (origin ?? []))));
  const tracer = new StatementTracer();
  const files = changed.flatMap((file): FileChange[] => {
    const { path, after } = file;
    const origin = origins.get(file);
    const isGone = deleted.includes(file);
    if (isGone && successors.has(file) && !importers.has(path)) return [];
    const edit =
      sources.has(path) && !isGone && !mocked.has(path)
        ? editOf({ path: origin?.path ?? path, text: origin?.before ?? '' }, { path, text: after ?? '' })
        : undefined;
    // What stayed behind in the file that this code was moved out of is not removed.
    if (edit && origin !== file && origin?.after !== undefined)
      edit.functions = edit.functions.filter(({ status }) => status !== 'removed');
    const status = isGone ? 'deleted' : !edit ? 'other' : !origin ? 'new' : origin === file ? 'modified' : 'renamed';
    const callers = callersOf(toolchain, path, edit, importers);
    const statements = edit
      ? tracer.statementsOf(
          edit,
          callers.map((caller) => sources.parsed(caller.path)),
        )
      : [];
    return [{ path, status, origin: origin?.path, edit, statements, callers, isMocked: mocked.has(path) }];
  });
  // The former version of a deleted source needs its probes too.
  sources.paths = [...sources.paths, ...[...successors].map(({ path }) => path)];
  const binaries = diff.files.flatMap(({ path, isBinary }): FileChange[] =>
    isBinary ? [{ path, status: 'binary', statements: [], callers: [] }] : [],
  );
  return { files: [...files, ...binaries], overlay, formers, traced: tracer.traced };
}

function maskedDiff(diff: Diff, masked: MaskedFiles): Diff {
  const mask = (path: string, text: string | undefined): string | undefined => text && masked.mask(path, text);
  return {
    ...diff,
    files: diff.files.map((file) => ({
      ...file,
      before: mask(file.path, file.before),
      after: mask(file.path, file.after),
    })),
    staged: new Map([...diff.staged].map(([path, text]) => [path, masked.mask(path, text)])),
  };
}

/** Git cannot pair a deleted file with an untracked one, so a new file is traced by the functions that moved into it. */
function originOf(file: FileDiff, all: FileDiff[], isSource: boolean): FileDiff | undefined {
  if (file.before !== undefined) return file;
  if (!isSource) return undefined;
  const namesIn = (path: string, text = ''): string[] =>
    unitsOf(parse(path, text)).flatMap((unit) => (isFunctionUnit(unit) && unit.name !== 'default' ? [unit.name] : []));
  const own = namesIn(file.path, file.after);
  let best: { file: FileDiff; moved: number } | undefined;
  for (const other of all) {
    if (other.before === undefined || other.path.endsWith('.json')) continue;
    if (other.after === undefined && normalised(other.before) === normalised(file.after)) return other;
    if (!own.some((name) => other.before!.includes(name.split('.')[0]!))) continue;
    const left = namesIn(other.path, other.after);
    const moved = namesIn(other.path, other.before).filter((name) => own.includes(name) && !left.includes(name)).length;
    if (moved > (best?.moved ?? 0)) best = { file: other, moved };
  }
  return best?.file;
}

/** For each file that the sources load, the files that import it. Those that still import a deleted one count too. */
async function importersIn({ project, sources }: Toolchain, deleted: FileDiff[]): Promise<Map<string, string[]>> {
  const importers = new Map<string, string[]>();
  await Promise.all(sources.paths.map((path) => project.graph.importsOf(path)));
  // The old code needs the old version of a provider that a support file puts around it.
  const support = new Set(sources.paths.flatMap((path) => supportFileOf(project, path) ?? []));
  for (const importer of await project.graph.closureOf([...sources.paths, ...support])) {
    const specifiers =
      deleted.length > 0 && sources.has(importer)
        ? [...importedNames(sources.parsed(importer)).values()].map(({ specifier }) => specifier)
        : [];
    const missed = deleted.filter(({ path }) => specifiers.some((specifier) => mayMean(specifier, importer, path)));
    for (const path of new Set([...(await project.graph.importsOf(importer)), ...missed.map((file) => file.path)]))
      (importers.get(path) ?? importers.set(path, []).get(path)!).push(importer);
  }
  return importers;
}
