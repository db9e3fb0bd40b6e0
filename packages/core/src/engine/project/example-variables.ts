import { spawnSync } from 'node:child_process';
import { basename } from 'node:path';
import { isEnvExample, variablesIn } from '../../shared/env-files.ts';
import type { Secrets } from './secrets.ts';

/** The values in files such as `.env.example`. A later folder takes precedence. */
export function exampleVariablesIn(folders: string[], secrets: Secrets): Record<string, string> {
  const variables = [...new Set(folders)].flatMap((folder) => {
    const isShared = (path: string): boolean =>
      (isEnvExample(path) || basename(path).startsWith('env-example')) &&
      spawnSync('git', ['check-ignore', '--quiet', path], { cwd: folder }).status !== 0;
    return variablesIn(folder, isShared);
  });
  // A value that was copied into `.env` may be in real use.
  return Object.fromEntries(variables.map(([name, value]) => [name, secrets.findIn(`'${value}'`) ? '' : value]));
}
