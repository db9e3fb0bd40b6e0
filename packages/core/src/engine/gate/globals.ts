// A test that assigns to a global leaves it changed for every test after it.
import { ts } from 'ts-morph';
import { printString } from '../../shared/print/literals.ts';
import { freeNamesIn } from '../../shared/syntax/names.ts';
import {
  accessedKey,
  isAccess,
  isAssignment,
  isFunctionNode,
  operatorOf,
  parse,
  unwrap,
  walk,
} from '../../shared/syntax/nodes.ts';
import { methodCallOf, rewrite } from '../emit/dialect.ts';

const GLOBAL_OBJECT = /^(globalThis|global|window|self)$/;
const BROWSER_GLOBAL = /^(window|self|navigator|(local|session)Storage|Storage|Element|Node|HTML\w*Element)$/;
const DEFINES = /^(Object|Reflect)\.(assign|defineProperty|defineProperties|deleteProperty|set|setPrototypeOf)$/;

interface GlobalWrite {
  node: ts.Node;
  /** From the global object to what is changed. */
  path: string[];
}

/** Why a test is refused, if it changes a global and no `finally` puts it back. */
export function faultInGlobals(path: string, code: string): string | undefined {
  const [write] = lastingWritesIn(path, code);
  return (
    write &&
    `it changes ${write.path.join('.') || 'globalThis'} for good. Use vi.stubGlobal, vi.stubEnv or vi.spyOn, or restore it in a finally block`
  );
}

/** The code with a stub, which a hook undoes, in place of each assignment to a global that has one. */
export function withStubbedGlobals(path: string, code: string): string {
  const writes = new Map(
    lastingWritesIn(path, code).map((write) => [`${write.node.pos} ${write.node.end}`, write.path]),
  );
  if (writes.size === 0) return code;
  return rewrite(path, code, (node, { print }) => {
    const keys = ts.isExpressionStatement(node)
      ? writes.get(`${node.expression.pos} ${node.expression.end}`)
      : undefined;
    if (!keys || keys.includes('?')) return undefined;
    const { expression } = node as ts.ExpressionStatement;
    const value = isAssignment(expression) && operatorOf(expression) === '=' ? expression.right : undefined;
    if (!value && !ts.isDeleteExpression(expression)) return undefined;
    const [key, owner] = [printString(keys.at(-1)!), keys.slice(0, -1).join('.')];
    const given = value ? print(value) : 'undefined';
    if (owner === 'process.env') return `vi.stubEnv(${key}, ${given});`;
    if (owner === '') return `vi.stubGlobal(${key}, ${given});`;
    const isFunction = value && (isFunctionNode(unwrap(value)) || value.getText().startsWith('vi.fn('));
    return isFunction ? `vi.spyOn(${owner}, ${key}).mockImplementation(${given});` : undefined;
  }).code;
}

function lastingWritesIn(path: string, code: string): GlobalWrite[] {
  const free = freeNamesIn(path, code);
  const aliases = new Map<string, string[]>();
  const pathOf = (wrapped: ts.Expression): string[] | undefined => {
    const node = unwrap(wrapped);
    if (isAccess(node)) return pathOf(node.expression)?.concat(accessedKey(node) ?? '?');
    if (!ts.isIdentifier(node)) return undefined;
    if (!free.has(node.text)) return aliases.get(node.text);
    if (GLOBAL_OBJECT.test(node.text)) return [];
    return node.text in globalThis || BROWSER_GLOBAL.test(node.text) ? [node.text] : undefined;
  };

  const writes: GlobalWrite[] = [];
  walk(parse(path, code), (node) => {
    const alias = ts.isVariableDeclaration(node) && node.initializer ? pathOf(node.initializer) : undefined;
    if (alias) aliases.set((node as ts.VariableDeclaration).name.getText(), alias);
    const target = isAssignment(node) ? node.left : ts.isDeleteExpression(node) ? node.expression : undefined;
    const isRebinding = target && ts.isIdentifier(target) && !free.has(target.text);
    const [object, key] =
      ts.isCallExpression(node) && DEFINES.test(node.expression.getText()) ? methodCallOf(node)!.args : [];
    const keys =
      target && !isRebinding
        ? pathOf(target)
        : object && pathOf(object)?.concat(key && ts.isStringLiteralLike(key) ? key.text : []);
    // The page and its address belong to the test environment, and are meant to be changed.
    if (keys && !(/^(document|location)$/.test(keys[0] ?? '') && keys.length > 1)) writes.push({ node, path: keys });
  });
  const isInFinally = ({ node }: GlobalWrite): boolean =>
    ts.findAncestor(
      node,
      (each) => each.parent !== undefined && ts.isTryStatement(each.parent) && each.parent.finallyBlock === each,
    ) !== undefined;
  const restored = new Set(writes.filter(isInFinally).map((write) => write.path.join('.')));
  return writes.filter((write) => !restored.has(write.path.join('.')));
}
