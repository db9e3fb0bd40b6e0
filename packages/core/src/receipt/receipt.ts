// A run that leaves nothing to do issues a receipt. While it holds, the same request needs no engine.
import type { GenerateRequest } from '../generate/generate.ts';
import { workspaceRootOf } from '../project/paths.ts';
import { Store } from '../project/store.ts';
import type { GenerateReport } from '../report.ts';
import { digestOf, survey } from './survey.ts';

export interface Receipt {
  /** What git ignores, so that checking needs no ignore rules. */
  ignored: string[];
  /** What the run depended on beyond the survey, such as a sibling package's sources. */
  outsiders: string[];
  variables: string[];
  digest: string;
}

/** The name of a request's receipt, made of all that bears on its outcome. Some requests have none. */
export function receiptNameOf(request: GenerateRequest): string | undefined {
  const { paths, watch, cwd: _cwd, budget: _budget, dryRun: _dryRun, changedFirst: _order, ...bearing } = request;
  if (paths?.length || watch?.saved || (watch && request.changed)) return undefined;
  const given = Object.entries(bearing).filter(([, value]) => value && !/^(\{\}|\[\])$/.test(JSON.stringify(value)));
  return `receipt ${JSON.stringify(given.sort(([a], [b]) => (a < b ? -1 : 1)))}`;
}

/** The files that git calls changed, if the request selects by that. */
export async function changesFor(root: string, { changed }: GenerateRequest): Promise<string[] | undefined> {
  if (changed === undefined || changed === false) return undefined;
  const { Repository } = await import('../project/git.ts');
  return (await Repository.open(root)).changedFiles(changed === true ? undefined : changed);
}

/** If the request has a receipt that still holds, gives a way to read the report that running it would give. */
export async function redeemReceipt(
  root: string,
  request: GenerateRequest,
  env: NodeJS.ProcessEnv,
): Promise<(() => GenerateReport | undefined) | undefined> {
  const name = receiptNameOf(request);
  const store = new Store(workspaceRootOf(root), root);
  const receipt = name === undefined ? undefined : store.read<Receipt>(name);
  if (!receipt) return undefined;
  try {
    const ignored = new Set(receipt.ignored);
    const files = [...survey(root, (path) => ignored.has(path)), ...receipt.outsiders];
    if (digestOf(files, receipt.variables, env, await changesFor(root, request)) !== receipt.digest) return undefined;
  } catch {
    // The engine will meet the same fault, and explain it.
    return undefined;
  }
  return () => {
    const kept = store.read<{ digest: string; report: GenerateReport }>(`${name} report`);
    return kept?.digest === receipt.digest ? kept.report : undefined;
  };
}
