import type { Field } from '../../../shared/field.ts';
import type { Expr } from '../../../shared/program.ts';
import { VALUES } from '../tuning.ts';

/** Learns, for each slot that has no type, which kinds of value the code accepts there. */
export class Kinds {
  readonly #tallies = new Map<Field, Map<string, { tried: number; accepted: number }>>();

  note(slot: Field, value: Expr, isAccepted: boolean): void {
    const tallies = this.#tallies.get(slot) ?? this.#tallies.set(slot, new Map()).get(slot)!;
    const kind = kindOf(value);
    const tally = tallies.get(kind) ?? tallies.set(kind, { tried: 0, accepted: 0 }).get(kind)!;
    tally.tried++;
    if (isAccepted) tally.accepted++;
  }

  /** How a value's kind has fared in a slot, against the kind that did best. */
  oddsOf(slot: Field, value: Expr): number {
    const tallies = this.#tallies.get(slot);
    const own = tallies?.get(kindOf(value));
    if (!own) return 1;
    const rateOf = ({ tried, accepted }: typeof own): number => (accepted + 1) / (tried + 2);
    return Math.max(VALUES.minKindOdds, rateOf(own) / Math.max(...[...tallies!.values()].map(rateOf)));
  }
}

function kindOf(value: Expr): string {
  if (value.kind === 'literal') return value.value === null ? 'null' : typeof value.value;
  const [first] = value.items;
  if (value.kind === 'array') return first ? `${kindOf(first)}[]` : '[]';
  if (value.kind !== 'new' && value.kind !== 'call') return value.kind;
  return first!.kind === 'global' ? first!.name : first!.kind === 'import' ? first!.of.local : value.kind;
}
