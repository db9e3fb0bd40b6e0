/** The words of the one command in `script` that `pattern` matches, even if it is quoted as another's argument. */
export function wordsOf(script: string, pattern: RegExp): string[] {
  const command = script.split(/&&|\|\||;/).find((each) => pattern.test(each)) ?? '';
  return (command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).flatMap((word) => {
    const quoted = /^(["'])(.*\s.*)\1$/.exec(word)?.[2];
    return quoted && pattern.test(quoted) ? wordsOf(quoted, pattern) : word.replace(/["']/g, '');
  });
}
