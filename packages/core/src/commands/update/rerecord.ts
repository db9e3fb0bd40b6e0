import { printTest } from '../../engine/emit/print-test.ts';
import { readRawTest } from '../../engine/emit/read-test.ts';
import { generatedBlocksOf, hooksIn } from '../../engine/emit/test-file.ts';
import { numberedName, numberIn } from '../../engine/gate/numbering.ts';
import { gistOf } from '../../shared/errors.ts';
import { FileProblem } from '../../shared/file-problem.ts';
import type { TestObservation } from '../../shared/jobs/record.ts';
import { freeNamesIn, withHelpers } from '../../shared/syntax/names.ts';
import type { GeneratedTest } from './cases.ts';
import { runnableText, type UpdateContext } from './context.ts';
import { withRecorder } from './record.ts';
import { DELETE_IT, revise, type Refusal, type RevisedTest } from './revise.ts';

/** A statement that throws hides those after it, so a test may need several runs. */
const MAX_ROUNDS = 8;

/** What is known about the code that a test file tests. */
export interface SourceInfo {
  hiddenMembers: Record<string, string[]>;
  functions: string[];
  /** The names that the file imports from modules of the project. */
  imported: string[];
  /** Some module that the file loads holds this word. */
  isMentioned(word: string): boolean;
  /** A module that the test needs and that no longer exists. */
  lostModuleOf(each: GeneratedTest): string | undefined;
}

/** What becomes of each failing test. One that passes is in none of these. */
export interface Rerecorded {
  revisions: Map<GeneratedTest, RevisedTest>;
  refusals: Map<GeneratedTest, Refusal>;
  obsolete: Map<GeneratedTest, string>;
  /** Failing tests in the same file that are not ours to change. */
  others: Map<Pick<GeneratedTest, 'titles' | 'name'>, Refusal>;
}

/** Runs the generated tests, and revises each that fails until it passes or cannot be revised. */
export async function rerecord(updating: UpdateContext, sourceInfo: SourceInfo): Promise<Rerecorded> {
  const { file, cases, dialect } = updating;
  const result: Rerecorded = { revisions: new Map(), refusals: new Map(), obsolete: new Map(), others: new Map() };
  const { revisions, refusals, obsolete } = result;
  for (const each of cases) {
    const lost = sourceInfo.lostModuleOf(each);
    if (lost) obsolete.set(each, `${lost} no longer exists.`);
  }

  let open = new Set(cases.filter((each) => !obsolete.has(each)));
  for (let round = 1; open.size > 0 || (round === 1 && cases.length === 0); round++) {
    const current = (each: GeneratedTest): RevisedTest =>
      revisions.get(each) ?? { name: each.name, code: dialect.withExpects?.(each.code) ?? each.code, changes: [] };
    const tests = await observe(updating, sourceInfo, (each) => (open.has(each) ? current(each).code : undefined));
    open = new Set();
    for (const seen of tests) {
      const { titles, failure, mismatches } = seen;
      const each = cases[numberIn(titles.at(-1))];
      if (!failure && mismatches.length === 0) continue;
      if (!each) {
        if (round === 1 && failure!.kind !== 'effect')
          result.others.set(
            { titles: titles.slice(0, -1), name: titles.at(-1)! },
            {
              reason: `It is hand-written or edited, and fails: ${failure!.message}`,
              next: 'Fix the code or the test.',
            },
          );
        continue;
      }
      const absence = absenceOf(each, seen, sourceInfo);
      const next =
        obstacleOf(seen, current(each).code + hooksAround(each), updating, sourceInfo) ??
        (round === MAX_ROUNDS
          ? { reason: 'Its outcome differs from run to run.', next: DELETE_IT }
          : revise(file.fileName, each.titles.at(-1)!, current(each), mismatches));
      if (!absence && 'code' in next) {
        revisions.set(each, next);
        open.add(each);
        continue;
      }
      revisions.delete(each);
      if (absence) obsolete.set(each, absence);
      else refusals.set(each, next as Refusal);
    }
  }
  return result;
}

/** Runs the cases for which `codeOf` gives code. */
async function observe(
  updating: UpdateContext,
  { hiddenMembers, imported }: SourceInfo,
  codeOf: (each: GeneratedTest) => string | undefined,
): Promise<TestObservation[]> {
  const { toolchain, file, cases, profile, signal } = updating;
  const testFile = file.fileName;
  const text = runnableText(updating, (each) => {
    const code = codeOf(each);
    if (code === undefined) return undefined;
    const used = freeNamesIn(testFile, withHelpers(file, code), { skipsTypes: true });
    const body = readRawTest(
      testFile,
      withRecorder(
        testFile,
        code,
        imported.filter((name) => used.has(name)),
      ),
    );
    return printTest(
      { ...body, titles: each.titles, name: numberedName(cases.indexOf(each)), needsMocks: false },
      'it',
    );
  });
  const overlay = new Map([[testFile, text]]);
  const { loadFailure, tests } = await toolchain.sandbox.run(
    profile,
    'record',
    { testFile, hiddenMembers },
    { overlay, signal },
  );
  if (!loadFailure) return tests;
  throw new FileProblem(
    'IMPORT_FAILED',
    `It does not load: ${toolchain.secrets.redact(gistOf(loadFailure.message))}`,
    'Fix the code that it imports, and run again.',
  );
}

function hooksAround({ statement, titles }: GeneratedTest): string {
  const block = generatedBlocksOf(statement.getSourceFile()).find(({ title }) => title === titles[0]);
  return block ? hooksIn(block) : '';
}

/** Why a failing test has no subject any more, if that is so. */
function absenceOf(
  { titles }: GeneratedTest,
  { missing, mismatches }: TestObservation,
  { functions }: SourceInfo,
): string | undefined {
  if (missing.length > 0) return `${missing[0]} is no longer exported.`;
  const member = titles.at(-1)!;
  if (functions.some((name) => name === titles.join('.') || name === member)) return undefined;
  const isAbsent = mismatches.some((mismatch) =>
    'thrown' in mismatch
      ? mismatch.thrown.isCrash && mismatch.thrown.message.includes(`${member} is not a `)
      : mismatch.value.kind === 'primitive' && mismatch.value.value === undefined && titles.length > 1,
  );
  return isAbsent ? `${titles.join('.')} no longer exists.` : undefined;
}

/** Why what a test saw must not be recorded. */
function obstacleOf(
  seen: TestObservation,
  code: string,
  { toolchain }: UpdateContext,
  sourceInfo: SourceInfo,
): Refusal | undefined {
  const { failure, mismatches, usesRandom, unsetVariables } = seen;
  if (failure?.kind === 'effect')
    return {
      reason: `Running it, ${failure.message}.`,
      next: 'Delete the test and run `testwright generate`, which mocks that effect.',
    };
  if (failure && (failure.kind === 'timeout' || mismatches.length === 0))
    return { reason: `It fails outside its assertions: ${failure.message}`, next: 'Fix the code.' };
  const variable = unsetVariables.find(
    (name) => toolchain.secrets.isWithheld(name) && sourceInfo.isMentioned(name) && !code.includes(name),
  );
  const input = usesRandom ? 'Math.random' : variable && `the variable ${variable}`;
  return input ? { reason: `The code now reads ${input}, which the test does not set.`, next: DELETE_IT } : undefined;
}
