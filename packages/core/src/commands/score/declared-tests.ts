import { ts } from 'ts-morph';
import { isAccess, isFunctionNode, lineOf, walk, type FunctionNode } from '../../shared/syntax/nodes.ts';

/** What Vitest fills in when it names the cases of `each` and `for`. */
const PLACEHOLDER = /%[sdifjoOc#$]|\$[\w.]+/g;
const ANYTHING = '[^]*';

/** A call such as `it('…', () => {})` in a test file's text. It may stand for many tests. */
export interface DeclaredTest {
  line: number;
  body: FunctionNode;
  /** Its title, after those of the `describe` calls around it. */
  titles: Title[];
}

type Title = string | RegExp;

export function declaredTestsOf(file: ts.SourceFile): DeclaredTest[] {
  const found: DeclaredTest[] = [];
  const visit = (root: ts.Node, outer: Title[]): void =>
    walk(root, (node) => {
      if (!ts.isCallExpression(node) || node.arguments.length < 2) return true;
      const body = node.arguments.slice(1).find(isFunctionNode) as FunctionNode | undefined;
      const [name, ...modifiers] = chainOf(node.expression);
      if (!body || !/^(describe|suite|it|test|\w+Test)$/.test(name ?? '')) return true;
      const titles = [...outer, titleOf(node.arguments[0]!, modifiers.includes('each') || modifiers.includes('for'))];
      if (name === 'describe' || name === 'suite' || modifiers.includes('describe')) visit(body, titles);
      else found.push({ line: lineOf(file, node.getStart()), body, titles });
      return false;
    });
  visit(file, []);
  return found;
}

/** The declarations that a test with these titles may come from. An exact match of the title rules out the others. */
export function declarationsOf(declared: DeclaredTest[], titles: string[]): DeclaredTest[] {
  const matching = declared.filter((test) =>
    test.titles.every((title, index) => {
      const actual = titles.at(index - test.titles.length);
      return actual !== undefined && (typeof title === 'string' ? title === actual : title.test(actual));
    }),
  );
  const rankOf = (test: DeclaredTest): number =>
    test.titles.length * 2 + Number(typeof test.titles.at(-1) === 'string');
  const best = Math.max(...matching.map(rankOf));
  return matching.filter((test) => rankOf(test) === best);
}

/** The names in `it.skipIf(x).each([])`. */
function chainOf(node: ts.Expression): string[] {
  if (ts.isIdentifier(node)) return [node.text];
  if (ts.isPropertyAccessExpression(node)) return [...chainOf(node.expression), node.name.text];
  if (ts.isTaggedTemplateExpression(node)) return chainOf(node.tag);
  return ts.isCallExpression(node) || isAccess(node) ? chainOf(node.expression) : [''];
}

function titleOf(node: ts.Expression, isTemplate: boolean): Title {
  if (ts.isStringLiteralLike(node) && !isTemplate) return node.text;
  const parts = ts.isStringLiteralLike(node)
    ? node.text.split('%%').flatMap((part) => part.split(PLACEHOLDER))
    : ts.isTemplateExpression(node)
      ? [node.head.text, ...node.templateSpans.map(({ literal }) => literal.text)]
      : ['', ''];
  return new RegExp(`^${parts.map((part) => part.replace(/[^\w ]/g, '\\$&')).join(ANYTHING)}$`);
}
