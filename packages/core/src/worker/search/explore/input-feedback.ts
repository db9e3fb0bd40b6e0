import { isClosed, placesOf, type Expr, type Program } from '../../../shared/program.ts';
import type { Recording } from '../../../shared/recording.ts';
import { hasSensibleOutcome } from '../grade.ts';
import type { Values } from '../inputs/values.ts';
import { isFree } from '../inputs/vary.ts';
import type { Attempt } from '../run/program-runner.ts';

/** Feeds what runs have shown about inputs back into the making of new ones. */
export class InputFeedback {
  readonly #values: Values;
  #successRate = 0.5;

  constructor(values: Values) {
    this.#values = values;
  }

  /** Counts, for each untyped parameter, whether the code accepted the kind of value that it got. */
  noteKinds(program: Program, { recording, execution }: Attempt): void {
    const values = this.#values;
    const step = program.steps[execution.handlings.length - (execution.flaw === 'setup' ? 0 : 1)];
    const isAccepted = recording !== undefined && !recording.thrown && hasSensibleOutcome(recording);
    const note = (node: Expr): void => {
      if (node.kind === 'function') return;
      if (node.slot && values.isUntyped(node.slot)) values.kinds.note(node.slot, node, isAccepted);
      node.items.forEach(note);
    };
    for (const { expr } of isAccepted ? program.steps : step ? [step] : []) note(expr);
  }

  /** Where most calls throw, one that does not probably has input in the right format. */
  isRareSuccess({ thrown }: Recording): boolean {
    this.#successRate += ((thrown ? 0 : 1) - this.#successRate) / 50;
    return !thrown && this.#successRate < 0.25;
  }

  learnFrom({ recording }: Attempt): void {
    const values = this.#values;
    if (!recording || recording.thrown) return;
    for (const { node } of placesOf(recording.program)) {
      if (node.slot && node.items.length > 0 && node.kind !== 'escape' && isClosed(node))
        values.remember(node, node.slot.shape);
      if (!isFree(node, 'string')) continue;
      values.scalars.credit(node.value as string);
      if (this.#successRate < 0.5 || node.isOdd) values.scalars.learn(node.value as string, true);
    }
    for (const observation of recording.observations) {
      const { snapshot } = observation ?? {};
      if (snapshot?.kind === 'primitive' && typeof snapshot.value === 'string' && hasSensibleOutcome(recording))
        values.scalars.learn(snapshot.value);
    }
  }
}
