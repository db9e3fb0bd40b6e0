// A run that leaves nothing to do records that it is up to date. While it holds, the same request needs no engine.
import { workspaceRootOf } from '../paths.ts';
import type { GenerateReport } from '../reports/generate.ts';
import type { GenerateRequest } from '../requests.ts';
import { Store } from '../store.ts';
import { digestOf, survey } from './project-files.ts';

export interface UpToDateRecord {
  /** What git ignores, so that checking needs no ignore rules. */
  ignored: string[];
  /** What the run depended on beyond the survey, such as a sibling package's sources or a folder of fixtures. */
  outsiders: string[];
  variables: string[];
  digest: string;
}

/** The name of a request's record, made of all that bears on its outcome. Some requests have none. */
export function recordNameOf(request: GenerateRequest): string | undefined {
  const {
    paths,
    watch,
    cwd: _cwd,
    budget: _budget,
    deadline: _deadline,
    dryRun: _dryRun,
    changedFirst: _order,
    ...bearing
  } = request;
  if (paths?.length || watch?.saved || (watch && request.changed)) return undefined;
  const given = Object.entries(bearing).filter(([, value]) => value && !/^(\{\}|\[\])$/.test(JSON.stringify(value)));
  return `record ${JSON.stringify(given.sort(([a], [b]) => (a < b ? -1 : 1)))}`;
}

/** The files that git calls changed, if the request selects by that. */
export async function changesFor(root: string, { changed }: GenerateRequest): Promise<string[] | undefined> {
  if (changed === undefined || changed === false) return undefined;
  const { Repository } = await import('../git.ts');
  return (await Repository.open(root)).changedFiles(changed === true ? undefined : changed);
}

/** If the request has a record that still holds, gives a way to read the report that running it would give. */
export async function checkUpToDate(
  root: string,
  request: GenerateRequest,
  env: NodeJS.ProcessEnv,
): Promise<(() => GenerateReport | undefined) | undefined> {
  const name = recordNameOf(request);
  const store = new Store(workspaceRootOf(root), root);
  const upToDateRecord = name === undefined ? undefined : store.read<UpToDateRecord>(name);
  if (!upToDateRecord) return undefined;
  try {
    const ignored = new Set(upToDateRecord.ignored);
    const files = [...survey(root, (path) => ignored.has(path)), ...upToDateRecord.outsiders];
    if (digestOf(files, upToDateRecord.variables, env, await changesFor(root, request)) !== upToDateRecord.digest)
      return undefined;
  } catch {
    // The engine will meet the same fault, and explain it.
    return undefined;
  }
  return () => {
    const kept = store.read<{ digest: string; report: GenerateReport }>(`${name} report`);
    return kept?.digest === upToDateRecord.digest ? kept.report : undefined;
  };
}
