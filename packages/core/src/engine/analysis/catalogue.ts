import { ts } from 'ts-morph';
import { get, imported, type Expr, type Import } from '../../shared/program.ts';
import { hasModifier, isFunctionNode, unwrap } from '../../shared/syntax/nodes.ts';
import { exportsOf, isFromLibrary, isHidden, resolveAlias, type Exported } from './exports.ts';

const CLIENT_MEMBER = /^\$?(on|connect|disconnect|close|listen|send|query|then)$/;

/** An export that yields values of some type. */
export interface Maker {
  callee: Expr;
  symbol: ts.Symbol;
  use: 'new' | 'call' | 'value';
  declaration: ts.Declaration;
  /** For a package's export, the project's files that import the package. */
  importers?: ts.SourceFile[];
}

/** What the project and the packages that it imports export, indexed by the types that it can make. */
export class Catalogue {
  readonly hiddenMembers: Record<string, string[]> = Object.create(null);
  readonly #checker: ts.TypeChecker;
  readonly #imports = new Map<ts.Symbol, Import>();
  readonly #byName = new Map<string, Exported[]>();
  readonly #makers = new Map<ts.Symbol, Maker[]>();
  readonly #classes: Maker[] = [];
  readonly #packages = new Map<ts.Symbol, { from: string; importers: ts.SourceFile[]; isIndexed?: boolean }>();

  constructor(checker: ts.TypeChecker, files: ts.SourceFile[]) {
    this.#checker = checker;
    for (const file of files) {
      for (const exported of exportsOf(checker, file)) this.#add(exported);
      for (const node of file.statements) {
        if (ts.isImportDeclaration(node)) this.#addPackage(node.moduleSpecifier as ts.StringLiteral);
        if (!ts.isClassDeclaration(node) || !node.name) continue;
        const members = checker.getTypeAtLocation(node).symbol?.members?.values() ?? [];
        (this.hiddenMembers[node.name.text] ??= []).push(...[...members].filter(isHidden).map(({ name }) => name));
      }
    }
  }

  importOf(symbol: ts.Symbol): Import | undefined {
    return this.#imports.get(symbol);
  }

  /** How a test imports a type that the project exports, unless that takes type arguments. */
  typeImportOf(type: ts.Type): Import | undefined {
    const symbol = type.aliasSymbol ?? (type.symbol as ts.Symbol | undefined);
    const node = symbol?.declarations?.find(
      (each) => ts.isInterfaceDeclaration(each) || ts.isTypeAliasDeclaration(each) || ts.isClassDeclaration(each),
    );
    if (!node?.name || node.typeParameters || !ts.isSourceFile(node.parent) || node.parent.isDeclarationFile)
      return undefined;
    if (!hasModifier(node, ts.SyntaxKind.ExportKeyword) || isFromLibrary(symbol)) return undefined;
    const local = node.name.text;
    return {
      from: node.parent.fileName,
      name: hasModifier(node, ts.SyntaxKind.DefaultKeyword) ? 'default' : local,
      local,
    };
  }

  named(name: string): Exported[] {
    return this.#byName.get(name) ?? [];
  }

  /** `mayMatchByShape` also offers classes that fit the type structurally but do not declare it. */
  makersOf(type: ts.Type, mayMatchByShape: boolean): Maker[] {
    if (isFromLibrary(type.symbol) && !this.#indexPackageOf(type)) return [];
    const declared = [type.aliasSymbol, type.symbol].flatMap((symbol) => (symbol && this.#makers.get(symbol)) ?? []);
    const fitting = mayMatchByShape
      ? this.#classes.filter(({ symbol }) =>
          this.#checker.isTypeAssignableTo(this.#checker.getDeclaredTypeOfSymbol(symbol), type),
        )
      : [];
    return [...new Set([...declared, ...fitting])];
  }

  #add(exported: Exported): void {
    const { of, symbol, declaration } = exported;
    const callee = imported(of);
    this.#imports.set(symbol, of);
    this.#byName.set(of.local, [...this.named(of.local), exported]);
    if (symbol.flags & ts.SymbolFlags.Class) return this.#addClass(callee, symbol, declaration);
    const value =
      ts.isVariableDeclaration(declaration) && declaration.initializer ? unwrap(declaration.initializer) : declaration;
    if (isFunctionNode(value)) this.#index(value.type, { callee, symbol, use: 'call', declaration });
    else if (ts.isVariableDeclaration(declaration))
      this.#index(declaration.type, { callee, symbol, use: 'value', declaration });
  }

  /** No literal stands in for a member of an enum, so a test must import a package's enums too. */
  #addPackage(specifier: ts.StringLiteral): void {
    const module = this.#checker.getSymbolAtLocation(specifier);
    if (!module || specifier.text.startsWith('.') || !isFromLibrary(module)) return;
    const importer = specifier.getSourceFile();
    if (this.#packages.has(module)) return void this.#packages.get(module)!.importers.push(importer);
    this.#packages.set(module, { from: specifier.text, importers: [importer] });
    for (const exported of this.#checker.getExportsOfModule(module)) {
      const symbol = resolveAlias(this.#checker, exported);
      if (symbol.flags & ts.SymbolFlags.RegularEnum)
        this.#imports.set(symbol, { from: specifier.text, name: exported.name, local: symbol.name });
    }
  }

  /** Files the constructors and factories of a type's package, if the type is a value and not a client of something. */
  #indexPackageOf(type: ts.Type): boolean {
    const home = packageFolderOf(type.symbol);
    if (!home || !this.#isValueObject(type)) return false;
    for (const [module, known] of this.#packages) {
      if (known.isIndexed || packageFolderOf(module) !== home) continue;
      known.isIndexed = true;
      const whole = module.exports?.get(ts.InternalSymbolName.ExportEquals);
      const exports = whole ? [whole] : this.#checker.getExportsOfModule(module);
      for (const { name: own, symbol, declaration } of this.#valuesAmong(exports)) {
        const name = whole ? 'default' : own;
        const local =
          name === 'default'
            ? ((ts.getNameOfDeclaration(declaration) as ts.Identifier | undefined)?.text ?? 'create')
            : name;
        const { importers } = known;
        const callee = imported({ from: known.from, name, local });
        if (symbol.flags & ts.SymbolFlags.Class) this.#addClass(callee, symbol, declaration, importers);
        else if (ts.isFunctionDeclaration(declaration))
          this.#index(declaration.type, { callee, symbol, declaration, importers, use: 'call' });
        else if (ts.isModuleDeclaration(declaration) && name !== 'default')
          for (const inner of this.#valuesAmong(this.#checker.getExportsOfModule(symbol)))
            if (inner.symbol.flags & ts.SymbolFlags.Class)
              this.#addClass(get(callee, inner.name), inner.symbol, inner.declaration, importers);
      }
    }
    return true;
  }

  /** The exports that exist at run time. */
  #valuesAmong(exports: ts.Symbol[]): { name: string; symbol: ts.Symbol; declaration: ts.Declaration }[] {
    return exports.flatMap((exported) => {
      const symbol = resolveAlias(this.#checker, exported);
      const declaration = symbol.valueDeclaration;
      const isTypeOnly = exported.declarations?.some(ts.isTypeOnlyExportDeclaration);
      return declaration && !isTypeOnly && !isHidden(exported) ? [{ name: exported.name, symbol, declaration }] : [];
    });
  }

  #isValueObject(type: ts.Type): boolean {
    return type.getProperties().every((member) => {
      const [signature] =
        member.flags & ts.SymbolFlags.Method ? this.#checker.getTypeOfSymbol(member).getCallSignatures() : [];
      return !CLIENT_MEMBER.test(member.name) && !signature?.getReturnType().getProperty('then');
    });
  }

  #addClass(callee: Expr, symbol: ts.Symbol, declaration: ts.Declaration, importers?: ts.SourceFile[]): void {
    if (!hasModifier(declaration, ts.SyntaxKind.AbstractKeyword)) {
      const maker: Maker = { callee, symbol, use: 'new', declaration, importers };
      if (!importers) this.#classes.push(maker);
      for (const ancestor of this.#lineageOf(symbol, new Set())) this.#file(ancestor, maker);
    }
    for (const member of symbol.exports?.values() ?? []) {
      const method = member.valueDeclaration;
      if (!method || !ts.isMethodDeclaration(method) || isHidden(member)) continue;
      const maker: Maker = {
        callee: get(callee, member.name),
        symbol: member,
        use: 'call',
        declaration: method,
        importers,
      };
      const returned = this.#checker.getSignatureFromDeclaration(method)?.getReturnType().symbol;
      if (returned === symbol) this.#file(symbol, maker);
    }
  }

  #lineageOf(symbol: ts.Symbol, found: Set<ts.Symbol>): Set<ts.Symbol> {
    if (found.has(symbol)) return found;
    found.add(symbol);
    for (const declaration of symbol.declarations ?? []) {
      if (!ts.isClassLike(declaration) && !ts.isInterfaceDeclaration(declaration)) continue;
      for (const parent of declaration.heritageClauses?.flatMap(({ types }) => types) ?? []) {
        const ancestor = this.#checker.getTypeAtLocation(parent).symbol as ts.Symbol | undefined;
        if (ancestor) this.#lineageOf(ancestor, found);
      }
    }
    return found;
  }

  /** Only written annotations count: inferring every export's result would check the whole project. */
  #index(annotation: ts.TypeNode | undefined, maker: Maker): void {
    if (!annotation || !ts.isTypeReferenceNode(annotation)) return;
    const type = this.#checker.getTypeFromTypeNode(annotation);
    const made = type.aliasSymbol ?? (type.symbol as ts.Symbol | undefined);
    if (made && !type.isTypeParameter()) this.#file(made, maker);
  }

  #file(made: ts.Symbol, maker: Maker): void {
    this.#makers.set(made, [...(this.#makers.get(made) ?? []), maker]);
  }
}

function packageFolderOf({ declarations }: ts.Symbol): string | undefined {
  const folder = /^.*\/node_modules\/((@[^/]+\/)?[^/]+)\//.exec(declarations?.[0]?.getSourceFile().fileName ?? '');
  return folder && !/^(typescript|@types\/node|undici-types)$/.test(folder[1]!) ? folder[0] : undefined;
}
