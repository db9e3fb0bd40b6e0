import { ts } from 'ts-morph';
import { implementationOf } from '../../../engine/analysis/subjects.ts';
import { isFunctionNode, unwrap } from '../../../shared/syntax/nodes.ts';
import { MemberReader, unused, type MemberUse } from './member-use.ts';

/** A function that the code gives away under a name such as `onSave`. */
export interface Handler {
  name: string;
  parameters: { name: string; type: ts.Type; use: MemberUse }[];
}

/** Those among the attributes of an element, or in the objects that a call is given. */
export function handlersIn(checker: ts.TypeChecker, site: ts.JsxOpeningLikeElement | ts.CallExpression): Handler[] {
  const within = (name: string, given: ts.Expression | undefined): Handler[] => {
    const value = given && unwrap(given);
    if (!value) return [];
    if (/^on[A-Z]/.test(name)) return [{ name, parameters: parametersOf(checker, value) }];
    return (ts.isObjectLiteralExpression(value) ? value.properties : []).flatMap((each) => {
      const key = each.name?.getText() ?? '';
      if (ts.isMethodDeclaration(each) && /^on[A-Z]/.test(key))
        return [{ name: key, parameters: parametersOf(checker, each) }];
      if (ts.isShorthandPropertyAssignment(each)) return within(key, each.name);
      return ts.isPropertyAssignment(each) ? within(key, each.initializer) : [];
    });
  };
  return ts.isCallExpression(site)
    ? site.arguments.flatMap((each) => within('', each))
    : site.attributes.properties
        .filter(ts.isJsxAttribute)
        .flatMap(({ name, initializer }) =>
          within(name.getText(), initializer && ts.isJsxExpression(initializer) ? initializer.expression : undefined),
        );
}

/** Only those that the function declares, and with the types that its caller declares, which are the narrower. */
function parametersOf(checker: ts.TypeChecker, value: ts.Expression | ts.MethodDeclaration): Handler['parameters'] {
  const signatureOf = (type: ts.Type | undefined): ts.Signature | undefined =>
    type?.getNonNullableType().getCallSignatures()[0];
  const expected = ts.isExpression(value) ? signatureOf(checker.getContextualType(value)) : undefined;
  const symbol = checker.getSymbolAtLocation(value);
  const code = isFunctionNode(value) ? value : symbol && implementationOf(checker, symbol);
  const own = signatureOf(checker.getTypeAtLocation(value))?.parameters ?? [];
  return own.slice(0, expected?.parameters.length).flatMap((parameter, at) => {
    const source = expected?.parameters[at] ?? parameter;
    const declaration = source.valueDeclaration;
    if (declaration && ts.isParameter(declaration) && declaration.dotDotDotToken) return [];
    const binding = code?.parameters[at]?.name;
    const use = binding ? new MemberReader(checker).follow(binding, unused()) : { ...unused(), escapes: true };
    const name = binding && ts.isIdentifier(binding) ? binding.text : source.name;
    return [{ name, type: checker.getTypeOfSymbol(source), use }];
  });
}
