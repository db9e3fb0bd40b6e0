// For a rule that has no safe fix of its own, another way to write the same test. None may weaken what a test checks.
import { posix } from 'node:path';
import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { printString } from '../../shared/print/literals.ts';
import { contains, isFunctionNode, parse, walk, type FunctionNode } from '../../shared/syntax/nodes.ts';
import { aliased, type Alias } from '../emit/style.ts';
import type { LinterFinding } from './findings.ts';
import { changed, type NodeEdit, type Remedies, type Site } from './remedy.ts';

/** Of two that change the same code, the earlier goes first. */
const REMEDIES: Remedies = [
  [/^$/, withoutNullish],
  [/^(require-await|useAwait)$/, withoutIdleAsync],
  [/^(no-empty-function|noEmptyBlockStatements)$/, withBody],
  [/^no-unsafe-(assignment|argument|return)$/, withoutAny],
  [/^(no-non-null-assertion|noNonNullAssertion)$/, withoutNonNull],
  [/^non-nullable-type-assertion-style$/, widenedCast],
  [/^no-confusing-void-expression$/, withResultType],
  [/^(no-void|noVoid|no-new|no-unused-expressions|noUnusedExpressions)$/, asAssertion],
  [/^(no-floating-promises|noFloatingPromises)$/, ({ node }) => changed(statementOf(node), (code) => `void ${code}`)],
  [/^await-thenable$/, ({ node }) => changed(ts.findAncestor(node, ts.isAwaitExpression)?.expression, promised)],
  [/^valid-expect$/, awaitedTogether],
  [/^prefer-strict-equal$/, ({ node }) => (node.getText() === 'toEqual' ? [[node, 'toStrictEqual']] : undefined)],
  [/^prefer-expect-assertions$/, withAssertionCount],
  [/^(extensions|file-extension-in-import)$/, withOtherExtension],
  [/^(no-restricted-imports|noRestrictedImports|no-relative-(parent-imports|import-paths))$/, throughAlias],
];

/** `text` with a remedy for each finding that has one. Where two overlap, one is left for the next round. */
export function remedied(
  path: string,
  text: string,
  findings: LinterFinding[],
  aliases: Alias[],
  extra: Remedies = [],
): string {
  const file = parse(path, text);
  const edited = new MagicString(text);
  const made = new Map<ts.Node, string>();
  const overlaps = ([node]: NodeEdit): boolean =>
    [...made.keys()].some(({ pos, end }) => node.pos < end && pos < node.end);
  for (const [pattern, remedy] of [...extra, ...REMEDIES])
    for (const { rule = '', span, message } of findings) {
      if (!span || !pattern.test(rule.split('/').at(-1)!)) continue;
      const edits = remedy({ node: nodeAt(file, span), message, aliases }) ?? [];
      const fresh = edits.filter(([node, code]) => made.get(node) !== code);
      if (!fresh.some(overlaps)) for (const [node, code] of fresh) made.set(node, code);
    }
  for (const [node, code] of made) edited.update(code ? node.getStart() : node.pos, node.end, code);
  return edited.toString();
}

export function nodeAt(file: ts.SourceFile, { start, end }: NonNullable<LinterFinding['span']>): ts.Node {
  let found: ts.Node = file;
  walk(file, (node) => {
    const holds = node === file || (node.getStart() <= start && end <= node.end);
    if (holds) found = node;
    return holds;
  });
  return found;
}

/** A text that does not parse has no rule. A config for ES2019 or older knows neither `?.` nor `??`. */
function withoutNullish({ node }: Site): NodeEdit[] {
  const edits: NodeEdit[] = [];
  walk(node.getSourceFile(), (each) => {
    if (ts.isOptionalChain(each) && !ts.isNonNullExpression(each) && each.questionDotToken) {
      let chain: ts.Node = each;
      while (ts.isOptionalChain(chain.parent) && chain.parent.expression === chain) chain = chain.parent;
      const owner = each.expression.getText();
      if (contains(each.expression, ts.isCallExpression) || owner.includes('?.')) return true;
      const rest = chain.getText().slice(each.questionDotToken.end - chain.getStart());
      edits.push([chain, `(${owner} && ${owner}${ts.isPropertyAccessExpression(each) ? '.' : ''}${rest})`]);
      return false;
    }
    if (ts.isBinaryExpression(each) && each.operatorToken.kind === ts.SyntaxKind.QuestionQuestionToken)
      edits.push([each.operatorToken, '||']);
    return true;
  });
  return edits;
}

function promised(code: string): string {
  return `Promise.resolve(${code})`;
}

function statementOf(node: ts.Node): ts.ExpressionStatement | undefined {
  const statement = ts.findAncestor(node, (each) => ts.isStatement(each));
  return statement && ts.isExpressionStatement(statement) ? statement : undefined;
}

/** A finding about a function that is a property's value may point at the property. */
function functionAt(node: ts.Node): FunctionNode | undefined {
  const found = ts.findAncestor(node, (each) => isFunctionNode(each) || ts.isPropertyAssignment(each));
  const value = found && ts.isPropertyAssignment(found) ? found.initializer : found;
  return value && isFunctionNode(value) ? value : undefined;
}

function withoutIdleAsync({ node }: Site): NodeEdit[] | undefined {
  const owner = functionAt(node);
  if (!owner?.body) return undefined;
  const { body } = owner;
  const returning = (code: string): NodeEdit[] => [
    [
      owner,
      owner
        .getText()
        .slice(0, body.getStart() - owner.getStart())
        .replace(/^async\s*/, '') + code,
    ],
  ];
  if (!ts.isBlock(body))
    return returning(promised((ts.isParenthesizedExpression(body) ? body.expression : body).getText()));
  const [first] = body.statements;
  if (ts.isArrowFunction(owner) && first && ts.isThrowStatement(first))
    return returning(`Promise.reject(${first.expression.getText()})`);
  if (ts.isCallExpression(owner.parent) && /^(it|test)\b/.test(owner.parent.getText()))
    return returning(body.getText());
  const inner = body.getText().slice(1, -1);
  return contains(body, ts.isReturnStatement)
    ? [[body, `{ await Promise.resolve();\n${inner} }`]]
    : [[body, `{ ${inner.trimEnd()}\nawait Promise.resolve(); }`]];
}

function withBody({ node }: Site): NodeEdit[] | undefined {
  const owner = functionAt(node);
  if (!owner || !ts.isArrowFunction(owner) || !/^\{\s*\}$/.test(owner.body.getText())) return undefined;
  return changed(owner.body, () => (owner.modifiers ? '{ await Promise.resolve(); }' : 'undefined'));
}

/** Such as `expect.any(Date)`, which is typed `any`. */
function withoutAny({ node }: Site): NodeEdit[] | undefined {
  const isNamed = ts.isPropertyAssignment(node) || ts.isVariableDeclaration(node);
  const value = isNamed ? node.initializer : ts.isReturnStatement(node) ? node.expression : node;
  if (!value || !ts.isExpression(value)) return undefined;
  const isOnlyCompared =
    ts.isVariableDeclaration(node) ||
    ts.findAncestor(value.parent, ts.isCallExpression)?.getText().startsWith('expect');
  return changed(value, (code) => `(${code}) as ${isOnlyCompared ? 'unknown' : 'never'}`);
}

function withoutNonNull({ node }: Site): NodeEdit[] | undefined {
  const found = ts.findAncestor(node, ts.isNonNullExpression);
  if (!found) return undefined;
  const code = found.expression.getText();
  if (/^(screen|container|document)\b/.test(code)) return [[found, `(${code} as Element)`]];
  if (/^[\w$.]+$/.test(code)) return [[found, `(${code} as NonNullable<typeof ${code}>)`]];
  const { parent } = found;
  if (!('expression' in parent) || parent.expression !== found) return [[found, `(${code} as never)`]];
  return [[found, code + (ts.isPropertyAccessExpression(parent) ? '?' : '?.')]];
}

/** This rule wants `!`, which the strict preset forbids. Neither objects to a cast that also changes the type. */
function widenedCast({ node }: Site): NodeEdit[] | undefined {
  return changed(ts.findAncestor(node, ts.isAsExpression)?.type, (type) => `Readonly<${type}>`);
}

/** A test may assert that a function returns nothing, but the rule lets no result of type `void` be passed on. */
function withResultType({ node }: Site): NodeEdit[] | undefined {
  if (!ts.isCallExpression(node.parent) || node.parent.expression.getText() !== 'expect') return undefined;
  if (ts.isAwaitExpression(node)) return [[node.parent, `await expect(${node.expression.getText()}).resolves`]];
  if (!ts.isCallExpression(node)) return undefined;
  return changed(node.expression, (callee) => `(${callee} as (...args: unknown[]) => unknown)`);
}

/** A statement that is there only to run some code. */
function asAssertion({ node }: Site): NodeEdit[] | undefined {
  const whole = statementOf(node)?.expression;
  if (!whole) return undefined;
  const value = ts.isVoidExpression(whole) ? whole.expression : whole;
  return [[whole, ts.isCallExpression(value) ? value.getText() : `expect(() => ${value.getText()}).not.toThrow()`]];
}

/** An assertion on a rejection is made before the timers run, and awaited after. */
function awaitedTogether({ node }: Site): NodeEdit[] | undefined {
  const declaration = ts.findAncestor(node, ts.isVariableDeclaration);
  const statement = declaration?.parent.parent;
  if (!statement || !ts.isBlock(statement.parent)) return undefined;
  const { statements } = statement.parent;
  const [wait, end] = statements
    .slice(statements.indexOf(statement as ts.Statement) + 1)
    .map((each) => statementOf(each));
  const awaited = (each?: ts.ExpressionStatement): string | undefined =>
    each && ts.isAwaitExpression(each.expression) ? each.expression.expression.getText() : undefined;
  if (!awaited(wait) || awaited(end) !== declaration.name.getText()) return undefined;
  return [
    [statement, `await Promise.all([${declaration.initializer!.getText()}, ${awaited(wait)}]);`],
    [wait!, ''],
    [end!, ''],
  ];
}

function withAssertionCount({ node }: Site): NodeEdit[] | undefined {
  const body = functionAt(ts.findAncestor(node, ts.isCallExpression)?.arguments[1] ?? node)?.body;
  return body && ts.isBlock(body) ? changed(body, (code) => `{\nexpect.hasAssertions();\n${code.slice(1)}`) : undefined;
}

/** Changes the specifier of a project's module in the import or `require` that holds `node`. */
function withSpecifier(node: ts.Node, change: (specifier: string) => string | undefined): NodeEdit[] | undefined {
  const literal = ts.isImportDeclaration(node)
    ? node.moduleSpecifier
    : ts.isCallExpression(node)
      ? node.arguments[0]
      : node;
  const specifier = literal && ts.isStringLiteral(literal) ? change(literal.text) : undefined;
  return specifier === undefined ? undefined : [[literal!, printString(specifier)]];
}

function withOtherExtension({ node, message }: Site): NodeEdit[] | undefined {
  const missing = /^(?:Missing|require) file extension ["']\.?(\w+)/.exec(message)?.[1];
  return withSpecifier(node, (specifier) => specifier.replace(/\.[cm]?[jt]sx?$/, '') + (missing ? `.${missing}` : ''));
}

function throughAlias({ node, aliases }: Site): NodeEdit[] | undefined {
  const folder = posix.dirname(node.getSourceFile().fileName);
  return withSpecifier(node, (specifier) =>
    specifier.startsWith('.') ? aliased(posix.join(folder, specifier), aliases) : undefined,
  );
}
