import { ts } from 'ts-morph';
import { implementationOf } from '../../../engine/analysis/subjects.ts';
import { accessedKey, isAccess, isFunctionNode, operatorOf, walk, wrapped } from '../../../shared/syntax/nodes.ts';

const MAX_HOPS = 6;

/** Which parts of a typed value the code takes. */
export interface MemberUse {
  /** By name, by position in a tuple, or under `[]` for any element of a list. */
  members: Map<string, MemberUse>;
  /** What is done with its result, if it is called. */
  result?: MemberUse;
  /** The expressions that stand for it. */
  nodes: ts.Node[];
  /** It goes on whole, to code that is not followed. */
  escapes?: boolean;
  /** The code asks whether it is there, whatever its type says. */
  isDoubted?: boolean;
}

export const unused = (): MemberUse => ({ members: new Map(), nodes: [] });

export function memberOf(use: MemberUse, key: string): MemberUse {
  return use.members.get(key) ?? use.members.set(key, unused()).get(key)!;
}

function isDoubted(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isConditionalExpression(parent)) return parent.condition === node;
  if (ts.isBinaryExpression(parent)) return parent.left === node && /^(&&|\|\||\?\?)$/.test(operatorOf(parent)!);
  return ts.isIfStatement(parent) || operatorOf(parent) === '!';
}

/** As in `useSelector((state) => selectUser(state, id))`, whose result is the inner call's. */
function isSelectorBody(node: ts.Node): boolean {
  const { parent } = node;
  return (
    ts.isCallExpression(node) &&
    ts.isArrowFunction(parent) &&
    ts.isCallExpression(parent.parent) &&
    /^use\w*Selector$/.test(parent.parent.expression.getText())
  );
}

/** Follows values through variables, destructuring and the props of the project's components. */
export class MemberReader {
  readonly #checker: ts.TypeChecker;

  constructor(checker: ts.TypeChecker) {
    this.#checker = checker;
  }

  /** `values` all stand for one thing. */
  useOf(values: ts.Node[]): MemberUse {
    const use = unused();
    for (const value of values) this.#read(value, use, 0);
    return use;
  }

  follow(name: ts.BindingName, use: MemberUse, hops = 0): MemberUse {
    if (hops > MAX_HOPS) return use;
    if (ts.isIdentifier(name)) {
      const symbol = this.#checker.getSymbolAtLocation(name);
      walk(ts.findAncestor(name, isFunctionNode) ?? name.getSourceFile(), (node) => {
        if (node === name || !ts.isIdentifier(node) || node.text !== name.text) return;
        if (ts.isShorthandPropertyAssignment(node.parent)) use.escapes = true;
        else if (this.#checker.getSymbolAtLocation(node) === symbol) this.#read(node, use, hops + 1);
      });
      return use;
    }
    name.elements.forEach((element: ts.ArrayBindingElement, at) => {
      if (!ts.isBindingElement(element)) return;
      const key = ts.isArrayBindingPattern(name) ? String(at) : (element.propertyName ?? element.name).getText();
      this.follow(element.name, element.dotDotDotToken ? use : memberOf(use, key), hops);
    });
    return use;
  }

  #read(value: ts.Node, use: MemberUse, hops: number): void {
    const node = wrapped(value);
    const { parent } = node;
    use.nodes.push(node);
    use.isDoubted ||= isDoubted(node);
    if (isAccess(parent) && parent.expression === node) this.#access(parent, use, hops);
    else if (ts.isCallExpression(parent) && parent.expression === node)
      this.#read(parent, (use.result ??= unused()), hops);
    else if (ts.isAwaitExpression(parent) || /^(\?\?|\|\|)$/.test(operatorOf(parent) ?? ''))
      this.#read(parent, use, hops);
    else if (ts.isVariableDeclaration(parent)) this.follow(parent.name, use, hops);
    else if (isSelectorBody(node)) this.#read(parent.parent, use, hops);
    else if (ts.isJsxExpression(parent) && ts.isJsxAttribute(parent.parent)) this.#prop(parent.parent, use, hops);
    else if (ts.isCallExpression(parent))
      this.#argument(parent, parent.arguments.indexOf(node as ts.Expression), use, hops);
    else use.escapes ||= !ts.isExpressionStatement(parent) && !ts.isVoidExpression(parent);
  }

  #access(access: ts.PropertyAccessExpression | ts.ElementAccessExpression, use: MemberUse, hops: number): void {
    const key = accessedKey(access) ?? '[]';
    const [callback] = ts.isCallExpression(access.parent) ? access.parent.arguments : [];
    const parameter = callback && isFunctionNode(callback) ? callback.parameters[0] : undefined;
    const isList = this.#checker.isArrayType(
      this.#checker.getNonNullableType(this.#checker.getTypeAtLocation(access.expression)),
    );
    if (parameter && key === 'then') this.follow(parameter.name, use, hops);
    else if (parameter && isList) {
      this.follow(parameter.name, memberOf(use, '[]'), hops);
      if (/^(filter|sort|toSorted)$/.test(key)) this.#read(access.parent, use, hops);
    } else this.#read(access, memberOf(use, key), hops);
  }

  #prop(attribute: ts.JsxAttribute, use: MemberUse, hops: number): void {
    const [props] = this.#parametersOf(attribute.parent.parent.tagName);
    use.escapes = true;
    if (props) this.follow(props.name, { ...unused(), members: new Map([[attribute.name.getText(), use]]) }, hops + 2);
  }

  #argument(call: ts.CallExpression, position: number, use: MemberUse, hops: number): void {
    const parameter = this.#parametersOf(call.expression)[position];
    if (parameter) this.follow(parameter.name, use, hops + 1);
    else use.escapes = true;
  }

  #parametersOf(callee: ts.Node): readonly ts.ParameterDeclaration[] {
    const symbol = this.#checker.getSymbolAtLocation(callee);
    return (symbol && implementationOf(this.#checker, symbol)?.parameters) ?? [];
  }
}
