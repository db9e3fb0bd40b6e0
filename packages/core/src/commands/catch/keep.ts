import type { FileJob } from '../../engine/authors/author.ts';
import { modeFor } from '../../engine/authors/scenarios/author.ts';
import { candidateOf } from '../../engine/authors/search/candidates.ts';
import { wordCalls } from '../../engine/authors/search/render/wording.ts';
import { formatterFor } from '../../engine/emit/formatter.ts';
import { withTests, wouldMockHandWritten } from '../../engine/emit/merge.ts';
import { flatten, partsOf, withMarks } from '../../engine/emit/ownership.ts';
import { saveTestFile } from '../../engine/emit/save.ts';
import { argumentsOf } from '../../engine/emit/test-file.ts';
import { conventionsFor } from '../../engine/lint/conventions.ts';
import type { Lint, LintFinding } from '../../engine/lint/lint.ts';
import { ignoredImportOf } from '../../engine/project/ignored-imports.ts';
import type { FrameworkAdapter } from '../../engine/seams/framework.ts';
import type { FileFacts } from '../../shared/facts.ts';
import { FileProblem } from '../../shared/file-problem.ts';
import type { Draft } from '../../shared/jobs/search.ts';
import type { Catch } from '../../shared/reports/catch.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import type { TestCase } from '../../shared/test-case.ts';
import type { FoundCatch } from './found.ts';
import type { VersionRunner } from './version-runner.ts';

export function testOf(draft: Draft, facts: FileFacts, job: FileJob, frameworks: FrameworkAdapter[]): TestCase {
  const mode = facts.subjects[draft.subject]!.drive ? modeFor(job, frameworks) : { word: wordCalls };
  return candidateOf(draft, facts, { skeleton: job.skeleton }, mode);
}

/** Adds a catch to its source's test file, once it has been seen to pass on the old code and to fail on the new. */
export async function keep(versions: VersionRunner, { test }: FoundCatch): Promise<Catch['kept']> {
  if (!test) return { reason: 'no test can assert what the old code did' };
  const { job } = test;
  const placed = test.place();
  const { project } = versions.toolchain;
  const { skeleton } = job;
  if (!project.testPaths.of(skeleton.source))
    return { reason: "no place for it matches the project's Vitest `include`" };
  const existing = project.files.read(skeleton.testFile);
  const testFile = project.nameOf(skeleton.testFile);
  const format = await formatterFor(
    skeleton.testFile,
    project.host.workspaceRoot,
    existing ?? project.files.read(skeleton.source)!,
  );
  const conventions = conventionsFor(versions.toolchain, skeleton, job.signal);
  await conventions.titled([placed]);
  const lint: Lint = conventions.lintFor(format) ?? (async (text) => ({ text, findings: [] }));
  // It is proven as the linter would have it.
  const alone = await lint(await withTests(undefined, [placed], skeleton, format), undefined);
  const reason = lintObjection(alone.findings) ?? (await objectionTo(versions, job, placed, existing, alone.text));
  if (reason) return { reason };

  const squeezed = (code: string): string => code.replace(/[\s;,()]/g, '').replaceAll('"', "'");
  // The same test may be there under another name.
  const written = flatten(partsOf(parse(skeleton.testFile, alone.text))).find(({ name }) => name !== undefined)!;
  const body = argumentsOf(written.statement).at(-1)!.getText();
  if (squeezed(existing ?? '').includes(squeezed(body))) return { testFile };
  const merged = await lint(await withTests(existing, [placed], skeleton, format), existing);
  if (merged.findings.length > 0) return { reason: lintObjection(merged.findings)! };
  const text = withMarks(skeleton.testFile, existing, merged.text);
  try {
    saveTestFile(skeleton.testFile, testFile, existing, text);
  } catch (error) {
    if (error instanceof FileProblem) return { reason: error.message };
    throw error;
  }
  project.noteWritten(skeleton.testFile);
  return { testFile };
}

function lintObjection([finding]: LintFinding[]): string | undefined {
  return finding && `it breaks ${finding.rule}: ${finding.message}`;
}

async function objectionTo(
  versions: VersionRunner,
  job: FileJob,
  placed: TestCase,
  existing: string | undefined,
  text: string,
): Promise<string | undefined> {
  const { skeleton } = job;
  const leak = versions.toolchain.secrets.findIn(skeleton.print(placed));
  if (leak) return `it holds ${leak}`;
  const lacking = await ignoredImportOf(versions.toolchain.project, skeleton.source);
  if (lacking) return lacking.problem.reason.replace(/^It/, 'its source').replace(/\.$/, '');
  if (wouldMockHandWritten(existing, placed, skeleton))
    return 'it needs a module mock, which would change the hand-written tests in the same file';
  const old = await versions.runOnOld(job, text);
  const failure = old.loadFailure ?? old.tests[0]?.failure;
  if (failure || old.tests.length === 0)
    return `its test fails on the old code: ${failure?.message ?? 'it did not run'}`;
  const now = await versions.runOnNew(job, text);
  return now.loadFailure || now.tests[0]?.failure ? undefined : 'its test does not tell the new code from the old';
}
