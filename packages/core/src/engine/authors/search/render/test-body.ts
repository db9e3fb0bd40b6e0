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
import { isBindable, printPrimitive, printString } from '../../../../shared/print/literals.ts';
import { hasNode, placesOf, type Expr, type ExprOf, type Import, type Step } from '../../../../shared/program.ts';
import type { Skeleton } from '../../../emit/skeleton.ts';
import { callMatchersFor, matchersFor } from './matchers.ts';

const MAX_INLINE_LENGTH = 40;

/** Writes the statements of one test: arrange, act, assert. */
export class TestBody {
  readonly scope: PrintScope;
  readonly #draft: Draft;
  readonly #facts: FileFacts;
  readonly #skeleton: Skeleton;
  readonly #taken = new Set<string>();
  readonly #stepNames = new Map<number, string>();
  readonly #named = new Map<Expr, string>();
  readonly #imports = new Map<string, Import>();

  /** `holes` are inputs to leave open, for a table to fill. */
  constructor(
    draft: Draft,
    facts: FileFacts,
    skeleton: Skeleton,
    looseness: Looseness = {},
    holes?: ReadonlyMap<Expr, string>,
  ) {
    this.#draft = draft;
    this.#facts = facts;
    this.#skeleton = skeleton;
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
      holes,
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

  /** Paragraphs of statements. */
  write(): string[][] {
    const { program, assertions } = this.#draft;
    const last = program.steps.length - 1;
    const arrange = this.#surroundings();
    const act: string[] = [];
    program.steps.forEach((step, index) => {
      const isSetUp =
        index < last &&
        act.length === 0 &&
        !assertions.some(({ target }) => target.on === 'result' && target.step === index);
      (act.length === 0 ? arrange : act).push(...this.#definitionsIn(step.expr));
      (isSetUp ? arrange : act).push(...this.#step(step, index));
    });
    const afterwards = assertions
      .filter(({ target }) => target.on !== 'result' && target.on !== 'identity')
      .flatMap((assertion) => this.#afterwards(assertion));
    const firstCheck = act.findIndex((line) => /^(await )?expect\(/.test(line));
    const checks = firstCheck === -1 ? [] : act.splice(firstCheck);
    const paragraphs = [arrange, act, [...checks, ...afterwards]].filter((lines) => lines.length > 0);
    return paragraphs.flat().length <= 2 ? [paragraphs.flat()] : paragraphs;
  }

  /** What goes before and after the steps, for an author that words the steps itself. */
  frame(): { arrange: string[]; afterwards: string[] } {
    const { program, assertions } = this.#draft;
    return {
      arrange: [...this.#surroundings(), ...program.steps.flatMap(({ expr }) => this.#definitionsIn(expr))],
      afterwards: assertions
        .filter(({ target }) => target.on !== 'result' && target.on !== 'identity')
        .flatMap((assertion) => this.#afterwards(assertion)),
    };
  }

  #surroundings(): string[] {
    const { program, usage, assertions, needsFreshModules } = this.#draft;
    const lines: string[] = [];
    if (needsFreshModules)
      lines.push('vi.resetModules();', ...this.#skeleton.dynamicImports([...this.#imports.values()]));
    if (usage.clock || usage.timers)
      lines.push(`vi.useFakeTimers(${usage.clock ? `{ now: new Date(${printString(FIXED_DATE)}) }` : ''});`);
    if (usage.random) lines.push(`vi.spyOn(Math, 'random').mockReturnValue(${program.random ?? DEFAULT_RANDOM});`);
    for (const name of [...usage.env].sort()) {
      const value = program.env?.[name];
      if (value !== undefined || !this.#skeleton.setsVariable(name))
        lines.push(`vi.stubEnv(${printString(name)}, ${printPrimitive(value)});`);
    }
    for (const method of new Set([
      ...usage.logs,
      ...assertions.flatMap(({ target }) => (target.on === 'console' ? [target.method] : [])),
    ])) {
      const isAsserted = assertions.some(({ target }) => target.on === 'console' && target.method === method);
      lines.push(
        `${isAsserted ? `const ${consoleSpy(method)} = ` : ''}vi.spyOn(console, '${method}').mockReturnValue();`,
      );
    }
    for (const [mockTarget, stub] of Object.entries(program.stubs ?? {})) {
      const behaviour = stub.kind === 'function' ? printBehaviour(stub, this.scope) : '';
      if (behaviour) lines.push(`${this.#facts.mockTargets[Number(mockTarget)]!.name}${behaviour};`);
    }
    return lines;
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

  #step(step: Step, index: number): string[] {
    const { program, handlings, assertions, thrown, tracked } = this.#draft;
    const handling = handlings[index]!;
    const text = printExpr(step.expr, this.scope) + (step.isPrinted ? '.toString()' : '');
    if (this.#isOnlyCalledNext(step, index, text)) {
      this.#stepNames.set(step.id, text);
      return [];
    }
    const waited =
      handling.as === 'promise' && handling.afterMs !== undefined
        ? `await vi.advanceTimersByTimeAsync(${handling.afterMs});`
        : undefined;
    const collected = handling.as === 'list' ? `[...${text}]` : handling.as === 'asyncList' ? `collect(${text})` : text;
    const isAwaited = handling.as === 'promise' || handling.as === 'asyncList' || step.expr.kind === 'wait';

    if (thrown && index === program.steps.length - 1) {
      const matcher = `toThrow(${thrown.message ? printString(thrown.message) : /^(Type|Range|Syntax)?Error$/.test(thrown.type) ? thrown.type : 'Error'})`;
      if (!isAwaited)
        return [`expect(() => ${step.expr.kind === 'set' ? `{ ${collected}; }` : collected}).${matcher};`];
      return waited
        ? [`const rejection = expect(${text}).rejects.${matcher};`, waited, 'await rejection;']
        : [`await expect(${collected}).rejects.${matcher};`];
    }

    const matchers = assertions.flatMap(({ target, snapshot, paths }) => {
      if (target.on === 'result' && target.step === index) return matchersFor(snapshot, paths);
      return target.on === 'identity' && target.step === index && snapshot.kind === 'primitive'
        ? [`.toBe(${this.#named.get(tracked[snapshot.value as number]!)})`]
        : [];
    });
    const isUsedLater =
      hasNode(program, (node) => node.kind === 'variable' && node.step === step.id) ||
      assertions.some(({ target }) => target.on === 'state' && target.step === index);
    const pending = waited && this.#unique('pending');
    const before = waited ? [`const ${pending} = ${text};`, waited] : [];
    const value = isAwaited ? `await ${pending ?? collected}` : collected;
    if (!isUsedLater && matchers.length === 0)
      return [
        ...before,
        `${handling.as === 'pending' || step.expr.kind === 'get' || handling.as === 'list' ? 'void ' : ''}${value};`,
      ];
    if (!isUsedLater && matchers.length === 1) return [...before, `expect(${value})${matchers[0]};`];
    const name = this.scope.nameOfStep(step.id);
    return [...before, `const ${name} = ${value};`, ...matchers.map((matcher) => `expect(${name})${matcher};`)];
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

  #afterwards({ target, snapshot, paths }: Assertion): string[] {
    const check = (subject: string, matchers: string[]): string[] =>
      matchers.map((matcher) => `expect(${subject})${matcher};`);
    switch (target.on) {
      case 'argument':
        return check(this.#named.get(target.node)!, matchersFor(snapshot, paths));
      case 'calls':
        return check(this.#named.get(target.node)!, callMatchersFor(snapshot, paths));
      case 'console':
        return check(consoleSpy(target.method), callMatchersFor(snapshot, paths));
      case 'mockTarget':
        return check(this.#facts.mockTargets[target.mockTarget]!.name, callMatchersFor(snapshot, paths));
      default:
        return check(this.scope.nameOfStep(this.#draft.program.steps[target.step]!.id), matchersFor(snapshot, paths));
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

function consoleSpy(method: string): string {
  return `console${method[0]!.toUpperCase()}${method.slice(1)}`;
}
