import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { isGeneratedFile } from '../../shared/marks.ts';
import { slash } from '../../shared/paths.ts';
import { importedNames } from '../../shared/syntax/names.ts';
import { hasModifier, isFunctionNode, parse, unwrap, walk } from '../../shared/syntax/nodes.ts';

const RUNNER_MODULE = /^(@jest\/globals|node:test)$/;
const MOCK_CALL = /^jest\.(mock|unstable_mockModule)\(/;

/** Rewrites a Jest or node:test file, in memory, so that Vitest runs it against the shim of that runner's API. */
export function ontoShim(path: string, text: string, shim: string): string {
  const edited = new MagicString(text);
  const replace = (node: ts.Node, code: string): void => void edited.update(node.getStart(), node.end, code);
  const passThrough = (factory: ts.Node, adapter: string): void => {
    const modifier = /^async\b/.test(factory.getText()) ? '' : 'async ';
    edited.appendLeft(factory.getStart(), `async () => globalThis.__testwrightShim.${adapter}(await (${modifier}`);
    edited.appendRight(factory.end, ')())');
  };
  const isGenerated = isGeneratedFile(text);

  const file = parse(path, text);
  const imports = importedNames(file);

  walk(file, (node) => {
    // Compiled to `require`, a namespace can be assigned to.
    if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken) {
      const target = unwrap(node.left);
      if (ts.isPropertyAccessExpression(target) && imports.get(unwrap(target.expression).getText())?.name === '*') {
        const owner = unwrap(target.expression).getText();
        edited.update(
          node.getStart(),
          node.operatorToken.end,
          `Object.defineProperty(${owner}, '${target.name.text}', { writable: true, value:`,
        );
        edited.appendRight(node.end, ' })');
      }
    }
    if (ts.isImportDeclaration(node) && RUNNER_MODULE.test((node.moduleSpecifier as ts.StringLiteral).text))
      replace(node.moduleSpecifier, JSON.stringify(slash(shim)));
    if (!ts.isCallExpression(node)) return;
    const callee = node.expression.getText();
    const [first, factory] = node.arguments;
    if (!first || !ts.isStringLiteralLike(first)) return;

    if (callee === 'require' && RUNNER_MODULE.test(first.text)) replace(node, 'globalThis.__testwrightShim');
    // `require` goes around Vite, and so around the mutants and the mocks.
    else if (callee === 'require' && isGenerated && mayAwait(node))
      replace(node, `(await import(${first.getText()}).then((module) => module.default ?? module))`);
    else if (
      callee === 'jest.requireActual' &&
      MOCK_CALL.test(ts.findAncestor(node, isFunctionNode)?.parent.getText() ?? 'jest.mock(')
    )
      replace(
        node,
        `globalThis.__testwrightShim.asRequired(await vi.importActual(${first.getText()}), ${first.getText()}, ${JSON.stringify(path)})`,
      );
    else if (callee === 'jest.unstable_unmockModule') replace(node.expression, 'vi.doUnmock');
    else if (callee === 'jest.unstable_mockModule') {
      replace(node.expression, 'vi.doMock');
      if (factory && isFunctionNode(factory)) passThrough(factory, 'asEsModule');
    } else if (/^jest\.(mock|unmock)$/.test(callee)) {
      // Vitest hoists only what is spelt `vi`.
      replace(node.expression, callee.replace('jest', 'vi'));
      if (!factory || !isFunctionNode(factory)) return;
      passThrough(factory, 'asModule');
      if (ts.isSourceFile(node.parent.parent)) {
        const mock = `globalThis.__testwrightShim.mockRequired(${first.getText()}, ${JSON.stringify(path)}, (jest) => (${factory.getText()})())`;
        edited.appendRight(node.parent.end, `;vi.hoisted(() => ${mock});`);
      }
    }
  });
  return edited.toString();
}

function mayAwait(node: ts.Node): boolean {
  const owner = ts.findAncestor(node, isFunctionNode);
  return !owner || hasModifier(owner, ts.SyntaxKind.AsyncKeyword);
}
