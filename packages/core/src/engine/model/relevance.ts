/** Words are cut to this length, so that "discounts" meets `discounted`. */
const STEM_LENGTH = 5;
/** A word in a name says more than one in the text. */
const NAME_WEIGHT = 3;

export interface Described {
  name: string;
  text: string;
}

/** The items that share words with `query`, best first. A word counts for less the more items have it. */
export function mostRelevant<Item>(query: string, items: Item[], describe: (item: Item) => Described): Item[] {
  const wanted = [...wordsOf(query)];
  const known = items
    .map(describe)
    .map(({ name, text }) => ({ name: wordsOf(name), text: wordsOf(`${name} ${text}`) }));
  const rarity = wanted.map((word) => 1 / known.filter(({ text }) => text.has(word)).length);
  const scores = known.map(({ name, text }) =>
    wanted.reduce((sum, word, at) => sum + (text.has(word) ? rarity[at]! * (name.has(word) ? NAME_WEIGHT : 1) : 0), 0),
  );
  return [...items.keys()]
    .filter((index) => scores[index]! > 0)
    .sort((a, b) => scores[b]! - scores[a]!)
    .map((index) => items[index]!);
}

function wordsOf(text: string): Set<string> {
  const words = text.match(/\p{Lu}?[\p{Ll}\p{Lo}]{3,}|\p{Lu}\p{Ll}{2}|\p{Lu}{3,}|\d{2,}/gu) ?? [];
  return new Set(words.map((word) => word.toLowerCase().replace(/s$/, '').slice(0, STEM_LENGTH)));
}
