import { ts } from 'ts-morph';
import { contains, isFunctionNode, parse, syntaxErrorOf, unwrap, walk } from '../../shared/syntax/nodes.ts';
import { VITE_PLUGIN } from './names.ts';
import { Insertions, propertyOf, type Edited } from './source-edits.ts';

const CALL = 'testwright()';
const PASSES_CONFIG_ON = new Set(['defineConfig', 'defineProject', 'mergeConfig']);

/** Adds `testwright()` to the plugins of a Vite or Vitest config. */
export function addVitePlugin(name: string, text: string): Edited {
  const file = parse(name, text);
  if (syntaxErrorOf(file)) return undefined;
  if (contains(file, (node) => ts.isStringLiteral(node) && node.text === VITE_PLUGIN)) return text;
  const exported = file.statements.find(ts.isExportAssignment);
  const config = exported && !exported.isExportEquals ? configObjectOf(exported.expression, file) : undefined;
  if (!config || contains(file, (node) => ts.isIdentifier(node) && node.text === 'testwright')) return undefined;

  const plugins = propertyOf(config, 'plugins');
  // A spread may bring plugins of its own, which would replace ours or be replaced by them.
  if (config.properties.some((each) => ts.isSpreadAssignment(each) && each.pos > (plugins?.pos ?? -1)))
    return undefined;
  const insertions = new Insertions(file);
  if (!plugins) insertions.append(config, `plugins: [${CALL}]`);
  else if (ts.isShorthandPropertyAssignment(plugins)) insertions.at(plugins.end, `: [plugins, ${CALL}]`);
  else if (ts.isPropertyAssignment(plugins)) {
    const list = unwrap(plugins.initializer);
    if (ts.isArrayLiteralExpression(list)) insertions.append(list, CALL);
    // Vite flattens nested lists, and skips an undefined one.
    else insertions.at(plugins.initializer.getStart(), '[').at(plugins.end, `, ${CALL}]`);
  } else return undefined;
  return addImport(file, insertions).toString();
}

/** The one object literal that `expression` stands for, through variables, functions and Vite's helpers. */
function configObjectOf(expression: ts.Expression, file: ts.SourceFile): ts.ObjectLiteralExpression | undefined {
  const seen = new Set<ts.Node>();
  let node: ts.Expression | undefined = unwrap(expression);
  while (node && !ts.isObjectLiteralExpression(node) && !seen.has(node)) {
    seen.add(node);
    const next = behind(node, file);
    node = next && unwrap(next);
  }
  return node && ts.isObjectLiteralExpression(node) ? node : undefined;
}

function behind(node: ts.Node, file: ts.SourceFile): ts.Expression | undefined {
  if (ts.isCallExpression(node))
    return PASSES_CONFIG_ON.has(node.expression.getText()) ? node.arguments.at(-1) : undefined;
  if (isFunctionNode(node))
    return ts.isBlock(node.body) ? onlyOne(node.body, ts.isReturnStatement, true)?.expression : node.body;
  if (!ts.isIdentifier(node)) return undefined;
  const declares = (each: ts.Node): each is ts.VariableDeclaration =>
    ts.isVariableDeclaration(each) && each.name.getText() === node.text;
  const declaration = onlyOne(file, declares, false);
  return declaration && declaration.parent.flags & ts.NodeFlags.Const ? declaration.initializer : undefined;
}

function onlyOne<T extends ts.Node>(
  root: ts.Node,
  isWanted: (node: ts.Node) => node is T,
  skipsFunctions: boolean,
): T | undefined {
  const found: T[] = [];
  walk(root, (node) => {
    if (isWanted(node)) found.push(node);
    return !(skipsFunctions && isFunctionNode(node));
  });
  return found.length === 1 ? found[0] : undefined;
}

function addImport(file: ts.SourceFile, insertions: Insertions): Insertions {
  const last = file.statements.findLast(ts.isImportDeclaration);
  const quote = last?.moduleSpecifier.getText()[0] ?? "'";
  const semicolon = (last ?? file.statements[0]!).getText().endsWith(';') ? ';' : '';
  const line = `import { testwright } from ${quote}${VITE_PLUGIN}${quote}${semicolon}`;
  return last
    ? insertions.lineAfter(last.end, line)
    : insertions.at(file.statements[0]!.getStart(file, true), `${line}\n\n`);
}
