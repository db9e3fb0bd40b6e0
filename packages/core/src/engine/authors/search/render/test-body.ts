import type { FileFacts, ObjectShape } from '../../../../shared/facts.ts';
import { DEFAULT_RANDOM, FIXED_DATE } from '../../../../shared/fixtures.ts';
import type { Assertion, Draft } from '../../../../shared/jobs/search.ts';
import {
  printBehaviour,
  printDefinition,
  printExpr,
  withItems,
  type Looseness,
  type PrintScope,
} from '../../../../shared/print/expressions.ts';
import type { Fixture } from '../../../../shared/print/fixtures.ts';
import { isBindable } from '../../../../shared/print/literals.ts';
import { hasNode, placesOf, type Expr, type ExprOf, type Import, type Step } from '../../../../shared/program.ts';
import type { InputNote, TestSteps } from '../../../../shared/test-case.ts';
import { isVerb, splitName } from '../../../../shared/verbs.ts';
import type { Skeleton } from '../../../emit/skeleton.ts';
import { mockInWords, ownerOf } from './circumstances.ts';
import { expectedRepliesOf, withReplyNamed, type Reply } from './replies.ts';
import { errorMatchersFor } from './errors.ts';
import { freeVariableName } from './variables.ts';
import { callMatchersFor, changeMatchersFor, matchersFor, type PlainValue } from './matchers.ts';

const MAX_INLINE_LENGTH = 40;

/** Code to write in place of some of a test's values, for a table. */
export interface Substitutes {
  inputs: ReadonlyMap<Expr, string>;
  expected: string;
}

/** The statements of one step of a program, and the assertions on its result that follow them. */
interface StepCode {
  statements: string[];
  checks: string[];
}

/** Writes the steps of one draft's test. It names variables as it goes, so it serves for one writing only. */
export class TestBody {
  readonly scope: PrintScope;
  /** The expected values written so far that a table's cell could hold. */
  readonly plainValues: { code: string; isApproximate: boolean }[] = [];
  /** The number of assertions written so far. */
  checkCount = 0;
  readonly #plain: PlainValue;
  readonly #draft: Draft;
  readonly #facts: FileFacts;
  readonly #skeleton: Skeleton;
  readonly #taken = new Set<string>();
  readonly #stepNames = new Map<number, string>();
  readonly #named = new Map<Expr, string>();
  #replies: Reply[] = [];
  readonly #inputs = new Map<string, InputNote>();
  readonly #imports = new Map<string, Import>();

  constructor(
    draft: Draft,
    facts: FileFacts,
    skeleton: Skeleton,
    looseness: Looseness = {},
    substitutes?: Substitutes,
  ) {
    this.#draft = draft;
    this.#facts = facts;
    this.#skeleton = skeleton;
    this.#plain = (code, isApproximate = false) => {
      this.plainValues.push({ code, isApproximate });
      return substitutes?.expected ?? code;
    };
    for (const { node } of placesOf(draft.program)) {
      if (node.kind === 'import') this.#imports.set(skeleton.nameOf(node.of), node.of);
      if (node.kind === 'handed') this.#taken.add(node.name);
      if (node.kind === 'function')
        for (const { name } of node.parameters)
          if (hasNode(draft.program, (other) => other.kind === 'parameter' && other.name === name))
            this.#taken.add(name);
    }
    this.scope = {
      isTyped: skeleton.isTyped,
      ...looseness,
      named: this.#named,
      holes: substitutes?.inputs,
      onPrinted: (expr, code) => {
        const note = noteOn(expr, facts);
        if (note) this.#inputs.set(code, note);
      },
      nameOfImport: (of) => skeleton.nameOf(of),
      nameOfStep: (id) =>
        this.#stepNames.get(id) ??
        this.#stepNames
          .set(id, this.#unique(this.#hintFor(draft.program.steps.find((step) => step.id === id)!)))
          .get(id)!,
    };
    for (const { target, snapshot } of draft.assertions) {
      const node =
        'node' in target
          ? target.node
          : target.on === 'identity' && snapshot.kind === 'primitive'
            ? draft.tracked[snapshot.value as number]
            : undefined;
      if (node && !this.#named.has(node)) this.#named.set(node, this.#nameFor(node));
    }
  }

  /** The draft's program as plain calls. */
  calls(): TestSteps {
    const { program, assertions, handlings } = this.#draft;
    this.#nameReplies();
    const fixtures = this.#fixtures();
    const arrange = Object.values(program.stubs ?? {}).flatMap(({ items }) =>
      items.flatMap((item) => this.#definitionsIn(item)),
    );
    // The mocks are set first of all, unless they need a variable.
    const mocks = this.#mocks();
    if (arrange.length > 0) arrange.push(...mocks.splice(0).map(({ name, behaviour }) => `${name}${behaviour};`));
    const act: string[] = [];
    const checked: string[] = [];
    // Statements keep their order, so each goes into the last paragraph that has begun.
    const current = (): string[] => [checked, act].find((lines) => lines.length > 0) ?? arrange;
    program.steps.forEach((step, index) => {
      const isSetUp =
        index < program.steps.length - 1 &&
        current() === arrange &&
        !assertions.some(({ target }) => target.on === 'result' && target.step === index);
      current().push(...this.#definitionsIn(step.expr));
      const { statements, checks } = this.#step(step, index);
      (isSetUp ? arrange : checked.length > 0 ? checked : act).push(...statements);
      (isSetUp ? arrange : checked).push(...checks);
      this.checkCount += checks.length;
    });
    return {
      fixtures,
      mocks,
      arrange,
      act,
      assertions: [...checked, ...this.#finalChecks()].map((line) => this.#withReplies(line)),
      cleanUps: [],
      declarations: placesOf(program).flatMap(({ node }) => this.#declarationOf(node) ?? []),
      inputs: this.#inputs,
      helpers: handlings.some(({ as }) => as === 'asyncList') ? ['collect'] : [],
      isAsync:
        handlings.some(({ as }) => as === 'promise' || as === 'asyncList') ||
        program.steps.some(({ expr }) => expr.kind === 'wait'),
      mayBeCompact: true,
    };
  }

  /** For an author that words the act itself: adds the draft's fixtures, mocks, named inputs and assertions on calls. */
  around(
    own: Pick<TestSteps, 'act' | 'assertions' | 'isAsync'> &
      Partial<Pick<TestSteps, 'fixtures' | 'cleanUps' | 'declarations'>>,
  ): TestSteps {
    return {
      fixtures: [...(own.fixtures ?? []), ...this.#fixtures()],
      mocks: this.#mocks(),
      arrange: this.#draft.program.steps.flatMap(({ expr }) => this.#definitionsIn(expr)),
      act: own.act,
      assertions: [...own.assertions, ...this.#finalChecks()],
      cleanUps: own.cleanUps ?? [],
      helpers: [],
      declarations: own.declarations,
      inputs: this.#inputs,
      isAsync: own.isAsync,
    };
  }

  #declarationOf(node: Expr): string | undefined {
    if (node.kind === 'reload') return this.#skeleton.reloader(node.name, node.of);
    return node.declaration && withItems(node.declaration, node, this.scope);
  }

  #nameReplies(): void {
    this.#replies = expectedRepliesOf(this.#draft, this.scope);
    for (const { node, data } of this.#replies) {
      const isList = data.kind === 'array';
      const type =
        noteOn((isList ? data.items[0] : data) ?? data, this.#facts)?.type ??
        noteOn(node.items[1] ?? node, this.#facts)?.type;
      const name = type && uncapitalised(type) + (isList ? 's' : '');
      this.#named.set(node, this.#unique(...(name ? [name] : []), isList ? 'items' : 'record'));
    }
  }

  #withReplies(line: string): string {
    if (!line.includes('expect(')) return line;
    return this.#replies.reduce((text, reply) => withReplyNamed(text, reply, this.#named.get(reply.node)!), line);
  }

  #fixtures(): Fixture[] {
    const { program, usage, assertions, needsFreshModules } = this.#draft;
    const fixtures: Fixture[] = [];
    // A test that loads the source itself sets all that this reads.
    if (!hasNode(program, ({ kind }) => kind === 'reload')) this.#skeleton.stubAtImport(usage.stubsAtImport);
    if (needsFreshModules) fixtures.push(this.#skeleton.freshModules([...this.#imports.values()]));
    if (usage.clock || usage.timers) fixtures.push({ kind: 'clock', now: usage.clock ? FIXED_DATE : undefined });
    if (usage.random) fixtures.push({ kind: 'random', value: program.random ?? DEFAULT_RANDOM });
    fixtures.push(...this.#skeleton.fixturesFor(usage.stubs));
    const asserted = assertions.flatMap(({ target }): string[] => (target.on === 'console' ? [target.method] : []));
    for (const method of new Set([...usage.logs, ...asserted]))
      fixtures.push({ kind: 'console', method, local: asserted.includes(method) ? consoleSpy(method) : undefined });
    return fixtures;
  }

  #mocks(): TestSteps['mocks'] {
    return Object.entries(this.#draft.program.stubs ?? {}).flatMap(([mockTarget, stub]) => {
      const behaviour = stub.kind === 'function' ? printBehaviour(stub, this.scope) : '';
      return behaviour ? [{ name: this.#facts.mockTargets[Number(mockTarget)]!.name, behaviour }] : [];
    });
  }

  /** The assertions on arguments, state and calls, which come after the last step. */
  #finalChecks(): string[] {
    const checks = this.#draft.assertions
      .filter(({ target }) => target.on !== 'result' && target.on !== 'identity')
      .flatMap((assertion) => this.#finalCheck(assertion));
    this.checkCount += checks.length;
    return checks;
  }

  /** Declares the named inputs within an expression, innermost first. */
  #definitionsIn(expr: Expr): string[] {
    const name = this.#named.get(expr);
    const inner = expr.items.flatMap((item) => this.#definitionsIn(item));
    if (!name) return inner;
    return [
      ...inner,
      `const ${name}${this.#annotationFor(expr)} = ${expr.kind === 'function' ? `vi.fn()${printBehaviour(expr as ExprOf<'function'>, this.scope)}` : printDefinition(expr, this.scope)};`,
    ];
  }

  /** A named argument loses the type that its position gave it, so that its literals widen. */
  #annotationFor(argument: Expr): string {
    const call = this.#draft.program.steps.map(({ expr }) => expr).find(({ items }) => items.includes(argument));
    if (
      !call ||
      !this.scope.isLoose ||
      !this.scope.isTyped ||
      (argument.kind !== 'array' && argument.kind !== 'object')
    )
      return '';
    const callee = printExpr(call.items[0]!, { ...this.scope, isTyped: false });
    return `: ${call.kind === 'new' ? 'ConstructorParameters' : 'Parameters'}<typeof ${callee}>[${call.items.indexOf(argument) - 1}] & {}`;
  }

  #step(step: Step, index: number): StepCode {
    const { program, handlings, assertions, thrown, tracked } = this.#draft;
    const handling = handlings[index]!;
    const text = printExpr(step.expr, this.scope) + (step.isPrinted ? '.toString()' : '');
    if (this.#isOnlyCalledNext(step, index, text)) {
      this.#stepNames.set(step.id, text);
      return { statements: [], checks: [] };
    }
    const waited =
      handling.as === 'promise' && handling.afterMs !== undefined
        ? `await vi.advanceTimersByTimeAsync(${handling.afterMs});`
        : undefined;
    const collected = handling.as === 'list' ? `[...${text}]` : handling.as === 'asyncList' ? `collect(${text})` : text;
    const isAwaited = handling.as === 'promise' || handling.as === 'asyncList' || step.expr.kind === 'wait';

    if (thrown && index === program.steps.length - 1) {
      const [matcher, ...others] = errorMatchersFor(thrown, isAwaited, this.#errorClass(), this.#plain) as [string];
      if (others.length > 0) {
        const promise = this.#unique('promise');
        const checks = [matcher, ...others].map((each) => `await expect(${promise})${each};`);
        // A rejection needs its handler before the timers run.
        const timers = waited ? [`${promise}.catch(() => undefined);`, waited] : [];
        return { statements: [`const ${promise} = ${collected};`, ...timers], checks };
      }
      if (isAwaited && waited)
        return { statements: [`const rejection = expect(${text})${matcher};`, waited, 'await rejection;'], checks: [] };
      const check = isAwaited
        ? `await expect(${collected})${matcher};`
        : `expect(() => ${step.expr.kind === 'set' ? `{ ${collected}; }` : collected})${matcher};`;
      return { statements: [], checks: [check] };
    }

    const matchers = assertions.flatMap(({ target, snapshot, paths }) => {
      if (target.on === 'result' && target.step === index) return matchersFor(snapshot, paths, this.#plain);
      return target.on === 'identity' && target.step === index && snapshot.kind === 'primitive'
        ? [`.toBe(${this.#plain(this.#named.get(tracked[snapshot.value as number]!)!)})`]
        : [];
    });
    const isUsedLater =
      hasNode(program, (node) => node.kind === 'variable' && node.step === step.id) ||
      assertions.some(({ target }) => target.on === 'state' && target.step === index);
    const pending = waited && this.#unique('pending');
    const before = waited ? [`const ${pending} = ${text};`, waited] : [];
    const value = isAwaited ? `await ${pending ?? collected}` : collected;
    if (!isUsedLater && matchers.length === 0) {
      const needsVoid = handling.as === 'pending' || step.expr.kind === 'get' || handling.as === 'list';
      return { statements: [...before, `${needsVoid ? 'void ' : ''}${value};`], checks: [] };
    }
    if (!isUsedLater && matchers.length === 1) return { statements: before, checks: expectations(value, matchers) };
    const name = this.scope.nameOfStep(step.id);
    return { statements: [...before, `const ${name} = ${value};`], checks: expectations(name, matchers) };
  }

  /** Modules that are loaded afresh have classes of their own. */
  #errorClass(): string | undefined {
    const { thrown, needsFreshModules } = this.#draft;
    const found = needsFreshModules ? undefined : this.#skeleton.classNamed(thrown!.type);
    return found && this.#skeleton.nameOf(found);
  }

  /** A short call whose result has no better name than `result`, and serves only the last call, is written inside that. */
  #isOnlyCalledNext(step: Step, index: number, text: string): boolean {
    const { program, assertions, handlings } = this.#draft;
    const next = program.steps[index + 1]?.expr;
    if (index !== program.steps.length - 2 || next?.kind !== 'call' || step.expr.kind !== 'call') return false;
    const [callee] = next.items as [Expr];
    const head = callee.kind === 'get' ? callee.items[0]! : callee;
    const uses = placesOf(program).filter(({ node }) => node.kind === 'variable' && node.step === step.id);
    return (
      uses.length === 1 &&
      uses[0]!.node === head &&
      text.length <= MAX_INLINE_LENGTH &&
      handlings[index]!.as === 'value' &&
      !this.#draft.thrown &&
      assertions.every(({ target }) => target.on === 'result' && target.step > index) &&
      this.#hintFor(step) === 'result'
    );
  }

  #finalCheck({ target, snapshot, paths }: Assertion): string[] {
    switch (target.on) {
      case 'argument':
        return expectations(this.#named.get(target.node)!, changeMatchersFor(snapshot, paths, this.#plain));
      case 'calls':
        return expectations(this.#named.get(target.node)!, callMatchersFor(snapshot, paths));
      case 'console':
        return expectations(consoleSpy(target.method), callMatchersFor(snapshot, paths));
      case 'mockTarget':
        return expectations(this.#facts.mockTargets[target.mockTarget]!.name, callMatchersFor(snapshot, paths));
      default:
        return expectations(
          this.scope.nameOfStep(this.#draft.program.steps[target.step]!.id),
          changeMatchersFor(snapshot, paths, this.#plain),
        );
    }
  }

  /** A member of a dependency may need its owner's name too, as in `ordersSave`. */
  #nameFor(input: Expr): string {
    const name = input.slot?.name ?? 'input';
    const owner = ownerOf(input, this.#draft.program);
    const qualified = owner ? [owner + name[0]!.toUpperCase() + name.slice(1)] : [];
    return this.#unique(
      name,
      ...qualified,
      ...(input.kind === 'function' && !this.#taken.has(name) ? [`${name}Mock`, 'callback'] : []),
    );
  }

  #hintFor(step: Step): string {
    const { expr } = step;
    const callee = expr.kind === 'call' || expr.kind === 'new' ? expr.items[0]! : expr;
    const called = callee.kind === 'import' ? callee.of.local : callee.kind === 'get' ? callee.key : '';
    if (step === this.#draft.program.steps.at(-1) && expr.kind !== 'new') return 'result';
    const returns = 'returns' in expr && expr.returns !== undefined ? this.#facts.shapes[expr.returns] : undefined;
    const made =
      expr.kind === 'new'
        ? called
        : (/(?:^|_)(?:create|make|build|get|to|parse)([A-Z]\w*)$/.exec(called)?.[1] ??
          (returns?.kind === 'object' ? returns.name : undefined));
    if (made) return uncapitalised(made);
    // What an action gives back to be called is mostly its undoing.
    const isUndo = returns?.kind === 'object' && returns.calls[0]?.parameters.length === 0 && isVerb(`un${called}`);
    return isUndo ? `un${called}` : 'result';
  }

  #unique(...hints: string[]): string {
    const name = freeVariableName(
      hints.filter(isBindable),
      (each) =>
        this.#taken.has(each) || this.#imports.has(each) || this.#facts.mockTargets.some((mock) => mock.name === each),
    );
    this.#taken.add(name);
    return name;
  }
}

function noteOn(expr: Expr, { shapes, mockTargets }: FileFacts): InputNote | undefined {
  const typeOf = (id: number | undefined): ObjectShape | undefined => {
    const shape = id === undefined ? undefined : shapes[id];
    return shape?.kind === 'partial' ? typeOf(shape.of) : shape?.kind === 'object' ? shape : undefined;
  };
  // An object with some of the fields is a stub like any other.
  if (expr.kind === 'escape')
    return { isWrongType: expr.items[0]!.kind !== 'object' || expr.items[0]!.items.length === 0 };
  // A reply is named after its function, which says less than whose function that is.
  const nameOf = (name = 'input'): string => {
    const owners = new Set(
      mockTargets.filter(({ path }) => path.at(-1) === name).map((mock) => mockInWords(mock).split('.').at(-2)),
    );
    return isVerb(splitName(name)[0] ?? '') ? (owners.size === 1 && [...owners][0]) || 'record' : name;
  };
  if (expr.kind === 'object') {
    const choices = expr.keys.filter(
      (_, at) => expr.items[at]!.kind === 'literal' && !(expr.items[at] as ExprOf<'literal'>).isFree,
    );
    return {
      name: nameOf(expr.slot?.name),
      type: typeOf(expr.shape)?.name,
      of: typeOf(expr.shape)?.type,
      isDeclared: Boolean(typeOf(expr.shape)?.fields.length),
      choices,
    };
  }
  const [callee] = expr.items;
  if (expr.kind !== 'new' || callee?.kind !== 'import') return undefined;
  const parameters = expr.parameters?.map(({ name, shape }) => ({
    name: name.replace(/^_+(?=[a-z])/, ''),
    of: typeOf(shape)?.type,
  }));
  return { type: callee.of.local, parameters };
}

function uncapitalised(name: string): string {
  return name.replace(/^[A-Z]+(?=v\d|[^a-z]|$)|^[A-Z]/, (initial) => initial.toLowerCase());
}

function expectations(actual: string, matchers: string[]): string[] {
  return matchers.map((matcher) => `expect(${actual})${matcher};`);
}

function consoleSpy(method: string): string {
  return `console${method[0]!.toUpperCase()}${method.slice(1)}`;
}
