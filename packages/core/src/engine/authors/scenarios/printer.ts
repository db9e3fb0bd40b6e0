import type { Drive, FileFacts, MockTarget } from '../../../shared/facts.ts';
import type { Assertion } from '../../../shared/jobs/search.ts';
import { printExpr, type PrintScope } from '../../../shared/print/expressions.ts';
import type { Fixture } from '../../../shared/print/fixtures.ts';
import { object, placesOf, type Expr, type Import } from '../../../shared/program.ts';
import { inOrder, type ScenarioDraft } from '../../../shared/scenarios.ts';
import type { Path, Snapshot } from '../../../shared/snapshot.ts';
import type { TestSteps } from '../../../shared/test-case.ts';
import { circumstancesOf } from '../search/render/circumstances.ts';
import { logInWords } from '../search/render/outcomes.ts';

const MAX_DETAIL_LENGTH = 24;
const MAX_QUOTED_LENGTH = 48;

/** A framework's part of a test. Fixtures, mocks and the assertions on their calls are added around it. */
export interface ScenarioTest extends Pick<TestSteps, 'act' | 'assertions' | 'isAsync'> {
  fixtures?: Fixture[];
  arrange?: string[];
  cleanUps?: string[];
  declarations?: string[];
  /** What the test shows, best first. */
  outcomes: string[];
  /** What may set it apart from others with that outcome, best first. */
  circumstances: (string | undefined)[];
}

export function fieldsOf(expr: Expr | undefined): Record<string, Expr> {
  if (expr?.kind === 'partial') return fieldsOf(expr.items[0]);
  return expr?.kind === 'object' ? Object.fromEntries(expr.keys.map((key, at) => [key, expr.items[at]!])) : {};
}

export function partOf(snapshot: Snapshot | undefined, key: string): Snapshot | undefined {
  return snapshot?.kind === 'object' ? snapshot.items[snapshot.keys.indexOf(key)] : undefined;
}

export function valueOf(snapshot: Snapshot | undefined): unknown {
  return snapshot?.kind === 'primitive' ? snapshot.value : undefined;
}

export function quoted(text: string): string {
  return `"${text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH).trimEnd()}…` : text}"`;
}

/** One draft, with what every framework needs in order to print and name its test. */
export class ScenarioPrinter<Trace = unknown, Details = unknown> {
  readonly draft: ScenarioDraft<Trace>;
  readonly drive: Drive<Details>;
  readonly scenario: Record<string, Expr>;
  readonly testFile: string;
  /** Why the gate turned down earlier tests of this file. */
  readonly rejections: string[];
  /** The text of the runner's set-up files, and their names. */
  readonly setUpText: string;
  readonly isTyped: boolean;
  readonly #facts: FileFacts;
  readonly #scope: PrintScope;

  constructor(
    draft: ScenarioDraft<Trace>,
    facts: FileFacts,
    scope: PrintScope,
    file: { testFile: string; rejections: string[]; setUpText: string },
  ) {
    this.draft = draft;
    this.drive = facts.subjects[draft.subject]!.drive as Drive<Details>;
    this.scenario = fieldsOf(draft.program.steps[0]!.expr.items[1]);
    this.testFile = file.testFile;
    this.rejections = file.rejections;
    this.setUpText = file.setUpText;
    this.isTyped = scope.isTyped;
    this.#facts = facts;
    this.#scope = scope;
  }

  get subject(): string {
    return this.print(this.draft.program.steps[0]!.expr.items[0]!);
  }

  get mockTargets(): MockTarget[] {
    return this.#facts.mockTargets;
  }

  /** It has a variable, because an assertion refers to it. */
  isNamed(input: Expr): boolean {
    return this.#scope.named.has(input);
  }

  get result(): Assertion | undefined {
    return this.draft.assertions.find(({ target }) => target.on === 'result');
  }

  /** The test asserts on calls as well as on the result. */
  get checksCalls(): boolean {
    return this.draft.assertions.some(({ target }) => target.on !== 'result');
  }

  /** Where, within one part of the result, mutants show. */
  pathsIn(part: string): Path[] {
    return (this.result?.paths ?? []).filter(([first]) => first === part).map((path) => path.slice(1));
  }

  print(expr: Expr): string {
    return printExpr(expr, this.#scope);
  }

  /** The name under which the test may use an export. */
  nameOf(of: Import): string {
    return this.#scope.nameOfImport(of);
  }

  argumentsIn(args: Expr | undefined): string {
    return inOrder(this.drive.parameters, fieldsOf(args))
      .map((arg) => this.print(arg))
      .join(', ');
  }

  /** Such as `calls onSave`, for each mock that the test asserts on. */
  callOutcomes(): string[] {
    return this.draft.assertions.flatMap(({ target, snapshot }) => {
      const name =
        target.on === 'calls'
          ? this.#scope.named.get(target.node)
          : target.on === 'mockTarget'
            ? this.#facts.mockTargets[target.mockTarget]!.name.replace(/Mock\d*$/, '')
            : undefined;
      if (target.on === 'console') return [logInWords(target.method, snapshot)];
      return name ? [`${snapshot.kind === 'array' && snapshot.length > 0 ? 'calls' : 'does not call'} ${name}`] : [];
    });
  }

  /** Such as `calls notFound`, if the run ended in a mock that always throws. */
  interruption(): string | undefined {
    const at = [...this.draft.usage.mockTargets].find((each) => this.#isFixed(each));
    return at === undefined || !this.draft.thrown
      ? undefined
      : `calls ${this.mockTargets[at]!.name.replace(/Mock$/, '')}`;
  }

  #isFixed(mockTarget: number): boolean {
    return this.#facts.shapes[this.mockTargets[mockTarget]!.shape]!.kind === 'constant';
  }

  /** The replies that the test had a choice of. */
  #chosenStubs(): Record<number, Expr> {
    const stubs = Object.entries(this.draft.program.stubs ?? {});
    return Object.fromEntries(stubs.filter(([at]) => !this.#isFixed(Number(at))));
  }

  /** Such as `when save fails`. */
  failure(): string | undefined {
    const program = { ...this.draft.program, stubs: this.#chosenStubs() };
    const failing = placesOf(program).find(({ node }) => node.kind === 'function' && node.throws)?.node;
    if (!failing) return undefined;
    const [made] = failing.items[0]!.items;
    const how = made?.kind === 'import' ? `throws ${made.of.local}` : 'fails';
    return `when ${failing.slot?.name.replace(/Mock\d*$/, '') ?? 'a call'} ${how}`;
  }

  /** Phrases such as `when items is empty`, best first. `isInput` picks the fields of the scenario that are inputs to a reader. */
  circumstances(isInput: (field: string) => boolean = () => true): string[] {
    const { program, contrasts } = this.draft;
    const step = program.steps[0]!;
    // That there are no props or arguments explains nothing.
    const isBlank = (value?: Expr): boolean => value?.kind === 'object' && value.keys.length === 0;
    const isTold = (field: string): boolean => isInput(field) && !isBlank(this.scenario[field]);
    const inputs = object(Object.entries(this.scenario).filter(([field]) => isTold(field)));
    const told = {
      ...this.draft,
      program: {
        ...program,
        stubs: this.#chosenStubs(),
        steps: [{ ...step, expr: { ...step.expr, items: step.expr.items.with(1, inputs) } }],
      },
      contrasts: contrasts?.filter(({ kind, path }) => {
        const [field = '', ...within] = path.filter((name) => name !== 'scenario');
        return kind === 'reply' || (within.length > 0 ? isInput(field) : isTold(field));
      }),
    };
    return circumstancesOf(told, this.#facts, this.#scope);
  }

  condition(): string | undefined {
    return this.draft.condition && `when ${this.draft.condition}`;
  }

  /** Such as `with count 3`: the short ones among some values, the optional first. */
  details(values: Expr | undefined): string | undefined {
    const told = Object.entries(fieldsOf(values))
      .filter(([, value]) => value.kind !== 'function' && this.print(value).length <= MAX_DETAIL_LENGTH)
      .sort(([, a], [, b]) => Number(b.slot?.isOptional ?? false) - Number(a.slot?.isOptional ?? false))
      .map(([name, value]) => `${name} ${this.print(value)}`);
    return told.length > 0 ? `with ${told.slice(0, 2).join(' and ')}` : undefined;
  }
}
