// For a rule that has no safe fix of its own, another way to write the same test. None may weaken what a test checks.
import { posix } from 'node:path';
import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { printString } from '../../shared/print/literals.ts';
import { contains, isFunctionNode, parse, walk, type FunctionNode } from '../../shared/syntax/nodes.ts';
import { aliased, type Alias } from '../emit/style.ts';
import type { Finding } from './findings.ts';

interface Site {
  /** The innermost node that holds the finding. */
  node: ts.Node;
  message: string;
  aliases: Alias[];
}

type Edit = [node: ts.Node, code: string];
type Remedy = (site: Site) => Edit[] | undefined;

/** Of two that change the same code, the earlier goes first. */
const REMEDIES: [rule: RegExp, remedy: Remedy][] = [
  [/^(no-node-access|no-container)$/, asQuery],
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
  [/^react-in-jsx-scope$/, withReactInScope],
  [/^(extensions|file-extension-in-import)$/, withOtherExtension],
  [/^(no-restricted-imports|noRestrictedImports|no-relative-(parent-imports|import-paths))$/, throughAlias],
];

/** `text` with a remedy for each finding that has one. Where two overlap, one is left for the next round. */
export function remedied(path: string, text: string, findings: Finding[], aliases: Alias[]): string {
  const file = parse(path, text);
  const edited = new MagicString(text);
  const made = new Map<ts.Node, string>();
  const overlaps = ([node]: Edit): boolean => [...made.keys()].some(({ pos, end }) => node.pos < end && pos < node.end);
  for (const [pattern, remedy] of REMEDIES)
    for (const { rule = '', span, message } of findings) {
      if (!span || !pattern.test(rule.split('/').at(-1)!)) continue;
      const edits = remedy({ node: nodeAt(file, span), message, aliases }) ?? [];
      const fresh = edits.filter(([node, code]) => made.get(node) !== code);
      if (!fresh.some(overlaps)) for (const [node, code] of fresh) made.set(node, code);
    }
  for (const [node, code] of made) edited.update(code ? node.getStart() : node.pos, node.end, code);
  return edited.toString();
}

export function nodeAt(file: ts.SourceFile, { start, end }: NonNullable<Finding['span']>): ts.Node {
  let found: ts.Node = file;
  walk(file, (node) => {
    const holds = node === file || (node.getStart() <= start && end <= node.end);
    if (holds) found = node;
    return holds;
  });
  return found;
}

function changed(node: ts.Node | undefined, change: (code: string) => string): Edit[] | undefined {
  return node && [[node, change(node.getText())]];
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

function withoutIdleAsync({ node }: Site): Edit[] | undefined {
  const owner = functionAt(node);
  if (!owner?.body) return undefined;
  const { body } = owner;
  const returning = (code: string): Edit[] => [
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

function withBody({ node }: Site): Edit[] | undefined {
  const owner = functionAt(node);
  if (!owner || !ts.isArrowFunction(owner) || !/^\{\s*\}$/.test(owner.body.getText())) return undefined;
  return changed(owner.body, () => (owner.modifiers ? '{ await Promise.resolve(); }' : 'undefined'));
}

/** Such as `expect.any(Date)`, which is typed `any`. */
function withoutAny({ node }: Site): Edit[] | undefined {
  const isNamed = ts.isPropertyAssignment(node) || ts.isVariableDeclaration(node);
  const value = isNamed ? node.initializer : ts.isReturnStatement(node) ? node.expression : node;
  if (!value || !ts.isExpression(value)) return undefined;
  const isOnlyCompared =
    ts.isVariableDeclaration(node) ||
    ts.findAncestor(value.parent, ts.isCallExpression)?.getText().startsWith('expect');
  return changed(value, (code) => `(${code}) as ${isOnlyCompared ? 'unknown' : 'never'}`);
}

function withoutNonNull({ node }: Site): Edit[] | undefined {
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
function widenedCast({ node }: Site): Edit[] | undefined {
  return changed(ts.findAncestor(node, ts.isAsExpression)?.type, (type) => `Readonly<${type}>`);
}

/** A test may assert that a function returns nothing, but the rule lets no result of type `void` be passed on. */
function withResultType({ node }: Site): Edit[] | undefined {
  if (!ts.isCallExpression(node.parent) || node.parent.expression.getText() !== 'expect') return undefined;
  if (ts.isAwaitExpression(node)) return [[node.parent, `await expect(${node.expression.getText()}).resolves`]];
  if (!ts.isCallExpression(node)) return undefined;
  return changed(node.expression, (callee) => `(${callee} as (...args: unknown[]) => unknown)`);
}

/** A statement that is there only to run some code. */
function asAssertion({ node }: Site): Edit[] | undefined {
  const whole = statementOf(node)?.expression;
  if (!whole) return undefined;
  const value = ts.isVoidExpression(whole) ? whole.expression : whole;
  return [[whole, ts.isCallExpression(value) ? value.getText() : `expect(() => ${value.getText()}).not.toThrow()`]];
}

/** An assertion on a rejection is made before the timers run, and awaited after. */
function awaitedTogether({ node }: Site): Edit[] | undefined {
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

function withAssertionCount({ node }: Site): Edit[] | undefined {
  const body = functionAt(ts.findAncestor(node, ts.isCallExpression)?.arguments[1] ?? node)?.body;
  return body && ts.isBlock(body) ? changed(body, (code) => `{\nexpect.hasAssertions();\n${code.slice(1)}`) : undefined;
}

/** An element with no role, label, text or test id can still be found by a query that has a selector. */
function asQuery({ node }: Site): Edit[] | undefined {
  const file = node.getSourceFile();
  const access = ts.findAncestor(ts.isCallExpression(node) ? node.expression : node, ts.isPropertyAccessExpression);
  const library = file.statements
    .filter(ts.isImportDeclaration)
    .find(({ moduleSpecifier }) => moduleSpecifier.getText().includes('@testing-library/react'))?.importClause;
  if (!access || !library) return undefined;
  const query = (verb: string, selector: string): string =>
    `screen.${verb}ByText(() => true, { selector: ${selector} })`;
  const isRoot = access.getText() === 'container.firstElementChild';
  const call = access.parent;
  if (!isRoot && !(ts.isCallExpression(call) && /^document\.querySelector(All)?$/.test(access.getText())))
    return undefined;
  const isAll = access.name.text.endsWith('All');
  const found = isRoot ? access : call;
  const selector = isRoot
    ? "'body > :first-child > :first-child'"
    : (call as ts.CallExpression).arguments[0]!.getText();
  const mayBeAbsent = /^\)\.toBeNull|^\[\d+\]\)\.toBeUndefined/.test(file.text.slice(found.end));
  const edits: Edit[] = [
    [
      !isAll && ts.isNonNullExpression(found.parent) ? found.parent : found,
      query(`${mayBeAbsent ? 'query' : 'get'}${isAll ? 'All' : ''}`, selector),
    ],
  ];
  if (!/\bscreen\b/.test(library.getText())) edits.push([library, library.getText().replace('{', '{ screen,')]);
  const body = ts.findAncestor(access, ts.isBlock)!;
  if (isRoot && body.getText().match(/\bcontainer\b(?!\.firstElementChild)/g)!.length === 1)
    walk(body, (each) => {
      if (ts.isVariableDeclarationList(each) && /^const \{\s*container\b/.test(each.getText()))
        edits.push([
          each,
          each
            .getText()
            .replace(/container,?/, '')
            .replace(/^const \{\s*\} =/, ''),
        ]);
    });
  return edits;
}

function withReactInScope({ node }: Site): Edit[] | undefined {
  const first = node.getSourceFile().statements.find(ts.isImportDeclaration);
  return changed(first, (code) => `import React from 'react';\n${code}`);
}

/** Changes the specifier of a project's module in the import or `require` that holds `node`. */
function withSpecifier(node: ts.Node, change: (specifier: string) => string | undefined): Edit[] | undefined {
  const literal = ts.isImportDeclaration(node)
    ? node.moduleSpecifier
    : ts.isCallExpression(node)
      ? node.arguments[0]
      : node;
  const specifier = literal && ts.isStringLiteral(literal) ? change(literal.text) : undefined;
  return specifier === undefined ? undefined : [[literal!, printString(specifier)]];
}

function withOtherExtension({ node, message }: Site): Edit[] | undefined {
  const missing = /^(?:Missing|require) file extension ["']\.?(\w+)/.exec(message)?.[1];
  return withSpecifier(node, (specifier) => specifier.replace(/\.[cm]?[jt]sx?$/, '') + (missing ? `.${missing}` : ''));
}

function throughAlias({ node, aliases }: Site): Edit[] | undefined {
  const folder = posix.dirname(node.getSourceFile().fileName);
  return withSpecifier(node, (specifier) =>
    specifier.startsWith('.') ? aliased(posix.join(folder, specifier), aliases) : undefined,
  );
}
