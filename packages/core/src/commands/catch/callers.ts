import { ts } from 'ts-morph';
import { mayMean } from '../../engine/pool/former-imports.ts';
import type { Toolchain } from '../../engine/toolchain.ts';
import { importedNames } from '../../shared/syntax/names.ts';
import type { SourceChange } from './edit.ts';
import { isFunctionUnit, mentions, unitsOf, type Unit } from './units.ts';

const MAX_CALLERS = 30;

/** A source file that uses changed code, with the functions in it that do. */
export interface Caller {
  path: string;
  functions: Unit[];
}

/** `names`, and the names of all that uses them within a file. */
export function spread(units: Unit[], names: Iterable<string>): { names: Set<string>; users: Unit[] } {
  const reached = new Set(names);
  const users = new Set<Unit>();
  // An import or export lists many names, of which only a renamed one leads anywhere new.
  const isList = ({ node }: Unit): boolean => ts.isImportDeclaration(node) || ts.isExportDeclaration(node);
  const renames = units.flatMap(({ node }): readonly ts.ExportSpecifier[] =>
    ts.isExportDeclaration(node) && node.exportClause && ts.isNamedExports(node.exportClause)
      ? node.exportClause.elements
      : [],
  );
  for (let known = -1; known < reached.size + users.size;) {
    known = reached.size + users.size;
    for (const unit of units) {
      if (users.has(unit) || isList(unit) || !mentions(unit, reached)) continue;
      users.add(unit);
      for (const name of unit.names) if (name !== 'constructor') reached.add(name);
    }
    for (const { propertyName, name } of renames)
      if (propertyName && reached.has(propertyName.text)) reached.add(name.text);
  }
  return { names: reached, users: [...users] };
}

/** Follows the names of the changed code through the import graph, nearest first. With no `edit`, all of the file counts. */
export function callersOf(
  { sources }: Toolchain,
  changed: string,
  edit: SourceChange | undefined,
  importers: ReadonlyMap<string, string[]>,
): Caller[] {
  const own = edit && [...edit.before.changed, ...edit.after.changed].flatMap(({ names }) => names);
  const reached = new Map([[changed, own && spread(edit.after.units, own).names]]);
  const callers: Caller[] = [];
  for (const [path, names] of reached) {
    for (const importer of names?.size === 0 ? [] : (importers.get(path) ?? [])) {
      if (reached.has(importer) || callers.length >= MAX_CALLERS) continue;
      if (!sources.has(importer)) {
        reached.set(importer, names);
        continue;
      }
      const file = sources.parsed(importer);
      const locals = [...importedNames(file)].flatMap(([local, { name, specifier }]) => {
        const isFromThere = mayMean(specifier, importer, path) || !specifier.startsWith('.');
        const isUsed = names ? names.has(name) && (name !== 'default' || isFromThere) : isFromThere;
        return isUsed ? [local] : [];
      });
      const { names: onward, users } = spread(unitsOf(file), [...(names ?? []), ...locals]);
      reached.set(importer, names || users.length > 0 ? onward : undefined);
      if (users.length > 0) callers.push({ path: importer, functions: users.filter(isFunctionUnit) });
    }
  }
  return callers;
}
