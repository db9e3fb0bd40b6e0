// Finds what the tests of a file spell out again and again, and has factories make it.
import { ts } from 'ts-morph';
import { isBindable } from '../../shared/print/literals.ts';
import { freeNamesIn } from '../../shared/syntax/names.ts';
import { contains, parse, unwrap, walk } from '../../shared/syntax/nodes.ts';
import type { InputNote, TestCase } from '../../shared/test-case.ts';
import { splitName } from '../../shared/verbs.ts';
import { rewrite } from './dialect.ts';
import { digestOf } from './digest.ts';
import {
  fieldsIn,
  isCast,
  printInstanceFactory,
  printRecordFactory,
  readFactory,
  type Dependency,
  type Factory,
} from './factories.ts';
import { partsOf } from './ownership.ts';
import { printSteps } from './print-test.ts';
import type { Skeleton } from './skeleton.ts';
import { topLevelNamesOf } from './test-file.ts';

/** A factory is one more thing to look up, so it must save each of its callers something, and all of them a few lines. */
const MIN_SAVING = { each: 15, all: 90 };
const MIN_FIELDS = 3;
const MAX_FACTORIES = 8;
/** Each attempt costs a type check of the whole file. */
const MAX_ATTEMPTS = { factories: 16, stubs: 10 };
const STUB = [
  '/** Lets an object with only some members stand in for the whole. */',
  'function stub<T = never>(members: object): T {\nreturn members as T;\n}',
].join('\n');

/** An input as some test writes it. */
interface Use {
  node: ts.Expression;
  note: InputNote;
  /** The variables of its test, which a factory cannot see. */
  locals: Set<string>;
}

/** Each step is kept only if the tests stay `isWellTyped`, since an input loses the type that its place gave it. */
export async function withSharedSetUp(
  written: TestCase[],
  skeleton: Skeleton,
  existing: string,
  isWellTyped: (tests: TestCase[]) => Promise<boolean>,
): Promise<TestCase[]> {
  const path = skeleton.testFile;
  const file = parse(path, existing);
  const generated = partsOf(file).flatMap(({ author, statement }) => (author === 'generated' ? [statement] : []));
  const declared = topLevelNamesOf(file);
  let tests = written;
  let attemptsLeft = MAX_ATTEMPTS.factories;
  const attempt = async (changed: TestCase[]): Promise<boolean> => {
    const isKept = changed.some((test, at) => test !== tests[at]) && attemptsLeft-- > 0 && (await isWellTyped(changed));
    if (isKept) tests = changed;
    return isKept;
  };

  for (const factory of generated.flatMap((statement) => readFactory(statement) ?? []))
    await attempt(tests.map((test) => calling(factory, test, path)));

  const nouns = new Set(
    generated.filter(readFactory).map((each) => (each as ts.FunctionDeclaration).name!.text.replace(/^[a-z]+/, '')),
  );
  const isFree = (name: string): boolean =>
    !declared.has(name) && !tests.some((test) => new RegExp(`\\b${name}\\b`).test(printSteps(test)));
  for (const declare of [instanceFactoriesFor, recordFactoriesFor])
    for (const group of groupsOf(tests, path, declare === instanceFactoriesFor)) {
      const noun = nounFor(group[0]!.note);
      const name = ['create', 'build']
        .map((verb) => verb + noun)
        .find((each) => isFree(each) && !skeleton.isTaken(each));
      // Two factories for one noun could not be told apart.
      if (!name || nouns.has(noun) || nouns.size >= MAX_FACTORIES) continue;
      for (const declaration of declare(name, group, skeleton)) {
        const factory = readFactory(parse(path, declaration).statements[0]!)!;
        const changed = tests.map((test) => calling(factory, test, path, declaration));
        if (!isWorthIt(tests, changed) || !(await attempt(changed))) continue;
        nouns.add(noun);
        break;
      }
    }

  const hasOwnStub = generated.some(
    (statement) => ts.isFunctionDeclaration(statement) && statement.name?.text === 'stub',
  );
  if (hasOwnStub || (isFree('stub') && !skeleton.isTaken('stub'))) {
    attemptsLeft = MAX_ATTEMPTS.stubs;
    const stubbed = tests.map((test) => withStubs(test, path));
    const open = [[...tests.keys()].filter((at) => stubbed[at] !== tests[at])];
    // Halving finds the few tests in which nothing says what type a stub has.
    for (const batch of open) {
      if (await attempt(tests.map((test, at) => (batch.includes(at) ? stubbed[at]! : test)))) continue;
      // Tests that share a declaration must agree on its text.
      const free = batch.filter((at) => !tests[at]!.declarations?.length);
      if (free.length < batch.length)
        open.push(free, ...(free.length > 0 ? [batch.filter((at) => !free.includes(at))] : []));
      else if (batch.length > 1) open.push(batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1));
    }
  }
  return tests;
}

/** A type that cannot be imported may be a generic one, such as `Readonly`, which names nothing. */
function nounFor({ name, type, of }: InputNote): string {
  const noun = (of || /^(input|record)$/.test(name ?? 'input') ? type : undefined) ?? name ?? 'input';
  return splitName(noun)
    .map((word) => word[0]!.toUpperCase() + word.slice(1))
    .join('');
}

function isWorthIt(before: TestCase[], after: TestCase[]): boolean {
  const savings = after.flatMap((test, at) =>
    test === before[at] ? [] : [printSteps(before[at]!).length - printSteps(test).length],
  );
  const total = savings.reduce((sum, each) => sum + each, 0);
  return savings.length > 1 && total >= Math.max(MIN_SAVING.all, MIN_SAVING.each * savings.length);
}

/** The test with `rule` applied to its statements, or the very test if that changes nothing. */
function rewritten(test: TestCase, path: string, rule: Parameters<typeof rewrite>[2]): TestCase {
  if (test.raw) return test;
  const each = (lines: string[]): string[] => lines.map((line) => rewrite(path, line, rule).code);
  const changed = {
    ...test,
    mocks: test.mocks.map(({ name, behaviour }) => ({
      name,
      behaviour: each([name + behaviour])[0]!.slice(name.length),
    })),
    arrange: each(test.arrange),
    act: each(test.act),
    assertions: each(test.assertions),
  };
  return printSteps(changed) === printSteps(test) ? test : changed;
}

function calling(factory: Factory, test: TestCase, path: string, declaration?: string): TestCase {
  if (!printSteps(test).includes(factory.word)) return test;
  const changed = rewritten(test, path, (node, { print }) => {
    if (!ts.isObjectLiteralExpression(node) && !ts.isNewExpression(node)) return undefined;
    const note = test.inputs?.get(node.getText());
    const isOfOtherKind = note?.isDeclared && !factory.name.endsWith(nounFor(note));
    return isOfOtherKind || (!note && isExpected(node))
      ? undefined
      : factory.callFor(node, print, note?.isDeclared === true);
  });
  return changed === test || !declaration
    ? changed
    : { ...changed, declarations: [...(test.declarations ?? []), declaration] };
}

/** An expected value is spelt out, unless it is an input too. */
function isExpected(node: ts.Node): boolean {
  return (
    ts.findAncestor(
      node,
      ({ parent, pos }) =>
        parent &&
        ts.isCallExpression(parent) &&
        pos > parent.expression.pos &&
        /^expect\([^]*\.to\w+$/.test(parent.expression.getText()),
    ) !== undefined
  );
}

/** A value of the wrong type keeps its cast, which tells the reader so. */
function withStubs(test: TestCase, path: string): TestCase {
  if (![printSteps(test), ...(test.declarations ?? [])].some((code) => code.includes(' as never'))) return test;
  const stubbed =
    (parameters: string[]): Parameters<typeof rewrite>[2] =>
    (node, { print }) => {
      if (!isCast(node) || test.inputs?.get(node.getText())?.isWrongType) return undefined;
      const inner = node.expression;
      const isRecord =
        ts.isObjectLiteralExpression(inner) ||
        parameters.includes(inner.getText()) ||
        (ts.isCallExpression(inner) && /^(create|build)[A-Z]\w*$/.test(inner.expression.getText()));
      return isRecord ? `stub(${print(inner)})` : undefined;
    };
  const changed = rewritten(test, path, stubbed([]));
  const declarations = (test.declarations ?? []).map((code) => {
    const parameters = readFactory(parse(path, code).statements[0]!)
      ? [...code.matchAll(/(\w+) = /g)].map(([, name]) => name!)
      : [];
    return rewrite(path, code, stubbed(parameters)).code;
  });
  const isSame = changed === test && declarations.every((code, at) => code === test.declarations![at]);
  return isSame ? test : { ...changed, declarations: [STUB, ...declarations] };
}

/** The noted inputs, by class or by kind of record, the largest first. */
function groupsOf(tests: TestCase[], path: string, isOfClasses: boolean): Use[][] {
  const groups = new Map<string, Use[]>();
  for (const test of tests.filter(({ raw }) => !raw)) {
    const file = parse(path, printSteps(test));
    const locals = new Set([
      ...topLevelNamesOf(file),
      ...(test.table?.columns ?? []),
      ...test.mocks.map(({ name }) => name),
    ]);
    walk(file, (node) => {
      const isWanted = isOfClasses ? ts.isNewExpression(node) : (fieldsIn(node)?.size ?? 0) >= MIN_FIELDS;
      const note = isWanted ? test.inputs?.get(node.getText()) : undefined;
      if (!note) return;
      const inner = new Set(locals);
      for (let scope: ts.Node | undefined = node; scope; scope = scope.parent)
        if (ts.isArrowFunction(scope)) for (const { name } of scope.parameters) inner.add(name.getText());
      const key = ts.isNewExpression(node)
        ? `${node.expression.getText()} ${node.arguments?.length}`
        : note.isDeclared
          ? nounFor(note)
          : [...fieldsIn(node)!.keys()].slice(0, MIN_FIELDS).join();
      groups.set(key, [...(groups.get(key) ?? []), { node: node as ts.Expression, note, locals: inner }]);
    });
  }
  const sizeOf = (uses: Use[]): number => uses.reduce((sum, { node }) => sum + node.getWidth(), 0);
  return [...groups.values()].filter((uses) => uses.length > 1).sort((a, b) => sizeOf(b) - sizeOf(a));
}

/** The value that most uses have, and else the first, of those that need no variable of their test. */
function usualAmong(
  uses: Use[],
  valueOf: (use: Use) => ts.Expression,
  path: string,
): { code: string; count: number } | undefined {
  const values = uses.flatMap((use) => {
    const value = valueOf(use);
    const isOpen = [...freeNamesIn(path, `(${value.getText()})`)].some((name) => use.locals.has(name));
    return isOpen ? [] : [{ code: value.getText(), digest: digestOf(value, []) }];
  });
  return values
    .map(({ code, digest }) => ({ code, count: values.filter((other) => other.digest === digest).length }))
    .sort((a, b) => b.count - a.count)[0];
}

function typeFor({ of }: Pick<InputNote, 'of'>, skeleton: Skeleton): string | undefined {
  return of && skeleton.typeNameOf(of);
}

/** Best first: with the name of its type, and without. */
function recordFactoriesFor(name: string, uses: Use[], skeleton: Skeleton): string[] {
  const keysOf = ({ node }: Use): string[] => [...fieldsIn(node)!.keys()];
  const defaults: [string, string][] = [];
  let members = uses;
  // Take the keys of a typical use for as long as most uses have them too.
  const kinds = uses.map((use) => keysOf(use).join());
  const countOf = (kind: string): number => kinds.filter((each) => each === kind).length;
  const typical = uses[kinds.indexOf(kinds.toSorted((a, b) => countOf(b) - countOf(a))[0]!)]!;
  for (const key of keysOf(typical)) {
    const having = members.filter((use) =>
      use.note.isDeclared ? keysOf(use).includes(key) : keysOf(use)[defaults.length] === key,
    );
    const isCommon = having.length > 1 && having.length * 3 >= uses.length * 2;
    const usual = isCommon && usualAmong(having, ({ node }) => fieldsIn(node)!.get(key)!, skeleton.testFile);
    if (!usual) continue;
    defaults.push([key, usual.code]);
    members = having;
  }
  if (defaults.length < MIN_FIELDS) return [];
  const isPartial = uses.some(({ node }) => isCast(node.parent));
  const type = isPartial ? undefined : typeFor(uses[0]!.note, skeleton);
  const variants = [...(type ? [type] : []), undefined].map((each) => printRecordFactory(name, defaults, each));
  // Outside its place, a string is no longer one of a few.
  const narrow = defaults.map(([key, code]): [string, string] => [
    key,
    uses[0]!.note.choices?.includes(key) && code.startsWith("'") ? `${code} as const` : code,
  ]);
  return skeleton.isTyped ? [...new Set([...variants, printRecordFactory(name, narrow, undefined)])] : variants;
}

function instanceFactoriesFor(name: string, uses: Use[], skeleton: Skeleton): string[] {
  const { expression, arguments: args = [] } = uses[0]!.node as ts.NewExpression;
  const className = expression.getText();
  if (uses.some(({ locals }) => locals.has(className))) return [];
  const argumentAt =
    (at: number) =>
    (use: Use): ts.Expression =>
      (use.node as ts.NewExpression).arguments![at]!;
  const dependencies: Dependency[] = [];
  for (const at of args.keys()) {
    const all = uses.map(argumentAt(at));
    const isStub = all.every((each) => ts.isObjectLiteralExpression(unwrap(each))) && all.some(isCast);
    const usual = usualAmong(
      uses,
      (use) => (isStub ? unwrap(argumentAt(at)(use)) : argumentAt(at)(use)),
      skeleton.testFile,
    );
    // A default that few tests take would hide what they depend on.
    const isUsual = usual !== undefined && usual.count * 3 >= uses.length * 2;
    const parameter = uses[0]!.note.parameters?.[at];
    if (usual?.count === uses.length) dependencies.push({ code: usual.code, isCast: isStub });
    else if (!parameter || !isBindable(parameter.name)) return [];
    else if (isStub)
      dependencies.push({
        name: parameter.name,
        code: isUsual ? usual.code : '{}',
        isCast: true,
        type: isUsual && usual.code !== '{}' ? 'object' : undefined,
      });
    else if (!usual) return [];
    else {
      const primitive = /^-?\d/.test(usual.code) ? 'number' : undefined;
      const type = primitive ?? typeFor(parameter, skeleton) ?? `ConstructorParameters<typeof ${className}>[${at}]`;
      dependencies.push({ name: parameter.name, code: usual.code, type: skeleton.isTyped ? type : undefined });
    }
  }
  // Plain values read best where they are used.
  const hasParts = args.some((each) =>
    contains(each, (node) => ts.isObjectLiteralExpression(node) || ts.isNewExpression(node)),
  );
  return hasParts ? [printInstanceFactory(name, className, dependencies)] : [];
}
