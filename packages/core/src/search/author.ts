import pLimit from 'p-limit';
import type { Example, FileFacts, Subject } from '../analyse/facts.ts';
import { nameOf } from '../analyse/functions.ts';
import type { Author, Authored, Job } from '../gate/author.ts';
import type { Candidate } from '../gate/candidate.ts';
import type { Gate } from '../gate/gate.ts';
import { FileProblem } from '../generate/problem.ts';
import { hashOf } from '../project/files.ts';
import type { SuspectedBug } from '../report.ts';
import type { Failure } from '../sandbox/worker/suite.ts';
import type { Exploration, SubjectOutcome } from './explore/explorer.ts';
import type { Suspect } from './explore/suspects.ts';
import { findingsOf, partsOf } from './parts.ts';
import type { Expr, Import, Program } from './program.ts';
import type { Draft } from './refine/refine.ts';
import { printExpr } from './render/expressions.ts';
import { printSnapshot, printString } from './render/literals.ts';
import { namesFor } from './render/names.ts';
import { rowOf } from './render/row.ts';
import { TestBody } from './render/test-body.ts';
import { STUB_HOOK } from './run/fixtures.ts';
import type { SessionInput } from './session.ts';

/** After the gate turns tests down, others are offered for their mutants, this many times in all. */
const MAX_ROUNDS = 3;
const MAX_SPARES = 200;

/** The embedded author: no model, no network, and the same tests for the same seed. */
export const searchAuthor: Author = { write: (job) => search(job) };

/** What a draft says as a test. */
export interface Wording {
  paragraphs: string[][];
  /** Best first. */
  names: string[];
  isAsync: boolean;
}

/** How one family of subjects is run and worded. */
export interface Manner {
  takes(subject: Subject): boolean;
  jobs: { explore: 'explore' | 'exploreApp'; refine: 'refine' | 'refineApp' };
  word(draft: Draft, facts: FileFacts, body: TestBody): Wording;
}

const CALLS: Manner = {
  takes: ({ drive }) => !drive,
  jobs: { explore: 'explore', refine: 'refine' },
  word: (draft, facts, body) => ({
    paragraphs: body.write(),
    names: namesFor(draft, facts, body.scope),
    isAsync:
      draft.handlings.some(({ as }) => as === 'promise' || as === 'asyncList') ||
      draft.program.steps.some(({ expr }) => expr.kind === 'wait'),
  }),
};

/** `seeds` are further programs to start from. */
export async function search(job: Job, seeds: Example[] = [], manner: Manner = CALLS): Promise<Authored> {
  const subjects = job.facts.subjects.filter(manner.takes);
  const { sandbox, skeleton, gate, settings, signal } = job;
  if (subjects.length === 0 && !job.facts.untyped)
    return { candidates: [], suspectedBugs: [], obstacles: new Map(), enteredFunctions: [] };
  const input: Omit<SessionInput, 'fatal'> = {
    facts: { ...job.facts, subjects, examples: [...seeds, ...job.facts.examples] },
    plan: job.plan,
    testFile: skeleton.testFile,
    entries: job.entries,
    wanted: job.alive,
    seed: Buffer.from(hashOf(`${settings.seed} ${job.name}`), 'base64url').readInt32LE(),
  };
  const overlay = new Map([
    [skeleton.testFile, skeleton.mocksFor((edge) => `(...args) => globalThis.${STUB_HOOK}(${edge}, args)`)],
  ]);
  const inTurn = pLimit(settings.workers);
  const refine = (programs: Program[], wanted: number[]): Promise<Draft[]> =>
    inTurn(async () =>
      loaded(
        await sandbox.run(skeleton.venue, manner.jobs.refine, { ...input, programs, wanted }, { overlay, signal }),
        job,
      ),
    );
  const explore = (wanted: number[]): Promise<Exploration> =>
    inTurn(async () =>
      loaded(
        await sandbox.run(
          skeleton.venue,
          manner.jobs.explore,
          { ...input, wanted, effort: settings.effort },
          { overlay, signal },
        ),
        job,
      ),
    );

  const parts = await Promise.all(
    partsOf(job.alive, job.plan).map(async (wanted) => {
      const found = await explore(wanted);
      const drafts = found.killers.length > 0 ? await refine(found.killers, found.killed) : [];
      return { found, drafts, programs: [...found.killers, ...found.spares.slice(-MAX_SPARES)] };
    }),
  );
  const exploration = findingsOf(parts.map(({ found }) => found));
  skeleton.entry = parts[0]!.found.entry;

  const kept: Candidate[] = [];
  const names = new Set<string>();
  for (let round = 1; parts.some(({ drafts }) => drafts.length > 0); round++) {
    const drafts = parts.flatMap((part) => part.drafts);
    const passed = await screen(
      drafts,
      (draft, name) => candidateOf(draft, exploration.facts, job, name ?? names, manner),
      gate,
    );
    kept.push(...passed.values());
    await Promise.all(
      parts.map(async (part) => {
        const failed = round < MAX_ROUNDS ? part.drafts.filter((draft) => !passed.has(draft)) : [];
        part.programs = part.programs.filter((_, index) => !failed.some(({ origin }) => origin === index));
        part.drafts =
          failed.length > 0
            ? await refine(
                part.programs,
                failed.flatMap(({ kills }) => kills),
              )
            : [];
      }),
    );
  }

  const order = exploration.facts.subjects.map(({ titles }) => titles.join('.'));
  return {
    candidates: kept.sort((a, b) => order.indexOf(a.titles.join('.')) - order.indexOf(b.titles.join('.'))),
    suspectedBugs: exploration.suspects.map((suspect) => bugOf(suspect, exploration)),
    obstacles: new Map(
      exploration.facts.subjects.flatMap((subject, index) =>
        obstacleOf(exploration.outcomes[index]!).map((obstacle) => [nameOf(subject), obstacle] as const),
      ),
    ),
    enteredFunctions: exploration.enteredFunctions,
  };
}

/**
 * The drafts that pass the gate, as candidates. One that is only ill-typed is tried again with looser types, and then,
 * if it sets off a guard, with type escapes.
 */
async function screen(
  drafts: Draft[],
  write: (draft: Draft, looseName?: string) => Candidate,
  gate: Gate,
): Promise<Map<Draft, Candidate>> {
  const candidates = new Map(drafts.map((draft) => [draft, write(draft)]));
  await gate.screen([...candidates.values()]);
  for (const loosen of [(draft: Draft) => draft, withEscapes]) {
    const loosened: Candidate[] = [];
    for (const [draft, strict] of candidates) {
      const loose = gate.rejections.get(strict)?.stage === 'types' ? write(loosen(draft), strict.name) : strict;
      if (loose.code === strict.code) continue;
      gate.rejections.delete(strict);
      candidates.set(draft, loose);
      loosened.push(loose);
    }
    await gate.screen(loosened);
  }
  return new Map([...candidates].filter(([, candidate]) => !gate.rejections.has(candidate)));
}

function withEscapes(draft: Draft): Draft {
  const { program, thrown, usage } = draft;
  const last = program.steps.at(-1)!;
  if (last.expr.kind !== 'call' || !(thrown || usage.logs.has('warn') || usage.logs.has('error'))) return draft;
  const isData = ({ kind }: Expr): boolean => kind === 'literal' || kind === 'array' || kind === 'object';
  const items = last.expr.items.map((item): Expr => (isData(item) ? { kind: 'escape', items: [item] } : item));
  return {
    ...draft,
    program: { ...program, steps: program.steps.with(-1, { ...last, expr: { ...last.expr, items } }) },
  };
}

function loaded<T extends object>(output: T | { loadFailure: Failure }, { loadEffects }: Job): T {
  if (!('loadFailure' in output)) return output;
  const { kind, message } = output.loadFailure;
  if (kind === 'effect' || (kind === 'error' && loadEffects.length > 0)) {
    const what = kind === 'effect' ? message : `it calls ${loadEffects.join(', ')}`;
    throw new FileProblem(
      'WORK_ON_IMPORT',
      `While it is imported, ${what}.`,
      'Move that work into a function, and call it from the entry point.',
    );
  }
  throw new FileProblem(
    'IMPORT_FAILED',
    `It cannot be imported: ${message.split('\n')[0]}`,
    'Make it importable from a test, or exclude it.',
  );
}

/** `naming` is the names taken so far, or the name of a test that is written again with looser types. */
function candidateOf(
  draft: Draft,
  facts: FileFacts,
  { skeleton }: Job,
  naming: Set<string> | string,
  manner: Manner,
): Candidate {
  const { titles } = facts.subjects[draft.subject]!;
  const body = new TestBody(draft, facts, skeleton, typeof naming === 'string');
  const { paragraphs, names, isAsync: awaits } = manner.word(draft, facts, body);
  const text = paragraphs.map((lines) => lines.join('\n')).join('\n\n');
  const name = typeof naming === 'string' ? naming : claimName(names, titles, naming);
  const isAsync = awaits || draft.needsFreshModules;
  return {
    author: 'search',
    titles,
    name,
    code: `${skeleton.testFunction}(${printString(name)}, ${isAsync ? 'async ' : ''}() => {\n${text}\n});`,
    claims: draft.kills,
    needsMocks:
      draft.usage.edges.size > 0 ||
      draft.program.steps.some(({ subject }) => subject !== undefined && facts.subjects[subject]!.hasEffects),
    row: name.includes(' when ') ? undefined : rowOf(draft, text, body.scope),
  };
}

function claimName(options: string[], titles: string[], taken: Set<string>): string {
  const keyOf = (name: string): string => [...titles, name].join('\0');
  let name = options.find((option) => !taken.has(keyOf(option)));
  for (let count = 2; name === undefined || taken.has(keyOf(name)); count++) name = `${options[0]} (case ${count})`;
  taken.add(keyOf(name));
  return name;
}

function bugOf(suspect: Suspect, { facts }: Pick<Exploration, 'facts'>): SuspectedBug {
  const scope = {
    isTyped: false,
    named: new Map(),
    nameOfImport: (of: Import) => of.local,
    nameOfStep: (id: number) => `value${id}`,
  };
  const { steps } = suspect.program;
  const input = steps
    .map(({ id, expr }, index) => `${index < steps.length - 1 ? `const value${id} = ` : ''}${printExpr(expr, scope)}`)
    .join('; ');
  const subject = nameOf(facts.subjects[suspect.subject]!);
  return suspect.kind === 'crash'
    ? { subject, kind: suspect.kind, input, actual: suspect.message }
    : {
        subject,
        kind: suspect.kind,
        input,
        expected: suspect.documented,
        actual: printSnapshot(suspect.actual, true).replace(/expect\.closeTo\(([^,]+), -?\d+\)/g, '$1'),
      };
}

function obstacleOf({ usable, obstacle }: SubjectOutcome): { reason: string; next: string }[] {
  if (!obstacle || (usable > 0 && obstacle.kind !== 'unstable' && obstacle.kind !== 'effect')) return [];
  const explanations = {
    unbuildable: [
      'No value could be built for one of its parameters.',
      'Add an @example, or export a function that returns that type.',
    ],
    effect: [
      `It attempted ${obstacle.detail}, for which no mock is known.`,
      'Pass that dependency in as a parameter, so that a test can replace it.',
    ],
    endless: [
      'Every call ran on without end, or for too long.',
      'Look for a loop that never ends, or add an @example with a small input.',
    ],
    crash: [`Every call crashed: ${obstacle.detail}`, 'Add parameter types or an @example that shows a valid input.'],
    unstable: [
      'Its results change with the time zone or from one load to the next.',
      'Pass the zone, id or random source in as a parameter.',
    ],
    pending: [
      'It starts a promise that nobody can await, and that promise rejects.',
      'Return the promise, or handle its rejection.',
    ],
  } as const;
  const [reason, next] = explanations[obstacle.kind];
  return [{ reason, next }];
}
