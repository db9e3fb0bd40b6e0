import { RegExpParser, type AST } from '@eslint-community/regexpp';
import type { Random } from '../../../shared/random.ts';
import { CLASS_CHARACTERS } from '../samples/scalars.ts';
import { LIMITS } from '../tuning.ts';

/** Makes strings that follow a regular expression. Lookarounds are ignored, so a sample may now and then not match. */
export class PatternSampler {
  readonly #pattern: AST.Pattern;
  readonly #flags: string;
  readonly #members = new Map<AST.Node, string[]>();
  readonly regexp: RegExp;

  constructor(source: string, flags: string) {
    this.#flags = flags.replace(/[gy]/g, '');
    this.regexp = new RegExp(source, this.#flags);
    this.#pattern = new RegExpParser().parsePattern(source, 0, source.length, {
      unicode: flags.includes('u'),
      unicodeSets: flags.includes('v'),
    });
  }

  static of(source: string, flags: string): PatternSampler[] {
    try {
      return [new PatternSampler(source, flags)];
    } catch {
      return [];
    }
  }

  sample(random: Random): string {
    const groups = new Map<AST.Node, string>();
    // Small digits keep numbers in range, as months, hours and octets must be.
    const isModest = random.chance(0.6);
    const write = (node: AST.Node): string => {
      switch (node.type) {
        case 'Pattern':
        case 'Group':
        case 'CapturingGroup':
          return groups.set(node, write(random.pick(node.alternatives))).get(node)!;
        case 'Alternative':
          return node.elements.map(write).join('');
        case 'Quantifier':
          return Array.from(
            { length: random.between(node.min, Math.min(node.max, node.min + LIMITS.extraRepeats)) },
            () => write(node.element),
          ).join('');
        case 'Character':
          return String.fromCodePoint(node.value);
        case 'Backreference':
          return groups.get([node.resolved].flat()[0]!) ?? '';
        case 'Assertion':
          return '';
        default: {
          const members = this.#membersOf(node);
          return isModest && members[0] === '0' && members.length >= 10
            ? random.pick('0011')
            : (random.pick(members) ?? '');
        }
      }
    };
    return write(this.#pattern).slice(0, 200);
  }

  #membersOf(node: AST.Node): string[] {
    if (!this.#members.has(node)) {
      const listed =
        node.type === 'CharacterClass'
          ? node.elements.flatMap((each) =>
              each.type === 'Character' ? [each] : each.type === 'CharacterClassRange' ? [each.min, each.max] : [],
            )
          : [];
      const test = new RegExp(`^${node.raw}$`, this.#flags);
      this.#members.set(
        node,
        [...new Set([...CLASS_CHARACTERS, ...listed.map(({ value }) => String.fromCodePoint(value))])].filter(
          (character) => test.test(character),
        ),
      );
    }
    return this.#members.get(node)!;
  }
}

/** Short strings that two patterns treat differently. */
export function distinguishingStrings(original: PatternSampler, variant: PatternSampler, random: Random): string[] {
  const found = new Set<string>();
  for (let attempt = 0; attempt < 40 && found.size < 8; attempt++) {
    const sample = random.pick([original, variant]).sample(random);
    const text = random.pick([sample, sample, `x${sample}`, `${sample}x`, `1${sample}`, `${sample}1`]);
    if (text.length <= 60 && JSON.stringify(original.regexp.exec(text)) !== JSON.stringify(variant.regexp.exec(text)))
      found.add(text);
  }
  return [...found];
}
