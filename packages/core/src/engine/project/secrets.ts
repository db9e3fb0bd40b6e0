import { readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir, hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { slash } from '../../shared/paths.ts';
import { printString } from '../../shared/print/literals.ts';

const SECRET_NAME = /KEY|TOKEN|SECRET|PASS|CREDENTIAL|PRIVATE|AUTH|DSN|COOKIE|SALT/i;
const URL_WITH_PASSWORD = /:\/\/[^/\s]*:[^/\s]+@/;
/** Shorter values are common words, and would reject innocent tests. */
const MIN_LENGTH = 8;
/** A long value is printed only in part, so its start is enough to give it away. */
const TELLING_LENGTH = 24;

/** What must stay out of workers and of written tests: secrets from the environment and `.env` files, and local paths. */
export class Secrets {
  readonly #values: string[];
  readonly #paths: string[];
  readonly #names: Set<string>;

  /** `known` are secrets that no variable's name gives away. */
  constructor(folders: string[], known: string[] = []) {
    const variables = [process.env, ...[...new Set(folders)].flatMap(envFilesIn)].flatMap((env) => Object.entries(env));
    this.#names = new Set(variables.map(([name]) => name));
    this.#values = variables.flatMap(([name, value = '']) =>
      value.length >= MIN_LENGTH && (SECRET_NAME.test(name) || URL_WITH_PASSWORD.test(value)) ? [value] : [],
    );
    this.#values.push(...known.filter((value) => value.length >= MIN_LENGTH));
    this.#paths = [...folders, `${homedir()}/`, `${tmpdir()}/vitest`, hostname()]
      .map(slash)
      .filter((path) => (path.length >= MIN_LENGTH && path !== 'localhost') || folders.includes(path))
      .flatMap((path) => [path, encodeURI(path)]);
  }

  /** The user's shell or `.env` sets this variable, although workers do not see it. */
  isWithheld(name: string): boolean {
    return this.#names.has(name);
  }

  removeFrom(env: Record<string, unknown>): Record<string, string> {
    return Object.fromEntries(
      Object.entries(env).filter(([, value]) => !this.#values.includes(value as string)),
    ) as Record<string, string>;
  }

  /** What kind of private text `code` holds, if any. */
  findIn(code: string): string | undefined {
    const holds = (text: string): boolean =>
      [`'${text}'`, JSON.stringify(text), printString(text)].some((quoted) => code.includes(quoted.slice(1, -1)));
    if (this.#values.some((value) => holds(value.slice(0, TELLING_LENGTH)))) return 'a secret';
    return this.#paths.some((path) => holds(path) || code.replaceAll('\\\\', '/').includes(path))
      ? 'a path or name of this machine'
      : undefined;
  }

  redact(text: string): string {
    return this.#values.reduce((redacted, value) => redacted.replaceAll(value, '[secret]'), text);
  }
}

function envFilesIn(folder: string): NodeJS.Dict<string>[] {
  return readdirSync(folder)
    .filter((name) => /^\.env($|\.)/.test(name) && !/\.(example|sample|template)$/.test(name))
    .filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isFile())
    .map((name) => parseEnv(new TextDecoder().decode(readFileSync(join(folder, name)))) as NodeJS.Dict<string>);
}
