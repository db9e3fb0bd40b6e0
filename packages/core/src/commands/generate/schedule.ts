import type { Project } from '../../engine/project/project.ts';
import { selectSources } from '../../engine/project/selection.ts';
import { TestwrightError } from '../../shared/errors.ts';
import { isGeneratedFile } from '../../shared/marks.ts';
import type { GenerateRequest } from '../../shared/requests.ts';
import { urgencyOf } from './urgency.ts';

/** The sources to work on, in order. `drafted` are those that have drafts, which a watch process always keeps up. */
export async function scheduleOf(project: Project, request: GenerateRequest, drafted: string[]): Promise<string[]> {
  const { watch, changedFirst, budget } = request;
  const all = project.inventory.sources;
  if (watch?.saved) return all.filter((source) => watch.saved!.includes(source));

  const changed = changedFirst ? await changedSources(project) : [];
  const first = new Set([...changed, ...drafted]);
  const selected =
    watch && request.changed ? all.filter((source) => first.has(source)) : await selectSources(project, request);
  // The largest go first, so that no core is left alone with one at the end, unless the run may be cut short.
  const mayBeCutShort = changedFirst || budget !== undefined;
  const weights = mayBeCutShort
    ? await urgenciesOf(project, selected)
    : new Map(selected.map((source) => [source, project.files.read(source)?.length ?? 0]));
  const rankOf = (source: string): number => (first.has(source) ? 0 : 1);
  return selected.toSorted((a, b) => rankOf(a) - rankOf(b) || weights.get(b)! - weights.get(a)!);
}

async function urgenciesOf({ inventory, graph, files }: Project, sources: string[]): Promise<Map<string, number>> {
  const importers = new Map<string, number>();
  for (const path of (await Promise.all(inventory.sources.map((source) => graph.importsOf(source)))).flat())
    importers.set(path, (importers.get(path) ?? 0) + 1);
  const written = inventory.tests.filter(({ path }) => !isGeneratedFile(files.read(path) ?? ''));
  const tested = new Set((await Promise.all(written.map(({ path }) => graph.importsOf(path)))).flat());
  return new Map(
    sources.map((source) => [
      source,
      urgencyOf({
        text: files.read(source) ?? '',
        importers: importers.get(source) ?? 0,
        hasOwnTests: tested.has(source),
      }),
    ]),
  );
}

function changedSources(project: Project): Promise<string[]> {
  return selectSources(project, { changed: true }).catch((error: unknown) => {
    if (error instanceof TestwrightError && error.code === 'GIT_UNUSABLE') return [];
    throw error;
  });
}
