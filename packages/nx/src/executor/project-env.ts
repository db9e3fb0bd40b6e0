import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';

/** The files that Nx loads for every task, weakest first. */
const ENV_FILES = ['.env', '.local.env', '.env.local'];

/**
 * The environment that Nx gives a task of one project: the shell's, over the project's files, over the workspace's.
 * A batch starts with the workspace's files loaded, and with no project's.
 */
export function projectEnv(workspaceRoot: string, projectRoot: string, env = process.env): NodeJS.ProcessEnv {
  if (env.NX_LOAD_DOT_ENV_FILES === 'false') return env;
  const files = [workspaceRoot, projectRoot]
    .flatMap((folder) => ENV_FILES.map((name) => join(folder, name)))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
    .map((path) => parseEnv(new TextDecoder().decode(readFileSync(path))) as NodeJS.ProcessEnv);
  const shell = Object.entries(env).filter(([name, value]) => !files.some((file) => file[name] === value));
  return [...files, Object.fromEntries(shell)].reduce((below, above) => ({
    ...below,
    // Merged blindly, the key of one layer would seem to be meant for the server that a later one names.
    ...(above.TESTWRIGHT_BASE_URL ? { TESTWRIGHT_API_KEY: undefined } : {}),
    ...above,
  }));
}
