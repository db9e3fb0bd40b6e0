import { ts } from 'ts-morph';
import { resolveAlias } from '../../../engine/analysis/exports.ts';
import type { Replacements } from '../../../engine/analysis/replacements.ts';
import { constant, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import { isInFunction } from '../../../engine/boundary/flow.ts';
import { ANY, type MockedModule, type MockScript, type MockTarget } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { isJavaScript } from '../../../shared/paths.ts';
import { construct, literal, object, type Expr } from '../../../shared/program.ts';
import { isFunctionNode, operatorOf } from '../../../shared/syntax/nodes.ts';
import { argumentsKeyOf } from '../../dom/scenario.ts';
import { INTERRUPTS, inertFor, MARKERS } from '../../next/engine/imports.ts';
import { handlersIn } from './handlers.ts';
import { keyOf, type Isolation, type Role } from './isolation.ts';
import { HOOK_NAME } from './libraries.ts';
import { MemberReader, unused, type MemberUse } from './member-use.ts';
import { callOn, elementOf, fileOf, mentionsIn, type Mention } from './mentions.ts';
import { Replies } from './replies.ts';

/** Fields of a scenario, and names that every test has. */
const RESERVED = /^(props|interactions|nextProps|args|updates|stored|result|container|screen|render|location)$/;

/** One function, component or value that is replaced. */
interface Mock extends Omit<MockTarget, 'module'> {
  /** The import that it is, or is a member of. */
  of: Mention;
}

/** The mocks of one file's tests, and their replies. */
export class Mocks {
  readonly #table: ShapeTable;
  readonly #isolation: Isolation;
  readonly #file: ts.SourceFile;
  readonly #reader: MemberReader;
  readonly #replies: Replies;
  readonly #mocks = new Map<string, Mock>();
  /** The imports that some subject can reach. */
  readonly #reached = new Set<string>();
  readonly #taken = new Set<string>();
  /** What tests import besides the source, by file or by specifier. */
  readonly #alsoImported = new Set<ts.SourceFile | string>();

  constructor(table: ShapeTable, isolation: Isolation, file: ts.SourceFile) {
    this.#table = table;
    this.#isolation = isolation;
    this.#file = file;
    this.#reader = new MemberReader(table.checker);
    this.#replies = new Replies(table);
  }

  noteImport(module: ts.SourceFile | string): void {
    this.#alsoImported.add(module);
  }

  /** Declares the mocks among `reach`. Gives the names of the scripted ones, and the scenario's fields for their replies. */
  add(reach: Mention[]): { names: string[]; fields: Field[] } {
    const groups = new Map<string, Mention[]>();
    for (const mention of reach.filter(({ from }) => from)) this.#reached.add(keyOf(mention));
    for (const mention of reach.filter((each) => this.#isolation.roleOf(each)))
      groups.set(keyOf(mention), [...(groups.get(keyOf(mention)) ?? []), mention]);
    const scripted = [...groups.values()].flatMap((group) => this.#declare(this.#isolation.roleOf(group[0]!)!, group));
    return {
      names: scripted.map(([{ name }]) => name),
      fields: scripted.flatMap(([{ script, name, of }, shape]) => [
        ...(shape === undefined ? [] : [{ name: script!.key, shape }]),
        ...this.#handlerArguments(name, groups.get(keyOf(of))!),
      ]),
    };
  }

  /** Call once every subject has been added. */
  replacements(loaded: ts.SourceFile[]): Replacements {
    const { checker } = this.#table;
    this.add(this.#isolation.reachOf([this.#file]));
    this.#dropIdleImports();
    const { live, partial } = this.#loading();
    const imports = [...live].flatMap((file) => file.statements.filter(ts.isImportDeclaration));
    // These run as a file loads, whether or not any subject reaches them.
    this.add(
      [...live].flatMap((file) => mentionsIn(checker, file)).filter((each) => this.#isolation.roleOf(each) === 'inert'),
    );
    const markers = new Set(imports.map(specifierOf).filter((specifier) => MARKERS.test(specifier)));
    const targets = [...this.#mocks.values()].map(({ of: { from }, ...target }): MockTarget => {
      const isByPath = from!.file && from!.specifier.startsWith('.');
      const specifier = isByPath ? from!.file!.fileName : from!.specifier;
      return {
        ...target,
        module: moduleAt(specifier, !target.inert || from!.file ? partial.has(from!.file ?? specifier) : false),
      };
    });
    const sharing = (target: MockTarget): MockTarget => ({
      ...target,
      module:
        targets.find(({ module }) => module!.specifier === target.module!.specifier && module!.needsOriginal)?.module ??
        target.module,
    });
    return {
      targets: [
        ...targets.map(sharing),
        ...[...markers].map((name) => ({ name, module: moduleAt(name, false), path: [], shape: ANY, inert: '{}' })),
      ],
      unloaded: new Set(targets.length > 0 ? loaded.filter((file) => !live.has(file)) : []),
    };
  }

  /** What a mocked child or hook would pass to the handlers that it is given. */
  #handlerArguments(mock: string, group: Mention[]): Field[] {
    const handlers = group
      .flatMap((each): Parameters<typeof handlersIn>[1] | [] => elementOf(each) ?? callOn(each) ?? [])
      .flatMap((site) => handlersIn(this.#table.checker, site))
      .filter(({ parameters }) => parameters.length > 0);
    return [...new Map(handlers.map((each) => [each.name, each])).values()].map((handler) => ({
      name: argumentsKeyOf({ mock, path: [handler.name] }),
      shape: record(this.#table, this.#replies.argumentsFor(handler)),
    }));
  }

  #declare(role: Role, group: Mention[]): [Mock, ShapeId | undefined][] {
    const of = group[0]!;
    const path = [of.from!.exported];
    const use = this.#reader.useOf(group.map(({ node }) => node));
    switch (role) {
      case 'inert':
        return (this.#mock(of, path, { inert: this.#typed(inertFor(of.from!.specifier, path[0]!)!) }), []);
      case 'interrupt': {
        // Where nothing follows the call, a mock that returns does as well, and its test reads better.
        const items = group.every(isLastCall) ? [] : [construct('Error', literal(INTERRUPTS[of.name]))];
        const value: Expr = { kind: 'function', parameters: [], throws: items.length > 0, items };
        return (this.#mock(of, path, { shape: this.#table.add({ kind: 'constant', value }) }), []);
      }
      case 'function':
        return (this.#functions(of, path, use), []);
      case 'component':
        return this.#component(group);
      case 'hooks':
        return [...(use.result?.members ?? [])].map(([name, each]) => this.#hook(of, [...path, '()', name], each));
      case 'hook':
        return [this.#hook(of, path, use)];
    }
  }

  /** Each function that is called on an import is a mock of its own, so that a test can assert on it. */
  #functions(of: Mention, path: string[], use: MemberUse): void {
    const members = [...use.members].filter(([name]) => !/^(bind|call|apply)$/.test(name));
    for (const [name, member] of members) this.#functions(of, [...path, name], member);
    if (members.length > 0 && !use.result) return;
    const methods = [...(use.result?.members ?? [])].filter(([, { result }]) => result);
    if (of.from!.specifier === 'next/headers' && path.length === 1 && methods.length > 0)
      return methods.forEach(([name, method]) => this.#functions(of, [...path, '()', name], method));
    const [signature] = this.#table.checker.getTypeAtLocation(use.nodes[0]!).getCallSignatures();
    // A function that is handed on gives its result to code that is not followed.
    const result = use.result ?? { ...unused(), escapes: true };
    const name = path.at(-1)!.replace(/^(get|fetch|load|find)(?=[A-Z])/, '');
    this.#mock(of, path, { shape: this.#replies.functionFor(name, signature, result) });
  }

  #component(group: Mention[]): [Mock, undefined][] {
    const elements = group.flatMap((each) => elementOf(each) ?? []);
    const hasChildren = elements.some(ts.isJsxOpeningElement);
    const isTelling = (element: ts.JsxOpeningLikeElement): boolean =>
      element.attributes.properties.some(
        (each) => !ts.isJsxAttribute(each) || (each.initializer && ts.isJsxExpression(each.initializer)),
      ) ||
      ts.findAncestor(
        element,
        (node) => ts.isConditionalExpression(node) || ts.isIfStatement(node) || operatorOf(node) === '&&',
      ) !== undefined;
    const [of] = group as [Mention];
    const path = [of.from!.exported];
    // Whether a child needs a mock function is settled for the whole file.
    const all = mentionsIn(this.#table.checker, this.#file).filter((each) => each.from && keyOf(each) === keyOf(of));
    if (all.flatMap((each) => elementOf(each) ?? []).some(isTelling))
      return [[this.#mock(of, path, { kind: hasChildren ? 'container' : 'component' }), undefined]];
    this.#mock(of, path, { inert: hasChildren ? this.#typed('(props$props) => props.children') : '() => null' });
    return [];
  }

  #hook(of: Mention, path: string[], use: MemberUse): [Mock, ShapeId] {
    const { checker } = this.#table;
    const calls = use.nodes.flatMap(({ parent }, at) =>
      ts.isCallExpression(parent) && parent.expression === use.nodes[at] ? [parent] : [],
    );
    const selectors = calls.flatMap(({ arguments: [first] }) =>
      first && isFunctionNode(first) && first.parameters[0] ? [first.parameters[0]] : [],
    );
    const isStore = checker.getTypeAtLocation(of.node).getProperty('getState') !== undefined;
    const isSelector = isStore && selectors.length > 0;
    const mock = this.#mock(of, path, { kind: isSelector ? 'selector' : 'hook' });
    const { key } = mock.script!;
    if (isSelector) {
      const state = unused();
      for (const { name } of selectors) this.#reader.follow(name, state);
      for (const call of calls) this.#noteSelected(call, state);
      return [mock, this.#replies.of(key, checker.getTypeAtLocation(selectors[0]!), { ...state, escapes: false })];
    }
    const [signature] = checker.getTypeAtLocation(use.nodes[0]!).getCallSignatures();
    const isThunk = !HOOK_NAME.test(mock.script!.name) && !of.name.startsWith('select');
    if (isThunk) return [mock, this.#table.add({ kind: 'constant', value: object([['type', literal(of.name)]]) })];
    if (!use.result) return [mock, signature ? this.#table.of(signature.getReturnType()) : record(this.#table, [])];
    const isTaken = use.result.escapes || use.result.members.size > 0 || use.result.result;
    return [mock, isTaken ? this.#replies.ofHook(key, use.result) : constant(this.#table, undefined)];
  }

  /** What the code does with a selected member is done to that member of the state. */
  #noteSelected(call: ts.CallExpression, state: MemberUse): void {
    const [selector] = call.arguments;
    const body = selector && ts.isArrowFunction(selector) ? selector.body : undefined;
    const find = (use: MemberUse): MemberUse | undefined =>
      body && use.nodes.includes(body) ? use : [...use.members.values()].map(find).find(Boolean);
    const selected = find(state);
    if (selected) selected.result ??= this.#reader.useOf([call]).result;
  }

  #mock(
    of: Mention,
    path: string[],
    { kind, ...rest }: Partial<Pick<Mock, 'inert' | 'shape'>> & { kind?: MockScript['kind'] },
  ): Mock {
    const id = `${keyOf(of)} ${path.join('.')}`;
    const known = this.#mocks.get(id);
    // The last to be declared are those of the whole file, whose replies serve every subject.
    if (known) return Object.assign(known, rest.shape !== undefined && { shape: rest.shape });
    const member = path.length > 1 ? path.at(-1)! : undefined;
    const name =
      member && HOOK_NAME.test(member) ? member : of.name + (member ? member[0]!.toUpperCase() + member.slice(1) : '');
    const word = name
      .replace(/^(use(App)?|select)(?=[A-Z])|(?<=.)By[A-Z]\w*$/g, '')
      .replace(/^./, (initial) => initial.toLowerCase());
    const script = kind && {
      kind,
      name,
      key: this.#free(RESERVED.test(word) || word === name ? `${word}Reply` : word),
    };
    const mock: Mock = {
      of,
      path,
      name: rest.inert ? name : this.#free(`${name}Mock`),
      shape: ANY,
      ...rest,
      ...(script && { script }),
    };
    this.#mocks.set(id, mock);
    return mock;
  }

  #free(name: string): string {
    const free = this.#taken.has(name) ? this.#free(`other${name[0]!.toUpperCase()}${name.slice(1)}`) : name;
    this.#taken.add(free);
    return free;
  }

  #typed(code: string): string {
    const isTyped = !isJavaScript(this.#file.fileName);
    return code
      .replace('$unknown', isTyped ? ': unknown' : '')
      .replace('$props', isTyped ? ': { children: unknown }' : '');
  }

  /** A module that loads for the sake of a schema or a type need not bring in the client that its other exports call. */
  #dropIdleImports(): void {
    const { checker } = this.#table;
    const imports = [...this.#loading().live]
      .flatMap((file) => mentionsIn(checker, file))
      .filter(({ from }) => from?.file);
    const isNeeded = (each: Mention): boolean =>
      this.#reached.has(keyOf(each)) || !isInFunction(each.node) || !this.#isolation.isConnected(each);
    const needed = new Set<unknown>([
      this.#file,
      ...this.#alsoImported,
      ...imports.filter(isNeeded).map(({ from }) => from!.file),
    ]);
    const idle = imports.filter(({ from }) => !needed.has(from!.file));
    const idOf = (each: Mention): string => `${keyOf(each)} ${each.from!.exported}`;
    for (const each of idle) this.#mock(each, [each.from!.exported], { inert: '{}' });
    // What only those imports would have loaded needs no mock.
    const { live } = this.#loading();
    const kept = new Set(
      idle.filter(({ node, from }) => live.has(node.getSourceFile()) && !live.has(from!.file!)).map(idOf),
    );
    for (const id of idle.map(idOf)) if (!kept.has(id)) this.#mocks.delete(id);
  }

  /** The files that load, and the mocked modules of which some other export is used. */
  #loading(): { live: Set<ts.SourceFile>; partial: Set<ts.SourceFile | string> } {
    const { checker } = this.#table;
    const mocks = [...this.#mocks.values()];
    const live = new Set([this.#file, ...[...this.#alsoImported].filter((each) => typeof each !== 'string')]);
    const partial = new Set(this.#alsoImported);
    for (const file of live) {
      for (const node of file.statements) {
        if ((!ts.isImportDeclaration(node) && !ts.isExportDeclaration(node)) || !node.moduleSpecifier) continue;
        const module = fileOf(checker, node.moduleSpecifier) ?? specifierOf(node);
        const mocked = mocks
          .filter(({ of: { from } }) => (from!.file ?? from!.specifier) === module)
          .map(({ path }) => path[0]);
        if (valuesTakenBy(checker, node).every((name) => mocked.includes(name))) continue;
        partial.add(module);
        if (typeof module !== 'string') live.add(module);
      }
    }
    return { live, partial };
  }
}

function isLastCall({ node }: Mention): boolean {
  const statement = node.parent.parent;
  if (ts.findAncestor(node, ts.isTryStatement)) return false;
  const { parent } = statement;
  return (
    ts.isReturnStatement(statement) ||
    (ts.isBlock(parent) && isFunctionNode(parent.parent) && parent.statements.at(-1) === statement)
  );
}

function moduleAt(specifier: string, needsOriginal: boolean): MockedModule {
  return { specifier, via: 'import', needsOriginal };
}

function specifierOf({ moduleSpecifier }: ts.ImportDeclaration | ts.ExportDeclaration): string {
  return (moduleSpecifier as ts.StringLiteral).text;
}

/** The exports that a statement takes as values. `*` stands for all of them, or for the module's own effects. */
function valuesTakenBy(checker: ts.TypeChecker, node: ts.ImportDeclaration | ts.ExportDeclaration): string[] {
  if (ts.isExportDeclaration(node)) return node.isTypeOnly ? [] : ['*'];
  const clause = node.importClause;
  if (!clause) return ['*'];
  if (ts.isTypeOnlyImportDeclaration(clause)) return [];
  const isValue = ({ name, isTypeOnly }: ts.ImportSpecifier): boolean =>
    !isTypeOnly && Boolean(resolveAlias(checker, checker.getSymbolAtLocation(name)!).flags & ts.SymbolFlags.Value);
  const named = clause.namedBindings;
  const names =
    named && ts.isNamedImports(named)
      ? named.elements.filter(isValue).map((each) => (each.propertyName ?? each.name).text)
      : named
        ? ['*']
        : [];
  return clause.name ? ['default', ...names] : names;
}
