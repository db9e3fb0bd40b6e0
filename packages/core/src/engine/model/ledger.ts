import type { ModelClient } from '../../shared/model/client.ts';
import type { TokenUsage } from '../../shared/model/completion.ts';
import type { FileReport } from '../../shared/reports/generate.ts';
import type { ModelReport, Opinion, PassedOver, ScenarioResult, ShownPrompt } from '../../shared/reports/model.ts';
import type { Store } from '../../shared/store.ts';
import { isAbout, judgementsOf, type Judgement } from './judgements.ts';

export const MODEL_AUTHOR = 'model';

const UNUSED: TokenUsage = { requests: 0, cachedReplies: 0, promptTokens: 0, replyTokens: 0 };

/** What happened to one source file. */
export interface FileEntry {
  candidates: number;
  /** Mutants that neither search nor an existing test kills. */
  beyondSearch: number[];
  passedOver: Omit<PassedOver, 'source'>[];
  prompts: Omit<ShownPrompt, 'source'>[];
  /** Per scenario that was put to this file: `true` if it had its test already, or why it has got none. */
  scenarios: Map<string, true | string | undefined>;
  /** Present once the file's mutants have been looked at. A dry run has them nowhere else. */
  judgements?: Judgement[];
  retitled: number;
  isCapped: boolean;
  /** A reply is still owed, so the next run must try again. */
  isCutShort: boolean;
}

/** Collects the model's work during one command, and sums it up. */
export class Ledger {
  readonly #entries = new Map<string, FileEntry>();
  #metered: { client: ModelClient; before: TokenUsage } | undefined;

  /** The client may have served earlier commands, whose usage is not this one's. */
  meter(client: ModelClient): void {
    this.#metered ??= { client, before: client.usage };
  }

  open(source: string): FileEntry {
    const entry: FileEntry = {
      candidates: 0,
      beyondSearch: [],
      passedOver: [],
      prompts: [],
      scenarios: new Map(),
      retitled: 0,
      isCapped: false,
      isCutShort: false,
    };
    this.#entries.set(source, entry);
    return entry;
  }

  isFinished(source: string): boolean {
    return !this.#entries.get(source)?.isCutShort;
  }

  /** `homes` gives each scenario's source file, where one was found. */
  report(files: FileReport[], homes: ReadonlyMap<string, string | undefined>, store: Store): ModelReport {
    const worked = files.flatMap((file) => {
      const entry = this.#entries.get(file.source);
      return entry ? [{ file, source: file.source, ...entry }] : [];
    });
    const { client, before = UNUSED } = this.#metered ?? {};
    const used = (key: keyof TokenUsage): number => (client?.usage ?? UNUSED)[key] - before[key];
    const isKilled = (file: FileReport, mutant: number): boolean =>
      ['killed', 'timeout'].includes(file.mutantResults[mutant]?.status ?? '');
    return {
      requests: used('requests'),
      cachedReplies: used('cachedReplies'),
      promptTokens: used('promptTokens'),
      replyTokens: used('replyTokens'),
      candidates: worked.reduce((sum, { candidates }) => sum + candidates, 0),
      kept: files.flatMap(({ tests }) => tests).filter(({ author }) => author === MODEL_AUTHOR).length,
      killedBeyondSearch: worked.flatMap(({ file, beyondSearch }) => beyondSearch.filter((id) => isKilled(file, id)))
        .length,
      scenarios: [...homes].map(([text, home]) =>
        this.#scenarioResult(
          text,
          files.find(({ source }) => source === home),
        ),
      ),
      passedOver: worked.flatMap(({ source, passedOver }) => passedOver.map((each) => ({ source, ...each }))),
      opinions: files.flatMap(({ source, mutantResults }): Opinion[] =>
        (this.#entries.get(source)?.judgements ?? judgementsOf(source, store))
          .filter((judgement) =>
            mutantResults.some((each) => isAbout(judgement, each) && /^(survived|not covered)$/.test(each.status)),
          )
          .flatMap(({ opinion }) => opinion ?? []),
      ),
      retitled: worked.reduce((sum, { retitled }) => sum + retitled, 0),
      prompts: worked.flatMap(({ source, prompts }) => prompts.map((each) => ({ source, ...each }))),
      isCapped: worked.some(({ isCapped }) => isCapped),
      stopped: worked.some(({ isCutShort }) => isCutShort) ? client?.stopped?.message : undefined,
    };
  }

  #scenarioResult(text: string, file: FileReport | undefined): ScenarioResult {
    if (!file) return { text, status: 'unmet', reason: 'No selected source file matches it. Name the file.' };
    const { source, tests, rejected, problem, status } = file;
    const noted = this.#entries.get(source)?.scenarios.get(text);
    if (noted === true || tests.some(({ name }) => name === text)) return { text, status: 'met', source };
    const rejection = rejected.findLast(({ name }) => name === text);
    const reason =
      problem?.reason ??
      noted ??
      (rejection && `Its test was rejected (${rejection.stage}): ${rejection.reason}`) ??
      (status === 'deferred' ? 'The time ran out.' : 'The file has no function that can be tested.');
    return { text, status: 'unmet', source, reason };
  }
}
