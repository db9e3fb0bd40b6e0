import type { Example } from '../../../shared/facts.ts';
import type { Suspect } from '../../../shared/jobs/search.ts';
import { hasNode, type Expr, type Program } from '../../../shared/program.ts';
import { costOf } from '../cost.ts';
import { Evaluator } from '../run/evaluate.ts';
import type { Attempt } from '../run/program-runner.ts';
import type { SearchSession } from '../session.ts';

/** Engine errors that no function raises by design. */
const ACCIDENTAL_ERROR =
  /Cannot (read|set) propert|Cannot destructure|is not (a function|iterable|defined|a constructor)|before initialization|Reduce of empty array/;

/** Behaviour that looks wrong, which is reported and never pinned. One case per subject, the simplest. */
export class Suspects {
  readonly #session: SearchSession;
  readonly #found = new Map<number, Suspect>();

  constructor(session: SearchSession) {
    this.#session = session;
  }

  get all(): Suspect[] {
    return [...this.#found.values()];
  }

  contradictsDocs(subject: number): boolean {
    return this.#found.get(subject)?.kind === 'contradicts docs';
  }

  noteCrash(whole: Program, { crash, execution }: Attempt): void {
    if (!crash || !ACCIDENTAL_ERROR.test(crash)) return;
    const program = { ...whole, steps: whole.steps.slice(0, execution.handlings.length) };
    const { subject } = program.steps.at(-1)!;
    if (subject === undefined || !this.#isWellTyped(program)) return;
    const known = this.#found.get(subject);
    if (!known || (known.kind === 'crash' && costOf(program) < costOf(known.program)))
      this.#found.set(subject, { kind: 'crash', subject, program, message: crash });
  }

  checkExample({ documented }: Example, { recording, execution }: Attempt): void {
    const last = recording?.program.steps.at(-1);
    if (
      !documented ||
      !recording ||
      recording.thrown ||
      last?.subject === undefined ||
      recording.usage.random ||
      recording.usage.clock
    )
      return;
    if (
      hasNode(
        { steps: [{ id: 0, expr: documented.value }], flavour: 'any' },
        ({ kind }) => !['literal', 'array', 'object'].includes(kind),
      )
    )
      return;
    const actual = execution.evaluator.variables.get(last.id);
    if (agrees(new Evaluator({ modules: new Map(), dirty: new Set() }).value(documented.value), actual)) return;
    this.#found.set(last.subject, {
      kind: 'contradicts docs',
      subject: last.subject,
      program: recording.program,
      documented: documented.text,
      actual: this.#session.snapshotter.capture(actual),
    });
  }

  /** Every input has a declared, specific type, so a crash is the code's fault and not the input's. */
  #isWellTyped(program: Program): boolean {
    const { values } = this.#session;
    const isDoubtful = ({ kind, slot, items }: Expr): boolean => {
      const shape = slot && values.shapeOf(slot.shape);
      const isLoose =
        slot !== undefined &&
        values.optionsOf(slot.shape).some((option) => option.kind === 'any' || option.kind === 'generic');
      return (
        kind === 'escape' ||
        kind === 'partial' ||
        (kind === 'function' && items.length === 0) ||
        isLoose ||
        (shape?.kind === 'union' && shape.isGuess === true)
      );
    };
    return !hasNode(program, isDoubtful) && this.#session.facts.mockTargets.length === 0;
  }
}

/** Docs round numbers, show only some keys, and often show a result of another type, such as its printed form. */
function agrees(documented: unknown, actual: unknown): boolean {
  if (typeof documented !== typeof actual || Array.isArray(documented) !== Array.isArray(actual)) return true;
  if (typeof documented === 'number') {
    const decimals = String(documented).split('.')[1]?.length;
    return (
      Object.is(documented, actual) ||
      Math.abs(documented - (actual as number)) <
        Math.max(decimals ? 10 ** -decimals : 0, 1e-9 * Math.max(1, Math.abs(documented)))
    );
  }
  if (typeof documented === 'string') return documented === actual || /\.\.\.|…/.test(documented);
  if (typeof documented !== 'object' || documented === null || actual === null) return documented === actual;
  if (Array.isArray(documented) && documented.length !== (actual as unknown[]).length) return false;
  return Object.entries(documented).every(([key, value]) => agrees(value, (actual as Record<string, unknown>)[key]));
}
