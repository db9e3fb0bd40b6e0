import type { Wording } from '../../../engine/authors/search/manner.ts';
import type { TestBody } from '../../../engine/authors/search/render/test-body.ts';
import type { Drive, FileFacts } from '../../../shared/facts.ts';
import type { Assertion } from '../../../shared/jobs/search.ts';
import { printExpr } from '../../../shared/print/expressions.ts';
import { placesOf, type Expr } from '../../../shared/program.ts';
import type { Path, Snapshot } from '../../../shared/snapshot.ts';
import { inOrder } from '../../drive.ts';
import type { AppDraft } from '../../script.ts';

const MAX_DETAIL_LENGTH = 24;

export interface Parts {
  setUp?: string[];
  act: string[];
  checks: string[];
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

/** One draft, with what every kind of driven test needs in order to be printed and named. */
export class Scene {
  readonly draft: AppDraft;
  readonly drive: Drive;
  readonly scenario: Record<string, Expr>;
  readonly allowsJsx: boolean;
  readonly isTyped: boolean;
  readonly #facts: FileFacts;
  readonly #body: TestBody;

  constructor(draft: AppDraft, facts: FileFacts, body: TestBody, allowsJsx: boolean) {
    this.draft = draft;
    this.drive = facts.subjects[draft.subject]!.drive!;
    this.scenario = fieldsOf(draft.program.steps[0]!.expr.items[1]);
    this.allowsJsx = allowsJsx;
    this.isTyped = body.scope.isTyped;
    this.#facts = facts;
    this.#body = body;
  }

  get subject(): string {
    return this.print(this.draft.program.steps[0]!.expr.items[0]!);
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
    return printExpr(expr, this.#body.scope);
  }

  importOf(from: string, name: string, local = name): string {
    return this.#body.scope.nameOfImport({ from, name, local });
  }

  argumentsIn(args: Expr | undefined): string {
    return inOrder(this.drive.parameters ?? [], fieldsOf(args))
      .map((arg) => this.print(arg))
      .join(', ');
  }

  /** Such as `calls onSave`, for each mock that the test asserts on. */
  callOutcomes(): string[] {
    return this.draft.assertions.flatMap(({ target, snapshot }) => {
      const name =
        target.on === 'calls'
          ? this.#body.scope.named.get(target.node)
          : target.on === 'mockTarget'
            ? this.#facts.mockTargets[target.mockTarget]!.name.replace(/Mock\d*$/, '')
            : undefined;
      return name ? [`${snapshot.kind === 'array' && snapshot.length > 0 ? 'calls' : 'does not call'} ${name}`] : [];
    });
  }

  /** Such as `when save fails`. */
  failure(): string | undefined {
    const failing = placesOf(this.draft.program).find(({ node }) => node.kind === 'function' && node.throws)?.node;
    if (!failing) return undefined;
    const [made] = failing.items[0]!.items;
    const how = made?.kind === 'import' ? `throws ${made.of.local}` : 'fails';
    return `when ${failing.slot?.name.replace(/Mock\d*$/, '') ?? 'a call'} ${how}`;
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

  word({ setUp = [], act, checks, outcomes, circumstances }: Parts): Wording {
    const { arrange, afterwards } = this.#body.frame();
    const paragraphs = [[...setUp, ...arrange], act, [...checks, ...afterwards]].filter((lines) => lines.length > 0);
    const known = circumstances.filter((each) => each !== undefined);
    const tails = [...known.slice(0, 1), ...known.slice(1).map((each) => `${known[0]} ${each}`)];
    const names = (tails.length > 0 ? tails : ['']).flatMap((tail) =>
      outcomes.map((outcome) => `${outcome} ${tail}`.trim()),
    );
    return {
      paragraphs,
      names: names.map((name) => name.replaceAll("'", '"')),
      isAsync: paragraphs.flat().some((line) => /^(const [^=]+ = )?await /.test(line)),
    };
  }
}
