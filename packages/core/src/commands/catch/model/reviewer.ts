import { gistOf } from '../../../shared/errors.ts';
import { problemOf } from '../../../shared/file-problem.ts';
import type { ModelClient } from '../../../shared/model/client.ts';
import type { CatchModelReport } from '../../../shared/reports/catch.ts';
import { CONFIDENCE_OF, CONFIDENCES, isLikelyReal, levelOf } from '../../../shared/reports/confidence.ts';
import type { FileChange } from '../change.ts';
import { changedLineIn, type EditedFunction } from '../edit.ts';
import type { FoundCatch } from '../found.ts';
import type { VersionRunner } from '../version-runner.ts';
import { ask, askWithin } from './ask.ts';
import { mutantsIn } from './mutants.ts';
import { assessmentPrompt, intentPrompt, labelled, linesOf, mutantsPrompt, patchOf, type Intent } from './prompts.ts';
import { Tester } from './tester.ts';

const MAX_MUTANTS_PER_FUNCTION = 3;
const MAX_ASSESSED = 20;
const MAX_RISKS = 5;

/** The model's part: what the change means, tests for its risks, and whether each catch was meant. */
export class Reviewer {
  readonly #versions: VersionRunner;
  readonly #client: ModelClient;
  readonly #files: FileChange[];
  readonly #patches = new Map<string, string>();
  readonly #problems: string[] = [];
  #intent: Intent | undefined;
  #mutants = 0;
  #tests = 0;

  constructor(versions: VersionRunner, client: ModelClient, files: FileChange[]) {
    this.#versions = versions;
    this.#client = client;
    this.#files = files;
    for (const { path, edit } of files) {
      const name = versions.toolchain.project.nameOf(path);
      const patch = edit && patchOf(name, edit);
      if (patch) this.#patches.set(name, patch);
    }
  }

  get report(): Omit<CatchModelReport, 'name'> {
    const { usage, stopped } = this.#client;
    const counts = { mutants: this.#mutants, tests: this.#tests, requests: usage.requests };
    return { risks: [], ...this.#intent, ...counts, problems: this.#problems, error: stopped?.message };
  }

  async inferIntent(commitMessages: string): Promise<void> {
    if (this.#patches.size === 0) return;
    const patches = [...this.#patches.values()];
    const reply = await askWithin(this.#client, (cut) =>
      intentPrompt(patches.map(cut).join('\n'), cut(commitMessages.trim())),
    );
    const [intent] = labelled(reply ?? '', 'Intent');
    if (intent) this.#intent = { intent, risks: labelled(reply!, 'Risk').slice(0, MAX_RISKS) };
    else if (!this.#client.stopped)
      this.#problems.push('It did not state the intent of the change, so it was asked nothing more.');
  }

  /** Functions that the search has no catch for come first. */
  async search(maxMutants: number, known: FoundCatch[]): Promise<FoundCatch[]> {
    const { project } = this.#versions.toolchain;
    const isCaught = ({ file, fn }: { file: FileChange; fn: EditedFunction }): boolean =>
      known.some(
        (each) => isLikelyReal(each) && each.cause.source === project.nameOf(file.path) && each.cause.name === fn.name,
      );
    const targets = this.#files
      .flatMap((file) =>
        (file.edit?.functions ?? []).filter(({ status }) => status === 'changed').map((fn) => ({ file, fn })),
      )
      .sort((a, b) => Number(isCaught(a)) - Number(isCaught(b)));
    const found: FoundCatch[] = [];
    for (const [index, { file, fn }] of targets.slice(0, maxMutants).entries()) {
      const count = Math.min(
        MAX_MUTANTS_PER_FUNCTION,
        Math.ceil((maxMutants - this.#mutants) / (targets.length - index)),
      );
      if (!this.#intent || count <= 0) break;
      try {
        found.push(...(await this.#searchIn(file, fn, count)));
      } catch (error) {
        this.#versions.signal.throwIfAborted();
        this.#problems.push(`It could not test ${fn.name}. ${problemOf(error).reason}`);
      }
    }
    return found;
  }

  /** Moves each catch one level of confidence: down if the change meant it, and up if not. */
  async assess(found: FoundCatch[]): Promise<void> {
    const intent = this.#intent?.intent;
    if (!intent) return;
    const worthAsking = found
      .filter((each) => isLikelyReal(each) && each.rule !== 'load failure')
      .slice(0, MAX_ASSESSED);
    const assessOne = async (each: FoundCatch): Promise<void> => {
      const patch = this.#patches.get(each.cause.source) ?? '';
      const reply = (await askWithin(this.#client, (cut) => assessmentPrompt(cut(patch), intent, each))) ?? '';
      const verdict = /^(un|not )?intended(?! or)/i.exec(labelled(reply, 'Verdict')[0] ?? '');
      if (!verdict) return;
      const isIntended = verdict[1] === undefined;
      each.assessment = { isIntended, reason: labelled(reply, 'Reason')[0] ?? 'it gave no reason' };
      each.confidence = CONFIDENCES[levelOf(each.confidence) + (isIntended ? -1 : 1)] ?? each.confidence;
    };
    await Promise.all(worthAsking.map(assessOne));
  }

  async #searchIn({ path, edit }: FileChange, fn: EditedFunction, count: number): Promise<FoundCatch[]> {
    const original = fn.before!;
    const job = await this.#versions.jobFor(path);
    const reply = await ask(this.#client, mutantsPrompt(linesOf(original), this.#intent!, count));
    const mutants = mutantsIn(reply ?? '', original).slice(0, count);
    this.#mutants += mutants.length;
    const tester = new Tester(this.#versions, this.#client, job);
    const found: FoundCatch[] = [];
    for (const mutant of mutants) {
      const candidate = await tester.testAgainst(original, mutant);
      if (!candidate) continue;
      this.#tests++;
      const failure = await tester.failureAcross(candidate);
      if (!failure) continue;
      found.push({
        source: job.name,
        subject: fn.name,
        cause: { source: job.name, name: fn.name, line: changedLineIn(edit!.after, [fn.after!]) ?? fn.line },
        call: job.skeleton.print(candidate),
        before: 'passed',
        after: `now fails: ${gistOf(failure.message)}`,
        rule: failure.rule,
        confidence: CONFIDENCE_OF[failure.rule],
        author: 'model',
        test: { job, place: () => candidate },
      });
    }
    return found;
  }
}
