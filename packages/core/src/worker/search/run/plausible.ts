// Values for variables that code expects to be set. None comes from a real `.env` file or from the shell.
import { numberMeaningOf, stringMeaningOf } from '../../../shared/name-meanings.ts';
import { numbersFor, stringsFor } from '../samples/by-name.ts';

const LONG_TEXT = 'example-value-that-is-long-enough-for-any-check-of-a-minimum-length';
const OF_ANY_KIND = ['example', '10', 'true', 'https://example.com', 'ada@example.com', LONG_TEXT];
/** The first that fits a name applies. */
const BY_NAME: [RegExp, string[]][] = [
  [/MONGO.*UR[LI]$/, ['mongodb://db.example.com/app']],
  [/REDIS.*UR[LI]$/, ['redis://cache.example.com']],
  [/(DATABASE|DB|POSTGRES|PG).*UR[LI]$/, ['postgres://db.example.com/app']],
  [/(UR[LI]|ORIGIN|ENDPOINT|DSN)$/, ['https://example.com']],
  [/SECRET|KEY|TOKEN|PASS|SALT/, ['example-value', LONG_TEXT]],
  [/(^|_)ENV$/, ['development', 'production']],
  [/LEVEL$/, ['info']],
  [/^HOME$|(DIR|ROOT|FOLDER)$/, ['/srv/data']],
  [/(^|_)(ENABLED?|DISABLED?|USE|IS|DEBUG)(_|$)/, ['true']],
];
const NOT_A_VALUE = /^([A-Z\d_]+|string|number|boolean|undefined|null|code|path|message|expected|received|values?)$/;

/** What to try for a variable, best first. `complaint` is what a check said about it, and may list what it allows. */
export function valuesFor(name: string, example: string | undefined, complaint = ''): string[] {
  const fromName =
    BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ??
    (numberMeaningOf(name) ? [String(numbersFor(name)[0])] : stringMeaningOf(name) ? [stringsFor(name)[0]!] : []);
  return [...new Set([...(example ? [example] : []), ...fromName, ...allowedIn(complaint), ...OF_ANY_KIND])];
}

function allowedIn(complaint: string): string[] {
  const listed = /(?:one of|choices|following values|expected|options|values)\W+([\w.-]+)/gi;
  const prefix = /start(?:s|ing)? with\W+([\w.:/-]+)/i.exec(complaint)?.[1];
  const length = Number(/(\d{1,3}) char/.exec(complaint)?.[1] ?? 0);
  return [
    ...[...complaint.matchAll(listed)].map((match) => match[1]!).filter((word) => !NOT_A_VALUE.test(word)),
    ...(prefix ? [prefix + LONG_TEXT] : []),
    ...(length > 0 ? ['a'.repeat(length)] : []),
  ];
}

/** Finds values under which a module that checks its variables will load. */
export class VariableGuesses {
  readonly values = new Map<string, string>();
  readonly #examples: Record<string, string>;
  readonly #tried = new Map<string, Set<string>>();

  constructor(examples: Record<string, string>) {
    this.#examples = examples;
  }

  /** Changes some of the variables that were `read`, given why the load failed. Says whether any is left to change. */
  revise(read: string[], fixed: string[], complaint: string): boolean {
    const named = (names: string[]): string[] => names.filter((name) => positionOf(name, complaint) !== -1);
    const unset = read.filter((name) => !this.values.has(name));
    const documented = unset.filter((name) => this.#examples[name]);
    return [named(read), named(fixed), documented, unset, read].some(
      (names) => names.filter((name) => this.#advance(name, complaint)).length > 0,
    );
  }

  #advance(name: string, complaint: string): boolean {
    const tried = this.#tried.get(name) ?? this.#tried.set(name, new Set()).get(name)!;
    const at = positionOf(name, complaint);
    // Some checks name the variable before the fault, and others after it.
    const about = at === -1 ? '' : `${complaint.slice(at)}\n${complaint.slice(0, at)}`;
    const value = valuesFor(name, this.#examples[name], about).find((each) => !tried.has(each));
    if (value !== undefined) this.values.set(name, value);
    return value !== undefined && Boolean(tried.add(value));
  }
}

function positionOf(name: string, text: string): number {
  return /^\w+$/.test(name) ? text.search(new RegExp(`\\b${name}\\b`)) : -1;
}
