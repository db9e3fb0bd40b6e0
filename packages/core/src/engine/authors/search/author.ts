import type { Example } from '../../../shared/facts.ts';
import { FileProblem } from '../../../shared/file-problem.ts';
import { hashOf } from '../../../shared/files.ts';
import { STUB_HOOK } from '../../../shared/fixtures.ts';
import { importFailure, MOCKED_BY_SET_UP } from '../../../shared/import-failure.ts';
import type { Failure } from '../../../shared/jobs/failure.ts';
import type { Draft, Exploration, RefineInput, SearchInput } from '../../../shared/jobs/search.ts';
import { nameOf } from '../../analysis/functions.ts';
import { OutsideTouched } from '../../boundary/observations.ts';
import type { Candidate } from '../../gate/candidate.ts';
import type { Author, Authored, FileJob } from '../author.ts';
import { candidateOf, screen } from './candidates.ts';
import { bugOf, obstacleOf } from './findings.ts';
import type { SearchMode } from './mode.ts';
import { bestOf, findingsOf, partsOf } from './parts.ts';
import { wordCalls } from './render/wording.ts';

/** After the gate turns tests down, others are offered for their mutants, this many times in all. */
const MAX_ROUNDS = 4;
const MAX_SPARES = 200;
/** With this many of a file's mutants left, and this share of them, the modules that use it are tried too. */
const MIN_LEFT_FOR_CALLERS = 12;
const SHARE_LEFT_FOR_CALLERS = 0.25;

/** The embedded author: no model, no network, and the same tests for the same seed. */
export const searchAuthor: Author = {
  async write(job) {
    const own = await search({ ...job, facts: await job.withProjectValues(job.facts) });
    const claimed = new Set(own.candidates.flatMap(({ claims }) => claims));
    const alive = job.alive.filter((mutant) => !claimed.has(mutant));
    const isDriven = job.facts.subjects.some(({ drive }) => drive);
    const isSuspect = own.suspectedBugs.some(({ kind }) => kind !== 'crash');
    if (
      isDriven ||
      isSuspect ||
      alive.length < MIN_LEFT_FOR_CALLERS ||
      alive.length < job.plan.mutants.length * SHARE_LEFT_FOR_CALLERS
    )
      return own;
    // An internal module may take state that only the rest of the package can build.
    const facts = await job.withProjectValues(job.throughCallers());
    const borrowed = await search({ ...job, facts, alive }).catch((error: unknown) => {
      // A caller that cannot load says nothing against the file's own tests.
      if (!(error instanceof FileProblem) || own.candidates.length === 0) throw error;
    });
    if (!borrowed) return own;
    return {
      ...own,
      // The main path of another file's function belongs in that file's tests.
      candidates: [...own.candidates, ...borrowed.candidates.map((each) => Object.assign(each, { isMainPath: false }))],
      enteredFunctions: [...own.enteredFunctions, ...borrowed.enteredFunctions],
    };
  },
};

export const CALLS: SearchMode = {
  takes: ({ drive }) => !drive,
  jobs: { explore: 'explore', refine: 'refine' },
  word: wordCalls,
};

/** `seeds` are further programs to start from. */
export async function search(job: FileJob, seeds: Example[] = [], mode: SearchMode = CALLS): Promise<Authored> {
  const subjects = job.facts.subjects.filter(mode.takes);
  const { sandbox, skeleton, gate, settings, signal } = job;
  // A search with no mutants to aim at is there to load the file, and see what that touches.
  if (subjects.length === 0 && !job.facts.untyped && job.alive.length > 0)
    return { candidates: [], suspectedBugs: [], obstacles: new Map(), enteredFunctions: [] };
  const input: Omit<SearchInput, 'fatal'> = {
    facts: { ...job.facts, subjects, examples: [...seeds, ...job.facts.examples] },
    plan: job.plan,
    testFile: skeleton.testFile,
    entries: job.entries,
    wanted: job.alive,
    seed: Buffer.from(hashOf(`${settings.seed} ${job.name}`), 'base64url').readInt32LE(),
  };
  const overlay = new Map([
    [skeleton.testFile, skeleton.mocksFor((mockTarget) => `(...args) => globalThis.${STUB_HOOK}(${mockTarget}, args)`)],
  ]);
  const refine = async (
    task: Pick<RefineInput, 'programs' | 'wanted' | 'mainPaths' | 'lead' | 'isCautious'>,
  ): Promise<Draft[]> =>
    task.wanted.length === 0 && !task.lead?.subjects.length
      ? []
      : loaded(await sandbox.run(skeleton.profile, mode.jobs.refine, { ...input, ...task }, { overlay, signal }), job);
  const explored = await Promise.all(
    partsOf(job.alive, job.plan).map((wanted) =>
      sandbox.run(
        skeleton.profile,
        mode.jobs.explore,
        { ...input, wanted, effort: settings.effort },
        { overlay, signal },
      ),
    ),
  );
  const touches = explored.flatMap((output) => output.touches);
  const hasFailed = explored.some((output) => 'loadFailure' in output);
  if (job.facts.mayMockMore && (hasFailed || touches.length > 0)) throw new OutsideTouched(touches, hasFailed);

  const found = explored.map((output) => loaded<Exploration>(output, job));
  const exploration = findingsOf(found);
  skeleton.entry = found[0]!.entry;
  const killed = found.flatMap((each) => each.killed);
  let ranked = exploration.mainPaths;
  // The first part makes the drafts of the main paths, which the others only refer to.
  const leadFor = (part: number, led: number[]): RefineInput['lead'] =>
    part === 0 && killed.length > 0 ? { subjects: led, mutants: killed } : undefined;
  const parts = await Promise.all(
    found.map(async ({ killers, spares, killed: wanted }, index) => {
      const mainPaths = bestOf(ranked);
      const lead = leadFor(
        index,
        mainPaths.map(({ subject }) => subject),
      );
      const drafts = await refine({ programs: killers, wanted, mainPaths, lead });
      return { wanted, drafts, programs: [...killers, ...spares.slice(-MAX_SPARES)] };
    }),
  );

  const kept: Candidate[] = [];
  for (let round = 1; parts.some(({ drafts }) => drafts.length > 0); round++) {
    const drafts = parts.flatMap((part) => part.drafts);
    const passed = await screen(
      drafts,
      (draft, looseness) => candidateOf(draft, exploration.facts, job, mode, looseness),
      gate,
    );
    for (const [{ isMainPath }, candidate] of passed) kept.push(Object.assign(candidate, { isMainPath }));
    const failed = round < MAX_ROUNDS ? drafts.filter((draft) => !passed.has(draft)) : [];
    const lost = new Set(failed.flatMap(({ kills }) => kills));
    const fallen = bestOf(ranked).filter((main) =>
      failed.some(({ isMainPath, subject }) => isMainPath && subject === main.subject),
    );
    ranked = ranked.filter((main) => !fallen.includes(main));
    await Promise.all(
      parts.map(async (part, index) => {
        // The first time, the fault may lie in how a program was shrunk.
        if (round > 1)
          part.programs = part.programs.filter(
            (_, at) => !part.drafts.some((draft) => draft.origin === at && !passed.has(draft)),
          );
        part.drafts = await refine({
          programs: part.programs,
          wanted: part.wanted.filter((mutant) => lost.has(mutant)),
          mainPaths: bestOf(ranked),
          lead: leadFor(
            index,
            fallen.map(({ subject }) => subject),
          ),
          isCautious: true,
        });
      }),
    );
  }

  const order = exploration.facts.subjects.map(({ titles }) => titles.join('.'));
  return {
    candidates: kept.sort(
      (a, b) =>
        order.indexOf(a.titles.join('.')) - order.indexOf(b.titles.join('.')) ||
        Number(b.isMainPath ?? 0) - Number(a.isMainPath ?? 0),
    ),
    setAside: found.flatMap(({ setAside }) => setAside),
    suspectedBugs: exploration.suspects.map((suspect) => bugOf(suspect, exploration)),
    obstacles: new Map(
      exploration.facts.subjects.flatMap((subject, index) =>
        obstacleOf(exploration.outcomes[index]!).map((obstacle) => [nameOf(subject), obstacle] as const),
      ),
    ),
    enteredFunctions: exploration.enteredFunctions,
  };
}

function loaded<T extends object>(output: T | { loadFailure: Failure }, { loadEffects }: FileJob): T {
  if (!('loadFailure' in output)) return output;
  const { kind, message } = output.loadFailure;
  if (kind === 'effect' || (kind === 'error' && loadEffects.length > 0 && message !== MOCKED_BY_SET_UP)) {
    const what = kind === 'effect' ? message : `it calls ${loadEffects.join(', ')}`;
    throw new FileProblem(
      'WORK_ON_IMPORT',
      `While it is imported, ${what}.`,
      'Move that work into a function, and call it from the entry point.',
    );
  }
  throw importFailure(message);
}
