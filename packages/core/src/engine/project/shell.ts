// A hand-written test may ask the shell whether to run, so it gets the variables that its runner would inherit.
import { existsSync, readFileSync } from 'node:fs';
import { standInOfVariable, variablesOf } from '../../shared/env-files.ts';
import { isSecret } from '../../shared/stand-ins.ts';

/** What the runner, Node or the sandbox sets for itself. */
const RESERVED = /^(NODE_\w+|TEST|VITEST\w*|VITE_\w+|TESTWRIGHT\w*|PATH|TMPDIR|TEMP|TMP|TZ)$/i;
const READ =
  /\benv\s*(?:\??\.\s*|\[\s*['"`])(\w+)|\{([^{}]*)\}\s*=\s*(?:process\.)?env\b|['"](\w+)['"] in process\.env\b/g;
/** `PWD` reads like a password's name. */
const FOLDER = /^(OLD)?PWD$/;
const SWITCH = /^(.{0,3}|true|false|\d{4,5})$/i;
const DETECTS_CI = /['"](ci-info|is-ci|is-in-ci|std-env)['"]/;

/** The variables that a module's text reads by name. */
export function variablesReadIn(text: string): string[] {
  const named = [...text.matchAll(READ)].flatMap(([, ...groups]) => groups.join(' ').match(/\w+/g) ?? []);
  return [...new Set([...named, ...(DETECTS_CI.test(text) ? ['CI'] : [])])];
}

/** What tests get of the shell. A secret is there, but as a stand-in. */
export function shellFor(env: NodeJS.ProcessEnv): Map<string, string> {
  return new Map(
    Object.entries(env).flatMap(([name, value = '']) =>
      RESERVED.test(name)
        ? []
        : [[name, isSecret(name, value) && !FOLDER.test(name) ? standInOfVariable(name, value, 0) : value]],
    ),
  );
}

/** The same with the variables of `.env` files, as stand-ins. The shell takes precedence, as it does under dotenv. */
export function withEnvFiles(shell: ReadonlyMap<string, string> | undefined, paths: string[]): Map<string, string> {
  const variables = paths
    .filter((path) => existsSync(path))
    .flatMap((path) => variablesOf(readFileSync(path)))
    .filter(([name]) => !RESERVED.test(name))
    .map(([name, value]): [string, string] => [name, standInOfVariable(name, value, 0)]);
  return new Map([...variables.toReversed(), ...(shell ?? [])]);
}

/** The values of `names` that say something of this machine, and that a test's own `text` does not give away. */
export function privateValuesOf(shell: ReadonlyMap<string, string>, names: string[], text: string): string[] {
  return names.flatMap((name) => shell.get(name) ?? []).filter((value) => !SWITCH.test(value) && !text.includes(value));
}
