import { ts } from 'ts-morph';
import { exportsOf, type Exported } from '../../../engine/analysis/exports.ts';
import { accessedKey, unwrap } from '../../../shared/syntax/nodes.ts';
import { elementOf, mentionsIn, topLevelOf, type Mention } from './mentions.ts';

/** The call that makes the context that is mentioned. */
function creationOf({ target }: Mention): ts.CallExpression | undefined {
  const value = target && ts.isVariableDeclaration(target) && target.initializer && unwrap(target.initializer);
  return value && ts.isCallExpression(value) && /\bcreateContext$/.test(value.expression.getText()) ? value : undefined;
}

export function providesContext(mention: Mention): boolean {
  const member = accessedKey(mention.node.parent);
  return creationOf(mention) !== undefined && (member === 'Provider' || (!member && elementOf(mention) !== undefined));
}

export function readsContext(mention: Mention): boolean {
  const { parent } = mention.node;
  return creationOf(mention) !== undefined && (ts.isCallExpression(parent) || accessedKey(parent) === 'Consumer');
}

/** It can be read with no provider above. */
export function hasDefault(context: Mention): boolean {
  const [value] = creationOf(context)!.arguments;
  return value !== undefined && !/^(null|undefined|\{\})$/.test(unwrap(value).getText());
}

/** The component that a context's file exports in order to provide it. */
export function providerOf(checker: ts.TypeChecker, { target }: Mention): Exported | undefined {
  return exportsOf(checker, target!.getSourceFile()).find(({ of, symbol }) => {
    const code = /^[A-Z]/.test(of.local) ? topLevelOf(symbol) : undefined;
    return code && mentionsIn(checker, code).some((each) => each.target === target && providesContext(each));
  });
}
