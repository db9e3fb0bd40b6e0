// Only the skeleton mocks modules. A text's own module mocks become uses of those, where the boundary has them.
import { ts } from 'ts-morph';
import type { MockTarget } from '../../../shared/facts.ts';
import { isFunctionNode, unwrap, walk } from '../../../shared/syntax/nodes.ts';
import { methodCallOf } from '../../emit/dialect.ts';
import type { Skeleton } from '../../emit/skeleton.ts';
import { callIn } from './extract.ts';
import type { WrittenImports } from './imports.ts';
import { isReference, replacing } from './names.ts';

const MODULE_MOCK = /^((vi|jest)\.(mock|doMock|unstable_mockModule)|mock\.module)$/;

export interface WrittenMocks {
  /** The skeleton's mock for each expression by which the text refers to one. */
  aliases: Map<string, string>;
  /** Statements that give those mocks the behaviour that the text's factories gave them. */
  setUp: string[];
  /** The modules that the text mocks and that stay real. */
  dropped: string[];
}

/** `isSame` says whether a specifier of the text names a mock target's module. */
export function mocksIn(
  file: ts.SourceFile,
  imports: WrittenImports,
  skeleton: Pick<Skeleton, 'mockTargets' | 'translate'>,
  isSame: (specifier: string, target: MockTarget) => boolean,
): WrittenMocks {
  const mocks: WrittenMocks = { aliases: new Map(), setUp: [], dropped: [] };
  const targets = skeleton.mockTargets.filter(({ inert }) => !inert);
  for (const target of targets) {
    mocks.aliases.set(skeleton.translate(target.name), target.name);
    if (!target.module) mocks.aliases.set(`vi.mocked(${target.path.join('.')})`, target.name);
    for (const [local, { specifier, name }] of imports) {
      const isWhole = name === '*' || (name === 'default' && target.path[0] !== name);
      if (!isSame(specifier, target) || !(isWhole || target.path[0] === name)) continue;
      const path = target.path.slice(isWhole && target.path[0] !== 'default' ? 0 : 1);
      mocks.aliases.set([local, ...path].join('.'), target.name);
    }
  }

  for (const { specifier, factory } of moduleMocksIn(file)) {
    if (!skeleton.mockTargets.some((target) => isSame(specifier, target))) mocks.dropped.push(specifier);
    for (const target of targets.filter((each) => isSame(specifier, each))) {
      let value = factory && memberOf(factory, target.path.at(-1)!);
      if (value && (ts.isIdentifier(value) || ts.isPropertyAccessExpression(value))) {
        mocks.aliases.set(value.getText(), target.name);
        value = initialValueOf(value, file);
      }
      const behaviour = value && behaviourOf(value);
      if (behaviour) mocks.setUp.push(`${target.name}${behaviour};`);
    }
  }
  return mocks;
}

export function moduleMocksIn(file: ts.SourceFile): { specifier: string; factory?: ts.Expression }[] {
  return file.statements.flatMap((statement) => {
    const call = callIn(statement);
    const [specifier, factory] = call && MODULE_MOCK.test(call.expression.getText()) ? call.arguments : [];
    return specifier && ts.isStringLiteralLike(specifier) ? [{ specifier: specifier.text, factory }] : [];
  });
}

export function withMockNames(path: string, code: string, { aliases }: WrittenMocks): string {
  return replacing(path, code, (node) => {
    if (
      !isReference(node) &&
      !ts.isPropertyAccessExpression(node) &&
      !ts.isCallExpression(node) &&
      !ts.isParenthesizedExpression(node)
    )
      return undefined;
    const call = methodCallOf(node);
    const inner = call?.method === 'mocked' && call.args[0] ? call.args[0] : unwrap(node);
    return aliases.get(node.getText()) ?? aliases.get(inner.getText());
  });
}

function memberOf(scope: ts.Node, key: string): ts.Expression | undefined {
  let found: ts.Expression | undefined;
  walk(scope, (node) => {
    if (ts.isShorthandPropertyAssignment(node) && node.name.text === key) found ??= node.name;
    if ((ts.isPropertyAssignment(node) || ts.isPropertyDeclaration(node)) && node.name.getText() === key)
      found ??= node.initializer;
  });
  return found && unwrap(found);
}

/** What a variable, or a member of what `vi.hoisted` gave, starts as. */
function initialValueOf(
  reference: ts.Identifier | ts.PropertyAccessExpression,
  file: ts.SourceFile,
): ts.Expression | undefined {
  const key = ts.isIdentifier(reference) ? reference.text : reference.name.text;
  for (const { declarationList } of file.statements.filter(ts.isVariableStatement))
    for (const { name, initializer } of declarationList.declarations) {
      const [hoisted] =
        initializer && methodCallOf(initializer)?.method === 'hoisted'
          ? (initializer as ts.CallExpression).arguments
          : [];
      if (name.getText() === key)
        return hoisted && ts.isArrowFunction(hoisted) ? (hoisted.body as ts.Expression) : initializer;
      const member = hoisted && memberOf(hoisted, key);
      if (member) return member;
    }
  return undefined;
}

/** The calls, such as `.mockReturnValue(1)`, that make a mock behave as this function or mock does. */
function behaviourOf(value: ts.Expression): string {
  if (isFunctionNode(value)) return `.mockImplementation(${value.getText()})`;
  const call = methodCallOf(value);
  if (!call) return '';
  const args = call.args.map((each) => each.getText()).join(', ');
  if (call.method === 'fn') return args && `.mockImplementation(${args})`;
  return call.method.startsWith('mock') ? `${behaviourOf(call.owner)}.${call.method}(${args})` : '';
}
