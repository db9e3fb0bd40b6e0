import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { posix } from 'node:path';
import MagicString from 'magic-string';
import { isRelativeSpecifier } from '../../engine/emit/digest.ts';
import { patchOf, saveTestFile } from '../../engine/emit/save.ts';
import { mayMean } from '../../engine/pool/former-imports.ts';
import type { Move } from '../../engine/project/moved-sources.ts';
import type { Project } from '../../engine/project/project.ts';
import { sourceLineFor, sourceNamedIn } from '../../shared/marks.ts';
import { relativePath } from '../../shared/paths.ts';
import type { UpdatedFile } from '../../shared/reports/update.ts';
import { parse, walk } from '../../shared/syntax/nodes.ts';

const EXTENSION = /\.[cm]?[jt]sx?$/;

type Paths = Record<'from' | 'to' | 'oldSource' | 'source', string>;

/** Moves a generated file to the place for its source's new path, with all that it holds. */
export function follow(project: Project, move: Move, dryRun: boolean): Partial<UpdatedFile> {
  const [from, to] = [move.test.path, move.target.path];
  const before = project.files.read(from)!;
  const text = relocated(before, { ...move, from, to });
  if (!dryRun) moveFile(project, from, to, before, text);
  const patch = (path: string, old?: string, fresh?: string): string =>
    patchOf(relativePath(project.host.workspaceRoot, path), old, fresh);
  return {
    testFile: project.nameOf(to),
    moved: { testFile: project.nameOf(from), source: project.nameOf(move.oldSource) },
    status: dryRun ? 'proposed' : 'written',
    patch: from === to ? patch(to, before, text) : patch(from, before) + patch(to, undefined, text),
  };
}

function moveFile(project: Project, from: string, to: string, before: string, text: string): void {
  // The new file comes first, so that a failure loses nothing.
  saveTestFile(to, project.nameOf(to), from === to ? before : undefined, text);
  project.noteWritten(to);
  if (from === to) return;
  try {
    saveTestFile(from, project.nameOf(from), before, undefined);
  } catch (error) {
    saveTestFile(to, project.nameOf(to), text, undefined);
    throw error;
  }
  project.noteWritten(from);

  const snapshotsOf = (path: string): string => `${posix.dirname(path)}/__snapshots__/${posix.basename(path)}.snap`;
  if (!existsSync(snapshotsOf(from)) || existsSync(snapshotsOf(to))) return;
  mkdirSync(posix.dirname(snapshotsOf(to)), { recursive: true });
  renameSync(snapshotsOf(from), snapshotsOf(to));
}

/** A test file's text with its header and relative specifiers as they must be at `to`. */
export function relocated(text: string, { from, to, oldSource, source }: Paths): string {
  const relative = (path: string): string => posix.relative(posix.dirname(to), path);
  const edited = new MagicString(text);
  walk(parse(from, text), (node) => {
    if (!isRelativeSpecifier(node)) return;
    const specifier = node.text;
    const meant = posix.join(posix.dirname(from), specifier);
    const exists = (path: string): boolean =>
      ['', '.ts', '.tsx', '.js', '.jsx'].some(
        (ending) => existsSync(path.replace(EXTENSION, '') + ending) || existsSync(path),
      );
    // A neighbour of the source may have moved with it.
    const alongside = posix.join(posix.dirname(source), posix.relative(posix.dirname(oldSource), meant));
    const path = mayMean(specifier, from, oldSource)
      ? source.replace(EXTENSION, extensionFor(specifier, source))
      : ([meant, alongside].find(exists) ?? meant);
    const fresh = relative(path).replace(/^(?!\.\.(\/|$))/, './');
    if (fresh !== specifier) edited.update(node.getStart() + 1, node.end - 1, fresh.replace(/['"`\\$]/g, '\\$&'));
  });
  return edited.toString().replace(sourceLineFor(sourceNamedIn(text)!), () => sourceLineFor(relative(source)));
}

/** The ending that a specifier of `source` has, in the style of the old one. */
function extensionFor(specifier: string, source: string): string {
  const old = EXTENSION.exec(specifier)?.[0];
  if (!old) return '';
  return old.includes('ts') ? posix.extname(source) : posix.extname(source).replace(/tsx?$/, 'js');
}
