/** Jest's `--showConfig` prints these in another form than it reads. */
export interface ShownConfig {
  transform: [pattern: string, transformer: string, options?: object][];
  moduleNameMapper: [string, string | string[]][];
  testMatch: string[];
}

/** `next/jest` starts processes while it works out the config, which a confined run cannot. What it gives is plain data. */
export function needsResolvedConfig({ transform }: ShownConfig): boolean {
  return transform.some(([, path]) => /[\\/]next[\\/]dist[\\/].*jest-transformer/.test(path));
}

/** What `--showConfig` printed, as a config that Jest reads. */
export function asConfigFile({ transform, moduleNameMapper, testMatch, ...rest }: ShownConfig): object {
  return {
    ...rest,
    // Beside `testRegex`, even an empty list is an error.
    ...(testMatch.length > 0 && { testMatch }),
    transform: Object.fromEntries(transform.map(([pattern, path, options = {}]) => [pattern, [path, options]])),
    moduleNameMapper: Object.fromEntries(moduleNameMapper),
  };
}
