import { extname } from 'node:path';
import { formatOf } from '../../shared/component-files.ts';
import type { Files } from '../../shared/files.ts';
import { isWithin } from '../../shared/paths.ts';
import type { Span } from '../../shared/reports/generate.ts';
import { looksRandom, standInFor, type Variant } from '../../shared/stand-ins.ts';
import type { RequireStandIns, View } from '../../shared/views.ts';
import { secretLiteralsIn, type SecretLiteral } from './secret-literals.ts';
import type { Secrets } from './secrets.ts';

const CODE = /\.([cm]?[jt]sx?|json)$/;

interface Masked {
  real: string;
  literals: SecretLiteral[];
  spans?: Span[];
  texts: [string?, string?];
}

/**
 * The project's files with stand-ins in place of secrets. All that analyses, runs or quotes code reads it here, and
 * nothing that is written back does. A stand-in is as long as its value, so offsets hold for the real text.
 */
export class MaskedFiles {
  readonly #files: Files;
  readonly #secrets: Secrets;
  readonly #masked = new Map<string, Masked>();
  #ignored: string[] = [];
  #values: string[] = [];
  #holders: string[] = [];

  constructor(files: Files, secrets: Secrets) {
    this.#files = files;
    this.#secrets = secrets;
  }

  /** Learns the secrets of all that the sources load, ahead of any reading, since one file may repeat another's. The config has run on the real text of `configInputs`, so their values are replaced where it has put them. */
  survey(loaded: string[], ignored: string[], configInputs: string[] = []): void {
    if (String(ignored) !== String(this.#ignored)) this.#masked.clear();
    this.#ignored = ignored;
    const all = [...loaded, ...configInputs];
    for (const path of all) {
      const isConfigInput = configInputs.includes(path);
      if (isConfigInput && this.isIgnored(path) && !isMaskable(path)) this.#secrets.add(this.#entry(path).real.trim());
      for (const { value, isNamed } of this.#entry(path).literals) {
        if (isNamed) this.#secrets.addLiteral(value);
        else if (isConfigInput || looksRandom(value)) this.#secrets.add(value);
      }
    }
    const { values } = this.#secrets;
    if (values.length !== this.#values.length)
      for (const entry of this.#masked.values()) Object.assign(entry, { spans: undefined, texts: [] });
    this.#values = values;
    this.#holders = all.filter((path) => this.differs(path));
  }

  isIgnored(path: string): boolean {
    return !path.includes('/node_modules/') && this.#ignored.some((each) => isWithin(each, path));
  }

  /** Whether code gets something other than what is on disk. */
  differs(path: string): boolean {
    return this.isIgnored(path) || this.spansOf(path).length > 0;
  }

  /** Whether any source, or anything that one loads, `differs`. */
  get hasStandIns(): boolean {
    return this.#holders.length > 0;
  }

  read(path: string, view: View = 'standIn'): string | undefined {
    const text = this.#files.read(path);
    return text === undefined ? undefined : this.mask(path, text, view);
  }

  /** For a text of `path` that may not be the one on disk. */
  mask(path: string, text: string, view: View = 'standIn'): string {
    if (view === 'real' || !isMaskable(path)) return text;
    const variant = variantOf(view);
    return (this.#entry(path, text).texts[variant] ??= this.spansOf(path, text).reduce(
      (masked, [start, end]) =>
        masked.slice(0, start) + standInFor(text.slice(start, end), variant) + masked.slice(end),
      text,
    ));
  }

  /** For what the config or a plugin made, such as a `define` or a module of the project's variables. */
  maskValues(code: string, view: View): string {
    if (view === 'real') return code;
    const escaped = this.#values.flatMap((value) => [...new Set([value, JSON.stringify(value).slice(1, -1)])]);
    return escaped.reduce((masked, value) => masked.replaceAll(value, () => standInFor(value, variantOf(view))), code);
  }

  /** Where the file holds secrets. */
  spansOf(path: string, text?: string): Span[] {
    if (!isMaskable(path)) return [];
    const entry = this.#entry(path, text);
    if (entry.spans) return entry.spans;
    const { real, literals } = entry;
    const spans = literals.map(({ start, end }): Span => [start, end]);
    for (const value of this.#values)
      for (let at = real.indexOf(value); at !== -1; at = real.indexOf(value, at + value.length))
        if (!spans.some(([start, end]) => at < end && start < at + value.length)) spans.push([at, at + value.length]);
    return (entry.spans = spans);
  }

  forRequire(view: View): RequireStandIns {
    if (view === 'real') return { replacements: {}, missing: [] };
    // With its quotes, so that a short value does not match elsewhere.
    const quoted = (path: string, each: View, [start, end]: Span): string =>
      this.read(path, each)!.slice(start - 1, end + 1);
    const pairsOf = (path: string): [string, string][] =>
      this.spansOf(path).map((span) => [quoted(path, 'real', span), quoted(path, view, span)]);
    return {
      replacements: Object.fromEntries(
        this.#holders.filter((path) => !this.isIgnored(path)).map((path) => [path, pairsOf(path)]),
      ),
      missing: this.#ignored.filter((path) => CODE.test(path) || extname(path) === ''),
    };
  }

  #entry(path: string, real = this.#files.read(path) ?? ''): Masked {
    if (this.#masked.get(path)?.real !== real) {
      const literals = isMaskable(path) ? secretLiteralsIn(path, real, this.isIgnored(path)) : [];
      this.#masked.set(path, { real, literals, texts: [] });
    }
    return this.#masked.get(path)!;
  }
}

export function isMaskable(path: string): boolean {
  return (CODE.test(path) || formatOf(path) !== undefined) && !path.includes('/node_modules/');
}

function variantOf(view: View): Variant {
  return view === 'clone' ? 1 : 0;
}
