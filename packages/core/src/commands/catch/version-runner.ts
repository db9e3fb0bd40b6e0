import type { FileJob } from '../../engine/authors/author.ts';
import { profileFor } from '../../engine/authors/prepare-job.ts';
import { scenarioAuthor } from '../../engine/authors/scenarios/author.ts';
import { settleSkeleton } from '../../engine/authors/search/settle.ts';
import { withinBoundary } from '../../engine/authors/within-boundary.ts';
import type { TestFile } from '../../engine/project/discover.ts';
import type { Toolchain } from '../../engine/toolchain.ts';
import { FileProblem } from '../../shared/file-problem.ts';
import { formerPath, isFormer } from '../../shared/former-version.ts';
import type { Baseline } from '../../shared/jobs/baseline.ts';
import type { Change } from './change.ts';

/** What the search and the model both need to run code on either side of a change. */
export class VersionRunner {
  readonly toolchain: Toolchain;
  readonly change: Change;
  readonly signal: AbortSignal;
  readonly #jobs = new Map<string, Promise<FileJob>>();

  constructor(toolchain: Toolchain, change: Change, signal: AbortSignal) {
    this.toolchain = toolchain;
    this.change = change;
    this.signal = signal;
  }

  /** The facts and the skeleton of a source as it is now. The project's own tests only lend it their values. */
  jobFor(source: string): Promise<FileJob> {
    if (!this.#jobs.has(source)) this.#jobs.set(source, this.#prepare(source));
    return this.#jobs.get(source)!;
  }

  runOnNew(job: FileJob, text: string): Promise<Baseline> {
    return this.#run(job, job.skeleton.testFile, text, []);
  }

  /** `mutated` stands in for the old text of one file. */
  runOnOld(job: FileJob, text: string, mutated?: { path: string; text: string }): Promise<Baseline> {
    // A test names a renamed file by its new path.
    const forwards = this.change.files.flatMap(({ path, origin }): [string, string][] =>
      origin === undefined || origin === path ? [] : [[formerPath(path), forwarding(origin)]],
    );
    const mutation: [string, string][] = mutated ? [[formerPath(mutated.path), mutated.text]] : [];
    return this.#run(job, formerPath(job.skeleton.testFile), text, [...forwards, ...mutation]);
  }

  #run({ sandbox, skeleton }: FileJob, testFile: string, text: string, extra: [string, string][]): Promise<Baseline> {
    const overlay = new Map([...this.change.overlay, ...extra, [testFile, text]]);
    return sandbox.run(
      skeleton.profile,
      'baselineWithFormer',
      { testFile, required: requirableIn(overlay) },
      { overlay, signal: this.signal },
    );
  }

  async #prepare(source: string): Promise<FileJob> {
    const { toolchain, signal } = this;
    const plan = toolchain.planOf(source);
    const test = testFileOf(toolchain, source);
    const existing = toolchain.project.files.read(test.path);
    const analysis = await toolchain.analyse(source);
    const none = await toolchain.existingTests.protectionOf(source, [], [], signal);
    const assessment = { ...analysis, plan, byHand: none, byGenerated: none, alive: [], missing: [], ignoredTests: [] };
    const { job } = await withinBoundary(toolchain, test, existing, assessment, signal, async (each) => {
      await settleSkeleton(each);
      if (!each.facts.mayMockMore) return;
      await scenarioAuthor(toolchain.frameworks)
        .write(each)
        .catch((error: unknown) => {
          if (!(error instanceof FileProblem)) throw error;
        });
    });
    return { ...job, facts: { ...(await job.withProjectValues(job.facts)), mayMockMore: false } };
  }
}

/** Starts a worker for a source, so that it boots while the compiler works. */
export async function warmFor(toolchain: Toolchain, source: string): Promise<void> {
  const test = testFileOf(toolchain, source);
  toolchain.sandbox.warm(await profileFor(toolchain, source, test, toolchain.project.files.read(test.path)));
}

/** A throwaway test needs no place that Vitest would look in. */
function testFileOf({ project }: Toolchain, source: string): TestFile {
  return (
    project.testPaths.of(source) ?? { path: source.replace(/\.\w+$/, '.catch$&'), project: project.host.projects[0]! }
  );
}

function forwarding(origin: string): string {
  const from = JSON.stringify(origin);
  return `import * as all from ${from};\nexport * from ${from};\nexport default all.default;`;
}

/** The files of an overlay that a `require` might load. */
export function requirableIn(overlay: ReadonlyMap<string, string>): Record<string, string> {
  return Object.fromEntries([...overlay].filter(mayBeRequired));
}

function mayBeRequired([path, text]: [string, string]): boolean {
  return isFormer(path) && (path.endsWith('.json') || (/\.c?js$/.test(path) && /\bexports\b|\brequire\(/.test(text)));
}
