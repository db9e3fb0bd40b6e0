import { resolve } from 'node:path';
import pLimit from 'p-limit';
import { movesIn, type Move } from '../../engine/project/moved-sources.ts';
import type { Project } from '../../engine/project/project.ts';
import type { Context } from '../../engine/session.ts';
import { problemOf } from '../../shared/file-problem.ts';
import { BLOCK_MARK, isGeneratedFile } from '../../shared/marks.ts';
import { isWithin, realPath, slash } from '../../shared/paths.ts';
import type { UpdatedFile, UpdateReport } from '../../shared/reports/update.ts';
import type { Request } from '../../shared/requests.ts';
import type { UpdateTarget } from './update-file.ts';

export interface UpdateRequest extends Request {
  /** Also remove the generated tests whose subject is gone. */
  prune?: boolean;
  /** Do everything but write. */
  dryRun?: boolean;
}

/** Re-records the expected values of the generated tests that fail. `paths` may name sources or test files. */
export async function update(
  { project, toolchain, emit, signal }: Context,
  request: UpdateRequest,
): Promise<UpdateReport> {
  const moves = await movesIn(project);
  const { prune = false, dryRun = false } = request;
  const targets = await targetsOf(project, request, moves);
  emit({ type: 'planned', files: targets.map(({ path }) => project.nameOf(path)) });

  const files = await pLimit(project.settings.workers).map(targets, async (found): Promise<UpdatedFile> => {
    const name = project.nameOf(found.path);
    let target = found;
    let file: UpdatedFile = {
      testFile: name,
      source: found.source && project.nameOf(found.source),
      status: 'unchanged',
      updated: [],
      pruned: [],
      left: [],
    };
    emit({ type: 'file-started', source: name });
    try {
      const move = moves.find(({ test }) => test.path === found.path);
      if (move) {
        file = { ...file, ...(await import('./follow.ts')).follow(project, move, dryRun) };
        target = { ...move.target, source: move.source, movedFrom: found.path };
      }
      // Tests can run only where they are.
      if (move && dryRun) return file;
      const { updateFile } = await import('./update-file.ts');
      const outcome = await updateFile(await toolchain(), target, { prune, dryRun, signal });
      const status = outcome.status === 'unchanged' ? file.status : outcome.status;
      return { ...file, ...outcome, status, patch: (file.patch ?? '') + (outcome.patch ?? '') || undefined };
    } catch (error) {
      signal.throwIfAborted();
      return { ...file, status: 'failed', problem: problemOf(error) };
    } finally {
      emit({ type: 'file-finished', source: name });
    }
  });
  const total = (key: 'updated' | 'pruned' | 'left'): number => files.reduce((sum, file) => sum + file[key].length, 0);
  return {
    root: project.root,
    files,
    testsUpdated: total('updated'),
    testsPruned: total('pruned'),
    testsLeftFailing: total('left'),
  };
}

async function targetsOf(
  project: Project,
  { paths = [], cwd = project.root }: Request,
  moves: Move[],
): Promise<UpdateTarget[]> {
  const { sources } = project.inventory;
  // A project may keep its generated tests out of git, and so out of the inventory.
  const known = [...project.inventory.tests, ...sources.flatMap((source) => project.testPaths.of(source) ?? [])];
  const tests = [...new Map(known.map((test) => [test.path, test])).values()];
  const isTest = (path: string): boolean => tests.some((test) => test.path === slash(resolve(cwd, path)));
  // Selecting checks the paths.
  project.select(
    paths.filter((path) => !isTest(path)),
    cwd,
  );
  const places = paths.map((path) => realPath(resolve(cwd, path)));
  const isWanted = (path: string): boolean => paths.length === 0 || places.some((place) => isWithin(place, path));

  const targets: UpdateTarget[] = [];
  for (const test of tests) {
    const text = project.files.read(test.path) ?? '';
    if (!isGeneratedFile(text) && !text.includes(BLOCK_MARK)) continue;
    const source =
      moves.find((move) => move.test.path === test.path)?.source ??
      project.testPaths.firstClaimantOf(test.path) ??
      (await project.graph.importsOf(test.path)).find((path) => sources.includes(path));
    if (isWanted(test.path) || (source !== undefined && isWanted(source))) targets.push({ ...test, source });
  }
  return targets;
}
