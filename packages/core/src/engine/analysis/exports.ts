import { posix } from 'node:path';
import { ts } from 'ts-morph';
import { formatOf } from '../../shared/component-files.ts';
import { regionOf } from '../../shared/syntax/components.ts';
import { isJavaScript } from '../../shared/paths.ts';
import type { Import } from '../../shared/program.ts';
import { isAssignment } from '../../shared/syntax/nodes.ts';

export interface Exported {
  of: Import;
  symbol: ts.Symbol;
  declaration: ts.Declaration;
}

export function resolveAlias(checker: ts.TypeChecker, symbol: ts.Symbol): ts.Symbol {
  return symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

export function isCommonJs(file: ts.SourceFile): boolean {
  return isJavaScript(file.fileName) && !file.statements.some((node) => ts.isImportDeclaration(node) || isExport(node));
}

function isExport(node: ts.Statement): boolean {
  return (
    ts.isExportAssignment(node) ||
    ts.isExportDeclaration(node) ||
    node.getFirstToken()?.kind === ts.SyntaxKind.ExportKeyword
  );
}

/** A name for a file's default export, from the file's own. */
export function identifierFor(path: string): string {
  const { dir, name } = posix.parse(path);
  const words = (name === 'index' ? posix.basename(dir) : name).replace(/^[^\p{L}]+/u, '');
  const identifier = (formatOf(path) ? `-${words}` : words).replace(/[^\p{L}\d]+(.?)/gu, (_, letter: string) =>
    letter.toUpperCase(),
  );
  return isBindable(identifier) ? identifier : `${identifier}Module`;
}

/** An export may be called `enum` or `undefined`, but no variable may. */
function isBindable(name: string): boolean {
  const scanner = ts.createScanner(ts.ScriptTarget.Latest, true, undefined, name);
  const kind = scanner.scan();
  const isWord = kind === ts.SyntaxKind.Identifier || kind > ts.SyntaxKind.LastFutureReservedWord;
  return (
    isWord && scanner.getTokenEnd() === name.length && !/^(undefined|await|NaN|Infinity|eval|arguments)$/.test(name)
  );
}

/** The values that a file declares and exports, in source order. Re-exports belong to the file that declares them. */
export function exportsOf(checker: ts.TypeChecker, file: ts.SourceFile, from: string = file.fileName): Exported[] {
  const module = checker.getSymbolAtLocation(file) ?? (file as { symbol?: ts.Symbol }).symbol;
  if (!module) return [];
  const whole = module.exports?.get(ts.InternalSymbolName.ExportEquals);
  const named: [string, ts.Symbol][] =
    whole || isCommonJs(file)
      ? [['default', whole ?? module]]
      : checker.getExportsOfModule(module).map((symbol) => [symbol.name, symbol]);
  const seen = new Set<ts.Symbol>();
  return named
    .sort(([a], [b]) => Number(a === 'default') - Number(b === 'default'))
    .flatMap(([name, exported]): Exported[] => {
      const symbol = resolveAlias(checker, exported);
      const declaration = symbol.valueDeclaration;
      const isTypeOnly = exported.declarations?.some(ts.isTypeOnlyExportDeclaration);
      if (declaration?.getSourceFile() !== file || isTypeOnly || seen.has(symbol)) return [];
      // What a component's instance script exports is a prop, or a member of its instances.
      if (regionOf(declaration)?.kind === 'instance') return [];
      seen.add(symbol);
      return [
        {
          of: {
            from,
            name,
            local:
              name === 'default'
                ? (declaredName(declaration) ?? identifierFor(from))
                : isBindable(name)
                  ? name
                  : `_${name.replace(/\W/g, '')}`,
          },
          symbol,
          declaration,
        },
      ];
    })
    .sort((a, b) => a.declaration.pos - b.declaration.pos);
}

function declaredName(declaration: ts.Declaration): string | undefined {
  if (isAssignment(declaration) || ts.isPropertyAccessExpression(declaration)) return undefined;
  const name = ts.getNameOfDeclaration(declaration);
  return name && ts.isIdentifier(name) ? name.text : undefined;
}

export function isHidden(member: ts.Symbol): boolean {
  if (/^(_|#)/.test(member.name)) return true;
  const secret = ts.ModifierFlags.Private | ts.ModifierFlags.Protected;
  return member.declarations?.some((node) => (ts.getCombinedModifierFlags(node) & secret) !== 0) ?? false;
}

export function isFromLibrary(symbol: ts.Symbol | undefined): boolean {
  return (
    symbol?.declarations?.some((declaration) => declaration.getSourceFile().fileName.includes('/node_modules/')) ??
    false
  );
}
