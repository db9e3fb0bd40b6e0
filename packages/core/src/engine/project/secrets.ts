import { homedir, hostname, tmpdir } from 'node:os';
import { isAbsolute } from 'node:path';
import { isEnvExample, isEnvFile, isSetting, variablesIn } from '../../shared/env-files.ts';
import { slash } from '../../shared/paths.ts';
import { printString } from '../../shared/print/literals.ts';
import { isSecret, looksRandom, standInFor } from '../../shared/stand-ins.ts';

/** Shorter values are common words, and would reject innocent tests. */
const MIN_LENGTH = 8;
/** A long value is printed only in part, so its start is enough to give it away. */
const TELLING_LENGTH = 24;
/** A failed assertion cuts a value shorter still. */
const REDACTED_LENGTH = 12;
const REDACTED = '[secret]';

/**
 * The real values that code gets stand-ins for, and this machine's paths. Filtering by them is a last check, for what
 * comes back from runs with real values: the user's own tests, and a final run under the project's runner.
 */
export class Secrets {
  /** The project's own text holds a secret, whose value an input might equal by chance. */
  hasLiterals = false;
  /** Each secret that no innocent text would hold, with the forms that it may be printed in. */
  readonly #telling = new Map<string, string[]>();
  /** Also plain words, and values of `.env` that the project's own text may well repeat. */
  readonly #all = new Set<string>();
  /** With their forms too. A test that holds one might not pass, or type-check, with the real value. */
  readonly #standIns = new Map<string, string[]>();
  readonly #paths: string[];
  readonly #names: Set<string>;
  readonly #known: string[];

  /** `known` are secrets that no variable's name gives away. `loaded` are variables of `.env` files elsewhere. */
  constructor(folders: string[], known: string[] = [], loaded: [string, string][] = []) {
    const inFolders = (isWanted: (path: string) => boolean): [string, string][] =>
      [...new Set(folders)].flatMap((folder) => variablesIn(folder, isWanted));
    const inFiles = [...inFolders(isEnvFile), ...loaded];
    const inShell = Object.entries(process.env) as [string, string][];
    const examples = new Set(inFolders(isEnvExample).map(([, value]) => value));
    this.#names = new Set([...inFiles, ...inShell].map(([name]) => name));
    this.#known = known;
    for (const [name, value] of inFiles) {
      if (examples.has(value) || isSetting(name, value)) continue;
      this.#all.add(value);
      if (isSecret(name, value) || (looksRandom(value) && !/localhost|127\.0\.0\.1/.test(value))) this.add(value);
    }
    for (const [name, value] of inShell) if (isSecret(name, value) && !isAbsolute(value)) this.add(value);
    for (const value of known) if (value.length >= MIN_LENGTH) this.#telling.set(value, formsOf(value));
    this.#paths = [...folders, `${homedir()}/`, `${tmpdir()}/vitest`, hostname()]
      .map(slash)
      .filter((path) => (path.length >= MIN_LENGTH && path !== 'localhost') || folders.includes(path))
      .flatMap((path) => [path, encodeURI(path)]);
  }

  /** The secrets to look for in any text. */
  get values(): string[] {
    return [...this.#telling.keys()];
  }

  add(value: string): void {
    this.#all.add(value);
    const isTelling = value.length >= REDACTED_LENGTH || (value.length >= MIN_LENGTH - 2 && /\d\D|\D\d/.test(value));
    if (isTelling) this.#telling.set(value, formsOf(tellingPartOf(value)));
    if (value.length >= MIN_LENGTH) this.#standIns.set(standInFor(value, 0), formsOf(standInFor(value, 0)));
  }

  addLiteral(value: string): void {
    this.hasLiterals = true;
    this.add(value);
  }

  isStandIn(text: string): boolean {
    return this.#standIns.has(text);
  }

  /** The user's shell or `.env` sets this variable, although workers do not see it. */
  isWithheld(name: string): boolean {
    return this.#names.has(name);
  }

  removeFrom(env: Record<string, unknown>): Record<string, string> {
    const isKept = (value: string): boolean => !this.#telling.has(value) && !this.#known.includes(value);
    return Object.fromEntries(Object.entries(env as Record<string, string>).filter(([, value]) => isKept(value)));
  }

  /** What kind of private text `code` holds, if any. */
  findIn(code: string): string | undefined {
    const holds = (text: string): boolean => escapesOf(text).some((escaped) => code.includes(escaped));
    const forms = [...this.#telling.values()].flat();
    if (
      forms.some((form) => code.includes(form.slice(0, TELLING_LENGTH))) ||
      [...this.#standIns.values()].flat().some((form) => code.includes(form))
    )
      return 'a secret';
    return this.#paths.some((path) => holds(path) || code.replaceAll('\\\\', '/').includes(path))
      ? 'a path or name of this machine'
      : undefined;
  }

  /** A job's output, with its tests' titles and the messages of its failures redacted, also of the values in `more`. */
  redactFailuresIn<Output>(output: Output, more: string[] = []): Output {
    const redactTitle = (title: string): string => without(this.redact(title), more, Infinity);
    const visit = (holder: unknown): void => {
      if (typeof holder !== 'object' || holder === null || ArrayBuffer.isView(holder)) return;
      for (const [key, value] of Object.entries(holder)) {
        if (typeof value === 'string' && /^(message|reason)$/.test(key))
          Object.assign(holder, { [key]: this.#redactFailure(value, more) });
        else if (key === 'titles' && Array.isArray(value))
          Object.assign(holder, { titles: value.map((title) => redactTitle(String(title))) });
        else visit(value);
      }
    };
    visit(output);
    return output;
  }

  redact(text: string): string {
    return without(text, [...this.#telling.values()].flat(), TELLING_LENGTH);
  }

  /** In a run with real values, even a plain word may be one of them. */
  #redactFailure(message: string, more: string[]): string {
    const values = [...this.#all, ...this.#known, ...more]
      .filter((value) => value.length > 3)
      .sort((a, b) => b.length - a.length);
    return without(message, [...values, ...values.map(tellingPartOf)].flatMap(formsOf), REDACTED_LENGTH);
  }
}

function escapesOf(text: string): string[] {
  return [text, ...[JSON.stringify(text), printString(text)].map((quoted) => quoted.slice(1, -1))];
}

function formsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  // Inside a longer text, a value has one of three base64 forms, less the characters that it shares with its neighbours.
  const inBase64 = [0, 1, 2].flatMap((skipped) => {
    const whole = bytes.subarray(skipped, bytes.length - ((bytes.length - skipped) % 3));
    return [whole.toString('base64'), whole.toString('base64url')];
  });
  const hex = bytes.toString('hex');
  const cased = [value.toUpperCase(), value.toLowerCase(), hex.toUpperCase()];
  const encoded = [encodeURIComponent(bytes.toString()), hex, ...inBase64, ...cased];
  return [...new Set([...escapesOf(value), ...encoded.filter((form) => form.length >= MIN_LENGTH)])];
}

/** A URL's host and a key's heading tell nothing. */
function tellingPartOf(value: string): string {
  const part = value.replace(/^(\w+:\/\/([^/@]*\/)?|-----[A-Z ]+-----\s*)/, '');
  return part.length >= REDACTED_LENGTH ? part : value;
}

/** Replaces each start of a form that is at least `least` characters long. */
function without(text: string, forms: string[], least: number): string {
  return forms.reduce((redacted, form) => {
    const [head, rest] = [form.slice(0, least), form.slice(least)];
    const [first, ...others] = redacted.split(head);
    const trimmed = others.map((part) => {
      let length = 0;
      while (length < rest.length && part[length] === rest[length]) length++;
      return part.slice(length);
    });
    return [first, ...trimmed].join(REDACTED);
  }, text);
}
