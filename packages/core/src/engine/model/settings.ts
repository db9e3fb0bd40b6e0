import { resolveModel, type ResolvedModel } from '../../shared/model/resolve-model.ts';
import type { Project } from '../project/project.ts';

/** The configured model, if there is one. */
export function modelOf({ settings, root }: Project): ResolvedModel | undefined {
  return resolveModel(settings.model, root);
}
