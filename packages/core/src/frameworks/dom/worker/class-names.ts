/** What CSS modules, Emotion, styled-components, Svelte and component libraries generate. */
const GENERATED = /^_.+_[\da-z]{5,6}(_\d+)?$|^(css|sc|svelte|jsx|emotion|ant|mantine|lucide)-|^Mui|_.+__[\w-]{5}$/;
const UTILITY =
  /^-?([mp][xytblrse]?|[dwhz]|(min|max)-[wh]|size|text|font|bg|border|rounded|shadow|gap|space|flex|grid|col|row|items|justify|align|float|opacity|overflow|cursor)(-|$)/;

/** A restyling would change it, so no test may depend on it. */
export function isStyling(name: string): boolean {
  return !/^[a-z][\w-]*$/i.test(name) || GENERATED.test(name) || UTILITY.test(name);
}
