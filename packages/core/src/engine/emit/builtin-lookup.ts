import { ts } from 'ts-morph';
import { rewrite, type Dialect } from './dialect.ts';

const LOOKUP = 'process.getBuiltinModule';

/**
 * Set-up code reaches Node's modules by `process.getBuiltinModule`, which `@types/node` lacks before 20.16.
 * Where `isWellTyped` refuses such a call, the dialect states its type.
 */
export function withTypedLookup(dialect: Dialect, testFile: string, isWellTyped: (code: string) => boolean): Dialect {
  let isDeclared: boolean | undefined;
  const typed = (node: ts.Node): string | undefined => {
    if (!ts.isCallExpression(node) || node.expression.getText() !== LOOKUP) return undefined;
    const [id] = node.arguments;
    if (!id || !ts.isStringLiteral(id)) return undefined;
    const type = `(id: string) => typeof import(${id.getText()})`;
    return `(Reflect.get(process, 'getBuiltinModule') as ${type})(${id.getText()})`;
  };
  return {
    ...dialect,
    translate(code, mocks) {
      const translation = dialect.translate(code, mocks);
      if (!code.includes(LOOKUP) || (isDeclared ??= isWellTyped(`export const lookUp = ${LOOKUP};`)))
        return translation;
      return { ...translation, code: rewrite(testFile, translation.code, typed).code };
    },
  };
}
