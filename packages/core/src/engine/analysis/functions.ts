import { ts } from 'ts-morph';
import type { FunctionFacts, Shape } from '../../shared/facts.ts';
import type { ModulePlan } from '../../shared/mutation-plan.ts';
import { hasIgnoreComment } from '../../shared/syntax/ignore.ts';
import { importedNames } from '../../shared/syntax/names.ts';
import {
  functionName,
  hasModifier,
  isFunctionNode,
  lineOf,
  walk,
  type FunctionNode,
} from '../../shared/syntax/nodes.ts';
import type { Use } from '../boundary/uses.ts';
import { isCommonJs } from './exports.ts';
import type { FoundSubject } from './subjects.ts';

export interface FunctionContext {
  checker: ts.TypeChecker;
  file: ts.SourceFile;
  plan: ModulePlan;
  shapes: Shape[];
  effectsOf(node: ts.Node): Use[];
  isMockable(use: Use): boolean;
}

type StrategyChoice = Pick<FunctionFacts, 'strategy' | 'advice'>;

export function functionNodesOf(file: ts.SourceFile, plan: ModulePlan): FunctionNode[] {
  const byStart = new Map<number, FunctionNode>();
  walk(file, (node) => void (isFunctionNode(node) && byStart.set(node.getStart(), node)));
  return plan.functions.map(({ start }) => byStart.get(start)!);
}

export function nameOf({ titles, use }: FoundSubject['subject']): string {
  return use === 'set' ? `${titles.join('.')} (setter)` : titles.join('.');
}

/** How to test a subject, or why not to. */
export function strategyFor(
  { subject, declaration, isIgnored }: FoundSubject,
  { shapes, effectsOf, isMockable }: FunctionContext,
): StrategyChoice {
  if (isIgnored)
    return { strategy: 'skip', advice: 'It has a testwright-ignore comment. Remove the comment to get tests.' };
  const effects = effectsOf(declaration);
  const stuck = effects.find((use) => !isMockable(use));
  if (stuck) {
    const advice = `It can reach ${stuck.label} in a way that no mock can replace under the project's test runner. Pass that dependency in as a parameter.`;
    return { strategy: 'refactor first', advice };
  }
  const receiver = subject.receiver === undefined ? undefined : shapes[subject.receiver];
  if (receiver?.kind === 'object' && receiver.producers.length === 0) {
    return {
      strategy: 'refactor first',
      advice: `No export constructs a ${subject.titles[0]}. Export a concrete subclass, or a factory with that return type.`,
    };
  }
  const isCollaborator = (shape: Shape | undefined): boolean =>
    shape?.kind === 'partial' ||
    (shape?.kind === 'object' &&
      shape.producers.length === 0 &&
      shape.fields.some((field) => isCallable(shapes[field.shape]) && !field.isOptional));
  const signatures = [
    ...subject.signatures,
    ...(receiver?.kind === 'object' ? receiver.producers.flatMap(({ signature }) => signature ?? []) : []),
  ];
  const isInjected = signatures.some(({ parameters }) => parameters.some(({ shape }) => isCollaborator(shapes[shape])));
  return { strategy: effects.length > 0 || isInjected ? 'with mocks' : 'direct' };
}

function isCallable(shape: Shape | undefined): boolean {
  return shape?.kind === 'object' && shape.calls.length > 0;
}

/** Facts on each subject that is code, and on each named function that only its module can call. */
export function describeFunctions(found: FoundSubject[], context: FunctionContext): FunctionFacts[] {
  const { checker, file, plan } = context;
  const nodes = functionNodesOf(file, plan);
  const imports = importedNames(file);

  function describe(
    name: string,
    fn: number,
    declaration: ts.Node,
    signature: ts.Signature | undefined,
    verdict: StrategyChoice,
  ): FunctionFacts {
    const node = nodes[fn];
    const used = new Set<string>();
    walk(declaration, (inner) => {
      if (ts.isIdentifier(inner) && imports.has(inner.text)) used.add(inner.text);
      return !ts.isTypeNode(inner);
    });
    const print = (type: ts.Type): string => checker.typeToString(type);
    return {
      name,
      line: lineOf(file, declaration.getStart()),
      fn,
      parameters:
        signature?.parameters.map((symbol) => ({
          name: symbol.name.startsWith('__') ? 'options' : symbol.name,
          type: print(checker.getTypeOfSymbol(symbol)),
        })) ?? [],
      returns: signature ? print(signature.getReturnType()) : 'unknown',
      isAsync: node !== undefined && hasModifier(node, ts.SyntaxKind.AsyncKeyword),
      isGenerator: node?.asteriskToken !== undefined,
      doc: ts.displayPartsToString(signature?.getDocumentationComment(checker)) || undefined,
      dependencies: [...used].map((local) => ({
        name: local,
        from: imports.get(local)!.specifier,
        isMockable: context
          .effectsOf(declaration)
          .every((use) => use.module?.local !== local || context.isMockable(use)),
      })),
      effects: [...new Set(context.effectsOf(declaration).map(({ label }) => label))],
      ...verdict,
    };
  }

  const code = found.filter(({ subject }) => subject.fn >= 0 || subject.use === 'call');
  const exposed = code.map((each) =>
    describe(nameOf(each.subject), each.subject.fn, each.declaration, each.signature, strategyFor(each, context)),
  );
  const taken = new Set(code.map(({ subject }) => subject.fn));
  const isWrapper = (fn: number): boolean =>
    isCommonJs(file) && plan.functions[fn]!.name === undefined && plan.functions[fn]!.parent === -1;
  const internal = plan.functions
    .filter(({ id, name, parent }) => name !== undefined && !taken.has(id) && (parent === -1 || isWrapper(parent)))
    .map(({ id }) => {
      const node = nodes[id]!;
      const owner = ts.isClassLike(node.parent) ? `${node.parent.name?.text ?? 'class'}.` : '';
      return describe(
        owner + functionName(node)!,
        id,
        node,
        checker.getSignatureFromDeclaration(node),
        internalStrategy(node, found.length > 0 || isCommonJs(file)),
      );
    });
  return [...exposed, ...internal].sort((a, b) => a.line - b.line);
}

function internalStrategy(node: FunctionNode, hasCallers: boolean): StrategyChoice {
  if (ts.findAncestor(node, hasIgnoreComment))
    return { strategy: 'skip', advice: 'It has a testwright-ignore comment. Remove the comment to get tests.' };
  return hasCallers
    ? { strategy: 'through callers' }
    : { strategy: 'refactor first', advice: 'The file exports nothing that could call it. Export it.' };
}
