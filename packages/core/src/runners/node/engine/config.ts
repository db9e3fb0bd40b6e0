import { statSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import picomatch from 'picomatch';
import { relativePath } from '../../../shared/paths.ts';
import type { TestLayout } from '../../engine/pipeline.ts';
import { wordsOf } from '../../engine/script.ts';

export interface NodeConfig extends TestLayout {
  /** Something such as tsx loads its TypeScript. Node alone needs each import's real extension. */
  hasLoader: boolean;
}

const PRELOADS = /^(--import|--require|-r|--loader|--experimental-loader)$/;
const TAKES_VALUE =
  /^(--test-(reporter.*|\w+-pattern|concurrency|timeout|shard|coverage-\w+)|--env-file|--conditions|-C)$/;

/** node:test has no config file, so the test script says it all. */
export function readNode(root: string, script: string): NodeConfig {
  const words = wordsOf(script, /\s--test([\s"']|$)/).flatMap((word) => word.split(/(?<=^--[\w-]+)=/));
  const follows = (flag: RegExp, index: number): boolean => flag.test(words[index - 1] ?? '');
  const preloads = words.filter((_, index) => follows(PRELOADS, index));
  const hasLoader = words.includes('tsx') || preloads.some((name) => /^(tsx|ts-node|@swc-node|jiti)\b/.test(name));
  const takesTypeScript =
    hasLoader ||
    /-(strip|transform)-types/.test(script) ||
    Boolean((process.features as { typescript?: unknown }).typescript);
  const extension = takesTypeScript ? '{js,cjs,mjs,ts,cts,mts}' : '{js,cjs,mjs}';
  const named = words
    .filter(
      (word, index) =>
        index > words.indexOf('--test') &&
        !word.startsWith('-') &&
        !follows(PRELOADS, index) &&
        !follows(TAKES_VALUE, index),
    )
    .map((word) => posix.normalize(word))
    .map((word) =>
      statSync(resolve(root, word), { throwIfNoEntry: false })?.isDirectory()
        ? posix.join(word, `**/*.${extension}`)
        : word,
    );
  const include =
    named.length > 0
      ? named
      : ['*.test', '*-test', '*_test', 'test-*', 'test', 'test/**/*'].map((name) => `**/${name}.${extension}`);
  const isMatch = picomatch(include);
  return {
    include,
    isTest: (path) => isMatch(relativePath(root, path)),
    environment: 'node',
    setupFiles: preloads.filter((name) => name.startsWith('.')).map((name) => resolve(root, name)),
    aliases: [],
    modulePaths: [],
    hasLoader,
  };
}
