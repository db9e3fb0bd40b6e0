import type { Project } from '../../engine/project/project.ts';
import { selectSources } from '../../engine/project/selection.ts';
import { TestwrightError } from '../../shared/errors.ts';
import type { GenerateRequest } from '../../shared/requests.ts';

/** The sources to work on, in order. `drafted` are those that have drafts, which a watch process always keeps up. */
export async function scheduleOf(project: Project, request: GenerateRequest, drafted: string[]): Promise<string[]> {
  const { watch, changedFirst, budget } = request;
  const all = project.inventory.sources;
  if (watch?.saved) return all.filter((source) => watch.saved!.includes(source));

  const changed = changedFirst ? await changedSources(project) : [];
  const first = new Set([...changed, ...drafted]);
  const selected =
    watch && request.changed ? all.filter((source) => first.has(source)) : await selectSources(project, request);
  // The largest go first, so that no core is left alone with one at the end. A run that may be cut short takes the
  // smallest first, or it might never finish any.
  const direction = changedFirst || budget !== undefined ? 1 : -1;
  const sizeOf = (source: string): number => project.files.read(source)?.length ?? 0;
  const rankOf = (source: string): number => (first.has(source) ? 0 : 1);
  return selected.toSorted((a, b) => rankOf(a) - rankOf(b) || direction * (sizeOf(a) - sizeOf(b)));
}

function changedSources(project: Project): Promise<string[]> {
  return selectSources(project, { changed: true }).catch((error: unknown) => {
    if (error instanceof TestwrightError && error.code === 'GIT_UNUSABLE') return [];
    throw error;
  });
}
