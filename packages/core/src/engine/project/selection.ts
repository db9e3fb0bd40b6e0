import { Repository } from '../../shared/git.ts';
import { relativePath } from '../../shared/paths.ts';
import type { Selection } from '../../shared/requests.ts';
import { shardOf } from '../../shared/shards.ts';
import type { Project } from './project.ts';

export async function selectSources(project: Project, { paths, cwd, changed, shard }: Selection): Promise<string[]> {
  let sources = project.select(paths, cwd);
  if (changed !== undefined && changed !== false) {
    const repository = await Repository.open(project.root);
    const files = new Set(await repository.changedFiles(changed === true ? undefined : changed));
    // Cutting a generated test leaves a gap just as editing its subject does.
    sources = sources.filter((source) => files.has(source) || files.has(project.testPaths.of(source)?.path ?? source));
  }
  if (!shard) return sources;
  // Lines, unlike bytes, count the same in a checkout with other line endings.
  const linesOf = (source: string): number => (project.files.read(source) ?? '').split('\n').length;
  // Were every project to start dealing at shard 1, that shard would get the largest file of each.
  const offset = Buffer.from(relativePath(project.host.workspaceRoot, project.root)).reduce(
    (sum, byte) => sum + byte,
    0,
  );
  return shardOf(sources, shard, linesOf, offset);
}
