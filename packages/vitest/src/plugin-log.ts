import type { FileReport } from '@testwright/core';
import {
  count,
  describeBug,
  describeProblem,
  messageOf,
  oneLine,
  TestwrightError,
  type DraftChange,
} from '@testwright/core/client';

export interface HostLogger {
  info(message: string): void;
  warn(message: string): void;
}

/** Everything that the plugin says, through its host's logger. */
export class PluginLog {
  isVerbose = false;
  readonly #logger: HostLogger;
  /** By topic, the warnings that still stand, so that a watch process does not repeat them at each save. */
  readonly #standing = new Map<string, string[]>();

  constructor(logger: HostLogger) {
    this.#logger = logger;
  }

  say(text: string): void {
    this.#logger.info(labelled(text));
  }

  debug(text: string): void {
    if (this.isVerbose) this.say(text);
  }

  /** Gives those of a topic's warnings that are new. With none, the topic is cleared. */
  warn(topic: string, warnings: string[]): void {
    for (const warning of warnings)
      if (!this.#standing.get(topic)?.includes(warning)) this.#logger.warn(labelled(warning));
    this.#standing.set(topic, warnings);
  }

  fail(error: unknown): void {
    const code = error instanceof TestwrightError ? ` [${error.code}]` : '';
    this.warn('failure', [`Generation stopped: ${messageOf(error)}${code}`]);
  }

  /** What the user should know about a file, apart from what was written. */
  findings({ source, problem, suspectedBugs, functions }: FileReport): void {
    this.warn(source, [
      ...(problem ? [oneLine(`${source}: ${describeProblem(problem)}`)] : []),
      ...suspectedBugs.map((bug) =>
        oneLine(`Suspected bug in ${bug.subject} (${source}), not pinned: ${bug.input} ${describeBug(bug)}`),
      ),
    ]);
    for (const { name, line, reason, next } of functions.filter(({ status }) => status === 'skipped'))
      this.debug(oneLine(`No test for ${name} (${source}:${line}): ${reason} ${next}`));
  }

  drafts(changes: DraftChange[]): void {
    for (const { testFile, subject, reason, added, rerecorded, removed } of changes) {
      const kinds = [
        { verb: 'added', sign: '+', names: added },
        { verb: 're-recorded', sign: '~', names: rerecorded },
        { verb: 'removed', sign: '-', names: removed },
      ].filter(({ names }) => names.length > 0);
      const summary = kinds.map(({ verb, names }) => `${verb} ${count(names.length, 'draft')}`).join(', ');
      // A backlog can add thousands, so names appear only where a draft was replaced or removed.
      const isListed = this.isVerbose || rerecorded.length + removed.length > 0;
      const details = isListed
        ? kinds.flatMap(({ sign, names }) => names.map((name) => `  ${sign} ${oneLine(name)}`))
        : [];
      this.say(
        [oneLine(`${testFile} > ${subject}: ${summary || 'reordered the drafts'}, as ${reason}`), ...details].join(
          '\n',
        ),
      );
    }
  }
}

/** Text from the user's code must not drive the terminal. */
function labelled(text: string): string {
  return `[testwright] ${text.replace(/(?!\n)\p{Cc}/gu, '?')}`;
}
