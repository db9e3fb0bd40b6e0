import type { Author, Authored, FileJob } from '../../engine/authors/author.ts';
import { scrubberFor } from '../../engine/authors/brief/scrub.ts';
import { candidatesOf, type WrittenCandidate } from '../../engine/authors/written/candidates.ts';
import type { FoundTest } from '../../engine/authors/written/extract.ts';
import { faultsOf, type Fault } from '../../engine/authors/written/faults.ts';
import { importsIn } from '../../engine/authors/written/imports.ts';
import { namesIn } from '../../engine/authors/written/names.ts';
import { placementOf } from '../../engine/authors/written/placement.ts';
import { TestScope } from '../../engine/authors/written/scope.ts';
import { screenEach } from '../../engine/authors/written/screening.ts';
import { settleSkeleton } from '../../engine/authors/search/settle.ts';
import { startUpIn } from '../../engine/authors/written/start-up.ts';
import type { Toolchain } from '../../engine/toolchain.ts';
import { printSetUp } from '../../shared/print/fixtures.ts';
import type { SubmittedTest } from '../../shared/reports/agents.ts';
import type { FileReport } from '../../shared/reports/generate.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import { freeName, keyOf } from '../../shared/test-case.ts';

export const SUBMITTED = 'submitted';

export interface Submission {
  text: string;
  /** Where it stands. Text that came with no file stands in the source's test file. */
  path?: string;
}

/** Proposes the submitted tests of one source file, and tells afterwards what the gate made of each. */
export class SubmittedAuthor implements Author {
  readonly #toolchain: Toolchain;
  readonly #submission: Submission;
  readonly #tests: FoundTest[];
  #last: { job: FileJob; written: WrittenCandidate[]; faults: Fault[] } | undefined;

  constructor(toolchain: Toolchain, submission: Submission, tests: FoundTest[]) {
    this.#toolchain = toolchain;
    this.#submission = submission;
    this.#tests = tests;
  }

  async write(job: FileJob): Promise<Authored> {
    const { project, secrets } = this.#toolchain;
    const { text, path } = this.#submission;
    const { skeleton, functions, facts } = job;
    const { testFile } = skeleton;
    const startUp = [project.files.read(testFile) ?? '', text].flatMap((code) => startUpIn(testFile, code));
    const statements = new Map(startUp.map((fixture) => [printSetUp(fixture).join('\n'), fixture]));
    skeleton.beforeImports = [...statements].flatMap(([code, fixture]) => (secrets.findIn(code) ? [] : fixture));
    await settleSkeleton(job);

    const scope = new TestScope(this.#toolchain, job);
    const callable = functions.filter(({ strategy }) => facts.untyped || strategy !== 'through callers');
    const subjects = callable.map(({ name }) => name.replace(/ \(setter\)$/, '').split('.'));
    const imports = importsIn(parse(testFile, text));
    const written = await candidatesOf(this.#tests, text, {
      job,
      scope,
      path,
      author: SUBMITTED,
      place(test, code) {
        // It may reach the file through another's export, or test a constant.
        const through = [...namesIn(testFile, code)].findLast(
          (name) => imports.get(name)?.specifier.startsWith('.') ?? scope.bindings.has(name),
        );
        return placementOf(test, code, testFile, subjects, [through ?? job.name]);
      },
    });
    const taken = new Set(
      job.assessment.byGenerated.passing.map(({ titles }) => keyOf(titles.slice(0, -1), titles.at(-1))),
    );
    for (const { candidate } of written) {
      candidate.name = freeName([candidate.name], candidate.titles, taken);
      taken.add(keyOf(candidate.titles, candidate.name));
    }
    const candidates = await screenEach(written, job, scope);
    this.#last = { job, written, faults: await faultsOf(written, job) };
    return { candidates, suspectedBugs: [], obstacles: new Map(), enteredFunctions: [] };
  }

  verdictsIn({ source, testFile, problem, mutantResults }: FileReport): SubmittedTest[] {
    const scrub = scrubberFor(this.#toolchain);
    return this.#tests.map((found): SubmittedTest => {
      const base = {
        name: scrub([...found.titles, found.name].join(' > ')),
        line: found.line,
        source,
        status: 'rejected',
        kills: 0,
      } as const;
      const candidate = this.#last?.written.find((each) => each.found === found)?.candidate;
      const rejection = candidate && this.#last!.job.gate.rejections.get(candidate);
      if (rejection) {
        const reason = this.#last!.faults.find((each) => each.found === found)?.reason ?? rejection.reason;
        return { ...base, stage: rejection.stage, reason: scrub(reason) };
      }
      if (problem) return { ...base, reason: `${problem.reason} ${problem.next}` };
      if (!candidate) return { ...base, stage: 'value', reason: `${source} has no mutants to kill` };
      const killer = [testFile, ...candidate.titles, candidate.name].join(' > ');
      return { ...base, status: 'kept', kills: mutantResults.filter(({ killedBy }) => killedBy === killer).length };
    });
  }
}
