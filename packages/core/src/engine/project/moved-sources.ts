import { posix } from 'node:path';
import { sourceNamedIn } from '../../shared/marks.ts';
import type { TestFile } from './discover.ts';
import type { Project } from './project.ts';

/** A generated file whose source now has another path. */
export interface Move {
  test: TestFile;
  oldSource: string;
  source: string;
  /** The test file of the new path. It is `test` if that was moved along. */
  target: TestFile;
}

/** The generated files whose header names a source that is gone, and whose subjects exactly one other source has taken over. */
export async function movesIn(project: Project): Promise<Move[]> {
  const { files, inventory, testPaths } = project;
  const moves: Move[] = [];
  for (const test of inventory.tests) {
    const text = files.read(test.path) ?? '';
    const named = sourceNamedIn(text);
    const oldSource = named && posix.join(posix.dirname(test.path), named);
    if (!oldSource || files.read(oldSource) !== undefined) continue;
    const free = inventory.sources.filter((source) => {
      const path = testPaths.of(source)?.path;
      return path && (path === test.path || files.read(path) === undefined);
    });
    if (free.length === 0) continue;
    const { successorOf } = await import('./successor.ts');
    const source = successorOf(
      { path: test.path, text, oldSource, imports: await project.graph.importsOf(test.path) },
      free.map((path) => ({ path, text: files.read(path)!, isClaimant: testPaths.of(path)!.path === test.path })),
    );
    if (source) moves.push({ test, oldSource, source, target: testPaths.of(source)! });
  }
  // Two files cannot take one place, and neither has the better claim.
  return moves.filter((move) => !moves.some((other) => other !== move && other.target.path === move.target.path));
}
