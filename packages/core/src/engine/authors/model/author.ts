import { modelSettingsOf, type ModelSettings } from '../../../shared/config/model-schema.ts';
import type { ResolvedModel } from '../../../shared/model/resolve-model.ts';
import type { SuspectedBug } from '../../../shared/reports/generate.ts';
import { freeName, keyOf } from '../../../shared/test-case.ts';
import type { Candidate } from '../../gate/candidate.ts';
import { MODEL_AUTHOR, type FileEntry, type Ledger } from '../../model/ledger.ts';
import { modelClientOf } from '../../model/session.ts';
import type { Context } from '../../session.ts';
import type { Toolchain } from '../../toolchain.ts';
import type { Author, Authored, FileJob } from '../author.ts';
import { BRIEF_SIZES, Briefer } from '../brief/brief.ts';
import { scrubberFor } from '../brief/scrub.ts';
import { aimsOf } from '../brief/targets.ts';
import { settleSkeleton } from '../search/settle.ts';
import { Judgements } from '../written/opinions.ts';
import { faultInEnvironment } from '../written/screening.ts';
import { clientAsker, showingAsker, type Asker } from './asker.ts';
import { Dialogue, type Thread } from './dialogue.ts';
import { planRequests } from './plan.ts';
import { promptFor } from './prompt.ts';
import { retitle } from './retitle.ts';
import { searchFrom } from './seeding.ts';
import { mayMend, mendStartUp } from './start-up.ts';

/** About half of it is for the tests, and the rest for a model that reasons first. */
const REPLY_TOKENS_PER_MUTANT = 90;
/** With more in one prompt, a model starts to pass some over. */
const MOST_MUTANTS = 120;

export interface ModelRun {
  context: Context;
  model: ResolvedModel | undefined;
  ledger: Ledger;
  /** Each scenario, with the name of the source file that it is about. */
  homes: ReadonlyMap<string, string | undefined>;
  promptOnly: boolean;
  dryRun: boolean;
}

interface Tools {
  toolchain: Toolchain;
  settings: ModelSettings;
  asker: Asker;
  /** A real run must send the prompts that a dry run sent, to get its cached replies. So that one remembers nothing. */
  remembers: boolean;
}

/** An author that lets the `embedded` ones write first, and puts what they leave to the model. */
export async function withModel(embedded: Author[], run: ModelRun): Promise<Author> {
  const { context, model, ledger, homes, promptOnly, dryRun } = run;
  const toolchain = await context.toolchain();
  const settings = model ?? modelSettingsOf(context.project.settings.model, 'hosted');
  const client = promptOnly ? undefined : await modelClientOf(context);
  if (client) ledger.meter(client);
  const asker = client ? clientAsker(client) : showingAsker(settings.contextTokens - settings.replyTokens);
  const tools: Tools = { toolchain, settings, asker, remembers: !promptOnly && !dryRun };

  async function writeEmbedded(job: FileJob): Promise<Authored[]> {
    const parts: Authored[] = [];
    for (const author of embedded) parts.push(await author.write({ ...job, earlier: candidatesIn(parts) }));
    return parts;
  }

  return {
    async write(job) {
      // No test could be written to this file, so a request would waste tokens.
      if (job.assessment.byGenerated.loadFailure) return merged(await writeEmbedded(job));
      const entry = ledger.open(job.name);
      const first = await writeEmbedded(job).catch(async (error: unknown) => {
        if (mayMend(error) && (await mendStartUp(error, toolchain, job, asker, entry))) return writeEmbedded(job);
        throw error;
      });
      const scenarios = [...homes.keys()].filter((text) => homes.get(text) === job.name);
      const own = await writeWithModel(
        { ...job, earlier: candidatesIn(first) },
        merged(first).obstacles,
        scenarios,
        entry,
        tools,
      );
      const isAlone = settings.writeAllTests && !entry.isCutShort;
      const all = merged([...first.map((each) => (isAlone ? { ...each, candidates: [] } : each)), ...own]);
      if (settings.retitle && !entry.isCutShort) {
        const { needed } = await job.gate.sift(
          all.candidates.filter((each) => !job.gate.rejections.has(each)),
          job.assessment.missing,
        );
        await retitle(
          needed.filter(({ raw }) => !raw),
          { wording: settings, asker, entry, scrub: scrubberFor(toolchain), signal: job.signal },
        );
      }
      return { ...all, candidates: withDistinctNames(all.candidates) };
    },
  };
}

async function writeWithModel(
  job: FileJob,
  obstacles: Authored['obstacles'],
  scenarios: string[],
  entry: FileEntry,
  tools: Tools,
): Promise<Authored[]> {
  const { toolchain, settings, asker } = tools;
  const { store } = toolchain.project;
  const { kills, covered } = await job.gate.sift(job.earlier, job.alive);
  const missing = new Set(job.assessment.missing);
  entry.beyondSearch = job.alive.filter((id) => missing.has(id) && !kills.has(id));
  if (entry.beyondSearch.length === 0 && scenarios.length === 0 && !settings.writeAllTests) return [];

  if (job.facts.subjects.length === 0) await settleSkeleton(job);
  const left = job.alive.filter((id) => settings.writeAllTests || !kills.has(id));
  const briefer = await Briefer.open(toolchain, job);
  const { scope, scrub } = briefer;
  const judgements = new Judgements(job, scope.file, store);
  const by = settings.name ?? MODEL_AUTHOR;
  const reached = settings.writeAllTests ? [] : [...covered, ...job.assessment.byHand.covered];
  const dialogue = new Dialogue({ briefer, wording: settings, asker, entry, left, covered: reached, obstacles });
  const assignments = planRequests({
    briefer,
    store,
    entry,
    left,
    scenarios,
    isSettled: (id) => judgements.of(id)?.by === by,
    size: Math.min(MOST_MUTANTS, Math.ceil(settings.replyTokens / REPLY_TOKENS_PER_MUTANT)),
    fits: (targets) =>
      promptFor(
        briefer,
        dialogue.promptPartsOf(dialogue.threadFor({ targets })),
        settings.contextTokens - settings.replyTokens,
        BRIEF_SIZES.slice(0, 2),
      ) !== undefined,
  });
  const broken = assignments.length > 0 ? await faultInEnvironment(job, scope) : undefined;
  const threads = await dialogue.run(broken ? [] : assignments, settings.repairAttempts);
  const noTestReason = broken && `No test can pass here, so the model was not asked: ${scrub(broken)}`;
  for (const thread of broken ? assignments.map((each) => ({ ...dialogue.threadFor(each), noTestReason })) : threads)
    noteOutcome(thread, entry, scrub);

  for (const thread of threads)
    for (const { id } of aimsOf(thread.targets))
      if (dialogue.left.has(id) && (thread.isAnswered || dialogue.verdicts.has(id)))
        judgements.note(id, by, dialogue.verdicts.get(id));
  entry.judgements = judgements.all;
  if (tools.remembers) judgements.save();

  rejectDisputed(threads, job);
  const own: Authored = {
    candidates: threads.flatMap(({ kept }) => kept),
    suspectedBugs: threads.flatMap((thread) => bugsOf(thread, scrub)),
    obstacles: new Map(),
    enteredFunctions: [],
  };
  if (settings.writeAllTests) {
    const next = 'Turn model.writeAllTests off, so that search tests it.';
    for (const { targets, noTestReason: reason = 'The model gave no test worth keeping.' } of threads)
      for (const { name } of targets) own.obstacles.set(name, { reason, next });
    return [own];
  }

  // Search records whatever the code gives, so it stays away from a function whose result is in doubt.
  const doubted = new Set(threads.flatMap(doubtedIn));
  const isTrusted = ({ titles }: { titles: string[] }): boolean => !doubted.has(titles.join('.'));
  const seeded = await searchFrom(
    threads.flatMap(({ proposed }) => proposed).filter(isTrusted),
    aimsOf(threads.flatMap(({ targets }) => targets).filter(isTrusted))
      .map(({ id }) => id)
      .filter((id) => dialogue.left.has(id)),
    job,
    scope,
  );
  return seeded ? [own, { ...seeded, obstacles: new Map() }] : [own];
}

/** The functions whose code the model blames, or for which it never corrected a value that may come from the doc comment. */
function doubtedIn({ targets, scenario, disputes, faults, kept }: Thread): string[] {
  const unsettled = faults.filter(({ mismatch, candidate }) => {
    const hasAuthority =
      scenario ?? targets.find(({ titles }) => titles.join() === candidate.titles.join())?.facts?.doc;
    return mismatch && hasAuthority && !kept.some(({ name }) => name === candidate.name);
  });
  return [...disputes, ...unsettled].map(({ candidate }) => candidate.titles.join('.'));
}

/** Rejects the tests that record a result which the model holds to be wrong. */
function rejectDisputed(threads: Thread[], { earlier, gate, skeleton }: FileJob): void {
  const squeezed = (code: string): string => code.replace(/\s/g, '').replaceAll('"', "'");
  const calls = threads.flatMap(({ disputes }) =>
    disputes.map(({ mismatch }) => `expect(${squeezed(mismatch!.observed)})`),
  );
  for (const candidate of [...earlier, ...threads.flatMap(({ kept }) => kept)])
    if (calls.some((call) => call.endsWith('))') && squeezed(skeleton.print(candidate)).includes(call)))
      gate.reject(candidate, 'value', 'it would pin a suspected bug');
}

function bugsOf({ disputes }: Thread, scrub: Briefer['scrub']): SuspectedBug[] {
  return disputes.map(({ candidate, mismatch }) => ({
    subject: candidate.titles.join('.'),
    kind: 'contradicts model',
    input: scrub(mismatch!.input),
    expected: scrub(mismatch!.expected),
    actual: scrub(mismatch!.actual),
  }));
}

function noteOutcome(
  { targets, scenario, noTestReason, disputes }: Thread,
  entry: FileEntry,
  scrub: Briefer['scrub'],
): void {
  const dispute = disputes[0]?.mismatch;
  const denial = dispute && scrub(`The code gives ${dispute.actual} where it calls for ${dispute.expected}.`);
  if (scenario) entry.scenarios.set(scenario, noTestReason ?? denial);
  else if (noTestReason) entry.passedOver.push(...targets.map(({ name }) => ({ subject: name, reason: noTestReason })));
}

function candidatesIn(parts: Authored[]): Candidate[] {
  return parts.flatMap(({ candidates }) => candidates);
}

function merged(parts: Authored[]): Authored {
  // A later search may find the same crash again, by another input.
  const bugs = parts.flatMap(({ suspectedBugs }, index) => {
    const known = parts.slice(0, index).flatMap((part) => part.suspectedBugs);
    return suspectedBugs.filter(
      (bug) => !known.some((each) => each.subject === bug.subject && each.actual === bug.actual),
    );
  });
  return {
    candidates: candidatesIn(parts),
    suspectedBugs: bugs,
    obstacles: new Map(parts.toReversed().flatMap(({ obstacles }) => [...obstacles])),
    enteredFunctions: parts.flatMap(({ enteredFunctions }) => enteredFunctions),
    setAside: parts.flatMap(({ setAside = [] }) => setAside),
  };
}

/** Renames in place, since the gate knows candidates by identity. A scenario's test keeps its name. */
function withDistinctNames(candidates: Candidate[]): Candidate[] {
  const taken = new Set<string>();
  for (const candidate of candidates.toSorted((a, b) => Number(b.isRequested ?? 0) - Number(a.isRequested ?? 0))) {
    candidate.name = freeName([candidate.name], candidate.titles, taken);
    taken.add(keyOf(candidate.titles, candidate.name));
  }
  return candidates;
}
