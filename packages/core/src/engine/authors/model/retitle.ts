import { estimateTokens } from '../../../shared/model/estimate-tokens.ts';
import { printSteps } from '../../emit/print-test.ts';
import type { Candidate } from '../../gate/candidate.ts';
import type { FileEntry } from '../../model/ledger.ts';
import type { Asker } from './asker.ts';
import { messagesOf, namingRule, type PromptWording } from './prompt.ts';

const TASK =
  'You name unit tests. Say only what a test shows, in the words of its domain. Reply with one line, "number: name", for each test whose name you can improve.';
const LONGEST_BODY = 320;
const LONGEST_NAME = 120;

export interface RetitleParts {
  wording: PromptWording;
  asker: Asker;
  entry: FileEntry;
  scrub(text: string): string;
  signal: AbortSignal;
}

/** Renames tests in place, in one request. Their code is not the model's to change. */
export async function retitle(
  tests: Candidate[],
  { wording, asker, entry, scrub, signal }: RetitleParts,
): Promise<void> {
  if (tests.length === 0) return;
  const lines = tests.map((test, index) => {
    const body = printSteps(test).replace(/\s+/g, ' ');
    const shown =
      body.length > LONGEST_BODY ? `${body.slice(0, LONGEST_BODY / 2)}…${body.slice(-LONGEST_BODY / 2)}` : body;
    const head = tests[index - 1]?.titles.join() === test.titles.join() ? '' : `# ${test.titles.join('.')}\n`;
    return `${head}${index + 1}: ${test.name}\n  ${shown}`;
  });
  const prompter = (budget: number): ReturnType<typeof messagesOf> | undefined => {
    for (let count = lines.length; count > 0; count = Math.floor(count * 0.8)) {
      const messages = messagesOf(`${TASK}\n${namingRule(wording)}`, lines.slice(0, count).join('\n'), scrub);
      if (estimateTokens(messages) <= budget) return messages;
    }
    return undefined;
  };
  const answer = await asker.ask("search's titles", prompter, 0, entry, signal);
  if ('reason' in answer) return;
  // The last line of a reply that was cut off may be half a name.
  const text = scrub(answer.isCutOff ? answer.text.replace(/[^\n]*$/, '') : answer.text);
  for (const [, number, given] of text.matchAll(/^\W{0,3}(\d+)[:.)]\s+(.+)$/gm)) {
    const [test, name] = [tests[Number(number) - 1], given!.trim().replace(/^(["'`])(.*)\1$/, '$2')];
    if (!test || name === test.name || name.length > LONGEST_NAME || /\p{C}/u.test(name)) continue;
    // A table's title is made from its columns, and would drop the new name.
    Object.assign(test, { name, row: undefined });
    entry.retitled++;
  }
}
