import type MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { printString } from '../../shared/print/literals.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import type { Format } from './formatter.ts';
import { lineEndingOf } from './test-file.ts';

/** One name to import. With no `local`, the module is loaded only for its effect. */
export interface ImportLine {
  specifier: string;
  name?: string;
  local?: string;
  isType?: boolean;
}

function clauseOf({ name, local }: ImportLine): string {
  return name === local ? local! : `${/^[\w$]+$/.test(name!) ? name : printString(name!)} as ${local}`;
}

function printRequires(specifier: string, lines: ImportLine[]): string[] {
  const call = `require(${printString(specifier)});`;
  const whole = lines.filter(({ name }) => name === 'default' || name === '*');
  const named = lines
    .filter((line) => !whole.includes(line))
    .map(({ name, local }) => (name === local ? local! : `${printString(name!)}: ${local}`))
    .sort((a, b) => a.localeCompare(b, 'en'));
  const targets = [...whole.map(({ local }) => local!), ...(named.length > 0 ? [`{ ${named.join(', ')} }`] : [])];
  return targets.length === 0 ? [call] : targets.map((target) => `const ${target} = ${call}`);
}

/** One statement per module, in the order in which they are first named. */
export function printImports(lines: ImportLine[], isCommonJs = false): string {
  return [...new Set(lines.map(({ specifier }) => specifier))]
    .flatMap((specifier) => {
      const all = lines.filter((line) => line.specifier === specifier);
      const own = all.filter((line) => line.local !== undefined && !line.isType);
      const typeNames = all
        .filter(({ isType }) => isType)
        .map(clauseOf)
        .sort((a, b) => a.localeCompare(b, 'en'));
      const types =
        typeNames.length > 0 ? [`import type { ${typeNames.join(', ')} } from ${printString(specifier)};`] : [];
      if (all.every(({ isType }) => isType)) return types;
      if (isCommonJs) return printRequires(specifier, own);
      const named = own
        .filter(({ name }) => name !== 'default' && name !== '*')
        .map(clauseOf)
        .sort((a, b) => a.localeCompare(b, 'en'));
      const parts = [
        ...own.filter(({ name }) => name === 'default').map(({ local }) => local!),
        ...(named.length > 0 ? [`{ ${named.join(', ')} }`] : []),
      ];
      const clauses = [
        ...own.filter(({ name }) => name === '*').map(({ local }) => `* as ${local}`),
        ...(parts.length > 0 ? [parts.join(', ')] : []),
      ];
      const values = clauses.map((clause) => `import ${clause} from ${printString(specifier)};`);
      return [...(values.length > 0 ? values : [`import ${printString(specifier)};`]), ...types];
    })
    .join('\n');
}

/** Adds names to the file's own import statements where it can, and returns those that need a new one. */
export function extendImports(file: ts.SourceFile, edited: MagicString, lines: ImportLine[]): ImportLine[] {
  const declarations = file.statements
    .filter(ts.isImportDeclaration)
    .filter((node) => !node.importClause || !ts.isTypeOnlyImportDeclaration(node.importClause));
  const placed = new Map<ts.NamedImports, string[]>();
  const rest = lines.filter((line) => {
    const same = declarations.filter(
      ({ moduleSpecifier }) => (moduleSpecifier as ts.StringLiteral).text === line.specifier,
    );
    if (line.local === undefined) return same.length === 0;
    const bindings = same
      .map(({ importClause }) => importClause?.namedBindings)
      .find((each) => each !== undefined && ts.isNamedImports(each));
    if (!bindings?.elements.length || line.isType || line.name === 'default' || line.name === '*') return true;
    placed.set(bindings, [...(placed.get(bindings) ?? []), clauseOf(line)]);
    return false;
  });
  const compare = (a: string, b: string): number => a.localeCompare(b, 'en');
  for (const [{ elements }, clauses] of placed) {
    const last = elements.at(-1)!;
    const gap = /\r?\n[ \t]*$/.exec(file.text.slice(last.pos, last.getStart()))?.[0] ?? ' ';
    for (const clause of clauses.sort(compare)) {
      // A sorted list stays sorted.
      const next = elements.find((element) => compare(element.getText(), clause) > 0);
      if (next) edited.appendLeft(next.getStart(), `${clause},${gap}`);
      else edited.appendLeft(last.end, `,${gap}${clause}`);
    }
  }
  return rest;
}

/** An import that gained or lost names may need wrapping anew. One that was not formatted before stays as it is. */
export async function withImportsFormatted(before: ts.SourceFile, text: string, format: Format): Promise<string> {
  const importsOf = (file: ts.SourceFile): ts.ImportDeclaration[] => file.statements.filter(ts.isImportDeclaration);
  const formatted = async (node: ts.Node): Promise<string> =>
    (await format(node.getText())).trimEnd().split(/\r?\n/).join(lineEndingOf(text));
  for (const now of importsOf(parse(before.fileName, text)).reverse()) {
    const earlier = importsOf(before).filter((old) => old.moduleSpecifier.getText() === now.moduleSpecifier.getText());
    if (earlier.length === 0 || earlier.some((old) => old.getText() === now.getText())) continue;
    if ((await formatted(earlier[0]!)) === earlier[0]!.getText())
      text = text.slice(0, now.getStart()) + (await formatted(now)) + text.slice(now.end);
  }
  return text;
}
