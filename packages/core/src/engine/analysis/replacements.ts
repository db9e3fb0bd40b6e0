import { ts } from 'ts-morph';
import type { MockTarget } from '../../shared/facts.ts';

/** Imports that a framework has tests replace, though no run need show an effect in them. */
export interface Replacements {
  targets: MockTarget[];
  /** The project's files that no longer load. */
  unloaded: ReadonlySet<ts.SourceFile>;
}

export const NO_REPLACEMENTS: Replacements = { targets: [], unloaded: new Set() };

/** A module can have only one mock, as it is chance which of two would hold, and a mock's name only one meaning. */
export function withReplacements(
  others: MockTarget[],
  { targets }: Replacements,
  fileOf: (specifier: string) => string | undefined,
): MockTarget[] {
  const moduleOf = ({ module }: MockTarget): string | undefined =>
    module && (fileOf(module.specifier) ?? module.specifier);
  const replaced = new Set(targets.map(moduleOf));
  const names = new Set(targets.map(({ name }) => name));
  const renamed = (target: MockTarget): MockTarget =>
    names.has(target.name) ? { ...target, name: target.name.replace(/Mock(\d*)$/, 'CallMock$1') } : target;
  return [...targets, ...others.filter((target) => !replaced.has(moduleOf(target))).map(renamed)];
}

/** The project's file that `specifier` names in `importer`. */
export function ownFileOf(specifier: string, importer: string, program: ts.Program): string | undefined {
  const file = program.getSourceFile(importer)!;
  const imported = file.statements.filter(ts.isImportDeclaration).map(({ moduleSpecifier }) => moduleSpecifier);
  const literal = imported.find((each) => (each as ts.StringLiteral).text === specifier);
  const target = literal && program.getTypeChecker().getSymbolAtLocation(literal)?.valueDeclaration?.getSourceFile();
  return target && !target.isDeclarationFile ? target.fileName : undefined;
}
