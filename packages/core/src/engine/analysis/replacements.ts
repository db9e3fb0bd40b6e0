import type { ts } from 'ts-morph';
import type { MockTarget } from '../../shared/facts.ts';

/** Imports that a framework has tests replace, though no run need show an effect in them. */
export interface Replacements {
  targets: MockTarget[];
  /** The project's files that no longer load. */
  unloaded: ReadonlySet<ts.SourceFile>;
}

export const NO_REPLACEMENTS: Replacements = { targets: [], unloaded: new Set() };

/** A module can have only one mock, and a mock's name only one meaning. */
export function withReplacements(others: MockTarget[], { targets }: Replacements): MockTarget[] {
  const replaced = new Set(targets.map(({ module }) => module!.specifier));
  const names = new Set(targets.map(({ name }) => name));
  const renamed = (target: MockTarget): MockTarget =>
    names.has(target.name) ? { ...target, name: target.name.replace(/Mock(\d*)$/, 'CallMock$1') } : target;
  return [...targets, ...others.filter(({ module }) => !replaced.has(module?.specifier ?? '')).map(renamed)];
}
