import { ts } from 'ts-morph';
import { type NodeEdit, type Remedies, type Site } from '../../../engine/lint/remedy.ts';
import { walk } from '../../../shared/syntax/nodes.ts';

export const QUERY_REMEDIES: Remedies = [[/^(no-node-access|no-container)$/, asQuery]];

/** An element with no role, label, text or test id can still be found by a query that has a selector. */
function asQuery({ node }: Site): NodeEdit[] | undefined {
  const file = node.getSourceFile();
  const access = ts.findAncestor(ts.isCallExpression(node) ? node.expression : node, ts.isPropertyAccessExpression);
  const library = file.statements
    .filter(ts.isImportDeclaration)
    .find(({ moduleSpecifier }) =>
      /@testing-library\/(?!jest-dom|user-event)/.test(moduleSpecifier.getText()),
    )?.importClause;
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
  const edits: NodeEdit[] = [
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
