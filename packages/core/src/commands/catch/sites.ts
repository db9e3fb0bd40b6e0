import { ts } from 'ts-morph';
import { isInert } from '../../engine/mutation/instrument/survey.ts';
import { isScript } from '../../shared/component-files.ts';
import { componentOf, isInEpilogue, regionOf } from '../../shared/syntax/components.ts';
import { isAccess, isFunctionNode, unwrap } from '../../shared/syntax/nodes.ts';

const { SyntaxKind } = ts;
const SHORT_CIRCUITS = [SyntaxKind.AmpersandAmpersandToken, SyntaxKind.BarBarToken, SyntaxKind.QuestionQuestionToken];

/** Code that runs as one: a statement, the head of a function, or an operand that its statement may skip. */
export interface Site {
  node: ts.Node;
  /** Its syntax tree as text, with where it stands, and without its types and the sites within it. */
  code: string;
  /** The names in that code. */
  words: Set<string>;
  /** It runs when the module loads, so calls can only show its effects. */
  isAtLoad: boolean;
}

/** In source order. */
export function sitesOf(file: ts.SourceFile): Site[] {
  const sites: Site[] = [];
  function visit(node: ts.Node, outer: Site | undefined, place: string): void {
    if (isType(node) || (componentOf(file) && isInEpilogue(node))) return;
    const isAtLoad = !isFunctionNode(node) && (outer?.isAtLoad ?? isModuleLevel(node));
    const isOwn = isSite(node, outer) && (!outer || !isAtLoad);
    const site = isOwn ? { node, code: place, words: new Set<string>(), isAtLoad } : outer;
    if (isOwn) sites.push(site!);
    const { text, operator, token } = node as { text?: string; operator?: number; token?: number };
    const isTelling = site && !ts.isBlock(node) && unwrap(node as ts.Expression) === node;
    if (isTelling)
      site.code += `(${[node.kind, node.flags & ts.NodeFlags.BlockScoped, operator ?? token, text].join()}`;
    if (ts.isMemberName(node)) site?.words.add(node.text);
    ts.forEachChild(node, (child) => visit(child, site, place + placeIn(node, child)));
    if (isTelling) site.code += ')';
  }
  ts.forEachChild(file, (node) => visit(node, undefined, ''));
  return sites;
}

/** Whether a probe can wrap it. In a template, a bare name may be a handler or the target of a binding. */
export function isTraceable({ node, isAtLoad }: Site): boolean {
  return !isAtLoad && !(isInTemplate(node) && (ts.isIdentifier(node) || isAccess(node)) && isWholeRegion(node));
}

function isSite(node: ts.Node, outer: Site | undefined): boolean {
  const { parent } = node;
  if (isFunctionNode(node)) return true;
  if (componentOf(node.getSourceFile()) && !outer) {
    const region = regionOf(node);
    if (!region || node.getStart() < region.start) return false;
    if (!isScript(region)) return true;
  }
  if (ts.isStatement(node)) {
    const isDirective = ts.isExpressionStatement(node) && ts.isStringLiteral(node.expression);
    return !ts.isBlock(node) && !ts.isEmptyStatement(node) && !ts.isLabeledStatement(parent) && !isDirective;
  }
  if (ts.isConditionalExpression(parent)) return node === parent.whenTrue || node === parent.whenFalse;
  if (ts.isBinaryExpression(parent)) return node === parent.right && SHORT_CIRCUITS.includes(parent.operatorToken.kind);
  return ts.isParameter(parent) && node === parent.initializer;
}

/** What decides whether `child` runs, so that code which moves into another branch counts as changed. */
function placeIn(parent: ts.Node, child: ts.Node): string {
  if (ts.isIfStatement(parent)) return child === parent.elseStatement ? 'else ' : 'if ';
  if (ts.isConditionalExpression(parent)) return child === parent.whenFalse ? 'else ' : 'if ';
  if (ts.isCaseClause(parent)) return `case ${parent.expression.getText().replace(/['"\s]/g, '')} `;
  if (ts.isTryStatement(parent)) return child === parent.tryBlock ? 'try ' : `${child.kind} `;
  return ts.isIterationStatement(parent, false) ? 'loop ' : '';
}

function isType(node: ts.Node): boolean {
  if (ts.isImportDeclaration(node)) return node.importClause?.isTypeOnly === true;
  if (ts.isExportDeclaration(node)) return node.isTypeOnly;
  if (ts.isEnumDeclaration(node) || ts.isDecorator(node) || ts.isImportEqualsDeclaration(node)) return false;
  const isOverload = ts.isFunctionDeclaration(node) && !node.body;
  return (
    isInert(node) ||
    isOverload ||
    ts.isTypeParameterDeclaration(node) ||
    (node.parent as { type?: ts.Node }).type === node
  );
}

/** A component's other code runs for each instance. */
function isModuleLevel(node: ts.Node): boolean {
  return !componentOf(node.getSourceFile()) || regionOf(node)?.kind === 'module' || isInert(node);
}

function isInTemplate(node: ts.Node): boolean {
  const region = regionOf(node);
  return region !== undefined && !isScript(region);
}

function isWholeRegion(node: ts.Node): boolean {
  const { start, end } = regionOf(node)!;
  return node.getSourceFile().text.slice(start, end).trim() === node.getText();
}
