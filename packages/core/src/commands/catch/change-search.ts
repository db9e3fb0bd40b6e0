import { nameOf } from '../../engine/analysis/functions.ts';
import type { FileJob } from '../../engine/authors/author.ts';
import { drivenFactsOf } from '../../engine/authors/scenarios/author.ts';
import { gistOf } from '../../shared/errors.ts';
import type { FileFacts } from '../../shared/facts.ts';
import { FileProblem, problemOf } from '../../shared/file-problem.ts';
import { hashOf } from '../../shared/files.ts';
import { STUB_HOOK } from '../../shared/fixtures.ts';
import type { DifferentialOutput, ChangedSignature } from '../../shared/jobs/differential.ts';
import type { Catch } from '../../shared/reports/catch.ts';
import { CONFIDENCE_OF, isLikelyReal } from '../../shared/reports/confidence.ts';
import type { Problem } from '../../shared/reports/generate.ts';
import { syntaxErrorOf } from '../../shared/syntax/nodes.ts';
import type { Caller } from './callers.ts';
import type { FileChange } from './change.ts';
import { changedLineIn } from './edit.ts';
import { functionAt, guidanceFor, guidanceThrough, withWordsOf, type Guidance } from './focus.ts';
import type { FoundCatch } from './found.ts';
import { testOf } from './keep.ts';
import { isCompared } from './statements.ts';
import { requirableIn, type VersionRunner } from './version-runner.ts';

/** Callers mostly repeat what calling the code itself shows, unless it cannot be called as before. */
const MAX_CALLERS = 3;
const MAX_CALLERS_OF_INCOMPARABLE = 12;
const CALLER_EFFORT = 0.5;
/** A render or a request costs far more than a plain call. */
const SCENARIO_EFFORT = 0.25;

/** The differential search for one changed file: through its own exports first, then through its callers. */
export class ChangeSearch {
  readonly found: FoundCatch[] = [];
  /** The names of the changed functions that a compared call ran. */
  readonly ran = new Set<string>();
  /** The traced statements that compared calls ran, in any file. */
  readonly ranStatements = new Set<number>();
  /** Why some subjects could not be driven. */
  readonly obstacles = new Set<string>();
  compared = 0;
  problem: Problem | undefined;
  readonly #versions: VersionRunner;
  readonly #file: FileChange;
  #guidance: Guidance | undefined;

  constructor(versions: VersionRunner, file: FileChange) {
    this.#versions = versions;
    this.#file = file;
  }

  async run(): Promise<void> {
    const { path, edit, origin, callers, statements } = this.#file;
    if (edit && syntaxErrorOf(edit.before.file))
      return void (this.problem = {
        code: 'SYNTAX_ERROR',
        reason: 'Its old version does not parse.',
        next: 'Compare with another commit.',
      });
    const syntaxError = edit && syntaxErrorOf(edit.after.file);
    if (syntaxError && origin) return this.#noteBroken(path, syntaxError);

    const isEdited = edit && origin && edit.before.changed.length + edit.after.changed.length + statements.length > 0;
    const isThorough = isEdited && (await this.#attempt({ path, functions: [] }));
    const isIncomparable =
      !edit ||
      origin !== path ||
      edit.functions.some(({ status }) => status === 'removed' || status === 'signature changed');
    // The callers of a new file have changed too, and are searched as such.
    if ((edit && !origin) || (!isIncomparable && (isThorough || !isEdited))) return;
    for (const caller of callers.slice(0, isIncomparable ? MAX_CALLERS_OF_INCOMPARABLE : MAX_CALLERS)) {
      if (!this.#versions.change.formers[caller.path]) continue;
      if ((await this.#attempt(caller)) && !isIncomparable) return;
    }
  }

  async #attempt(caller: Caller): Promise<boolean> {
    try {
      return await this.#search(caller);
    } catch (error) {
      this.#versions.signal.throwIfAborted();
      const problem = problemOf(error);
      const { project } = this.#versions.toolchain;
      const through = caller.path === this.#file.path ? '' : `Through ${project.nameOf(caller.path)}: `;
      this.problem ??= { ...problem, reason: through + problem.reason };
      return false;
    }
  }

  /** Says whether there is no need to look further. */
  async #search(caller: Caller): Promise<boolean> {
    const job = await this.#versions.jobFor(caller.path);
    const { driven, obstacles } = await drivenFactsOf(job, this.#versions.toolchain.frameworks);
    for (const [name, { reason, next }] of obstacles) this.obstacles.add(`${name} could not be run. ${reason} ${next}`);
    const called = { ...job.facts, subjects: job.facts.subjects.filter(({ drive }) => !drive) };
    if (driven.subjects.length === 0) return this.#compare(caller, job, called, 1);
    if (called.subjects.length > 0 && (await this.#compare(caller, job, called, 1)) && this.#isSettled) return true;
    return this.#compare(caller, job, driven, SCENARIO_EFFORT);
  }

  /** The file does not load, or all its changed code has been compared. */
  get #isSettled(): boolean {
    return (
      this.found.some(({ rule }) => rule === 'load failure') ||
      this.#file.statements.every((each) => each.witnesses.length === 0 || isCompared(each, this.ranStatements))
    );
  }

  async #compare(caller: Caller, job: FileJob, facts: FileFacts, share: number): Promise<boolean> {
    const { toolchain, change, signal } = this.#versions;
    const { path, edit } = this.#file;
    const { skeleton, settings } = job;
    const isTraceable = edit?.functions.every(({ status }) => status !== 'removed') || caller.path === path;
    const traced = edit && isTraceable ? path : caller.path;
    const guidance =
      edit && traced === path
        ? (this.#guidance ??= guidanceFor(edit, toolchain.planOf(path)))
        : guidanceThrough(caller.functions, job.plan);
    const mocks = skeleton.mocksFor((mockTarget) => `(...args) => globalThis.${STUB_HOOK}(${mockTarget}, args)`);
    const output = await toolchain.sandbox.run(
      skeleton.profile,
      'differential',
      {
        ...guidance,
        // A caller that changed too has another plan in its old version.
        ...(traced !== path && this.#planOfChanged(traced, guidance)),
        facts: { ...facts, vocabulary: edit ? withWordsOf(facts.vocabulary, edit) : facts.vocabulary },
        plan: job.plan,
        testFile: skeleton.testFile,
        entries: job.entries,
        wanted: [],
        seed: Buffer.from(hashOf(`${settings.seed} ${job.name}`), 'base64url').readInt32LE(),
        effort: settings.effort * share * (caller.path === path ? 1 : CALLER_EFFORT),
        isBrief: caller.path !== path && this.ran.size > 0,
        traced,
        formers: change.formers,
        changedSignatures: change.files.flatMap(changedSignaturesIn),
        required: requirableIn(change.overlay),
      },
      { overlay: new Map([...change.overlay, [skeleton.testFile, mocks]]), signal },
    );
    if (!('loadFailure' in output)) return this.#collect(job, traced === path ? output : untraced(output, guidance));
    const reason = gistOf(output.loadFailure.message);
    if (!('isBroken' in output && output.isBroken))
      throw new FileProblem(
        'IMPORT_FAILED',
        `${output.isFormer ? 'Its old version' : 'It'} cannot be imported: ${reason}`,
        'Make it importable from a test, or exclude it.',
      );
    this.#noteBroken(caller.path, reason);
    return true;
  }

  #planOfChanged(path: string, { after }: Guidance): Partial<Guidance> | undefined {
    const { edit } = this.#versions.change.files.find((file) => file.path === path) ?? {};
    const { before, successors } = edit ? guidanceFor(edit, after.plan) : {};
    return before && { before, successors };
  }

  #collect(job: FileJob, { caught, compared, reached, ran, facts, entry, isThorough }: DifferentialOutput): boolean {
    job.skeleton.entry = entry;
    this.compared += compared;
    for (const id of ran) this.ranStatements.add(id);
    for (const fn of reached) this.ran.add(this.#causeOf([fn]).name!);
    for (const { subject, causes, draft, rule, ...description } of caught) {
      const own = facts.path === this.#file.path ? facts.subjects[subject]!.fn : -1;
      this.found.push({
        source: job.name,
        subject: nameOf(facts.subjects[subject]!),
        cause: this.#causeOf(causes.includes(own) ? [own] : causes),
        ...description,
        rule,
        confidence: CONFIDENCE_OF[rule],
        author: 'search',
        test: draft && { job, place: () => testOf(draft, facts, job, this.#versions.toolchain.frameworks) },
      });
    }
    return isThorough && (caught.some(isLikelyReal) || this.#isSettled);
  }

  #causeOf(functions: number[]): Catch['cause'] {
    const { path, edit } = this.#file;
    const plan = this.#guidance?.after.plan;
    const fn = plan && edit?.functions.find(({ after }) => functions.includes(functionAt(plan, after)));
    const units = fn?.after ? [fn.after] : (edit?.after.changed ?? []);
    const line = (edit && changedLineIn(edit.after, units)) ?? (fn ? undefined : this.#file.statements[0]?.line);
    return { source: this.#versions.toolchain.project.nameOf(path), name: fn?.name, line: line ?? fn?.line ?? 1 };
  }

  #noteBroken(path: string, reason: string): void {
    const source = this.#versions.toolchain.project.nameOf(path);
    this.found.push({
      source,
      subject: source,
      cause: this.#causeOf([]),
      call: `import ${JSON.stringify(`./${source}`)}`,
      before: 'loaded',
      after: `now fails: ${reason}`,
      rule: 'load failure',
      confidence: CONFIDENCE_OF['load failure'],
      author: 'search',
    });
  }
}

/** The functions that were watched are the caller's. What differs outside them is another file's doing. */
function untraced(output: DifferentialOutput, { watched }: Guidance): DifferentialOutput {
  const caught = output.caught.filter(({ causes }) => watched.length === 0 || causes.length > 0);
  const compared = watched.length === 0 || output.reached.length > 0 ? output.compared : 0;
  return { ...output, compared, reached: [], caught: caught.map((each) => ({ ...each, causes: [] })) };
}

function changedSignaturesIn({ edit }: FileChange): ChangedSignature[] {
  return (edit?.functions ?? [])
    .filter(({ arity }) => arity !== Infinity)
    .map(({ name, arity }) => ({ name: name.split('.').findLast((part) => part !== 'constructor')!, arity }));
}
