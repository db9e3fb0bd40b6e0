import { ts } from 'ts-morph';
import { isFromLibrary } from '../../../engine/analysis/exports.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import { implementationOf, type FoundSubject } from '../../../engine/analysis/subjects.ts';
import { NUMBER, STRING } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { isJavaScript } from '../../../shared/paths.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import { contains, isFunctionNode, unwrap, type FunctionNode } from '../../../shared/syntax/nodes.ts';
import { argumentsOf, constant, listOf, oneOf, optional, record } from './scenario-shapes.ts';
import { untypedProps } from './untyped-props.ts';

const HOOK_NAME = /^use[A-Z]/;
const WRAPPERS = /^(React\.)?(memo|forwardRef)$/;
/** JSX and hooks look the same in these, but Testing Library for React cannot drive them. */
const OTHER_FRAMEWORKS = /^(vue|@vue\/|solid-js|preact|svelte|hono|@builder\.io\/qwik|react-native|ink$)/;

function isReact(file: ts.SourceFile): boolean {
  return ![...importedNames(file).values()].some(({ specifier }) => OTHER_FRAMEWORKS.test(specifier));
}

function callsHook(code: ts.Node): boolean {
  return contains(
    code,
    (node) => ts.isCallExpression(node) && /^(React\.)?use[A-Z]\w*$/.test(node.expression.getText()),
  );
}

function renders(code: ts.Node): boolean {
  return contains(
    code,
    (node) =>
      ts.isJsxOpeningLikeElement(node) ||
      ts.isJsxFragment(node) ||
      (ts.isCallExpression(node) && /^(React\.)?createElement$/.test(node.expression.getText())),
  );
}

function startsTimers(file: ts.SourceFile): boolean {
  return /\bset(Timeout|Interval)\b|\buse\w*(Debounce|Throttle|Timer|Timeout|Interval)/.test(file.text);
}

/** The function inside `memo(forwardRef(...))`. */
function wrappedFunction(checker: ts.TypeChecker, given: ts.Expression): FunctionNode | undefined {
  const value = unwrap(given);
  if (isFunctionNode(value)) return value;
  if (ts.isCallExpression(value) && WRAPPERS.test(value.expression.getText()) && value.arguments[0])
    return wrappedFunction(checker, value.arguments[0]);
  const symbol = ts.isIdentifier(value) ? checker.getSymbolAtLocation(value) : undefined;
  return symbol && implementationOf(checker, symbol);
}

/** The function or class that renders, if the subject is a component. */
export function componentOf(
  checker: ts.TypeChecker,
  { subject, symbol, declaration }: FoundSubject,
): ts.Node | undefined {
  const name = subject.use === 'new' ? subject.titles[0]! : subject.titles.at(-1)!;
  if (!subject.target || !isReact(declaration.getSourceFile())) return undefined;
  if (subject.use === 'new') {
    const owner = symbol.valueDeclaration;
    const parent = owner && ts.isClassLike(owner) ? owner.heritageClauses?.[0]?.types[0] : undefined;
    return parent && /^(React\.)?(Pure)?Component$/.test(parent.expression.getText()) ? owner : undefined;
  }
  const value = ts.isExportAssignment(declaration)
    ? declaration.expression
    : (declaration as Partial<ts.HasExpressionInitializer>).initializer;
  const code = isFunctionNode(declaration) ? declaration : value && wrappedFunction(checker, value);
  return code && /^[A-Z]/.test(name) && (renders(code) || callsHook(code)) ? code : undefined;
}

export function isHook({ subject, declaration }: FoundSubject): boolean {
  return (
    subject.use === 'call' &&
    subject.target?.kind === 'import' &&
    HOOK_NAME.test(subject.titles[0]!) &&
    isReact(declaration.getSourceFile()) &&
    callsHook(declaration)
  );
}

export function propsOf(table: ShapeTable, { signature, subject }: FoundSubject, code: ts.Node): ShapeId {
  const { checker } = table;
  const file = code.getSourceFile();
  const [parameter] = isFunctionNode(code) ? code.parameters : [];
  const declared = signature?.parameters[0];
  const type = parameter ? checker.getTypeAtLocation(parameter) : declared && checker.getTypeOfSymbol(declared);

  if (!type || type.flags & ts.TypeFlags.Any || isJavaScript(file.fileName))
    return untypedProps(table, code, subject.titles[0]!);

  const fieldsOf = (variant: ts.Type): Field[] =>
    checker
      .getApparentType(variant)
      .getProperties()
      .flatMap((prop) => {
        const isOptional = Boolean(prop.flags & ts.SymbolFlags.Optional);
        const isMentioned = (): boolean =>
          prop.name === 'children' || contains(code, (node) => ts.isIdentifier(node) && node.text === prop.name);
        // An element's own attributes number in the hundreds, and only those that the code names can matter.
        if (isOptional && (/^(ref|key)$/.test(prop.name) || (isFromLibrary(prop) && !isMentioned()))) return [];
        const propType = checker.getTypeOfSymbol(prop);
        const takesText = /\bReact(Node|Portal)\b/.test(checker.typeToString(propType)) && propType.isUnion();
        const isContent = takesText && checker.isTypeAssignableTo(checker.getStringType(), propType);
        return [{ name: prop.name, shape: isContent ? STRING : table.of(propType), isOptional }];
      });
  return oneOf(
    table,
    (type.isUnion() ? type.types : [type]).map((variant) => record(table, fieldsOf(variant))),
  );
}

function timing(table: ShapeTable, code: ts.Node): Field[] {
  const yes = constant(table, true);
  return [optional('isEarly', yes), ...(/Effect\b|Unmount\b/.test(code.getText()) ? [optional('unmounts', yes)] : [])];
}

function waits(table: ShapeTable, code: ts.Node): ShapeId[] {
  return startsTimers(code.getSourceFile()) ? [record(table, [{ name: 'ms', shape: NUMBER }])] : [];
}

export function componentScenario(table: ShapeTable, found: FoundSubject, code: ts.Node): ShapeId {
  const props = propsOf(table, found, code);
  const gesture = record(table, [{ name: 'pick', shape: NUMBER }, optional('text', STRING)]);
  const remembers = /(Effect|Memo|Callback|DidUpdate)\b/.test(code.getText());
  return record(table, [
    { name: 'props', shape: props },
    { name: 'gestures', shape: listOf(table, oneOf(table, [gesture, gesture, ...waits(table, code)])) },
    ...(remembers ? [optional('nextProps', props)] : []),
    ...timing(table, code),
  ]);
}

export function hookScenario(
  table: ShapeTable,
  { subject, signature, declaration }: FoundSubject,
  provider?: ShapeId,
): ShapeId {
  const { checker } = table;
  const returned = checker.getNonNullableType(signature!.getReturnType());
  const isTuple = checker.isTupleType(returned);
  const members: [string | number | null, ts.Type][] = [
    [null, returned],
    ...(returned.flags & ts.TypeFlags.Object ? returned.getProperties() : [])
      .filter(({ name }) => (checker.isArrayLikeType(returned) ? /^\d+$/.test(name) : !name.startsWith('_')))
      .map((member): [string | number, ts.Type] => [
        isTuple ? Number(member.name) : member.name,
        checker.getTypeOfSymbol(member),
      ]),
  ];
  const calls = members.flatMap(([member, type]) =>
    table.signatures(type.getCallSignatures().slice(0, 1)).map(({ parameters }) =>
      record(table, [
        { name: 'member', shape: constant(table, member) },
        // With none optional, the arguments stay in their order.
        {
          name: 'args',
          shape: record(
            table,
            parameters.map(({ name, shape }) => ({ name, shape })),
          ),
        },
      ]),
    ),
  );
  const own = subject.signatures[0]!;
  const args = argumentsOf(table, own);
  const rerenders = own.parameters.length > 0 ? [record(table, [{ name: 'nextArgs', shape: args }])] : [];
  const moves = [...calls, ...rerenders, ...waits(table, declaration)];
  return record(table, [
    { name: 'args', shape: args },
    { name: 'moves', shape: listOf(table, oneOf(table, moves)) },
    ...(provider === undefined ? [] : [optional('provider', provider)]),
    ...timing(table, declaration),
  ]);
}
