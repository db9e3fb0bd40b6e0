import { ts } from 'ts-morph';
import { importedNames } from '../../shared/syntax/names.ts';
import { exportsOf, resolveAlias, type Exported } from './exports.ts';

const MAX_USERS = 4;

/** Which of a project's sources import which, and which exports are the project's public ones. */
export class Users {
  readonly #checker: ts.TypeChecker;
  readonly #files: { file: ts.SourceFile; names: Set<string> }[];
  readonly #public = new Set<ts.Symbol>();
  constructor(checker: ts.TypeChecker, files: ts.SourceFile[]) {
    this.#checker = checker;
    this.#files = files.map((file) => ({ file, names: namesTakenBy(file) }));
    const imported = new Set(files.flatMap(({ statements }) => statements.map((node) => this.#targetOf(node))));
    for (const file of files) {
      const module = imported.has(file) ? undefined : checker.getSymbolAtLocation(file);
      for (const symbol of module ? checker.getExportsOfModule(module) : [])
        this.#public.add(resolveAlias(checker, symbol));
    }
  }

  /** The exports of the nearest files that use a file, directly or not. Where some are the project's public ones, only those. */
  exportsAround(file: ts.SourceFile): Exported[] {
    const users = new Set([file]);
    for (const used of users) {
      // Importers are matched by export name, so a barrel file in between does not hide them.
      const offered = exportsOf(this.#checker, used).map(({ of }) => of.local);
      for (const other of this.#files) if (offered.some((name) => other.names.has(name))) users.add(other.file);
    }
    const all = [...users].slice(1).map((user) => exportsOf(this.#checker, user));
    const open = all.map((exported) => exported.filter(({ symbol }) => this.#public.has(symbol)));
    return (open.some(({ length }) => length > 0) ? open : all)
      .filter(({ length }) => length > 0)
      .slice(0, MAX_USERS)
      .flat();
  }

  #targetOf(node: ts.Statement): ts.Node | undefined {
    const specifier = ts.isImportDeclaration(node) || ts.isExportDeclaration(node) ? node.moduleSpecifier : undefined;
    return specifier && this.#checker.getSymbolAtLocation(specifier)?.valueDeclaration;
  }
}

/** The names that a file imports or re-exports. A `require` loads a plain copy of a file, in which no mutant would show. */
function namesTakenBy(file: ts.SourceFile): Set<string> {
  const imports = [...importedNames(file)].filter(([, { isRequired }]) => !isRequired);
  const members = imports.flatMap(([local, { name }]) =>
    name === '*'
      ? [...file.text.matchAll(/([\w$]+)\.([\w$]+)/g)].flatMap(([, owner, key]) => (owner === local ? key! : []))
      : [local, name],
  );
  const passedOn = file.statements.flatMap((node) =>
    ts.isExportDeclaration(node) && node.moduleSpecifier && node.exportClause && ts.isNamedExports(node.exportClause)
      ? node.exportClause.elements.map(({ name, propertyName }) => (propertyName ?? name).text)
      : [],
  );
  return new Set([...members, ...passedOn]);
}
