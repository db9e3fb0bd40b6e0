import { modelSettingsOf, type ModelSettings } from '../../../shared/config/model-schema.ts';
import type { ResolvedModel } from '../../../shared/model/resolve-model.ts';
import type { SuspectedBug } from '../../../shared/reports/generate.ts';
import { freeName, keyOf } from '../../../shared/test-case.ts';
import type { Candidate } from '../../gate/candidate.ts';
import type { FileEntry, Ledger } from '../../model/ledger.ts';
import { modelClientOf } from '../../model/session.ts';
import type { Context } from '../../session.ts';
import type { Toolchain } from '../../toolchain.ts';
import type { Author, Authored, FileJob } from '../author.ts';
import { clientAsker, showingAsker, type Asker } from './asker.ts';
import { Dialogue, type Thread } from './dialogue.ts';
import { planRequests } from './plan.ts';
import { TestScope } from './scope.ts';
import { faultInEnvironment } from './screening.ts';
import { scrubberFor } from './scrub.ts';
import { searchFrom } from './seeding.ts';
import { entriesOf } from './targets.ts';

export interface ModelRun {
  context: Context;
  model: ResolvedModel | undefined;
  ledger: Ledger;
  /** Each scenario, with the name of the source file that it is about. */
  homes: ReadonlyMap<string, string | undefined>;
  promptOnly: boolean;
}

interface Tools {
  toolchain: Toolchain;
  settings: ModelSettings;
  asker: Asker;
  scrub(text: string): string;
}

/** An author that lets the `embedded` ones write first, and puts what they leave to the model. */
export async function withModel(embedded: Author[], run: ModelRun): Promise<Author> {
  const { context, model, ledger, homes, promptOnly } = run;
  const toolchain = await context.toolchain();
  const settings = model ?? modelSettingsOf(context.project.settings.model, 'hosted');
  const client = promptOnly ? undefined : await modelClientOf(context);
  if (client) ledger.meter(client);
  const tools: Tools = {
    toolchain,
    settings,
    asker: client ? clientAsker(client) : showingAsker(settings.contextTokens - settings.replyTokens),
    scrub: scrubberFor(toolchain),
  };

  return {
    async write(job) {
      const first: Authored[] = [];
      const earlier = (): Candidate[] => first.flatMap(({ candidates }) => candidates);
      for (const author of embedded) first.push(await author.write({ ...job, earlier: earlier() }));
      // No test could be written to this file, so a request would waste tokens.
      if (job.assessment.byGenerated.loadFailure) return merged(first);

      const entry = ledger.open(job.name);
      const scenarios = [...homes.keys()].filter((text) => homes.get(text) === job.name);
      const own = await writeWithModel({ ...job, earlier: earlier() }, scenarios, entry, tools);
      const isAlone = settings.writeAllTests && !entry.isCutShort;
      return merged([...first.map((each) => (isAlone ? { ...each, candidates: [] } : each)), ...own]);
    },
  };
}

async function writeWithModel(job: FileJob, scenarios: string[], entry: FileEntry, tools: Tools): Promise<Authored[]> {
  const { toolchain, settings, asker, scrub } = tools;
  const { kills, covered } = await job.gate.sift(job.earlier, job.alive);
  const missing = new Set(job.assessment.missing);
  entry.beyondSearch = job.alive.filter((id) => missing.has(id) && !kills.has(id));
  if (entry.beyondSearch.length === 0 && scenarios.length === 0 && !settings.writeAllTests) return [];

  const left = job.alive.filter((id) => settings.writeAllTests || !kills.has(id));
  const scope = new TestScope(toolchain, job);
  const entries = entriesOf(job, scope);
  const targets = planRequests({ job, scope, entries, store: toolchain.project.store, entry, left, scenarios });
  const broken = targets.length > 0 ? await faultInEnvironment(job, scope) : undefined;
  if (broken) {
    const reason = `No test can pass here, so the model was not asked: ${scrub(broken)}`;
    for (const { facts, scenario } of targets) {
      if (scenario) entry.scenarios.set(scenario, reason);
      else entry.passedOver.push({ subject: facts.name, reason });
    }
    return [];
  }

  const reached = new Set(settings.writeAllTests ? [] : [...covered, ...job.assessment.byHand.covered]);
  const dialogue = new Dialogue({
    job,
    scope,
    entries,
    wording: settings,
    asker,
    entry,
    left,
    covered: reached,
    scrub,
  });
  const threads = await dialogue.run(targets, settings.repairAttempts);
  for (const thread of threads) noteOutcome(thread, entry, scrub);
  rejectDisputed(threads, job);
  const own: Authored = {
    candidates: threads.flatMap(({ kept }) => kept),
    suspectedBugs: threads.flatMap((thread) => bugsOf(thread, scrub)),
    obstacles: new Map(),
    enteredFunctions: [],
  };
  if (settings.writeAllTests) {
    const next = 'Turn model.writeAllTests off, so that search tests it.';
    for (const { target, noTestReason = 'The model gave no test worth keeping.' } of threads)
      own.obstacles.set(target.facts.name, { reason: noTestReason, next });
    return [own];
  }

  // Search records whatever the code gives, so it stays away from a function whose result is in doubt.
  const trusted = threads.filter((thread) => !isInDoubt(thread));
  const seeded = await searchFrom(
    trusted.flatMap(({ proposed }) => proposed),
    trusted.flatMap(({ target }) => target.aims.map(({ id }) => id)).filter((id) => dialogue.left.has(id)),
    job,
    scope,
  );
  return seeded ? [own, { ...seeded, obstacles: new Map() }] : [own];
}

/** The model blames the code, or never corrected an expected value that may come from the doc comment. */
function isInDoubt({ target, disputes, faults, kept }: Thread): boolean {
  const isUnsettled = faults.some(
    ({ mismatch, candidate }) => mismatch && !kept.some(({ name }) => name === candidate.name),
  );
  const hasAuthority = Boolean(target.facts.doc ?? target.scenario);
  return disputes.length > 0 || (hasAuthority && isUnsettled);
}

/** Rejects the tests that record a result which the model holds to be wrong. */
function rejectDisputed(threads: Thread[], { earlier, gate, skeleton }: FileJob): void {
  const squeezed = (code: string): string => code.replace(/\s/g, '').replaceAll('"', "'");
  const calls = threads.flatMap(({ disputes }) => disputes.map(({ observed }) => `expect(${squeezed(observed)})`));
  for (const candidate of [...earlier, ...threads.flatMap(({ kept }) => kept)])
    if (calls.some((call) => call.endsWith('))') && squeezed(skeleton.print(candidate)).includes(call)))
      gate.reject(candidate, 'value', 'it would pin a suspected bug');
}

function bugsOf({ target, disputes }: Thread, scrub: Tools['scrub']): SuspectedBug[] {
  return disputes.map(({ input, expected, actual }) => ({
    subject: target.facts.name,
    kind: 'contradicts model',
    input: scrub(input),
    expected: scrub(expected),
    actual: scrub(actual),
  }));
}

function noteOutcome({ target, noTestReason, disputes }: Thread, entry: FileEntry, scrub: Tools['scrub']): void {
  const [dispute] = disputes;
  const denial = dispute && scrub(`The code gives ${dispute.actual} where it calls for ${dispute.expected}.`);
  if (target.scenario) entry.scenarios.set(target.scenario, noTestReason ?? denial);
  else if (noTestReason) entry.passedOver.push({ subject: target.facts.name, reason: noTestReason });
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
    candidates: withDistinctNames(parts.flatMap(({ candidates }) => candidates)),
    suspectedBugs: bugs,
    obstacles: new Map(parts.toReversed().flatMap(({ obstacles }) => [...obstacles])),
    enteredFunctions: parts.flatMap(({ enteredFunctions }) => enteredFunctions),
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
