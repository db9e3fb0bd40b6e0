import { placesOf, replaced, type Expr, type Program } from '../../../shared/program.ts';
import { costOf } from '../cost.ts';
import { REFINE } from '../tuning.ts';

/** Makes tests agree on the values that do not matter, so that what differs between two of them is what does. */
export class CommonValues {
  readonly #usual = new Map<string, Expr>();

  async apply(start: Program, isAsGood: (program: Program) => Promise<boolean>): Promise<Program> {
    let program = start;
    for (let index = 0, places = placesOf(program); index < places.length; index++) {
      const place = places[index]!;
      const { node, parent } = place;
      // The items of a list share a slot, and show more when they differ.
      if (!node.slot || !parent || parent.node.kind === 'array' || node.items.length > 0) continue;
      const key = `${node.slot.name} ${node.slot.shape}`;
      const usual = this.#usual.get(key);
      if (!usual) {
        if (node.kind === 'literal' && !node.isOdd && !node.isAtypical && node.value) this.#usual.set(key, node);
        continue;
      }
      const isUsed = places.some(
        ({ node: other }) => other.kind === 'literal' && other.value === (usual as typeof other).value,
      );
      const candidate = isUsed || node.kind === 'variable' ? undefined : replaced(program, place, { ...usual });
      if (
        candidate &&
        costOf(candidate) <= costOf(program) + REFINE.commonValueAllowance &&
        (await isAsGood(candidate))
      )
        places = placesOf((program = candidate));
    }
    return program;
  }
}
