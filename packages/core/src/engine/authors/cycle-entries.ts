import { posix } from 'node:path';
import type { Project } from '../project/project.ts';

const MAX_NEAR_ENTRIES = 3;
const MAX_FAR_ENTRIES = 3;

/** The modules to try loading first, likeliest first, if `source` is part of an import cycle. */
export async function entriesFor(project: Project, source: string): Promise<string[]> {
  const closure = new Set(await project.graph.closureOf([source]));
  const importersWithin = async (path: string): Promise<string[]> =>
    (await project.importersOf(path)).filter((importer) => closure.has(importer));
  const importers = await importersWithin(source);
  if (importers.length === 0) return [];
  const indexes = project.inventory.sources
    .filter((path) => posix.parse(path).name === 'index' && source.startsWith(`${posix.dirname(path)}/`))
    .reverse();
  const near = [...new Set([...indexes, ...importers])].filter((path) => path !== source).slice(0, MAX_NEAR_ENTRIES);
  // An application's cycle may load only from its top, such as the server that mounts a controller's router.
  const cycle = new Set(importers);
  for (const path of cycle) for (const importer of await importersWithin(path)) cycle.add(importer);
  const far = [...cycle].filter((path) => path !== source && !near.includes(path));
  return [...near, ...far.slice(0, MAX_FAR_ENTRIES)];
}
