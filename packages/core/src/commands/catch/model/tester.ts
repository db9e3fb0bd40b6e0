import type { FileJob } from '../../../engine/authors/author.ts';
import { candidatesOf, type WrittenContext } from '../../../engine/authors/written/candidates.ts';
import { codeIn, testsIn } from '../../../engine/authors/written/extract.ts';
import { TestScope } from '../../../engine/authors/written/scope.ts';
import type { Candidate } from '../../../engine/gate/candidate.ts';
import { MODEL_AUTHOR } from '../../../engine/model/ledger.ts';
import type { Baseline } from '../../../shared/jobs/baseline.ts';
import type { Failure } from '../../../shared/jobs/failure.ts';
import type { ModelClient } from '../../../shared/model/client.ts';
import type { CatchRule } from '../../../shared/reports/catch.ts';
import type { FunctionUnit } from '../units.ts';
import type { VersionRunner } from '../version-runner.ts';
import { ask } from './ask.ts';
import type { ModelMutant } from './mutants.ts';
import { linesOf, repairPrompt, testPrompt } from './prompts.ts';

const MAX_REPAIRS = 2;
const MAX_CALLABLE = 20;
/** A test must pass on the old code and fail alike on the new this many times. */
const REPEATS = 5;

/** By the start of Vitest's message for a failed assertion. */
const RULES: [RegExp, CatchRule][] = [
  [/^expected .* to be called (\d+ times|once)/, 'call count'],
  [/^expected .* to (be|have been) called/, 'changed call'],
  [/^expected (true|false) to \w+ (equal )?(true|false)/, 'flipped boolean'],
  [/^expected (null|undefined|NaN) to/, 'new null'],
  [/^expected (\[\]|'') to/, 'emptied collection'],
  [/^(expected .* to throw an error|promise resolved)/, 'lost throw'],
  [/^expected .* to throw/, 'changed error'],
  [/^expected /, 'changed value'],
];

/** Has the model write tests for one source, and runs them on either side of the change. */
export class Tester {
  readonly #versions: VersionRunner;
  readonly #client: ModelClient;
  readonly #job: FileJob;
  readonly #scope: TestScope;

  constructor(versions: VersionRunner, client: ModelClient, job: FileJob) {
    this.#versions = versions;
    this.#client = client;
    this.#job = job;
    this.#scope = new TestScope(versions.toolchain, job);
  }

  /** A test that passes on the old code and fails on the mutant. */
  async testAgainst(original: FunctionUnit, mutant: ModelMutant): Promise<Candidate | undefined> {
    const { facts, functions } = this.#job;
    const exposed = functions.filter(({ strategy }) => strategy === 'direct' || strategy === 'with mocks');
    const callable = exposed
      .sort((a, b) => Number(b.name === original.name) - Number(a.name === original.name))
      .slice(0, MAX_CALLABLE)
      .map(({ name, parameters }) => `${name}(${parameters.map((each) => `${each.name}: ${each.type}`).join(', ')})`);
    const mocks = facts.mockTargets.map(({ name }) => `the mock ${name}`);
    const first = testPrompt(linesOf(original), mutant.code, [...callable, ...mocks]);
    const context: WrittenContext = {
      job: this.#job,
      scope: this.#scope,
      author: MODEL_AUTHOR,
      place: ({ name }) => ({ name, titles: original.name.split('.') }),
    };
    for (let repairs = 0, prompt = first; repairs <= MAX_REPAIRS; repairs++) {
      const reply = await ask(this.#client, prompt);
      if (reply === undefined) return undefined;
      let fault = 'the reply holds no whole it(...) call.';
      const code = codeIn(reply);
      for (const written of await candidatesOf(testsIn(code, this.#job.skeleton.testFile), code, context)) {
        const { candidate } = written;
        const found = written.fault ?? (await this.#faultOf(candidate, mutant));
        if (found === undefined) return candidate;
        fault = found;
      }
      prompt = repairPrompt(first, reply, fault);
    }
    return undefined;
  }

  /** How a test fails on the new code, if it does so every time and never on the old. */
  async failureAcross(candidate: Candidate): Promise<{ message: string; rule: CatchRule } | undefined> {
    const text = this.#job.skeleton.compose([candidate]);
    let first: Failure | undefined;
    for (let count = 0; count < REPEATS; count++) {
      const failure = (await this.#versions.runOnNew(this.#job, text)).tests[0]?.failure;
      first ??= failure;
      if (!failure || failure.message !== first!.message || failureIn(await this.#versions.runOnOld(this.#job, text)))
        return undefined;
    }
    const { kind, message } = first!;
    const byMessage = RULES.find(([pattern]) => pattern.test(message))?.[1] ?? 'new throw';
    return { message, rule: kind === 'timeout' ? 'never ends' : kind === 'effect' ? 'new effect' : byMessage };
  }

  async #faultOf(candidate: Candidate, mutant: ModelMutant): Promise<string | undefined> {
    const { skeleton, gate } = this.#job;
    await gate.screenStatically([candidate]);
    const rejection = gate.rejections.get(candidate);
    if (rejection) return rejection.stage === 'types' ? `it does not compile:\n${rejection.reason}` : rejection.reason;
    const text = skeleton.compose([candidate]);
    const failure = failureIn(await this.#versions.runOnOld(this.#job, text));
    if (failure) return `it fails on the correct function: ${failure}`;
    const { tests } = await this.#versions.runOnOld(this.#job, text, mutant);
    return tests[0]?.failure
      ? undefined
      : 'it does not fail on the faulty version. Choose an input on which the two differ.';
  }
}

function failureIn({ loadFailure, tests: [test] }: Baseline): string | undefined {
  return loadFailure?.message ?? (test ? test.failure?.message : 'it did not run');
}
