import type { FileFacts } from '../../../shared/facts.ts';
import type { MainPath } from '../../../shared/jobs/search.ts';
import type { Expr, Program } from '../../../shared/program.ts';
import { costOf, countSharedRoles, exprCost } from '../cost.ts';
import { departuresOf, type Departure } from '../departures.ts';
import { subjectOf } from '../grade.ts';
import { textCost } from '../text-cost.ts';
import { REFINE } from '../tuning.ts';

/** How hard a program is to read for somebody who has read its function's main path. */
export class Pricing {
  readonly #facts: FileFacts;
  readonly #mainPaths: Map<number, Program>;

  constructor(facts: FileFacts, mainPaths: MainPath[] = []) {
    this.#facts = facts;
    this.#mainPaths = new Map(mainPaths.map(({ subject, program }) => [subject, program]));
  }

  /** Absent if the subject has no main path. */
  departuresOf(program: Program, subject = subjectOf(program)): Departure[] | undefined {
    const main = this.#mainPaths.get(subject);
    return main && departuresOf(main, program, this.#facts);
  }

  priceOf(program: Program): number {
    const departures = this.departuresOf(program);
    const base =
      costOf(program) * (departures ? REFINE.familiarShare : 1) + countSharedRoles(program) * REFINE.sharedRoleCost;
    return (departures ?? []).reduce((sum, each) => sum + priceOfDeparture(each), base);
  }

  /** The price above which a test of this subject does too many things at once. `simplest` is the cost of its simplest call. */
  limitFor(subject: number, simplest: number): number {
    const main = this.#mainPaths.get(subject);
    return REFINE.costAllowance + (main ? costOf(main) * REFINE.mainPathFactor : simplest * REFINE.costFactor);
  }
}

function priceOfDeparture({ kind, main, own }: Departure): number {
  if (!own) return REFINE.departureCost;
  return (kind === 'call' ? REFINE.stepCost : REFINE.departureCost) + noveltyOf(own, main);
}

/** What `own` costs to take in, given `main`. A made-up text or list costs less the more it keeps of the typical one. */
function noveltyOf(own: Expr, main: Expr | undefined): number {
  if (own.kind === 'array' && main?.kind === 'array' && own.items.length > 0) {
    const isKnown = (item: Expr): boolean =>
      item.kind === 'literal' && main.items.some((other) => other.kind === 'literal' && other.value === item.value);
    return own.items.reduce((sum, item) => sum + (isKnown(item) ? REFINE.familiarShare : exprCost(item)), 1);
  }
  if (own.kind !== 'literal' || !own.isOdd || main?.kind !== 'literal') return exprCost(own);
  if (typeof own.value !== 'string' || typeof main.value !== 'string' || main.value === '') return exprCost(own);
  const [text, usual] = [own.value.toLowerCase(), main.value.toLowerCase()];
  const most = Math.min(text.length, usual.length);
  let [head, tail] = [0, 0];
  while (head < most && text[head] === usual[head]) head++;
  while (head + tail < most && text.at(-1 - tail) === usual.at(-1 - tail)) tail++;
  const isBroken = [head, usual.length - tail].some((at) => at > 0 && /^[a-z]{2}$/.test(usual.slice(at - 1, at + 1)));
  const lost = REFINE.madeUpTextCost * (1 - (head + tail) / usual.length);
  const edited = textCost(own.value.slice(head, text.length - tail)) + (isBroken ? REFINE.brokenWordCost : 0) + lost;
  // Letters that it shares with the usual text by chance do not count against it.
  return Math.min(edited, textCost(own.value) + REFINE.madeUpTextCost);
}
