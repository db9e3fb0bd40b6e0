import type { Workshop } from '../engine/workshop.ts';
import type { Authored } from '../gate/author.ts';
import type { Verdict } from '../gate/existing-tests.ts';
import type { Mutant } from '../mutate/plan.ts';
import type { TestFile } from '../project/discover.ts';
import { relativePath } from '../project/paths.ts';
import type { FileReport, MutantResult } from '../report.ts';

import { parse, syntaxErrorOf } from '../syntax/nodes.ts';
import { formatterFor } from '../write/formatter.ts';
import { patchOf, saveTestFile } from '../write/save.ts';
import { admit, type Admitted } from './admit.ts';
import { assess } from './assess.ts';
import type { Authoring } from './authoring.ts';
import { blankReport } from './blank-report.ts';
import { functionReports } from './function-reports.ts';
import { prepareJob, venueFor } from './prepare-job.ts';
import { FileProblem } from './problem.ts';

export interface FileOptions {
  dryRun: boolean;
  authoring: Authoring;
  signal: AbortSignal;
}

/** The whole pipeline for one source file: assess, author, admit, write. */
export async function generateFile(
  workshop: Workshop,
  source: string,
  { dryRun, authoring, signal }: FileOptions,
): Promise<FileReport> {
  const { project, sandbox } = workshop;
  const report = blankReport(project, source, 'unchanged');
  if (workshop.planOf(source).mutants.length === 0) return report;
  const test = testFileOf(workshop, source);
  const existing = project.files.read(test.path);
  const venue = venueFor(workshop, source, test, existing);
  sandbox.warm(venue);
  sandbox.warm({ ...venue, isElsewhere: true });

  const assessment = await assess(workshop, source, test, existing, signal);
  const { byHand, byGenerated, plan, missing } = assessment;
  const authored: Authored[] = [];
  let admitted: Admitted = { needed: [], kills: new Map(), covered: new Set() };
  if (missing.length > 0 || authoring.isInsistent) {
    const job = await prepareJob(workshop, test, existing, assessment, signal);
    for (const author of await authoring.authors())
      authored.push(await author.write({ ...job, earlier: authored.flatMap(({ candidates }) => candidates) }));
    if (byGenerated.loadFailure)
      throw new FileProblem(
        'TEST_FILE_UNUSABLE',
        `${report.testFile} does not load: ${byGenerated.loadFailure.message}`,
        'Fix it, or run `testwright update --prune`.',
      );
    const format = await formatterFor(test.path, project.host.workspaceRoot, existing ?? project.files.read(source)!);
    admitted = await admit(
      job,
      authored.flatMap(({ candidates }) => candidates),
      assessment,
      existing,
      format,
    );
    report.rejected = [...job.gate.rejections.values()];
  }

  if (admitted.text !== undefined) {
    signal.throwIfAborted();
    if (!dryRun) {
      saveTestFile(test.path, report.testFile!, existing, admitted.text);
      project.noteWritten(test.path);
    }
    report.status = dryRun ? 'proposed' : 'written';
    report.patch = patchOf(relativePath(project.host.workspaceRoot, test.path), existing, admitted.text);
  }

  const verdicts = new Map<number, Verdict>([...byHand.kills, ...byGenerated.kills]);
  const caughtBefore = verdicts.size;
  for (const [mutant, { how, by }] of admitted.kills)
    verdicts.set(mutant, { how, by: [report.testFile, ...(by ? [...by.titles, by.name] : [])].join(' > ') });
  const covered = new Set([...byHand.covered, ...byGenerated.covered, ...admitted.covered]);
  return {
    ...report,
    tests: admitted.needed.map(({ titles, name, author }) => ({ subject: titles.join('.'), name, author })),
    mutants: { total: plan.mutants.length, caughtBefore, caughtAfter: verdicts.size },
    mutantResults: plan.mutants.map((mutant) => resultOf(mutant, verdicts.get(mutant.id), covered.has(mutant.id))),
    functions: functionReports(assessment, {
      written: admitted.needed,
      isCaught: (mutant) => verdicts.has(mutant),
      authored,
      rejected: report.rejected,
    }),
    suspectedBugs: authored.flatMap(({ suspectedBugs }) => suspectedBugs),
    ignoredTests: assessment.ignoredTests,
  };
}

export function resultOf(
  { operator, start, end, replacement }: Mutant,
  verdict: Verdict | undefined,
  isCovered: boolean,
): MutantResult {
  const status = verdict ? (verdict.how === 'timeout' ? 'timeout' : 'killed') : isCovered ? 'survived' : 'not covered';
  return { operator, start, end, replacement, status, killedBy: verdict?.by };
}

function testFileOf({ project }: Workshop, source: string): TestFile {
  const test = project.testPaths.of(source);
  if (!test)
    throw new FileProblem(
      'NO_TEST_PATH',
      "No place for its tests matches the project's Vitest `include`.",
      'Widen `test.include`, or set "testPath" to a place that it matches.',
    );
  const name = project.nameOf(test.path);
  const rival = project.testPaths.firstClaimantOf(test.path);
  if (rival !== source)
    throw new FileProblem(
      'NO_TEST_PATH',
      `${name} is already the test file of ${project.nameOf(rival!)}.`,
      'Put {dir} or {subdir} in the "testPath" setting, or rename one of the two.',
    );
  const syntaxError = syntaxErrorOf(parse(test.path, project.files.read(test.path) ?? ''));
  if (syntaxError)
    throw new FileProblem(
      'TEST_FILE_UNUSABLE',
      `${name} does not parse: ${syntaxError}`,
      'Fix its syntax, or delete it to start afresh.',
    );
  return test;
}
