import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseEnv } from 'node:util';
import { isSecret, standInFor, type Variant } from './stand-ins.ts';

const ENV_FILE = /^\.env($|[._-])|\.env$/;
const EXAMPLE = /[._-](example|sample|template|dist)\b|^(example|sample)\./;
/** A switch, a port or a mode. A config may need it to load, and it gives nothing away. */
const SETTING = /^(\d{0,5}|[a-z]{1,11}|(127\.0\.0\.1|0\.0\.0\.0))$/;

export function isEnvFile(path: string): boolean {
  return ENV_FILE.test(basename(path)) && !EXAMPLE.test(basename(path));
}

export function isEnvExample(path: string): boolean {
  return ENV_FILE.test(basename(path)) && EXAMPLE.test(basename(path));
}

/** The variables of the files in `folder` that `isWanted`. */
export function variablesIn(folder: string, isWanted: (path: string) => boolean): [string, string][] {
  return readdirSync(folder)
    .map((name) => join(folder, name))
    .filter((path) => isWanted(path) && statSync(path, { throwIfNoEntry: false })?.isFile())
    .flatMap((path) => variablesOf(readFileSync(path)));
}

export function variablesOf(content: Buffer): [string, string][] {
  return Object.entries(parseEnv(new TextDecoder().decode(content))) as [string, string][];
}

export function isSetting(name: string, value: string): boolean {
  return SETTING.test(value) && !isSecret(name, value);
}

/** A variable's value as code may see it. References to other variables are left for the reader to expand. */
export function standInOfVariable(name: string, value: string, variant: Variant): string {
  if (isSetting(name, value)) return value;
  return value
    .split(/(\$\{\w+\})/)
    .map((part, index) => (index % 2 === 1 ? part : standInFor(part, variant)))
    .join('');
}
