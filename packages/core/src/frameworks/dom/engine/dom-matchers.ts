import type { DomPrinter } from './syntax.ts';

/** Assertions with the runner's own matchers, and the same with jest-dom's. */
const REWRITES: [RegExp, string][] = [
  [/^(expect\((?:await )?\w+\.(?:get|find)By.*\))\.not\.toBeNull\(\);$/, '$1.toBeInTheDocument();'],
  [/^(expect\(\w+\.queryBy.*\))\.toBeNull\(\);$/, '$1.not.toBeInTheDocument();'],
  [/^(expect\(.*?)!?\.getAttribute\(('[\w-]+')\)\)\.toBeNull\(\);$/, '$1).not.toHaveAttribute($2);'],
  [/^(expect\(.*?)!?\.getAttribute\(('[\w-]+')\)\)\.toBe\((.*)\);$/, '$1).toHaveAttribute($2, $3);'],
  [/^(expect\(.*?)!?\.classList\.contains\(('[\w-]+')\)\)\.toBe\(true\);$/, '$1).toHaveClass($2);'],
  [/^(expect\(.*?)!?\.classList\.contains\(('[\w-]+')\)\)\.toBe\(false\);$/, '$1).not.toHaveClass($2);'],
  [/^(expect\(\w+\.getByRole\('(?:text|search)box'.*)\.toHaveProperty\('value', /, '$1.toHaveValue('],
  [/\.toHaveProperty\('disabled', true\);$/, '.toBeDisabled();'],
  [/\.toHaveProperty\('disabled', false\);$/, '.toBeEnabled();'],
  [/\.toHaveProperty\('checked', true\);$/, '.toBeChecked();'],
  [/\.toHaveProperty\('checked', false\);$/, '.not.toBeChecked();'],
];
const MATCHER = /\bto(BeInTheDocument|HaveAttribute|HaveClass|HaveValue|Be(Dis|En)abled|BeChecked)\b/;

/** The project sets jest-dom up. If its types turn out to be missing, the next round of tests does without. */
export function usesDomMatchers({ setUpText, rejections }: DomPrinter): boolean {
  return (
    setUpText.includes('@testing-library/jest-dom') &&
    !rejections.some((reason) => MATCHER.test(reason) && /does not exist|not a function|Invalid Chai/.test(reason))
  );
}

export function withDomMatchers(assertion: string): string {
  const rewrite = REWRITES.find(([pattern]) => pattern.test(assertion));
  return rewrite ? assertion.replace(...rewrite) : assertion;
}
