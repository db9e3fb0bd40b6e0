import type { Workshop } from '../engine/workshop.ts';
import type { Job } from '../gate/author.ts';
import { prepareJob, venueFor } from '../generate/prepare-job.ts';
import type { TestFile } from '../project/discover.ts';
import { formerPath, isFormer } from '../sandbox/former.ts';
import type { Baseline } from '../sandbox/worker/baseline.ts';
import type { Change } from './change.ts';

/** What the search and the model both need to run code on either side of a change. */
export class Arena {
  readonly workshop: Workshop;
  readonly change: Change;
  readonly signal: AbortSignal;
  readonly #jobs = new Map<string, Promise<Job>>();

  constructor(workshop: Workshop, change: Change, signal: AbortSignal) {
    this.workshop = workshop;
    this.change = change;
    this.signal = signal;
  }

  /** The facts and the skeleton of a source as it is now. The project's own tests are not run. */
  jobFor(source: string): Promise<Job> {
    if (!this.#jobs.has(source)) this.#jobs.set(source, this.#prepare(source));
    return this.#jobs.get(source)!;
  }

  runOnNew(job: Job, text: string): Promise<Baseline> {
    return this.#run(job, job.skeleton.testFile, text, []);
  }

  /** `mutated` stands in for the old text of one file. */
  runOnOld(job: Job, text: string, mutated?: { path: string; text: string }): Promise<Baseline> {
    // A test names a renamed file by its new path.
    const forwards = this.change.files.flatMap(({ path, origin }): [string, string][] =>
      origin === undefined || origin === path ? [] : [[formerPath(path), forwarding(origin)]],
    );
    const mutation: [string, string][] = mutated ? [[formerPath(mutated.path), mutated.text]] : [];
    return this.#run(job, formerPath(job.skeleton.testFile), text, [...forwards, ...mutation]);
  }

  #run({ sandbox, skeleton }: Job, testFile: string, text: string, extra: [string, string][]): Promise<Baseline> {
    const overlay = new Map([...this.change.overlay, ...extra, [testFile, text]]);
    return sandbox.run(
      skeleton.venue,
      'baselineWithFormer',
      { testFile, required: requirableIn(overlay) },
      { overlay, signal: this.signal },
    );
  }

  async #prepare(source: string): Promise<Job> {
    const { workshop, signal } = this;
    const plan = workshop.planOf(source);
    const test = testFileOf(workshop, source);
    const existing = workshop.project.files.read(test.path);
    const analysis = await workshop.analyse(source);
    const none = await workshop.existingTests.protectionOf(source, [], [], signal);
    const assessment = { ...analysis, plan, byHand: none, byGenerated: none, alive: [], missing: [], ignoredTests: [] };
    return prepareJob(workshop, test, existing, assessment, signal);
  }
}

/** Starts a worker for a source, so that it boots while the compiler works. */
export function warmFor(workshop: Workshop, source: string): void {
  const test = testFileOf(workshop, source);
  workshop.sandbox.warm(venueFor(workshop, source, test, workshop.project.files.read(test.path)));
}

/** A throwaway test needs no place that Vitest would look in. */
function testFileOf({ project }: Workshop, source: string): TestFile {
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
