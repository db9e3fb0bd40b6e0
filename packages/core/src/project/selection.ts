import type { Request } from '../engine/session.ts';
import { TestwrightError } from '../errors.ts';
import { Repository } from './git.ts';
import { relativePath } from './paths.ts';
import type { Project } from './project.ts';

/** One of `count` parts of the work, counted from 1. */
export interface Shard {
  index: number;
  count: number;
}

export interface Selection extends Request {
  /** Only the files changed since this branch left a git ref, or with `true` since `HEAD`. */
  changed?: string | boolean;
  /** One of several equal parts of the work. */
  shard?: Shard;
}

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

/** Reads `I/N`. */
export function parseShard(text: string): Shard {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  return checked({ index: Number(index), count: Number(count) }, text);
}

/** Deals the files out, heaviest first and each to the lightest shard. Every machine comes to the same split. */
export function shardOf(files: string[], shard: Shard, weightOf: (file: string) => number, offset = 0): string[] {
  const { index, count } = checked(shard, `${shard.index}/${shard.count}`);
  const weighed = files.toSorted().map((file) => ({ file, weight: weightOf(file) }));
  const loads = Array.from({ length: Math.min(count, files.length) }, () => 0);
  const chosen = new Set<string>();
  for (const { file, weight } of weighed.sort((a, b) => b.weight - a.weight)) {
    const lightest = loads.indexOf(Math.min(...loads));
    loads[lightest]! += weight;
    if ((lightest + offset) % count === index - 1) chosen.add(file);
  }
  return files.filter((file) => chosen.has(file));
}

function checked({ index, count }: Shard, given: string): Shard {
  if (Number.isInteger(index) && Number.isInteger(count) && index >= 1 && index <= count) return { index, count };
  throw new TestwrightError('BAD_USAGE', `There is no shard ${given}. Give I/N with I from 1 to N, as in 2/4.`);
}
