import { ts } from 'ts-morph';
import { isFromLibrary, resolveAlias } from '../../../engine/analysis/exports.ts';
import { accessedKey, isAccess, walk } from '../../../shared/syntax/nodes.ts';

/** A use, as a value, of something that is imported or that a file declares at its top level. */
export interface Mention {
  /** The name, with the member that it takes if it is a namespace. */
  node: ts.Expression;
  name: string;
  /** The project's own code behind it. */
  target?: ts.Node;
  /** Absent within one file. */
  from?: ImportedFrom;
}

export interface ImportedFrom {
  specifier: string;
  /** Absent for a package. */
  file?: ts.SourceFile;
  /** `default`, or the exported name. */
  exported: string;
}

const mentionsByNode = new WeakMap<ts.Node, { checker: ts.TypeChecker; mentions: Mention[] }>();

export function mentionsIn(checker: ts.TypeChecker, code: ts.Node): Mention[] {
  const known = mentionsByNode.get(code);
  if (known?.checker === checker) return known.mentions;
  const mentions: Mention[] = [];
  walk(code, (node) => {
    const isType = ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node);
    if (isType || ts.isImportDeclaration(node) || ts.isExportDeclaration(node) || ts.isJsxClosingElement(node))
      return false;
    const mention = ts.isIdentifier(node) && mentionOf(checker, node);
    if (mention) mentions.push(mention);
    return true;
  });
  mentionsByNode.set(code, { checker, mentions });
  return mentions;
}

/** All that some code mentions, through any number of declarations. It does not look behind what `stopsAt` accepts. */
export function reachOf(
  checker: ts.TypeChecker,
  roots: ts.Node[],
  stopsAt: (mention: Mention) => boolean = () => false,
): Mention[] {
  const seen = new Set(roots);
  const reached: Mention[] = [];
  for (const code of seen) {
    for (const mention of mentionsIn(checker, code)) {
      reached.push(mention);
      if (mention.target && !stopsAt(mention)) seen.add(mention.target);
    }
  }
  return reached;
}

/** The specifier of the package that it comes from. */
export function packageOf({ from }: Mention): string {
  return from && !from.file ? from.specifier : '';
}

export function callOn({ node }: Pick<Mention, 'node'>): ts.CallExpression | undefined {
  return ts.isCallExpression(node.parent) && node.parent.expression === node ? node.parent : undefined;
}

/** The element whose tag it is, or is the start of. */
export function elementOf({ node }: Mention): ts.JsxOpeningLikeElement | undefined {
  const tag = ts.isPropertyAccessExpression(node.parent) ? node.parent : node;
  return ts.isJsxOpeningLikeElement(tag.parent) && tag.parent.tagName === tag ? tag.parent : undefined;
}

/** The statement or variable at a file's top level that a symbol is, or is destructured from. */
export function topLevelOf({ valueDeclaration }: ts.Symbol): ts.Node | undefined {
  let node: ts.Node | undefined = valueDeclaration;
  while (node && ts.isBindingElement(node)) node = node.parent.parent;
  if (!node || ts.isSourceFile(node) || !isOwn(node.getSourceFile())) return undefined;
  const statement = ts.isVariableDeclaration(node) ? node.parent.parent : node;
  return ts.isSourceFile(statement.parent) ? node : undefined;
}

export function isOwn(file: ts.SourceFile): boolean {
  return !file.isDeclarationFile && !file.fileName.includes('/node_modules/');
}

export function fileOf(checker: ts.TypeChecker, specifier: ts.Expression): ts.SourceFile | undefined {
  const file = checker.getSymbolAtLocation(specifier)?.valueDeclaration;
  return file && ts.isSourceFile(file) && isOwn(file) ? file : undefined;
}

function mentionOf(checker: ts.TypeChecker, name: ts.Identifier): Mention | undefined {
  const { parent } = name;
  const isShorthand = ts.isShorthandPropertyAssignment(parent);
  if (!isShorthand && (parent as ts.NamedDeclaration).name === name) return undefined;
  const symbol = isShorthand ? checker.getShorthandAssignmentValueSymbol(parent) : checker.getSymbolAtLocation(name);
  if (!symbol) return undefined;
  const [binding] = symbol.declarations ?? [];
  const statement = binding && symbol.flags & ts.SymbolFlags.Alias && ts.findAncestor(binding, ts.isImportDeclaration);
  if (!statement) {
    const target = isFromLibrary(symbol) ? undefined : topLevelOf(symbol);
    return target && { node: name, name: name.text, target };
  }
  const member = ts.isNamespaceImport(binding) && isAccess(parent) ? parent : undefined;
  const exported = ts.isImportSpecifier(binding)
    ? (binding.propertyName ?? binding.name).text
    : ts.isNamespaceImport(binding)
      ? ((member && accessedKey(member)) ?? '*')
      : 'default';
  const resolved = resolveAlias(checker, (member && checker.getSymbolAtLocation(member)) ?? symbol);
  const { moduleSpecifier } = statement;
  const file = fileOf(checker, moduleSpecifier);
  // `export default slice.reducer` stands for a member that a library declares.
  const assignment = exported === 'default' ? file?.statements.find(ts.isExportAssignment) : undefined;
  return {
    node: member ?? name,
    name: exported === 'default' ? name.text : exported,
    target: topLevelOf(resolved) ?? assignment,
    from: { specifier: (moduleSpecifier as ts.StringLiteral).text, file, exported },
  };
}
