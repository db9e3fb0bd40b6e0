import { faultsUnderRunner } from '../../engine/authors/prepare-job.ts';
import type { Translation } from '../../engine/emit/dialect.ts';
import { printTest } from '../../engine/emit/print-test.ts';
import { readRawTest } from '../../engine/emit/read-test.ts';
import type { Candidate } from '../../engine/gate/candidate.ts';
import { Gate } from '../../engine/gate/gate.ts';
import { typeFaultsOf } from '../../engine/gate/types.ts';
import { FileProblem } from '../../shared/file-problem.ts';
import type { Rejection } from '../../shared/reports/generate.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import { keyOf, type RawTest, type TestCase } from '../../shared/test-case.ts';
import { casesOf, type GeneratedTest } from './cases.ts';
import { runnableText, type UpdateContext } from './context.ts';
import { DELETE_IT, type Refusal, type RevisedTest } from './revise.ts';

type Revisions = ReadonlyMap<GeneratedTest, RevisedTest>;

const UNSTABLE =
  'Pass the clock, zone or shared state in as a parameter, or delete the test and run `testwright generate`.';

/** Puts re-recorded tests through the gate, within their own file, and words its verdicts for `update`. */
export class UpdateProof {
  readonly #updating: UpdateContext;
  readonly #gate: Gate;
  readonly #origins = new Map<RawTest | undefined, GeneratedTest>();

  constructor(updating: UpdateContext) {
    const { toolchain, test, source, profile, dialect, signal } = updating;
    const { project, compiler, sandbox, secrets } = toolchain;
    const tsconfig = project.tsconfigs.ownerOfTest(test.path, source ?? test.path)?.path;
    const print = (each: TestCase): string => printTest(each, 'it');
    const translated = (each: TestCase): Translation => dialect.translate(print(each), []);
    this.#updating = updating;
    this.#gate = new Gate({
      skeleton: {
        testFile: test.path,
        source: source ?? test.path,
        profile,
        holdsOtherCode: true,
        print,
        lackFor: (each) => translated(each).lacks,
        compose: (tests) => {
          const codes = new Map(tests.map((each) => [this.#origins.get(each.raw), translated(each).code]));
          return runnableText(updating, (each) => codes.get(each));
        },
      },
      sandbox,
      secrets,
      signal,
      typeFaultsOf: (text) => typeFaultsOf(compiler, tsconfig, test.path, text, dialect.globalTypes),
      faultsUnderRunner: (text) => faultsUnderRunner(toolchain, test, text, signal),
    });
  }

  /** The revisions that fail a check which new tests pass. */
  async screen(revisions: Revisions): Promise<Map<GeneratedTest, Refusal>> {
    const { test, toolchain } = this.#updating;
    const candidates = [...revisions].map(([each, { name, code }]): Candidate => {
      const body = readRawTest(test.path, code);
      this.#origins.set(body.raw, each);
      return { ...body, author: 'update', titles: each.titles, name, needsMocks: false, claims: [] };
    });
    await this.#gate.screen(candidates);
    return new Map(
      [...this.#gate.rejections].map(([{ raw }, rejection]) => [
        this.#origins.get(raw)!,
        refusalFor(rejection, toolchain.secrets.findIn(raw!.code)),
      ]),
    );
  }

  /** The revisions that fail in `text`, the file to be written. `failing` are the tests that stay as they are, or go. */
  async prove(text: string, revisions: Revisions, failing: GeneratedTest[]): Promise<Map<GeneratedTest, Refusal>> {
    const [typeFault] = this.#gate.newTypeFaultsOf(text, this.#updating.file.text);
    if (typeFault) throw this.#problem(typeFault.reason);
    if (revisions.size === 0) return new Map();

    // A failing test may hang. A revised one is skipped in the old text too, or its old failure would excuse a new one.
    const faults = await this.#gate.newFailuresOf(
      this.#skipping(text, failing),
      this.#skipping(this.#updating.file.text, [...failing, ...revisions.keys()]),
    );
    const refusals = new Map<GeneratedTest, Refusal>();
    for (const { titles = [], reason, isFromRunner } of faults) {
      // The runner words the name of a table's row in its own way.
      const blamed = [...revisions].filter(
        ([each, { name }]) => keyOf(each.titles) === keyOf(titles.slice(0, -1)) && (each.row || name === titles.at(-1)),
      );
      const how = isFromRunner ? reason : `it fails beside the file's other tests: ${reason}`;
      for (const [each] of blamed) refusals.set(each, { reason: `With the new value ${how}`, next: DELETE_IT });
    }
    if (faults.length > 0 && refusals.size === 0) throw this.#problem(faults[0]!.reason);
    return refusals;
  }

  /** Only the statements that hold a skipped test are touched. */
  #skipping(text: string, skipped: GeneratedTest[]): string {
    const file = parse(this.#updating.test.path, text);
    const keys = new Set(skipped.map(({ titles, name }) => keyOf(titles, name)));
    const isSkipped = ({ titles, name }: GeneratedTest): boolean => keys.has(keyOf(titles, name));
    const all = casesOf(file);
    const touched = new Set(all.filter(isSkipped).map(({ statement }) => statement));
    const cases = all.filter(({ statement }) => touched.has(statement));
    return runnableText({ ...this.#updating, file, cases }, (each) => (isSkipped(each) ? undefined : each.code));
  }

  #problem(reason: string): FileProblem {
    const { toolchain, test } = this.#updating;
    return new FileProblem(
      'TEST_FILE_UNUSABLE',
      `The update would break ${toolchain.project.nameOf(test.path)}: ${toolchain.secrets.redact(reason)}`,
      'Delete its failing tests, and run `testwright generate`.',
    );
  }
}

function refusalFor({ stage, reason }: Rejection, leak: string | undefined): Refusal {
  if (leak) return { reason: `The new value holds ${leak}.`, next: 'Keep it out of the result, or delete the test.' };
  if (stage === 'form' || stage === 'dialect') return { reason: `With the new value ${reason}.`, next: DELETE_IT };
  if (stage === 'types') return { reason: `It no longer type-checks: ${reason}`, next: DELETE_IT };
  return {
    reason: `With the new value ${stage === 'run' ? `it fails on the next run: ${reason}` : reason}`,
    next: UNSTABLE,
  };
}
