import type { Example } from '../../../shared/facts.ts';
import type { Suspect } from '../../../shared/jobs/search.ts';
import { hasNode, type Expr, type Program } from '../../../shared/program.ts';
import { isMissingValueCrash } from '../../runtime/crashes.ts';
import { isRaisedByPackage } from '../accidents.ts';
import { departuresOf, type Departure } from '../departures.ts';
import { Evaluator } from '../run/evaluate.ts';
import type { Attempt } from '../run/program-runner.ts';
import { NO_MODULES } from '../run/module-loader.ts';
import type { SearchSession } from '../session.ts';

/** Behaviour that looks wrong, which is reported and never pinned. One case per subject. */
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

  /** A crash counts only if one change to the main path causes it, since that path shows that our set-up works. */
  noteCrash(whole: Program, { crash, execution }: Attempt, mainOf: (subject: number) => Program | undefined): void {
    if (!crash || !isMissingValueCrash(execution.thrown?.error)) return;
    const program = { ...whole, steps: whole.steps.slice(0, execution.handlings.length) };
    const { subject } = program.steps.at(-1)!;
    const main = subject === undefined || this.#found.has(subject) ? undefined : mainOf(subject);
    if (!main || !this.#isWellTyped(program)) return;
    const [departure, ...others] = departuresOf(main, program, this.#session.facts);
    if (departure && others.length === 0 && isSurelyValid(departure) && !isRaisedByPackage(execution.thrown?.error))
      this.#found.set(subject!, { kind: 'crash', subject: subject!, program, message: crash });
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
    if (agrees(new Evaluator(NO_MODULES).value(documented.value), actual)) return;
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

/** A type vouches for an empty value, one of its listed values and a missing optional one, but not for any text or number. */
function isSurelyValid({ kind, own }: Departure): boolean {
  if (kind !== 'argument' && kind !== 'field') return false;
  if (own?.kind === 'literal') return !own.isFree || own.value === '';
  return !own || (own.kind === 'array' && own.items.length === 0);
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
