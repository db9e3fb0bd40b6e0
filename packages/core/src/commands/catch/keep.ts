import type { FileJob } from '../../engine/authors/author.ts';
import { namesFor } from '../../engine/authors/search/render/names.ts';
import { TestBody } from '../../engine/authors/search/render/test-body.ts';
import { formatterFor } from '../../engine/emit/formatter.ts';
import { composeFile, mergeInto } from '../../engine/emit/merge.ts';
import { saveTestFile } from '../../engine/emit/save.ts';
import type { Skeleton } from '../../engine/emit/skeleton.ts';
import type { Placed } from '../../engine/gate/candidate.ts';
import type { FileFacts } from '../../shared/facts.ts';
import { FileProblem } from '../../shared/file-problem.ts';
import type { Draft } from '../../shared/jobs/search.ts';
import { isGeneratedFile } from '../../shared/marks.ts';
import { printString } from '../../shared/print/literals.ts';
import type { Catch } from '../../shared/reports/catch.ts';
import type { FoundCatch } from './found.ts';
import type { VersionRunner } from './version-runner.ts';

export function testOf(draft: Draft, facts: FileFacts, skeleton: Skeleton): Placed {
  const { program, handlings, usage, needsFreshModules } = draft;
  const body = new TestBody(draft, facts, skeleton);
  const text = body
    .write()
    .map((lines) => lines.join('\n'))
    .join('\n\n');
  const isAsync =
    needsFreshModules ||
    handlings.some(({ as }) => as === 'promise' || as === 'asyncList') ||
    program.steps.some(({ expr }) => expr.kind === 'wait');
  const [name] = namesFor(draft, facts, body.scope);
  return {
    titles: facts.subjects[draft.subject]!.titles,
    code: `${skeleton.testFunction}(${printString(name!)}, ${isAsync ? 'async ' : ''}() => {\n${text}\n});`,
    needsMocks:
      usage.mockTargets.size > 0 || program.steps.some(({ subject }) => facts.subjects[subject ?? -1]?.hasEffects),
  };
}

/** Adds a catch to its source's test file, once it has been seen to pass on the old code and to fail on the new. */
export async function keep(versions: VersionRunner, { test }: FoundCatch): Promise<Catch['kept']> {
  if (!test) return { reason: 'no test can assert what the old code did' };
  const { job, placed } = test;
  const { project } = versions.toolchain;
  const { skeleton } = job;
  if (!project.testPaths.of(skeleton.source))
    return { reason: "no place for it matches the project's Vitest `include`" };
  const existing = project.files.read(skeleton.testFile);
  const reason = await objectionTo(versions, job, placed, existing);
  if (reason) return { reason };

  const testFile = project.nameOf(skeleton.testFile);
  const format = await formatterFor(
    skeleton.testFile,
    project.host.workspaceRoot,
    existing ?? project.files.read(skeleton.source)!,
  );
  const squeezed = (code: string): string => code.replace(/[\s;,()]/g, '').replaceAll('"', "'");
  // The same test may be there under another name.
  const body = placed.code.slice(placed.code.indexOf('() => {\n'));
  if (squeezed(existing ?? '').includes(squeezed(body))) return { testFile };
  const text =
    existing === undefined
      ? await format(composeFile([placed], skeleton))
      : await mergeInto(existing, [placed], skeleton, format);
  try {
    saveTestFile(skeleton.testFile, testFile, existing, text);
  } catch (error) {
    if (error instanceof FileProblem) return { reason: error.message };
    throw error;
  }
  project.noteWritten(skeleton.testFile);
  return { testFile };
}

async function objectionTo(
  versions: VersionRunner,
  job: FileJob,
  placed: Placed,
  existing: string | undefined,
): Promise<string | undefined> {
  const { skeleton } = job;
  const leak = versions.toolchain.secrets.findIn(placed.code);
  if (leak) return `it holds ${leak}`;
  const isShared = existing !== undefined && !isGeneratedFile(existing);
  if (isShared && skeleton.preambleFor([placed], '').some((code) => code.includes('vi.mock(')))
    return 'it needs a module mock, which would change the hand-written tests in the same file';
  const text = composeFile([placed], skeleton);
  const old = await versions.runOnOld(job, text);
  const failure = old.loadFailure ?? old.tests[0]?.failure;
  if (failure || old.tests.length === 0)
    return `its test fails on the old code: ${failure?.message ?? 'it did not run'}`;
  const now = await versions.runOnNew(job, text);
  return now.loadFailure || now.tests[0]?.failure ? undefined : 'its test does not tell the new code from the old';
}
