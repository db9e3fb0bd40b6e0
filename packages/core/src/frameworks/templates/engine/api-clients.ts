// A project's own client for its API is mocked in place of `fetch`, since its types and callers show what it replies.
import { ts } from 'ts-morph';
import { isFromLibrary } from '../../../engine/analysis/exports.ts';
import type { Replacements } from '../../../engine/analysis/replacements.ts';
import { constant, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import { blank } from '../../../engine/analysis/usage-reader.ts';
import type { MockTarget } from '../../../shared/facts.ts';
import type { ShapeId } from '../../../shared/field.ts';
import { isInEpilogue } from '../../../shared/syntax/components.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import { hasModifier, walk } from '../../../shared/syntax/nodes.ts';
import { ComponentUsage } from './usage.ts';

const SENDS_REQUESTS = /(?<![.\w])\$?fetch\(|\bfrom ['"](axios|ky|ofetch|wretch|superagent)['"]/;

/** The mentions of one function of a client. */
interface ClientUse {
  module: ts.SourceFile;
  specifier: string;
  /** From the module to the function. */
  path: string[];
  name: string;
  signature: ts.Signature;
  references: ts.Node[];
}

/** Mocks for the calls that `files` make into a module of the project that sends requests. The first is the source. */
export function apiClientMocks(table: ShapeTable, files: ts.SourceFile[]): Replacements {
  const callers = files.filter((file, at) => at === 0 || !SENDS_REQUESTS.test(file.text));
  const found = new Map<string, ClientUse>();
  for (const use of callers.flatMap((file) => usesIn(table.checker, file, files[0]!))) {
    const key = `${use.module.fileName} ${use.path.join('.')}`;
    found.set(key, { ...use, references: [...(found.get(key)?.references ?? []), ...use.references] });
  }
  const uses = [...found.values()];
  const taken = new Set<string>();
  const targets = uses.map((use): MockTarget => {
    const first = uses.find(({ module }) => module === use.module)!;
    const name = taken.has(use.name) ? use.path.reduce((all, key) => all + capitalised(key)) : use.name;
    taken.add(name);
    return {
      name: `${name}Mock`,
      module: { specifier: first.specifier, via: 'import', needsOriginal: true },
      path: use.path,
      shape: table.add({
        kind: 'object',
        fields: [],
        calls: [{ parameters: [], returns: replyOf(table, use) }],
        producers: [],
      }),
    };
  });
  const homes = uses.map(({ signature }) => signature.declaration!.getSourceFile());
  return { targets, unloaded: new Set(homes) };
}

function capitalised(name: string): string {
  return name[0]!.toUpperCase() + name.slice(1);
}

function usesIn(checker: ts.TypeChecker, file: ts.SourceFile, source: ts.SourceFile): ClientUse[] {
  const imports = importedNames(file);
  const modules = new Map(
    file.statements
      .filter(ts.isImportDeclaration)
      .map(({ moduleSpecifier }) => [
        (moduleSpecifier as ts.StringLiteral).text,
        checker.getSymbolAtLocation(moduleSpecifier)?.valueDeclaration,
      ]),
  );
  const uses: ClientUse[] = [];
  walk(file, (node) => {
    if (ts.isImportDeclaration(node) || ts.isTypeNode(node) || (node !== file && isInEpilogue(node))) return false;
    const origin =
      ts.isIdentifier(node) && (node.parent as ts.NamedDeclaration).name !== node && imports.get(node.text);
    const module = origin && modules.get(origin.specifier);
    if (!module || !ts.isSourceFile(module) || module.isDeclarationFile || module === source) return true;
    const path = origin.name === '*' ? [] : [origin.name];
    let reference: ts.Node = node;
    const signatureAt = (): ts.Signature | undefined => checker.getTypeAtLocation(reference).getCallSignatures()[0];
    while (!signatureAt() && ts.isPropertyAccessExpression(reference.parent)) {
      path.push(reference.parent.name.text);
      reference = reference.parent;
    }
    const signature = signatureAt();
    const declaration = signature?.declaration;
    const home = declaration?.getSourceFile();
    if (!declaration || !home || home === source || home.isDeclarationFile || !SENDS_REQUESTS.test(home.text))
      return true;
    // A mock takes the place of a whole object, but a module's other functions stay real.
    const isAsync =
      hasModifier(declaration, ts.SyntaxKind.AsyncKeyword) || signature.getReturnType().getProperty('then');
    if (path.length === 1 && (!isAsync || /^use[A-Z]/.test(node.text))) return true;
    const member = path.at(-1)!;
    const isVerb = reference !== node && /^(get|post|put|patch|del|delete|default)$/.test(member);
    uses.push({
      module,
      specifier: origin.specifier.startsWith('.') ? module.fileName : origin.specifier,
      path,
      name: reference === node ? node.text : isVerb ? node.text + capitalised(member) : member,
      signature,
      references: [reference],
    });
    return true;
  });
  return uses;
}

function replyOf(table: ShapeTable, { signature, references }: ClientUse): ShapeId {
  const { checker } = table;
  const declared = signature.getReturnType();
  const type = checker.getAwaitedType(declared) ?? declared;
  // Of a response, callers take only what it carries.
  const data = type.getProperties().some(isFromLibrary) ? type.getProperty('data') : undefined;
  const carried = data ? checker.getTypeOfSymbol(data) : type;
  const reader = new ComponentUsage(table);
  const usage = blank();
  for (const reference of references) reader.read(reference, usage, 0);
  const isOpen = carried.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown);
  const typed = (): ShapeId => (data ? record(table, [{ name: 'data', shape: table.of(carried) }]) : table.of(type));
  const reply = !isOpen ? typed() : usage.result?.isTaken ? reader.replyFor(usage.result) : constant(table, undefined);
  return type === declared && !isOpen ? reply : table.add({ kind: 'builtin', name: 'Promise', arguments: [reply] });
}
