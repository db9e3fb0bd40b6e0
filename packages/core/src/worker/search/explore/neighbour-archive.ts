import type { Random } from '../../../shared/random.ts';
import { FALSE, TRUE, type Lookup, type Probe } from '../../runtime/probe.ts';
import type { Operands } from '../inputs/steer.ts';
import type { Parent } from '../inputs/vary.ts';
import { ARCHIVE } from '../tuning.ts';
import type { ArchiveEntry } from './archive.ts';

/** Programs with new coverage in the other loaded modules, through which a call may have to pass to reach the file. */
export class NeighbourArchive {
  readonly #probes: Probe[];
  readonly #random: Random;
  readonly #outcomes: Uint8Array[];
  readonly #entries: ArchiveEntry[] = [];

  constructor(probes: Probe[], random: Random) {
    this.#probes = probes;
    this.#random = random;
    this.#outcomes = probes.map(({ outcomes }) => new Uint8Array(outcomes.length));
  }

  /** Archives the last traced run, if it took a branch of another module in a new way, and says whether it did. */
  consider(size: number, makeParent: () => Parent): boolean {
    const operands = new Map<number, Operands>();
    const lookups = new Map<number, Lookup>();
    let isNew = false;
    this.#probes.forEach((probe, index) => {
      const seen = this.#outcomes[index]!;
      if (probe.touchedBranches.every((branch) => (seen[branch]! | probe.outcomes[branch]!) === seen[branch])) return;
      isNew = true;
      for (const branch of probe.touchedBranches) {
        seen[branch]! |= probe.outcomes[branch]!;
        const pair = probe.operandsOf(branch);
        if (pair && (seen[branch]! & (TRUE | FALSE)) !== (TRUE | FALSE)) operands.set(operands.size, pair);
      }
      for (const lookup of probe.lookups.values()) lookups.set(lookups.size, lookup);
    });
    if (isNew && this.#entries.push({ ...makeParent(), operands, lookups, size }) > ARCHIVE.maxNeighbourEntries)
      this.#entries.shift();
    return isNew;
  }

  /** Favours recent entries, which tend to reach deeper code. */
  pick(): ArchiveEntry | undefined {
    const { length } = this.#entries;
    return this.#entries[Math.max(this.#random.between(0, length - 1), this.#random.between(0, length - 1))];
  }
}
