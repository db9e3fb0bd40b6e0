import { free, replaced, type Program } from '../../../shared/program.ts';
import { textAt, textsOf } from '../inputs/lookups.ts';
import { PatternSampler, distinguishingStrings } from '../inputs/patterns.ts';
import type { SearchSession } from '../session.ts';

interface RegexTarget {
  original: RegExp;
  /** Strings that the mutated pattern treats differently. */
  texts: string[];
}

/** Aims at mutants of regular expressions, by feeding the code strings on which the two patterns disagree. */
export class RegexMutantSearch {
  readonly #session: SearchSession;
  readonly #targets = new Map<number, RegexTarget | undefined>();

  constructor(session: SearchSession) {
    this.#session = session;
  }

  aim(program: Program, mutant: number): Program | undefined {
    const { random } = this.#session;
    const target = this.#targetOf(mutant);
    const places = textsOf(program);
    if (!target || places.length === 0) return undefined;
    const matching = places.filter((place) => target.original.test(textAt(place)));
    const place = random.pick(matching.length > 0 ? matching : places);
    const chosen = random.pick(target.texts);
    // The pattern may be applied to only a part of the input.
    const text =
      matching.length > 0 && random.chance(0.4) ? textAt(place).replace(target.original, () => chosen) : chosen;
    return replaced(program, place, free(text, true));
  }

  /** Prefers programs with a string that the pattern matches, since those probably lead to it. */
  aimAny(programs: Program[], mutant: number): Program | undefined {
    const { random } = this.#session;
    const target = this.#targetOf(mutant);
    if (!target) return undefined;
    const tries = Array.from({ length: random.chance(0.8) ? 25 : 1 }, () => random.pick(programs));
    return this.aim(
      tries.find((program) => textsOf(program).some((place) => target.original.test(textAt(place)))) ?? tries[0]!,
      mutant,
    );
  }

  #targetOf(mutant: number): RegexTarget | undefined {
    if (!this.#targets.has(mutant)) {
      const { pattern } = this.#session.plan.mutants[mutant]!;
      const { random } = this.#session;
      const [original] = pattern ? PatternSampler.of(pattern.source, pattern.flags) : [];
      const [variant] = pattern ? PatternSampler.of(pattern.variant, pattern.flags) : [];
      const texts =
        !original || !variant
          ? []
          : pattern!.variantFlags === undefined
            ? distinguishingStrings(original, variant, random)
            : textsForFlags(original.sample(random), original.sample(random));
      this.#targets.set(mutant, texts.length > 0 ? { original: original!.regexp, texts } : undefined);
    }
    return this.#targets.get(mutant);
  }
}

/** Two matches, another case and a second line, on which the flags `g`, `i` and `m` act. */
function textsForFlags(one: string, other: string): string[] {
  return [`a${one}b${other}c`, `${one} ${other}`, one.toUpperCase(), one.toLowerCase(), `${one}\n${other}`];
}
