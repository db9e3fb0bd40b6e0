import type { Vocabulary } from '../../../shared/facts.ts';
import { isParserName, singularOf } from '../../../shared/name-meanings.ts';
import { FORMATS } from '../samples/formats.ts';
import { PatternSampler } from './patterns.ts';

/** With this much evidence, code is taken to read a format. Being named after it is most of that. */
const ENOUGH = 4;
const MAX_PATTERNS = 40;

/** Every format, with how well it suits the code, from 0 to 1. The best comes first. */
export function rankedFormats({ strings, patterns, topics = [] }: Vocabulary): { texts: string[]; fit: number }[] {
  const formats = Object.entries(FORMATS).map(([names, texts]) => ({ names: names.split(' '), texts, evidence: 0 }));
  const tests: ((text: string) => boolean)[] = [
    ...strings
      .filter((token) => token.length > 2 || /\W/.test(token))
      .map((token) => (text: string) => text.toLowerCase().includes(token.toLowerCase())),
    ...patterns
      .slice(0, MAX_PATTERNS)
      .flatMap(({ source, flags }) => PatternSampler.of(source, flags))
      .map(
        ({ regexp }) =>
          (text: string) =>
            regexp.test(text),
      ),
  ];
  // A token that many formats share says little about each.
  for (const test of tests) {
    const holders = formats.filter(({ texts }) => texts.some(test));
    for (const format of holders) format.evidence += 1 / holders.length;
  }
  const words = new Set(topics.map(singularOf));
  const readsText = topics.some(isParserName);
  for (const format of formats)
    if (format.names.some((name) => words.has(name))) format.evidence += readsText ? ENOUGH : ENOUGH * 0.75;
  return formats
    .sort((a, b) => b.evidence - a.evidence)
    .map(({ names, texts, evidence }) => {
      // Tokens alone may be chance, unless the code is a parser.
      const most = readsText || names.some((name) => words.has(name)) ? 1 : 0.8;
      return { texts, fit: Math.min(most, evidence / ENOUGH) ** 2 };
    });
}
