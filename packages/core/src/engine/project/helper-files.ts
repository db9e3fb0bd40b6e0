import { posix } from 'node:path';
import { ancestorsOf } from '../../shared/paths.ts';
import type { Project } from './project.ts';

const SUPPORT_FILES = ['ts', 'tsx', 'mts', 'js', 'jsx', 'mjs', 'cjs'].map((ext) => `testwright.support.${ext}`);

export function isSupportFile(path: string): boolean {
  return SUPPORT_FILES.includes(posix.basename(path));
}

/** The user's own set-up for generated tests: the nearest above a source. Every test of that source imports it first. */
export function supportFileOf({ files, host }: Project, source: string): string | undefined {
  return ancestorsOf(posix.dirname(source))
    .filter((folder) => folder.length >= host.root.length)
    .flatMap((folder) => SUPPORT_FILES.map((name) => posix.join(folder, name)))
    .find((path) => files.read(path) !== undefined);
}

/** What tests import and is neither a source nor a test, such as a custom `render`, and the support files. */
export async function helperFilesOf(project: Project): Promise<string[]> {
  const { sources, tests } = project.inventory;
  const known = new Set([...sources, ...tests.map(({ path }) => path)]);
  const imported = await Promise.all(tests.map(({ path }) => project.graph.importsOf(path)));
  const support = sources.flatMap((source) => supportFileOf(project, source) ?? []);
  return [...new Set([...support, ...imported.flat()])]
    .filter((path) => !known.has(path) && /\.[cm]?[jt]sx?$/.test(path))
    .sort();
}
