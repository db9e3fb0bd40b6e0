// The shapes of values that have no types, from what scripts and templates do with them.
import { ts } from 'ts-morph';
import { resolveAlias } from '../../../engine/analysis/exports.ts';
import { constant, firstOf, listOf, record } from '../../../engine/analysis/scenario-shapes.ts';
import { blank, UsageReader, type ValueUsage } from '../../../engine/analysis/usage-reader.ts';
import { optionsFor, type ShapeSink } from '../../../engine/analysis/usage.ts';
import { isTruthTested } from '../../../engine/mutation/instrument/conditions.ts';
import { isScript } from '../../../shared/component-files.ts';
import { ANY, BOOLEAN, NUMBER, STRING } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { numberMeaningOf, stringMeaningOf } from '../../../shared/name-meanings.ts';
import { regionOf } from '../../../shared/syntax/components.ts';
import { operatorOf, walk, wrapped } from '../../../shared/syntax/nodes.ts';
import { CHILD, FLAG } from './outline.ts';

/** Calls that hand their argument on. */
const TRANSPARENT = /^(\$state(\.\w+)?|\$derived|reactive|unref|toValue|structuredClone|Object\.fromEntries)$/;
const PROPS_HOLDER = /^(\$?props|this)$/;
const ENTITY = /^(user|currentUser|session|account|profile|author|from|to)$/;
const TEXT_FIELD = /^(token|message|id|slug|url|name|title|status)$/;
const MAX_DEPTH = 4;
const ENCODED = "btoa(JSON.stringify({ id: 1, name: 'Ada' }))";

/** Also follows a value into a template and the components that it is passed to, and notes whether it may be absent. */
export class ComponentUsage extends UsageReader {
  readonly #table: ShapeSink;
  readonly #optional = new Set<ValueUsage>();
  readonly #encoded = new Set<ValueUsage>();
  readonly #records = new Set<ValueUsage>();
  readonly #byKey = new Map<ValueUsage, Map<string, ValueUsage>>();
  /** The strings that each value is compared with. */
  readonly #words = new Map<ValueUsage, string[]>();
  #depth = 0;

  constructor(table: ShapeSink) {
    super(table.checker);
    this.#table = table;
  }

  override read(reference: ts.Node, usage: ValueUsage, hops: number): void {
    const region = regionOf(reference);
    // The epilogue has the template again, with its scopes.
    if (region && !isScript(region)) return;
    const node = wrapped(reference);
    const { parent } = node;
    const call = ts.isCallExpression(parent) ? parent : undefined;
    const callee = call && call.expression !== node ? call.expression.getText() : '';
    const isTested = /^(\?\?|\|\||&&)$/.test(operatorOf(parent) ?? '') || isTruthTested(node);
    if (callee === FLAG || isTested || (parent as ts.PropertyAccessExpression).questionDotToken)
      this.#optional.add(usage);
    const word = /^[!=]==?$/.test(operatorOf(parent) ?? '') && (parent as ts.BinaryExpression).right;
    if (word && ts.isStringLiteralLike(word) && word.text)
      this.#words.set(usage, [...(this.#words.get(usage) ?? []), word.text]);
    if (callee === 'atob') this.#encoded.add(usage);
    if (/^Object\.(keys|entries|values)$/.test(callee)) this.#records.add(usage);
    const [key] = call?.expression === node ? call.arguments : [];
    if (key && ts.isStringLiteralLike(key)) {
      const results = this.#byKey.get(usage) ?? this.#byKey.set(usage, new Map()).get(usage)!;
      this.read(call!, results.get(key.text) ?? results.set(key.text, blank()).get(key.text)!, hops);
    }
    const awaited = bindingInAll(node);
    if (awaited) {
      usage.isTaken = true;
      this.follow(awaited, usage, hops);
    } else if (TRANSPARENT.test(callee)) this.read(call!, usage, hops);
    else if (!this.#readInChild(parent, usage) && callee !== FLAG) super.read(reference, usage, hops);
  }

  /** Reads all that the component in `file` does with one of its props. */
  readProp(file: ts.SourceFile, name: string, usage: ValueUsage = blank()): ValueUsage {
    walk(file, (node) => {
      if (ts.isImportDeclaration(node) || ts.isTypeNode(node)) return false;
      if (!ts.isIdentifier(node) || node.text !== name) return true;
      const { parent } = node;
      if (ts.isBindingElement(parent) && parent.propertyName === node) this.follow(parent.name, usage, 0);
      else if (ts.isPropertyAccessExpression(parent) && parent.name === node) {
        if (PROPS_HOLDER.test(parent.expression.getText())) this.read(parent, usage, 0);
      } else if ((parent as ts.NamedDeclaration).name !== node) this.read(node, usage, 0);
      return true;
    });
    return usage;
  }

  /** A value is of the same kind as its default. */
  readDefault(value: ts.Expression, usage: ValueUsage): void {
    const given = ts.isCallExpression(value) && value.expression.getText() === '$bindable' ? value.arguments[0] : value;
    if (!given) return;
    if (ts.isNumericLiteral(given)) usage.kinds.add('number');
    else if (ts.isArrayLiteralExpression(given)) usage.kinds = new Set(['list']);
    else if (ts.isFunctionLike(given)) usage.kinds.add('function');
    else if (ts.isStringLiteralLike(given)) usage.kinds.add('string');
    else if (/^(true|false)$/.test(given.getText())) usage.kinds.add('boolean');
  }

  /** What is done with the result of each call such as `get('page')`, for these methods of one object. */
  keysOf(owner: ValueUsage | undefined, methods: string[]): Field[] {
    const entries = methods.flatMap((method) => [...(this.#byKey.get(owner?.members.get(method) ?? blank()) ?? [])]);
    return [...new Map(entries)].map(([name, usage]) => ({
      ...this.fieldFor(name, usage),
      shape: this.#encoded.has(usage)
        ? this.shapeFor(name, usage)
        : isNumber(name, usage)
          ? NUMBER
          : this.#textFor(usage),
    }));
  }

  /** What a server sends: mostly its data, and else its errors. A part that the code only hands on is a record, or a list of them. */
  replyFor(usage: ValueUsage): ShapeId {
    const table = this.#table;
    if (usage.members.size === 0)
      return usage.item || usage.kinds.size > 0 ? this.shapeFor('items', usage) : entityShape(table);
    const names = [...usage.members.keys()];
    const failure = names.flatMap((name): Field[] => {
      if (name === 'errors') return [{ name, shape: errorsShape(table) }];
      return name === 'error' ? [{ name, shape: STRING }] : [];
    });
    if (failure.length > 0 && names.includes('status')) failure.push({ name: 'status', shape: constant(table, 422) });
    const success = this.fieldsFor(usage)
      .filter((field) => !failure.some(({ name }) => name === field.name))
      .map((field): Field => {
        const { name, shape } = field;
        if (shape !== STRING || usage.members.get(name)!.kinds.size > 0 || TEXT_FIELD.test(name)) return field;
        return { ...field, shape: name.endsWith('s') ? listOf(table, entityShape(table)) : entityShape(table) };
      });
    return firstOf(
      table,
      (failure.length > 0 ? [success, failure] : [success]).map((fields) => record(table, fields)),
    );
  }

  fieldsFor(usage: ValueUsage | undefined): Field[] {
    return [...(usage?.members ?? [])].map(([name, member]) => this.fieldFor(name, member));
  }

  fieldFor(name: string, usage: ValueUsage): Field {
    const shape = this.shapeFor(name, usage);
    return this.#optional.has(usage) && shape !== BOOLEAN
      ? { name, shape, isOptional: true, isUsed: true }
      : { name, shape };
  }

  shapeFor(name: string, usage: ValueUsage): ShapeId {
    const table = this.#table;
    const { kinds, members, item } = usage;
    if (this.#encoded.has(usage))
      return table.add({
        kind: 'constant',
        value: { kind: 'snippet', run: `() => ${ENCODED}`, print: ENCODED, items: [] },
      });
    if (this.#records.has(usage)) return name.startsWith('error') ? errorsShape(table) : entityShape(table);
    if (kinds.has('function') || usage.json) return optionsFor(table, usage).at(-1) ?? ANY;
    if (item || (kinds.has('list') && (!kinds.has('string') || name.endsWith('s'))))
      return listOf(table, this.shapeFor(name.replace(/(s|List)$/, ''), item ?? blank()));
    if (members.size > 0) return record(table, this.fieldsFor(usage));
    if (isNumber(name, usage)) return NUMBER;
    const isOnlyTested = kinds.size === 0 && this.#optional.has(usage);
    if (isOnlyTested && ENTITY.test(name)) return entityShape(table);
    return (isOnlyTested && !stringMeaningOf(name)) || kinds.has('boolean') ? BOOLEAN : this.#textFor(usage);
  }

  #textFor(usage: ValueUsage): ShapeId {
    const words = [...new Set(this.#words.get(usage))].map((word) => constant(this.#table, word));
    return words.length > 0 ? firstOf(this.#table, [...words, STRING]) : STRING;
  }

  #readInChild(property: ts.Node, usage: ValueUsage): boolean {
    const use = ts.isPropertyAssignment(property) ? property.parent.parent : undefined;
    if (!use || !ts.isCallExpression(use) || use.expression.getText() !== CHILD) return false;
    const { checker } = this.#table;
    const symbol = checker.getSymbolAtLocation(use.arguments[0]!);
    const child = symbol && resolveAlias(checker, symbol).valueDeclaration?.getSourceFile();
    if (!child || child.isDeclarationFile || this.#depth >= MAX_DEPTH) return true;
    this.#depth++;
    this.readProp(child, ((property as ts.PropertyAssignment).name as ts.StringLiteral).text, usage);
    this.#depth--;
    return true;
  }
}

/** The `a` of `const [a] = await Promise.all([node])`. */
function bindingInAll(node: ts.Node): ts.BindingName | undefined {
  const list = node.parent;
  if (
    !ts.isArrayLiteralExpression(list) ||
    !ts.isCallExpression(list.parent) ||
    list.parent.expression.getText() !== 'Promise.all'
  )
    return undefined;
  const declaration = list.parent.parent.parent;
  if (!ts.isVariableDeclaration(declaration) || !ts.isArrayBindingPattern(declaration.name)) return undefined;
  const element = declaration.name.elements[list.elements.indexOf(node as ts.Expression)];
  return element && ts.isBindingElement(element) ? element.name : undefined;
}

function entityShape(table: ShapeSink): ShapeId {
  return record(table, [
    { name: 'id', shape: NUMBER },
    { name: 'name', shape: STRING },
  ]);
}

/** What is wrong with each field of a form. */
function errorsShape(table: ShapeSink): ShapeId {
  return record(table, [{ name: 'email', shape: constant(table, 'is invalid') }]);
}

function isNumber(name: string, { kinds }: ValueUsage): boolean {
  return kinds.has('number') || (numberMeaningOf(name) !== undefined && !stringMeaningOf(name));
}
