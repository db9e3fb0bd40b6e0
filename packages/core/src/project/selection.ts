import type { Request } from '../engine/session.ts';
import type { Project } from './project.ts';

export interface Selection extends Request {
  /** Only the files that differ from this git ref, or with `true` from `HEAD`. */
  changed?: string | boolean;
  /** One of several equal parts of the work, counted from 1. */
  shard?: { index: number; count: number };
}

// PLACEHOLDER for changed and shard
export async function selectSources(project: Project, { paths, cwd }: Selection): Promise<string[]> {
  return project.select(paths, cwd);
}
