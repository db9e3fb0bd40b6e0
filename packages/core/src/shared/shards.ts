import { TestwrightError } from './errors.ts';
import type { Shard } from './requests.ts';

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
