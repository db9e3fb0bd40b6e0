// Code whose text matters, to a build tool or to the program itself, so that a probe in it would change what it does.
import { ts } from 'ts-morph';
import { componentFormats } from '../../../shared/component-files.ts';
import { componentOf, isInEpilogue } from '../../../shared/syntax/components.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import {
  accessedKey,
  boundNames,
  isAssignment,
  operatorOf,
  rootOf,
  unwrap,
  walk,
} from '../../../shared/syntax/nodes.ts';

const MACRO_PACKAGE = /(^|[./])macro$|^@?next\/font\/|^@stylexjs\/stylex$/;
const GLOBS = /^(import\.meta\.(glob|globEager|webpackContext)|require\.context)$/;
const HOT_ACCEPT = /^(import\.meta\.(hot|webpackHot)|module\.hot)\.accept(Exports)?$/;

interface Verbatim {
  /** The arguments that a build tool reads. */
  compiled: Set<ts.Node>;
  /** The functions and classes that the file turns into text. */
  serialised: Set<ts.Node>;
}

const known = new WeakMap<ts.SourceFile, Verbatim>();

export function verbatimIn(file: ts.SourceFile): Verbatim {
  if (known.has(file)) return known.get(file)!;
  const verbatim: Verbatim = { compiled: new Set(), serialised: new Set() };
  const macros = [...importedNames(file)].flatMap(([name, { specifier }]) =>
    MACRO_PACKAGE.test(specifier) ? [name] : [],
  );
  walk(file, (node) => {
    if (ts.isCallOrNewExpression(node))
      for (const each of compiledArgumentsOf(node, macros)) verbatim.compiled.add(each);
    const read = stringifiedBy(node);
    const definition = read && definitionOf(read);
    if (definition) verbatim.serialised.add(definition);
  });
  for (const node of compiledInComponent(file)) verbatim.compiled.add(node);
  known.set(file, verbatim);
  return verbatim;
}

/** A call that a framework's compiler takes only where it stands, or the assignment of one. Nothing may wrap it. */
export function isCompiledCall(node: ts.Node): boolean {
  const value = isAssignment(node) ? node.right : node;
  if (!ts.isCallExpression(value)) return false;
  const callee = dottedNameOf(value.expression);
  return componentFormats().some(({ macros, declarators }) => macros?.test(callee) || declarators?.test(callee));
}

/** The epilogue, the arguments of macros, and the constants that those name, which the compiler moves with them. */
function compiledInComponent(file: ts.SourceFile): ts.Node[] {
  const component = componentOf(file);
  if (!component) return [];
  const found: ts.Node[] = file.statements.filter(isInEpilogue);
  walk(file, (node) => {
    if (!ts.isCallExpression(node) || !component.format.macros?.test(dottedNameOf(node.expression))) return;
    for (const argument of node.arguments) {
      found.push(argument);
      walk(argument, (inner) => {
        const declared = ts.isIdentifier(inner) && declarationOf(inner);
        const value = declared && ts.isVariableDeclaration(declared) && declared.initializer;
        if (value && !ts.isFunctionLike(value)) found.push(value);
      });
    }
  });
  return found;
}

function compiledArgumentsOf(call: ts.CallExpression | ts.NewExpression, macros: string[]): readonly ts.Expression[] {
  const all = call.arguments ?? [];
  const [first] = all.map(unwrap);
  if (!first) return [];
  const callee = dottedNameOf(call.expression);
  const root = rootOf(call.expression);
  if (GLOBS.test(callee) || isAssetUrl(call) || (ts.isIdentifier(root) && macros.includes(root.text))) return all;
  if (/^(Shared)?Worker$/.test(callee) && isAssetUrl(first)) return all;
  if (HOT_ACCEPT.test(callee)) return ts.isFunctionLike(first) ? [] : all.slice(0, 1);
  if (callee !== 'import') return [];
  // A build tool reads the fixed parts of a template, and those never get a probe.
  const isFixed = (argument: ts.Expression): boolean =>
    (argument !== first && ts.isTemplateExpression(first)) || ts.isStringLiteralLike(first);
  return operatorOf(first) === '+' || isFixed(all[0]!) ? all : all.slice(1);
}

function isAssetUrl(node: ts.Node): boolean {
  const base = ts.isNewExpression(node) && dottedNameOf(node.expression) === 'URL' && node.arguments?.[1];
  if (!base || dottedNameOf(base) !== 'import.meta.url') return false;
  const path = unwrap(node.arguments![0]!);
  return ts.isStringLiteralLike(path) || ts.isTemplateExpression(path);
}

function dottedNameOf(expression: ts.Expression): string {
  const node = unwrap(expression);
  if (ts.isPropertyAccessExpression(node)) return `${dottedNameOf(node.expression)}.${node.name.text}`;
  if (ts.isMetaProperty(node)) return `${ts.tokenToString(node.keywordToken)}.${node.name.text}`;
  return ts.isIdentifier(node) ? node.text : node.kind === ts.SyntaxKind.ImportKeyword ? 'import' : '?';
}

/** The `f` of `f.toString()`, `String(f)`, `${f}` and `'(' + f`. */
function stringifiedBy(node: ts.Node): ts.Expression | undefined {
  if (ts.isTemplateSpan(node)) return ts.isTaggedTemplateExpression(node.parent.parent) ? undefined : node.expression;
  if (ts.isCallExpression(node)) {
    if (/^(String|Function\.prototype\.toString\.call)$/.test(dottedNameOf(node.expression))) return node.arguments[0];
    return accessedKey(node.expression) === 'toString'
      ? (node.expression as ts.AccessExpression).expression
      : undefined;
  }
  const isAdded = node.parent && ts.isBinaryExpression(node.parent) && operatorOf(node.parent) === '+';
  return isAdded && ts.isExpression(node) ? node : undefined;
}

/** The function or class that an expression is, or names. */
function definitionOf(expression: ts.Expression): ts.Node | undefined {
  const node = unwrap(expression);
  const declared = ts.isIdentifier(node) ? declarationOf(node) : node;
  const value =
    declared && ts.isVariableDeclaration(declared) && declared.initializer ? unwrap(declared.initializer) : declared;
  return value && (ts.isFunctionLike(value) || ts.isClassLike(value)) ? value : undefined;
}

function declarationOf({ text, parent }: ts.Identifier): ts.Node | undefined {
  for (let scope = parent; scope; scope = scope.parent) {
    const found = declarationsIn(scope).findLast(({ name }) => name && boundNames(name).includes(text));
    if (found) return found;
  }
  return undefined;
}

function declarationsIn(node: ts.Node): readonly (ts.Node & { name?: ts.BindingName })[] {
  if (ts.isFunctionLike(node)) return node.parameters;
  if (ts.isCatchClause(node)) return node.variableDeclaration ? [node.variableDeclaration] : [];
  if (ts.isForStatement(node) || ts.isForInStatement(node) || ts.isForOfStatement(node))
    return node.initializer && ts.isVariableDeclarationList(node.initializer) ? node.initializer.declarations : [];
  if (!('statements' in node)) return [];
  return (node.statements as readonly ts.Statement[]).flatMap((each): ReturnType<typeof declarationsIn> => {
    if (ts.isVariableStatement(each)) return each.declarationList.declarations;
    return ts.isFunctionDeclaration(each) || ts.isClassDeclaration(each) ? [each] : [];
  });
}
