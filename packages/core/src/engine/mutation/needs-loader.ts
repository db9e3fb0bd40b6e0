import { existsSync } from 'node:fs';

const UNREADABLE = /^Unknown file extension "\.[cm]?tsx?"|is not supported in strip-only mode/;
/** Node names the file by its whole path, where Vite would quote the import. */
const UNRESOLVED = /^Cannot find module '((?:\/|\w:\\).*?)(?:\.([cm]?)js)?' imported from .*\.[cm]?ts$/m;

/** Node met a source that only the loader in the project's test script could have read. */
export function needsLoader(message: string): boolean {
  const [, stem, kind = ''] = UNRESOLVED.exec(message) ?? [];
  return UNREADABLE.test(message) || (stem !== undefined && existsSync(`${stem}.${kind}ts`));
}
