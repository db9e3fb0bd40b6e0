import { ts } from 'ts-morph';
import type { ModulePlan, Mutant } from '../../../shared/mutation-plan.ts';
import { hasIgnoreComment, isIgnoredFile } from '../../../shared/syntax/ignore.ts';
import {
  functionName,
  hasModifier,
  isAccess,
  isFunctionNode,
  unwrap,
  walk,
  type FunctionNode,
} from '../../../shared/syntax/nodes.ts';
import { guardsThrow, isAtom } from './conditions.ts';
import { tableWordsAt } from './lookups.ts';
import { OPERATORS } from './operators/index.ts';
import type { Edit } from './operators/operator.ts';
import { describeComparison, describeCondition, isAboutInput } from './phrases.ts';
import { isCompiledCall, verbatimIn } from './verbatim.ts';

/** Both copies of a mutated expression are kept, so this bounds the growth of long operator chains. */
const MAX_COPY_LENGTH = 4000;
const MAX_WORDS = 80;

/** What to insert at one node. */
export interface Site {
  mutants: { mutant: Mutant; via: Edit['via'] }[];
  branch?: number;
  fn?: number;
}

export interface Survey {
  plan: ModulePlan;
  sites: Map<ts.Node, Site>;
}

/** Code that never runs, or that must stay a constant expression. */
export function isInert(node: ts.Node): boolean {
  return (
    (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node) && !ts.isToken(node)) ||
    ts.isInterfaceDeclaration(node) ||
    ts.isTypeAliasDeclaration(node) ||
    ts.isEnumDeclaration(node) ||
    ts.isImportDeclaration(node) ||
    ts.isImportEqualsDeclaration(node) ||
    ts.isExportDeclaration(node) ||
    ts.isDecorator(node) ||
    hasModifier(node, ts.SyntaxKind.DeclareKeyword) ||
    (ts.isIfStatement(node) && node.expression.getText() === 'import.meta.vitest')
  );
}

/** Numbers the functions, branches and mutants of a file. */
export function survey(file: ts.SourceFile): Survey {
  const plan: ModulePlan = { mutants: [], branches: [], functions: [] };
  const sites = new Map<ts.Node, Site>();
  const { compiled, serialised } = verbatimIn(file);
  const siteAt = (node: ts.Node): Site => sites.get(node) ?? sites.set(node, { mutants: [] }).get(node)!;

  function addMutants(node: ts.Node, fn: number, branch: number | undefined): void {
    for (const operator of OPERATORS) {
      for (const { via, ...edit } of operator.propose(node)) {
        const host = via ? node : switchHost(node);
        if (isCompiledCall(host)) continue;
        if (host.getWidth() - (edit.end - edit.start) + edit.replacement.length > MAX_COPY_LENGTH && !via) continue;
        const mutant = {
          id: plan.mutants.length,
          operator: operator.name,
          ...edit,
          fn,
          branch,
          words: tableWordsAt(node),
        };
        plan.mutants.push(mutant);
        siteAt(host).mutants.push({ mutant, via });
      }
    }
  }

  /** Its functions are listed, but hold no probe, so they have no mutant or branch. */
  function visitSerialised(node: ts.Node, fn: number): void {
    if (isInert(node)) return;
    const inner = isFunctionNode(node) ? addFunction(node, fn, true) : fn;
    ts.forEachChild(node, (child) => visitSerialised(child, inner));
  }

  function addFunction(node: FunctionNode, parent: number, isSerialised?: true): number {
    const id = plan.functions.length;
    const span = { id, name: functionName(node), start: node.getStart(), end: node.end };
    plan.functions.push({ ...span, parent, words: wordsIn(node.body), ...(isSerialised && { isSerialised }) });
    return (siteAt(node).fn = id);
  }

  function visit(node: ts.Node, fn: number, guard: number | undefined, ignored: boolean): void {
    if (isInert(node) || compiled.has(node)) return;
    if (serialised.has(node)) return visitSerialised(node, fn);
    ignored ||=
      (ts.isStatement(node) || ts.isClassElement(node) || ts.isObjectLiteralElement(node)) && hasIgnoreComment(node);
    if (isFunctionNode(node)) fn = addFunction(node, fn);
    const isWrapper = ts.isExpression(node) && unwrap(node) !== node;
    const phrases = ts.isCaseClause(node)
      ? describeComparison('===', node.parent.parent.expression, node.expression)
      : !isWrapper && isAtom(node) && describeCondition(node as ts.Expression);
    if (phrases) {
      guard = siteAt(node).branch = plan.branches.length;
      const tested = ts.isCaseClause(node) ? node.parent.parent.expression : node;
      plan.branches.push({
        id: guard,
        fn,
        ...phrases,
        isAboutInput: isAboutInput(tested),
        guardsThrow: guardsThrow(node),
        words: wordsIn(tested),
      });
    }
    if (!ignored && !isWrapper) addMutants(node, fn, guard);
    const condition = ts.isIfStatement(node) ? node.expression : ts.isConditionalExpression(node) && node.condition;
    ts.forEachChild(node, (child) => {
      const firstBranch = plan.branches.length;
      visit(child, fn, guard, ignored);
      if (child === condition && plan.branches.length > firstBranch) guard = plan.branches.length - 1;
    });
  }

  visit(file, -1, undefined, isIgnoredFile(file));
  return { plan, sites };
}

function wordsIn(node: ts.Node): string[] {
  const words = new Set<string>();
  walk(node, (inner) => {
    if (ts.isMemberName(inner)) words.add(inner.text);
    return !ts.isTypeNode(inner) && words.size < MAX_WORDS;
  });
  return [...words];
}

/** The nearest expression that can become `a ? b : c` without losing its `this` or cutting an optional chain. */
function switchHost(node: ts.Node): ts.Node {
  const { parent } = node;
  const isHead =
    (isAccess(parent) || ts.isCallExpression(parent) || ts.isNonNullExpression(parent)) && parent.expression === node;
  const isCallee = isHead && isAccess(node) && !isAccess(parent);
  const isBound = isCallee || (isHead && ts.isOptionalChain(node)) || ts.isDeleteExpression(parent);
  return isBound || ts.isTaggedTemplateExpression(parent) ? switchHost(parent) : node;
}
