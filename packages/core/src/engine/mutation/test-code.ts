// What the text of a test says about the code that it checks.
import { ts } from 'ts-morph';
import { expectCallOf } from '../../shared/syntax/assertions.ts';
import { importedNames } from '../../shared/syntax/names.ts';
import { accessedKey, rootOf, walk } from '../../shared/syntax/nodes.ts';
import { calledName } from '../emit/test-file.ts';
import { defaultExportOf, keyReadFrom, type Constant } from './constant-readers.ts';

export const KNOWN_BUG = /\.(fails|failing)\b|\bfails['"]?\s*:\s*true/;

/** The statements that may have declared the test with these titles. A computed title may stand for any. */
export function declarationsOf(file: ts.SourceFile, titles: string[]): ts.CallExpression[] {
  const exact: ts.CallExpression[] = [];
  const possible: ts.CallExpression[] = [];
  walk(file, (node) => {
    if (!ts.isExpressionStatement(node) || !ts.isCallExpression(node.expression)) return true;
    const call = node.expression;
    const name = calledName(node) ?? '';
    const [title] = call.arguments;
    const literal = title && ts.isStringLiteralLike(title) ? title.text : undefined;
    const fits = (text: string): boolean => literal === undefined || patternOf(literal).test(text);
    if (/^(describe|suite)$/.test(name)) return titles.slice(0, -1).some(fits);
    if (!/^(it|test)$/.test(name)) return true;
    if (fits(titles.at(-1)!)) (literal === titles.at(-1) ? exact : possible).push(call);
    return false;
  });
  return exact.length > 0 ? exact : possible;
}

/** It is declared as expected to fail. */
export function isKnownBug({ expression, arguments: args }: ts.CallExpression): boolean {
  return [expression, ...args.filter(ts.isObjectLiteralExpression)].some((node) => KNOWN_BUG.test(node.getText()));
}

export function wordsIn(nodes: ts.Node[]): Set<string> {
  const words = new Set<string>();
  for (const node of nodes) walk(node, (each) => void (ts.isIdentifier(each) && words.add(each.text)));
  return words;
}

/** The imported values that a test asserts on. If it runs no function, any that it uses counts. */
export function constantsCheckedBy(test: ts.CallExpression, runsFunctions: boolean): Constant[] {
  const imported = importedNames(test.getSourceFile());
  const uses: ts.Node[] = [];
  walk(test, (node) => {
    const actual = ts.isCallExpression(node) ? expectCallOf(node)?.actual : undefined;
    if (runsFunctions ? actual : ts.isIdentifier(node)) uses.push(runsFunctions ? rootOf(actual!) : node);
  });
  return uses.flatMap((use) => {
    const from = ts.isIdentifier(use) && (use.parent as ts.NamedDeclaration).name !== use && imported.get(use.text);
    if (!from) return [];
    const member = from.name === '*' || from.isRequired ? accessedKey(use.parent) : undefined;
    const value = member !== undefined && /^(\*|default)$/.test(from.name) ? use.parent : use;
    if (ts.isCallOrNewExpression(value.parent) && value.parent.expression === value) return [];
    const name = value !== use ? member! : from.name === 'default' ? defaultExportOf(from.specifier) : from.name;
    return [{ name, key: keyReadFrom(value) }];
  });
}

/** A table's title has placeholders. */
function patternOf(title: string): RegExp {
  const parts = title.split(/%[sdifjop#$]|\$[\w.#]+/).map((part) => part.replace(/[^\w\s]/g, '\\$&'));
  return new RegExp(`^${parts.join('.*')}$`, 's');
}
