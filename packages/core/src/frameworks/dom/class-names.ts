import { isInstalled } from '../../shared/manifest.ts';

/** What CSS modules, Emotion, styled-components, Svelte and component libraries generate. */
const GENERATED = /^_.+_[\da-z]{5,6}(_\d+)?$|^(css|sc|svelte|jsx|emotion|ant|mantine|lucide)-|^Mui|_.+__[\w-]{5}$/;
const UTILITY =
  /^-?([mp][xytblrse]?|[dwhz]|(min|max)-[wh]|size|text|font|bg|border|rounded|shadow|gap|space|flex|grid|col|row|items|justify|align|float|opacity|overflow|cursor)(-|$)/;

/** A restyling would change it, so no test may depend on it. */
export function isStyling(name: string): boolean {
  return !/^[a-z][\w-]*$/i.test(name) || GENERATED.test(name) || UTILITY.test(name);
}

/** Such as `h-4 w-4`. One word, or words with no dash, may as well be text. */
export function isUtilityList(text: string): boolean {
  const names = text.trim().split(/\s+/);
  const utilities = names.filter((name) => name.includes('-') && UTILITY.test(name.replace(/^.*:/, '')));
  return utilities.length >= 2 && utilities.length * 2 >= names.length;
}

/** The class names of the project that holds `path` say how elements look, and not what they are. */
export function usesUtilityCss(path: string): boolean {
  return ['tailwindcss', 'unocss'].some((name) => isInstalled(name, path));
}
