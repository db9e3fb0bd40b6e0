const AS_TEXT = new Map([
  ['true', "'1'"],
  ['false', "''"],
]);

/** A call of the test file's own `stubEnv` or `unstubAllEnvs`. Only Vitest takes a boolean, for `DEV` and its like. */
export function variableHelperCall(name: string, args: string[]): string {
  return `${name}(${args.map((arg) => AS_TEXT.get(arg) ?? arg).join(', ')})`;
}
