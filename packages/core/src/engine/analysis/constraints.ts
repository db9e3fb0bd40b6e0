import { ts } from 'ts-morph';
import type { Constraints, TextFormat } from '../../shared/constraints.ts';
import { operatorOf, unwrap, walk } from '../../shared/syntax/nodes.ts';
import { patternOf } from '../mutation/instrument/operators/regex.ts';
import { resolveAlias } from './exports.ts';

const MAX_HOPS = 6;

/** Validation libraries mostly agree on names, so a rule is known by its name, in lower case and without `is`. */
const FORMATS: Record<TextFormat, RegExp> = {
  email: /^email$/,
  url: /^(url|uri|httpurl)$/,
  uuid: /^(uuid(v\d)?|guid)$/,
  instant: /^(datetime|datestring|iso8601|isodate|isotimestamp|rfc3339)$/,
  date: /^date$/,
  time: /^(time|isotime)$/,
  ip: /^ip(v4)?$/,
  phone: /^(phonenumber|mobilephone|e164)$/,
  colour: /^hexcolor$/,
  json: /^json$/,
  base64: /^base64$/,
  hex: /^hex(adecimal)?$/,
  password: /^strongpassword$/,
  objectId: /^(mongoid|objectid)$/,
  cuid: /^cuid2?$/,
  ulid: /^ulid$/,
  jwt: /^jwt$/,
  numeric: /^(numberstring|numeric|decimal|digits)$/,
  alphanumeric: /^alpha(num|numeric)?$/,
};
const FLAGS: Record<string, Constraints> = {
  int: { isInteger: true },
  integer: { isInteger: true },
  positive: { above: 0 },
  negative: { below: 0 },
  nonnegative: { min: 0 },
  nonpositive: { max: 0 },
  arraynotempty: { minItems: 1 },
};
const NUMBERS: [RegExp, keyof Constraints][] = [
  [/^(gte|minvalue|minimum)$/, 'min'],
  [/^(lte|maxvalue|maximum)$/, 'max'],
  [/^(gt|gtvalue|greater|morethan|exclusiveminimum)$/, 'above'],
  [/^(lt|ltvalue|less|lessthan|exclusivemaximum)$/, 'below'],
  [/^(multipleof|multiple|divisibleby)$/, 'multipleOf'],
  [/^(minitems|arrayminsize)$/, 'minItems'],
  [/^(maxitems|arraymaxsize)$/, 'maxItems'],
];
/** These take other schemas, whose rules then apply. */
const WRAPPERS = /^(pipe|optional|nullable|nullish|array|items|of)$/;

interface Rule {
  name: string;
  args: readonly ts.Expression[];
}

/** The rules on a property: its decorators, or the schema that it is set to. `node` may also be the schema itself. */
export function constraintsOf(checker: ts.TypeChecker, node: ts.Node | undefined): Constraints | undefined {
  if (!node) return undefined;
  const reader = new RuleReader(checker);
  const decorators = ts.canHaveDecorators(node) ? (ts.getDecorators(node) ?? []) : [];
  if (decorators.length > 0)
    return reader.read(
      decorators.flatMap(({ expression }) => reader.rulesIn(expression)),
      false,
    );
  const schema = ts.isPropertyAssignment(node)
    ? node.initializer
    : ts.isShorthandPropertyAssignment(node)
      ? node.name
      : node;
  const rules = ts.isExpression(schema) ? reader.rulesIn(schema) : [];
  return rules.length > 0 && isSchema(checker, schema) ? reader.read(rules, true) : undefined;
}

/** The schema that a function parses its parameter with, and the type of that schema's input if it has one. */
export function schemaOf(
  checker: ts.TypeChecker,
  { name, parent }: ts.ParameterDeclaration,
): { node: ts.Expression; input?: ts.Type } | undefined {
  let found: ts.Expression | undefined;
  walk(parent, (node) => {
    if (found || !ts.isCallExpression(node) || !/^(safeP|p)arse|^validate/.test(calleeNameOf(node))) return;
    const at = node.arguments.findIndex((arg) => ts.isIdentifier(arg) && arg.text === name.getText());
    const owner = ts.isPropertyAccessExpression(node.expression) ? node.expression.expression : undefined;
    const schema = at === 0 ? owner : at === 1 ? node.arguments[0] : undefined;
    if (schema && isSchema(checker, schema)) found = schema;
  });
  if (!found) return undefined;
  const typeAt = (path: string[]): ts.Type | undefined =>
    path.reduce<ts.Type | undefined>((type, key) => {
      const member = type && checker.getNonNullableType(type).getProperty(key);
      return member && checker.getTypeOfSymbol(member);
    }, checker.getTypeAtLocation(found!));
  return { node: found, input: typeAt(['~standard', 'types', 'input']) ?? typeAt(['_input']) };
}

/** In JavaScript a schema's package may have no types. */
function isSchema(checker: ts.TypeChecker, node: ts.Node): boolean {
  const type = checker.getTypeAtLocation(node);
  if (type.flags & ts.TypeFlags.Any) return /^(joi|yup|z|v|type)\./i.test(node.getText());
  return ['~standard', 'safeParse', 'validate', 'static'].some((key) => type.getProperty(key));
}

function calleeNameOf({ expression }: ts.CallExpression): string {
  return ts.isPropertyAccessExpression(expression)
    ? expression.name.text
    : ts.isIdentifier(expression)
      ? expression.text
      : '';
}

const ruleName = (name: string): string =>
  name
    .replace(/^[Ii]s(?=[A-Z])/, '')
    .replace('-', '')
    .toLowerCase();

class RuleReader {
  readonly #checker: ts.TypeChecker;

  constructor(checker: ts.TypeChecker) {
    this.#checker = checker;
  }

  /** Each call of a chain from its start, and the options that those calls are given. */
  rulesIn(expression: ts.Expression, hops = 0): Rule[] {
    const node = this.#resolved(expression);
    if (!ts.isCallExpression(node) || hops > MAX_HOPS) return [];
    const name = ruleName(calleeNameOf(node));
    const [first] = node.arguments;
    const takesOptions =
      first &&
      ts.isObjectLiteralExpression(first) &&
      /^(string|number|integer|\w*(property|column)\w*|prop)$/.test(name);
    const options = (takesOptions ? first.properties.filter(ts.isPropertyAssignment) : []).flatMap(
      ({ name: key, initializer }): Rule[] => {
        const format = key.getText() === 'format' ? this.#valueOf(initializer) : undefined;
        // A column's length is only its most.
        const option = key.getText() === 'length' ? 'maxLength' : key.getText();
        return [{ name: ruleName(String(format ?? option)), args: [initializer] }];
      },
    );
    return [
      ...(ts.isPropertyAccessExpression(node.expression) ? this.rulesIn(node.expression.expression, hops) : []),
      ...(WRAPPERS.test(name) ? node.arguments.flatMap((arg) => this.rulesIn(arg, hops + 1)) : []),
      { name, args: node.arguments },
      ...options,
    ];
  }

  /** In a chain, `min` bounds whatever the schema so far stands for. As a decorator, it bounds a number. */
  read(rules: Rule[], isChain: boolean): Constraints | undefined {
    const found: Constraints = {};
    let sized: 'Length' | 'Items' | undefined;
    for (const { name, args } of rules) {
      const [first, second] = args.map((arg) => this.#valueOf(arg));
      const format = (Object.keys(FORMATS) as TextFormat[]).find((each) => FORMATS[each].test(name));
      if (isChain && /^(array|items|of)$/.test(name)) sized = 'Items';
      else if (isChain && (name === 'string' || format)) sized = 'Length';
      const unit = sized ?? 'Length';
      if (format) found.format = format;
      else if (Object.hasOwn(FLAGS, name)) Object.assign(found, FLAGS[name]);
      else if (/^no[nt]empty$/.test(name)) found[`min${unit}`] ??= 1;
      else if (/^(in|valid|oneof|enum|picklist|equals)$/.test(name)) found.oneOf = this.#choicesIn(args) ?? found.oneOf;
      else if (/^(regex|matches|pattern)$/.test(name) && args[0]) {
        const pattern = typeof first === 'string' ? { source: first, flags: '' } : patternOf(this.#resolved(args[0]));
        if (pattern) (found.patterns ??= []).push({ source: pattern.source, flags: pattern.flags });
      } else if (/^(example|default)$/.test(name) && first !== undefined) found.example ??= first;
      else if (typeof first === 'string') {
        if (name === 'startswith') found.startsWith = first;
        if (name === 'endswith') found.endsWith = first;
        if (name === 'includes' || name === 'contains') found.includes = first;
      } else if (first !== undefined) {
        const key = NUMBERS.find(([pattern]) => pattern.test(name))?.[1];
        if (key) Object.assign(found, { [key]: first });
        else if (name === 'min' || name === 'max') found[`${name}${sized ?? ''}`] = first;
        else if (name === 'minlength' || name === 'maxlength')
          found[`${name === 'minlength' ? 'min' : 'max'}${unit}`] = first;
        else if (name === 'length') {
          found[`min${unit}`] = first;
          found[`max${unit}`] = isChain ? first : typeof second === 'number' ? second : undefined;
        }
      }
    }
    return Object.values(found).some((value) => value !== undefined) ? found : undefined;
  }

  #choicesIn(args: readonly ts.Expression[]): Constraints['oneOf'] {
    const choices = args.flatMap((arg) => {
      const node = this.#resolved(arg);
      if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap((each) => this.#valueOf(each) ?? []);
      const type = this.#checker.getTypeAtLocation(node);
      const members = type.symbol?.flags & ts.SymbolFlags.Enum ? type.getProperties() : [];
      const values = members.map(({ valueDeclaration }) =>
        this.#checker.getConstantValue(valueDeclaration as ts.EnumMember),
      );
      // What follows a list or an enum is a message.
      return [...values, args.length > 1 && !this.#valueOf(args[0]!) ? undefined : this.#valueOf(arg)].flatMap(
        (each) => each ?? [],
      );
    });
    return choices.length > 0 ? choices : undefined;
  }

  #valueOf(expression: ts.Expression): string | number | undefined {
    const node = this.#resolved(expression);
    if (ts.isStringLiteralLike(node)) return node.text;
    if (ts.isNumericLiteral(node)) return Number(node.text);
    if (ts.isPrefixUnaryExpression(node) && operatorOf(node) === '-' && ts.isNumericLiteral(node.operand))
      return -Number(node.operand.text);
    const type = this.#checker.getTypeAtLocation(node);
    return type.isStringLiteral() || type.isNumberLiteral() ? type.value : undefined;
  }

  /** What a constant's name stands for. */
  #resolved(expression: ts.Expression, hops = 0): ts.Expression {
    const node = unwrap(expression);
    if (hops > MAX_HOPS || !(ts.isIdentifier(node) || ts.isPropertyAccessExpression(node))) return node;
    const symbol = ts.isShorthandPropertyAssignment(node.parent)
      ? this.#checker.getShorthandAssignmentValueSymbol(node.parent)
      : this.#checker.getSymbolAtLocation(node);
    const declaration = symbol && resolveAlias(this.#checker, symbol).valueDeclaration;
    const isConstant = declaration && (ts.isVariableDeclaration(declaration) || ts.isPropertyAssignment(declaration));
    return isConstant && declaration.initializer ? this.#resolved(declaration.initializer, hops + 1) : node;
  }
}
