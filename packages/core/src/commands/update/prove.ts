import type { ts } from 'ts-morph';
import { faultInForm } from '../../engine/gate/form.ts';
import { PROOF_TRIALS, STABILITY_TRIALS } from '../../engine/gate/gate.ts';
import type { TypeFault } from '../../engine/gate/types.ts';
import type { WorkerProfile } from '../../engine/pool/sandbox.ts';
import type { Toolchain } from '../../engine/toolchain.ts';
import type { StabilityTrial } from '../../shared/jobs/stability.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import { caseIndexOf, casesOf, type GeneratedTest } from './cases.ts';
import { DELETE_IT, type Refusal, type RevisedTest } from './revise.ts';

/** One test file, as the steps of an update see it. */
export interface UpdateContext {
  toolchain: Toolchain;
  file: ts.SourceFile;
  cases: GeneratedTest[];
  profile: WorkerProfile;
  signal: AbortSignal;
  /** The file in a form that loads, with each case as `codeOf` gives it or else skipped. */
  draft(codeOf: (each: GeneratedTest) => string | undefined): string;
  typeFaultsOf(text: string): TypeFault[];
}

const UNSTABLE =
  'Pass the clock, zone or shared state in as a parameter, or delete the test and run `testwright generate`.';

/** Puts re-recorded tests through the checks that new ones pass, and gives the reason for each that fails one. */
export async function refusalsOf(
  updating: UpdateContext,
  revisions: Map<GeneratedTest, RevisedTest>,
): Promise<Map<GeneratedTest, Refusal>> {
  const { toolchain, file, cases, profile, signal } = updating;
  const path = file.fileName;
  const refusals = new Map<GeneratedTest, Refusal>();
  const refuse = (each: GeneratedTest | undefined, reason: string, next: string): void => {
    if (each && revisions.has(each) && !refusals.has(each)) refusals.set(each, { reason, next });
  };
  for (const [each, { code }] of revisions) {
    const leak = toolchain.secrets.findIn(code);
    if (leak) refuse(each, `The new value holds ${leak}.`, 'Keep it out of the result, or delete the test.');
    const fault = faultInForm(path, code, each.titles.slice(-1));
    if (fault) refuse(each, `With the new value ${fault}.`, DELETE_IT);
  }

  // A test that is left failing may hang, so only the re-recorded ones run.
  const text = updating.draft((each) => revisions.get(each)?.code);
  const drafted = casesOf(parse(path, text));
  for (const { start, message } of updating.typeFaultsOf(text)) {
    const blamed = drafted.find(({ statement }) => start >= statement.getStart() && start < statement.end);
    refuse(blamed && cases[caseIndexOf(blamed.name)], `It no longer type-checks: ${message}`, DELETE_IT);
  }

  const proofs: [isElsewhere: boolean, trials: StabilityTrial[]][] = [
    [false, [...STABILITY_TRIALS, { order: 'alone' }]],
    [true, PROOF_TRIALS],
  ];
  for (const [isElsewhere, trials] of proofs) {
    const { loadFailure, tests } = await toolchain.sandbox.run(
      { ...profile, isElsewhere },
      'stability',
      { testFile: path, trials },
      { overlay: new Map([[path, text]]), signal },
    );
    for (const each of revisions.keys()) {
      const test = tests.find(({ titles }) => cases[caseIndexOf(titles.at(-1)!)] === each);
      const fault = loadFailure?.message ?? (test ? test.failed?.failure.message : 'it did not run');
      if (fault !== undefined)
        refuse(each, `The new value does not hold in every order, zone and year: ${fault}`, UNSTABLE);
    }
  }
  return refusals;
}
