import type { FileFacts } from '../../../../shared/facts.ts';
import { DEFAULT_RANDOM, FIXED_DATE } from '../../../../shared/fixtures.ts';
import type { Assertion, Draft } from '../../../../shared/jobs/search.ts';
import {
  printBehaviour,
  printDefinition,
  printExpr,
  type Looseness,
  type PrintScope,
} from '../../../../shared/print/expressions.ts';
import type { Fixture } from '../../../../shared/print/fixtures.ts';
import { isBindable, printString } from '../../../../shared/print/literals.ts';
import { hasNode, placesOf, type Expr, type ExprOf, type Import, type Step } from '../../../../shared/program.ts';
import type { TestSteps } from '../../../../shared/test-case.ts';
import type { Skeleton } from '../../../emit/skeleton.ts';
import { callMatchersFor, matchersFor, type PlainValue } from './matchers.ts';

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
      if (node && !this.#named.has(node))
        this.#named.set(
          node,
          this.#unique(node.slot?.name ?? 'input', node.kind === 'function' ? 'callback' : 'input'),
        );
    }
  }

  /** The draft's program as plain calls. */
  calls(): TestSteps {
    const { program, assertions, handlings } = this.#draft;
    const [fixtures, mocks] = [this.#fixtures(), this.#mocks()];
    const arrange: string[] = [];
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
      assertions: [...checked, ...this.#finalChecks()],
      cleanUps: [],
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
      isAsync: own.isAsync,
    };
  }

  #fixtures(): Fixture[] {
    const { program, usage, assertions, needsFreshModules } = this.#draft;
    const fixtures: Fixture[] = [];
    this.#skeleton.stubAtImport(usage.stubsAtImport);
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
      const type = /^(Type|Range|Syntax)?Error$/.test(thrown.type) ? thrown.type : 'Error';
      const matcher = `toThrow(${this.#plain(thrown.message ? printString(thrown.message) : type)})`;
      if (isAwaited && waited)
        return {
          statements: [`const rejection = expect(${text}).rejects.${matcher};`, waited, 'await rejection;'],
          checks: [],
        };
      const check = isAwaited
        ? `await expect(${collected}).rejects.${matcher};`
        : `expect(() => ${step.expr.kind === 'set' ? `{ ${collected}; }` : collected}).${matcher};`;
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
        return expectations(this.#named.get(target.node)!, matchersFor(snapshot, paths, this.#plain));
      case 'calls':
        return expectations(this.#named.get(target.node)!, callMatchersFor(snapshot, paths));
      case 'console':
        return expectations(consoleSpy(target.method), callMatchersFor(snapshot, paths));
      case 'mockTarget':
        return expectations(this.#facts.mockTargets[target.mockTarget]!.name, callMatchersFor(snapshot, paths));
      default:
        return expectations(
          this.scope.nameOfStep(this.#draft.program.steps[target.step]!.id),
          matchersFor(snapshot, paths, this.#plain),
        );
    }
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
        : (/^(?:create|make|build|get|to|parse)([A-Z]\w*)$/.exec(called)?.[1] ??
          (returns?.kind === 'object' ? returns.name : undefined));
    if (made) return made.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (initial) => initial.toLowerCase());
    return called === 'subscribe' ? 'unsubscribe' : 'result';
  }

  #unique(hint: string, fallback = 'value'): string {
    const base = isBindable(hint) ? hint : fallback;
    const isFree = (name: string): boolean =>
      !this.#taken.has(name) &&
      !this.#imports.has(name) &&
      !this.#facts.mockTargets.some((mockTarget) => mockTarget.name === name);
    const capitalised = base[0]!.toUpperCase() + base.slice(1);
    let name = [
      base,
      ...(this.#taken.has(base) ? ['other', 'next', 'last'] : ['the']).map((prefix) => prefix + capitalised),
    ].find(isFree);
    for (let count = 2; !name; count++) if (isFree(base + count)) name = base + count;
    this.#taken.add(name);
    return name;
  }
}

function expectations(actual: string, matchers: string[]): string[] {
  return matchers.map((matcher) => `expect(${actual})${matcher};`);
}

function consoleSpy(method: string): string {
  return `console${method[0]!.toUpperCase()}${method.slice(1)}`;
}
