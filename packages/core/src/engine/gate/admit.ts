import { FileProblem } from '../../shared/file-problem.ts';
import { freeNamesIn } from '../../shared/syntax/names.ts';
import type { FileJob } from '../authors/author.ts';
import type { Format } from '../emit/formatter.ts';
import { hooksByTitleIn, layoutsOf } from '../emit/layouts.ts';
import { withTests, wouldMockHandWritten } from '../emit/merge.ts';
import { withUniqueNames } from '../emit/names.ts';
import { withMarks } from '../emit/ownership.ts';
import { blocksWithOtherSetUp } from '../emit/shared-hooks.ts';
import { titlesAt } from '../lint/blame.ts';
import type { Lint, LintFinding } from '../lint/lint.ts';
import type { Assessment } from '../mutation/assess.ts';
import type { Candidate } from './candidate.ts';
import { siftWithDeferred } from './deferred-mutants.ts';
import type { FileFault, Sifted } from './gate.ts';

const MAX_LINT_ROUNDS = 6;

export interface Admitted extends Sifted {
  /** The test file with the needed candidates in it, proven. */
  text?: string;
}

/** The functions that get no new tests, each with the failing test by which it may have regressed. */
export function suspendedFunctions({ blame, facts }: Assessment): ReadonlyMap<number, string> {
  return blame?.functionsIn(facts.path) ?? new Map();
}

/** Settles which screened candidates join the test file, given what it holds already. */
export async function admit(
  job: FileJob,
  screened: Candidate[],
  assessment: Assessment,
  existing: string | undefined,
  format: Format,
  lint?: Lint,
): Promise<Admitted> {
  const { gate, skeleton, settings } = job;
  const blame = screened.length > 0 ? await assessment.blameWithDependencies?.() : undefined;
  for (const candidate of screened) {
    const failing =
      blame?.isEmpty === false &&
      blame.against(gate.reach.get(candidate) ?? {}, freeNamesIn(skeleton.testFile, skeleton.print(candidate)));
    if (failing) gate.reject(candidate, 'failing test', `it depends on code that has a failing test: ${failing}`);
    else if (wouldMockHandWritten(existing, candidate, skeleton)) {
      gate.reject(
        candidate,
        'form',
        'it needs a module mock, which would change the hand-written tests in the same file',
      );
    }
  }

  const present = assessment.byGenerated.passing.map(({ titles }) => titles);
  const hooksOf = hooksByTitleIn(skeleton.testFile, existing);
  let { missing } = assessment;
  let lintRounds = 0;
  // Dropping one test can make another needed again, so each drop starts the sifting over.
  for (;;) {
    const pool = screened.filter((candidate) => !gate.rejections.has(candidate));
    const sifted = await siftWithDeferred(gate, pool, { ...assessment, missing });
    const excess = overCap(sifted.needed, present, settings.maxTestsPerFunction);
    for (const candidate of excess)
      gate.reject(candidate, 'cap', `the function already has ${settings.maxTestsPerFunction} generated tests`);
    if (excess.length > 0) {
      // A candidate that took the place of a capped one would be capped too.
      const isFull = ({ titles }: Candidate): boolean =>
        excess.some((each) => each.titles.join('\0') === titles.join('\0'));
      for (const candidate of pool)
        if (isFull(candidate) && !sifted.needed.includes(candidate)) rejectAsRedundant(gate, candidate);
      continue;
    }

    const tests = withUniqueNames(sifted.needed, present);
    let text: string | undefined;
    let faults: FileFault[] = [];
    let findings: LintFinding[] = [];
    let lost: number[] = [];
    const layouts = await layoutsOf(
      tests,
      skeleton,
      existing,
      (each) => gate.newTypeFaultsOf(each, existing).length === 0,
    );
    for (const layout of layouts) {
      text = await withTests(existing, layout, skeleton, format);
      if (lint) ({ text, findings } = await lint(text, existing));
      if (lint && findings.some(({ rule }) => /no-inline-comments|line-comment-position/.test(rule)))
        ({ text, findings } = await lint(withMarks(skeleton.testFile, existing, text, { isAbove: true }), existing));
      if (findings.length > 0) continue;
      // The linter's fixes may have changed what the marks stand for.
      if (lint) text = withMarks(skeleton.testFile, existing, text);
      if ((faults = await gate.faultsOfFile(text, existing)).length > 0) continue;
      // A hook's reply can spare a mutant that crashed for want of one. Every rerun would then add its test again.
      const blocks = blocksWithOtherSetUp(layout, hooksOf);
      const doubtful = [...sifted.kills].flatMap(([mutant, { by }]) =>
        by && blocks.includes(by.titles[0]!) ? mutant : [],
      );
      if ((lost = await gate.survivorsIn(text, doubtful)).length === 0) break;
    }
    if (findings.length > 0) {
      rejectLinted(job, text!, findings, sifted.needed, tests);
      // Each round costs a run of the linter, and a rule may object to every replacement too.
      if (++lintRounds >= MAX_LINT_ROUNDS)
        for (const candidate of pool)
          if (!sifted.needed.includes(candidate))
            gate.reject(candidate, 'lint', `the tests before it broke ${findings[0]!.rule}`);
      continue;
    }
    if (faults.length === 0 && lost.length > 0) {
      // The hooks that the file has already spare these in any layout.
      missing = missing.filter((mutant) => !lost.includes(mutant));
      continue;
    }
    if (faults.length === 0) {
      for (const candidate of pool) if (!sifted.needed.includes(candidate)) rejectAsRedundant(gate, candidate);
      sifted.needed.forEach((candidate, index) => (candidate.name = tests[index]!.name));
      return { ...sifted, text };
    }

    const blamed = sifted.needed.flatMap((candidate, index) => {
      const fault = faults.find(
        ({ titles }) => titles?.join('\0') === [...candidate.titles, tests[index]!.name].join('\0'),
      );
      return fault ? [{ candidate, fault }] : [];
    });
    // When a file does not load under its own runner, mocks are the likeliest cause.
    if (blamed.length === 0 && faults[0]!.isFromRunner)
      blamed.push(
        ...sifted.needed.filter(({ needsMocks }) => needsMocks).map((candidate) => ({ candidate, fault: faults[0]! })),
      );
    if (blamed.length === 0 && faults[0]!.isFromRunner)
      throw new FileProblem(
        'TEST_FILE_UNUSABLE',
        `Its test file could not be proven, as ${faults[0]!.reason}`,
        /Cannot find module '[@~#$]\w*\//.test(faults[0]!.reason)
          ? "If that is an alias, give it to the runner too, as with Jest's `moduleNameMapper`."
          : 'Check that a hand-written test can import this file under that runner.',
      );
    if (blamed.length === 0)
      throw new FileProblem(
        'TEST_FILE_UNUSABLE',
        `The new tests do not fit into the test file: ${faults[0]!.reason}`,
        'Send them to a file of their own with the "testPath" setting.',
      );
    for (const { candidate, fault } of blamed)
      gate.reject(
        candidate,
        'proof',
        fault.isFromRunner ? fault.reason : `it fails beside the file's other tests: ${fault.reason}`,
      );
  }
}

function rejectAsRedundant(gate: FileJob['gate'], candidate: Candidate): void {
  gate.reject(candidate, 'value', 'it kills no mutant that the other tests leave alive');
}

/** Rejects the tests that findings lie in. One outside any test counts against its block, or else the file. */
function rejectLinted(
  { gate, skeleton }: FileJob,
  text: string,
  findings: LintFinding[],
  needed: Candidate[],
  named: Candidate[],
): void {
  for (const { line, rule, message } of findings) {
    const titles = titlesAt(skeleton.testFile, text, line);
    // A linter's fix may have changed the case of a title.
    const within = needed.filter((_, index) =>
      titles.every(
        (title, depth) => [...named[index]!.titles, named[index]!.name][depth]?.toLowerCase() === title.toLowerCase(),
      ),
    );
    for (const candidate of within.length > 0 ? within : needed)
      gate.reject(candidate, 'lint', `it breaks ${rule}: ${message}`);
  }
}

/** The weakest candidates of each function that has too many. */
function overCap(candidates: Candidate[], present: string[][], cap: number): Candidate[] {
  const counts = new Map<string, number>();
  const add = (titles: string[]): number =>
    counts.set(titles.join('\0'), (counts.get(titles.join('\0')) ?? 0) + 1).get(titles.join('\0'))!;
  for (const titles of present) add(titles.slice(0, -1));
  return candidates
    .toSorted((a, b) => Number(b.isMainPath ?? 0) - Number(a.isMainPath ?? 0) || b.claims.length - a.claims.length)
    .filter(({ titles, isRequested, isMainPath }) => (isMainPath || !isRequested) && add(titles) > cap);
}
