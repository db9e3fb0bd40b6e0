import { freeNamesIn } from '../../../shared/syntax/names.ts';
import { parse } from '../../../shared/syntax/nodes.ts';
import type { Candidate } from '../../gate/candidate.ts';
import { MODEL_AUTHOR, type FileEntry } from '../../model/ledger.ts';
import type { Briefer } from '../brief/brief.ts';
import { aimsOf, type ModelTarget } from '../brief/targets.ts';
import { candidatesOf, type WrittenCandidate } from '../written/candidates.ts';
import { codeIn, declaredNames, isImport, testsIn, type SharedCode } from '../written/extract.ts';
import { faultsOf, type Fault } from '../written/faults.ts';
import { namesIn } from '../written/names.ts';
import { verdictsIn, type Verdict } from '../written/opinions.ts';
import { placementOf } from '../written/placement.ts';
import { screenEach } from '../written/screening.ts';
import type { Asker } from './asker.ts';
import type { Assignment } from './plan.ts';
import { blamedOnCode, promptFor, type PromptParts, type PromptWording } from './prompt.ts';

const LONGEST_EXAMPLE = 700;

export interface DialogueParts {
  briefer: Briefer;
  wording: PromptWording;
  asker: Asker;
  entry: FileEntry;
  /** The mutants that neither hand-written tests nor search kill. */
  left: number[];
  covered: Iterable<number>;
  /** By function name, what kept search from testing it. */
  obstacles: ReadonlyMap<string, { reason: string }>;
}

/** The exchanges about one assignment. */
export interface Thread extends Assignment {
  proposed: Candidate[];
  kept: Candidate[];
  /** Every rejected test, of which `pending` are those that the next request is to repair. */
  faults: Fault[];
  pending: Fault[];
  /** Where the model holds that the code is wrong. */
  disputes: Fault[];
  /** The imports and helpers of its earlier replies, which later ones may use. */
  imports: string[];
  helpers: SharedCode[];
  /** Each request got a whole reply. */
  isAnswered: boolean;
  /** Why the first request brought no test. */
  noTestReason?: string;
}

/** Asks for one file's tests, and again about what failed or is left. Each round's replies pass the gate as one batch. */
export class Dialogue {
  /** The mutants that still survive. */
  readonly left: Set<number>;
  /** By mutant, the model's view that no test can kill it. */
  readonly verdicts = new Map<number, Verdict>();
  readonly #covered: Set<number>;
  readonly #parts: DialogueParts;

  constructor(parts: DialogueParts) {
    this.#parts = parts;
    this.left = new Set(parts.left);
    this.#covered = new Set(parts.covered);
  }

  async run(assignments: Assignment[], followUps: number): Promise<Thread[]> {
    const threads = assignments.map((assignment) => this.threadFor(assignment));
    let open = threads;
    for (let attempt = 0; attempt <= followUps && open.length > 0; attempt++) {
      const before = open.map((thread) => aimsOf(this.#openTargetsOf(thread)).length);
      const replies = await Promise.all(open.map((thread) => this.#ask(thread, attempt)));
      await this.#judge(new Map(open.map((thread, index) => [thread, replies[index]!])));
      open = open.filter((thread, index) => {
        thread.pending = thread.pending.filter((fault) => this.#isWorthRepair(fault, thread));
        const remaining = aimsOf(this.#openTargetsOf(thread)).length;
        // A model that got nowhere would get the same prompt again.
        return thread.pending.length > 0 || (remaining > 0 && remaining < before[index]!);
      });
    }
    return threads;
  }

  threadFor(assignment: Assignment): Thread {
    const helpers = this.#examplesFor(assignment.targets).flatMap(({ declarations = [] }) => declarations);
    const blank = { proposed: [], kept: [], faults: [], pending: [], disputes: [], imports: [], isAnswered: true };
    return { ...assignment, ...blank, helpers: this.#helpersIn(helpers.join('\n')) };
  }

  /** Numbers count within an assignment, so that an edit elsewhere leaves its prompt, and so its cached reply, alone. */
  promptPartsOf(thread: Thread): PromptParts {
    const { wording, obstacles, briefer } = this.#parts;
    const { scenario, pending: faults, helpers } = thread;
    const numbers = new Map(aimsOf(thread.targets).map(({ id }, index) => [id, index + 1]));
    const isAtFault = ({ titles }: ModelTarget): boolean =>
      faults.some(({ candidate }) => candidate.titles.join() === titles.join());
    const open = this.#openTargetsOf(thread);
    const isFirst = thread.proposed.length === 0;
    const targets = scenario
      ? thread.targets
      : open.filter((target) => target.aims.length > 0 || (isAtFault(target) && target.facts?.doc));
    return {
      wording,
      scenario,
      faults,
      targets,
      covered: this.#covered,
      numberOf: ({ id }) => numbers.get(id)!,
      helpers: [...thread.imports, ...helpers.map(({ code }) => code)],
      examples: faults.length > 0 ? [] : this.#examplesFor(targets).map((test) => briefer.job.skeleton.print(test)),
      obstacles: isFirst
        ? [
            ...new Set(
              targets.flatMap(({ name }) => (obstacles.has(name) ? `${name}: ${obstacles.get(name)!.reason}` : [])),
            ),
          ].slice(0, 3)
        : [],
    };
  }

  /** Search's test of the main path of the function with the most mutants. */
  #examplesFor(targets: ModelTarget[]): Candidate[] {
    const { earlier, skeleton } = this.#parts.briefer.job;
    const mainFirst = [...earlier.filter(({ isMainPath }) => isMainPath), ...earlier];
    return targets
      .toSorted((a, b) => b.aims.length - a.aims.length)
      .flatMap(({ titles }) => mainFirst.find((test) => test.titles.join() === titles.join()) ?? [])
      .filter((test) => skeleton.print(test).length <= LONGEST_EXAMPLE)
      .slice(0, 1);
  }

  /** A function that the model holds to be wrong is not asked about again, as an answer could only pin the bug. */
  #openTargetsOf({ targets, disputes }: Thread): ModelTarget[] {
    const isDisputed = ({ titles }: ModelTarget): boolean =>
      disputes.some(({ candidate }) => candidate.titles.join() === titles.join());
    return targets
      .filter((target) => !isDisputed(target))
      .map((target) => ({
        ...target,
        aims: target.aims.filter(({ id }) => this.left.has(id) && !this.verdicts.has(id)),
      }));
  }

  async #ask(thread: Thread, attempt: number): Promise<WrittenCandidate[]> {
    const { briefer, asker, entry } = this.#parts;
    const parts = this.promptPartsOf(thread);
    const subject = [...new Set(thread.targets.map(({ name }) => name))].join(', ');
    const answer = await asker.ask(
      subject,
      (budget) => promptFor(briefer, parts, budget),
      attempt,
      entry,
      briefer.job.signal,
    );
    thread.isAnswered &&= !('reason' in answer);
    if ('reason' in answer) {
      if (attempt === 0) thread.noTestReason = answer.reason;
      return [];
    }

    const verdicts = verdictsIn(briefer.scrub(answer.text));
    for (const aim of aimsOf(parts.targets))
      if (verdicts.has(parts.numberOf(aim))) this.verdicts.set(aim.id, verdicts.get(parts.numberOf(aim))!);
    const disputed = blamedOnCode(answer.text, thread.pending);
    thread.disputes.push(...disputed);
    // A model may blame the code and copy its value in all the same.
    const written = (await this.#testsIn(answer.text, thread)).filter(
      ({ found }) => !disputed.some((fault) => fault.found.name === found.name),
    );
    if (attempt === 0 && written.length === 0 && verdicts.size === 0) {
      thread.isAnswered = false;
      thread.noTestReason = answer.isCutOff
        ? 'The reply was cut off before its first test ended. Raise model.replyTokens.'
        : 'The reply held no test.';
    }
    entry.candidates += written.length;
    thread.proposed.push(...written.map(({ candidate }) => candidate));
    return written;
  }

  async #testsIn(reply: string, thread: Thread): Promise<WrittenCandidate[]> {
    const { job, scope, entries } = this.#parts.briefer;
    const { testFile } = job.skeleton;
    const code = codeIn(reply).replace(/^\s*(EQUIVALENT|UNREACHABLE|BUG)\b.*$/gm, '');
    const isRedefined = (helper: SharedCode, others: SharedCode[]): boolean =>
      others.some(({ names }) => names.some((name) => helper.names.includes(name)));
    const tests = testsIn(code, testFile).map((test) => ({
      ...test,
      shared: [...thread.helpers.filter((each) => !isRedefined(each, test.shared)), ...test.shared],
    }));
    const head = [...thread.imports, code].join('\n');
    const own = this.#helpersIn(code);
    const used = freeNamesIn(testFile, code);
    thread.helpers = [
      ...thread.helpers.filter((each) => !isRedefined(each, own)),
      ...own.filter(({ names }) => names.some((name) => used.has(name))),
    ];
    const imports = parse(testFile, code)
      .statements.filter(isImport)
      .map((each) => each.getText());
    thread.imports = [...new Set([...thread.imports, ...imports.filter((line) => !/['"]vitest['"]/.test(line))])];
    return candidatesOf(tests, head, {
      job,
      scope,
      author: MODEL_AUTHOR,
      place(test, text) {
        const { titles, name } = placementOf(
          test,
          text,
          testFile,
          entries.map((each) => each.titles),
          thread.targets[0]!.titles,
        );
        return { titles, name: thread.scenario ?? name };
      },
    });
  }

  #helpersIn(code: string): SharedCode[] {
    return parse(this.#parts.briefer.job.skeleton.testFile, code)
      .statements.filter((statement) => !isImport(statement))
      .map((statement) => ({ names: declaredNames(statement), code: statement.getText() }))
      .filter(({ names }) => names.length > 0);
  }

  async #judge(replies: Map<Thread, WrittenCandidate[]>): Promise<void> {
    const { job, scope } = this.#parts.briefer;
    const { gate } = job;
    const all = [...replies.values()].flat();
    const passed = await screenEach(all, job, scope);
    const isFrom = (thread: Thread, candidate: Candidate): boolean =>
      replies.get(thread)!.some((each) => each.candidate === candidate);
    const requested = [...replies.keys()].filter(({ scenario }) => scenario);
    for (const thread of requested)
      await this.#keepOne(
        thread,
        passed.filter((candidate) => isFrom(thread, candidate)),
      );
    const faults = await faultsOf(all, job);

    const aimed = passed.filter((candidate) => !requested.some((thread) => isFrom(thread, candidate)));
    const { needed, kills, covered } = await gate.sift(aimed, [...this.left]);
    for (const mutant of covered) this.#covered.add(mutant);
    for (const [mutant, { by }] of kills) {
      this.left.delete(mutant);
      by?.claims.push(mutant);
    }
    for (const candidate of aimed)
      if (!needed.includes(candidate))
        gate.reject(candidate, 'value', 'it kills no mutant that the other tests leave alive');
    for (const thread of replies.keys()) {
      thread.kept.push(...needed.filter((candidate) => isFrom(thread, candidate)));
      if (!thread.scenario) for (const candidate of thread.kept) this.#placeByKills(candidate, thread);
      thread.pending = faults.filter(({ candidate }) => isFrom(thread, candidate));
      thread.faults.push(...thread.pending);
    }
  }

  /** Of the functions that a test calls, it is about the one in which it kills most. */
  #placeByKills(candidate: Candidate, { targets }: Thread): void {
    const { skeleton } = this.#parts.briefer.job;
    const names = namesIn(skeleton.testFile, skeleton.print(candidate));
    const killsIn = ({ aims }: ModelTarget): number => aims.filter(({ id }) => candidate.claims.includes(id)).length;
    const called = targets.filter((target) => target.facts && names.has(target.titles.at(-1)!) && killsIn(target) > 0);
    if (called.some(({ titles }) => titles.join() === candidate.titles.join())) return;
    candidate.titles = called.sort((a, b) => killsIn(b) - killsIn(a))[0]?.titles ?? candidate.titles;
  }

  /** A scenario gets the first test that kills any mutant, whether or not others kill it too. */
  async #keepOne(thread: Thread, passed: Candidate[]): Promise<void> {
    const { gate, plan } = this.#parts.briefer.job;
    const mutants = plan.mutants.map(({ id }) => id);
    for (const candidate of passed) {
      if (thread.kept.length > 0) gate.reject(candidate, 'value', 'the scenario already has its test');
      else if ((await gate.sift([candidate], mutants)).needed.length === 0)
        gate.reject(candidate, 'value', 'it kills no mutant, so it would not notice a bug');
      else thread.kept.push(Object.assign(candidate, { isRequested: true }));
    }
  }

  /** A repair costs tokens, so there must be something left to gain: a test, or a verdict on a documented result. */
  #isWorthRepair({ candidate, mismatch }: Fault, thread: Thread): boolean {
    if (thread.scenario) return thread.kept.length === 0 && thread.disputes.length === 0;
    const open = this.#openTargetsOf(thread);
    const own = open.filter(({ titles }) => titles.join() === candidate.titles.join());
    const { gate, facts } = this.#parts.briefer.job;
    const reached = gate.reach.get(candidate)?.[facts.path]?.mutants ?? [];
    const mayKill =
      aimsOf(own.length > 0 ? own : open).length > 0 || aimsOf(open).some(({ id }) => reached.includes(id));
    return mayKill || Boolean(mismatch && own[0]?.facts?.doc);
  }
}
