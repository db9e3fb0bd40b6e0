/** The words of the one command in `script` that `pattern` matches. */
export function wordsOf(script: string, pattern: RegExp): string[] {
  const command = script.split(/&&|\|\||;/).find((each) => pattern.test(each)) ?? '';
  return (command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/["']/g, ''));
}
