import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { ts } from 'ts-morph';
import type { WatchPass } from '../../engine/drafts.ts';
import type { FilePart } from '../../engine/emit/ownership.ts';
import { saveTestFile } from '../../engine/emit/save.ts';
import type { TestFile } from '../../engine/project/discover.ts';
import type { Project } from '../../engine/project/project.ts';
import type { Toolchain } from '../../engine/toolchain.ts';
import { gistOf } from '../../shared/errors.ts';
import { Repository } from '../../shared/git.ts';
import { ancestorsOf } from '../../shared/paths.ts';
import type { DraftChange } from '../../shared/reports/drafts.ts';
import { helpersOf } from '../../shared/syntax/names.ts';
import { parse, syntaxErrorOf } from '../../shared/syntax/nodes.ts';
import type { OutlineChange } from './outline.ts';
import { keyOf, keysOf, testsOf, withoutDrafts } from './parts.ts';

/** One change by a watch process to a test file: stale drafts come out, and new ones go in. */
export class Revision {
  /** The file without the drafts that were taken out. Undefined if nothing of it remains. */
  text: string | undefined;
  readonly #project: Project;
  readonly #pass: WatchPass;
  readonly #source: string;
  readonly #path: string;
  readonly #onDisk: string | undefined;
  readonly #file: ts.SourceFile;
  #own = new Set<string>();
  /** By subject, why its drafts were taken out. */
  readonly #reasons = new Map<string, string>();

  static async open(project: Project, pass: WatchPass, source: string, path: string): Promise<Revision> {
    const revision = new Revision(project, pass, source, path);
    await revision.#findDrafts();
    return revision;
  }

  /** Removes the drafts of a source that is gone, or that has nothing left to test. */
  static async dropAll(project: Project, pass: WatchPass, source: string): Promise<void> {
    const record = pass.drafts.of(source);
    if (!record) return;
    const revision = await Revision.open(project, pass, source, record.testFile);
    if (syntaxErrorOf(revision.#file)) return;
    const isGone = project.files.read(source) === undefined;
    revision.#takeOut(() => `${project.nameOf(source)} ${isGone ? 'is gone' : 'has nothing left to test'}`);
    revision.save(revision.text);
    pass.drafts.set(source, undefined);
  }

  /** Where the drafts in a test file start. */
  static async draftsIn(project: Project, pass: WatchPass, path: string): Promise<number[]> {
    const source = pass.drafts.sources.find((each) => pass.drafts.of(each)!.testFile === path);
    if (source === undefined) return [];
    const revision = await Revision.open(project, pass, source, path);
    return testsOf(revision.#file).flatMap((part) => (revision.#own.has(keyOf(part)) ? part.statement.getStart() : []));
  }

  private constructor(project: Project, pass: WatchPass, source: string, path: string) {
    this.#project = project;
    this.#pass = pass;
    this.#source = source;
    this.#path = path;
    this.text = this.#onDisk = project.files.read(path);
    this.#file = parse(path, this.#onDisk ?? '');
  }

  /**
   * Takes out the drafts of each subject that has a test which fails, has a type error, or runs edited code.
   * Gives the functions that have thereby lost tests.
   */
  async takeOutStale(toolchain: Toolchain, test: TestFile, edit: OutlineChange): Promise<number[]> {
    if (this.#own.size === 0) return [];
    const text = this.#onDisk!;
    const [{ loadFailure, tests }, faults] = await Promise.all([
      toolchain.existingTests.baselineOf({ ...test, text }),
      toolchain.typeFaultsOf(this.#source, test, text),
    ]);
    const brief = (message: string): string => toolchain.secrets.redact(gistOf(message));
    const stale = new Map<string, string>();
    for (const { titles, statement } of testsOf(this.#file)) {
      const own = faults.length > 0 ? [statement, ...helpersOf(this.#file, statement.getText())] : [];
      const fault = faults.find(({ start }) => own.some(({ pos, end }) => start >= pos && start < end));
      if (fault) stale.set(titles.join('.'), `a test no longer type-checks: ${brief(fault.message)}`);
    }
    for (const { titles, failure, reach } of tests) {
      const subject = titles.slice(0, -1).join('.');
      const entered = reach[this.#source]?.functions ?? [];
      if (entered.length === 0 && edit.hasLoss) stale.set(subject, 'the code that they tested was edited or removed');
      else if (failure) stale.set(subject, `"${titles.at(-1)}" failed: ${brief(failure.message)}`);
      else if (!stale.has(subject) && entered.some((fn) => edit.functions.includes(fn)))
        stale.set(subject, 'the code that they run was edited');
    }
    this.#takeOut((subject) =>
      loadFailure ? `the test file no longer loaded: ${brief(loadFailure.message)}` : stale.get(subject),
    );
    if (loadFailure) return toolchain.planOf(this.#source).functions.map(({ id }) => id);
    return tests
      .filter(({ titles }) => stale.has(titles.slice(0, -1).join('.')))
      .flatMap(({ reach }) => reach[this.#source]?.functions ?? []);
  }

  /** Writes `after`, or with none deletes the file, and announces it. False if the tests would be the same. */
  save(after: string | undefined): boolean {
    const name = this.#project.nameOf(this.#path);
    const file = parse(this.#path, after ?? '');
    const changes = changesBetween(testsOf(this.#file), testsOf(file), name, this.#reasons);
    if (changes.length === 0) return false;
    if (after !== undefined) saveTestFile(this.#path, name, this.#onDisk, after);
    else if (existsSync(this.#path) && readFileSync(this.#path, 'utf8') === this.#onDisk) rmSync(this.#path);
    else return false;
    this.#project.noteWritten(this.#path);

    const before = keysOf(this.#file);
    const keys = [...keysOf(file)].filter((key) => this.#own.has(key) || !before.has(key));
    this.#pass.drafts.set(this.#source, after === undefined ? undefined : { testFile: this.#path, keys });
    this.#pass.announce(changes);
    return true;
  }

  async #findDrafts(): Promise<void> {
    const record = this.#pass.drafts.of(this.#source);
    if (record?.testFile !== this.#path || this.#onDisk === undefined) return;
    const committed = await committedText(this.#project.root, this.#path, this.#onDisk);
    const settled = keysOf(parse(this.#path, committed ?? ''));
    const present = keysOf(this.#file);
    this.#own = new Set(record.keys.filter((key) => present.has(key) && !settled.has(key)));
  }

  /** Takes out the drafts of each subject for which there is a reason. */
  #takeOut(reasonFor: (subject: string) => string | undefined): void {
    if (this.#own.size === 0) return;
    for (const subject of testsOf(this.#file).map(subjectOf)) {
      const reason = reasonFor(subject);
      if (reason) this.#reasons.set(subject, reason);
    }
    this.text = withoutDrafts(this.#file, this.#own, (test) => this.#reasons.has(subjectOf(test)));
  }
}

function subjectOf({ titles }: FilePart): string {
  return titles.join('.');
}

async function committedText(root: string, path: string, onDisk: string): Promise<string | undefined> {
  if (!ancestorsOf(root).some((folder) => existsSync(join(folder, '.git')))) return undefined;
  try {
    return await (await Repository.open(root)).textAt('HEAD', path);
  } catch {
    // Without an answer from Git, the whole file counts as committed.
    return onDisk;
  }
}

function changesBetween(
  before: FilePart[],
  after: FilePart[],
  testFile: string,
  reasons: Map<string, string>,
): DraftChange[] {
  const only = (these: FilePart[], those: FilePart[]): FilePart[] => {
    const keys = new Set(those.map(keyOf));
    return these.filter((part) => !keys.has(keyOf(part)));
  };
  const [gone, come] = [only(before, after), only(after, before)];
  const orderIn = (parts: FilePart[], subject: string): string =>
    parts.flatMap((part) => (subjectOf(part) === subject ? keyOf(part) : [])).join();
  const subjects = [...new Set([...before, ...after].map(subjectOf))];
  return subjects
    .filter((subject) => orderIn(before, subject) !== orderIn(after, subject))
    .map((subject) => {
      const namesIn = (parts: FilePart[]): string[] =>
        parts.filter((part) => subjectOf(part) === subject).map(({ name }) => name!);
      const [old, fresh] = [namesIn(gone), namesIn(come)];
      return {
        testFile,
        subject,
        reason: reasons.get(subject) ?? 'no test caught some faults in it',
        added: fresh.filter((name) => !old.includes(name)),
        rerecorded: fresh.filter((name) => old.includes(name)),
        removed: old.filter((name) => !fresh.includes(name)),
      };
    });
}
