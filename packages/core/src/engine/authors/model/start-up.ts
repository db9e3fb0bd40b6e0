import { FileProblem } from '../../../shared/file-problem.ts';
import { estimateTokens } from '../../../shared/model/estimate-tokens.ts';
import { printSetUp } from '../../../shared/print/fixtures.ts';
import type { FileEntry } from '../../model/ledger.ts';
import type { Toolchain } from '../../toolchain.ts';
import type { FileJob } from '../author.ts';
import { fenced } from '../brief/brief.ts';
import { CodeGraph } from '../brief/code-graph.ts';
import { excerptOf, type Detail } from '../brief/excerpts.ts';
import { scrubberFor } from '../brief/scrub.ts';
import { codeIn } from '../written/extract.ts';
import { isOwnCode, TestScope } from '../written/scope.ts';
import { startUpIn } from '../written/start-up.ts';
import type { Asker } from './asker.ts';
import { messagesOf } from './prompt.ts';

const TASK = `A module throws when a unit test imports it. Below is what runs while it loads. Reply with one code block of the vi.stubEnv('NAME', 'value') and vi.stubGlobal('name', value) calls that would let it load, with made-up values and no imports. If none would, reply "NONE".`;
const MOST_TOKENS = 2000;
/** No variable or global makes up for these. */
const BEYOND_STUBS =
  /cannot find|failed to (load|resolve)|could not resolve|without end|did not finish|addon|extension|syntax/i;

export function mayMend(error: unknown): error is FileProblem {
  return error instanceof FileProblem && error.problem.code === 'IMPORT_FAILED' && !BEYOND_STUBS.test(error.message);
}

/** Asks once what a source needs in order to load, and has its test file set that. Says whether there is anything. */
export async function mendStartUp(
  problem: FileProblem,
  toolchain: Toolchain,
  job: FileJob,
  asker: Asker,
  entry: FileEntry,
): Promise<boolean> {
  const scope = new TestScope(toolchain, job);
  const graph = new CodeGraph(scope);
  // The compiler lists a file after those that it imports.
  const excerpts = scope.program
    .getSourceFiles()
    .filter(isOwnCode)
    .toReversed()
    .flatMap((file) => {
      const readers = file.statements.filter(
        (each) =>
          graph.mayShow(each) && /\b(process\.env|import\.meta\.env|globalThis|window|self)\b/.test(each.getText()),
      );
      const shown = file === scope.file ? file.statements.filter((each) => graph.mayShow(each)) : readers;
      const details = new Map(
        shown.map((each): [typeof each, Detail] => [each, readers.includes(each) ? 'whole' : 'signature']),
      );
      for (const used of readers.flatMap((each) => graph.usesOf(each)))
        if (used.parent === file) details.set(used as never, 'whole');
      return shown.length > 0 ? `// ${toolchain.project.nameOf(file.fileName)}\n${excerptOf(file, details)}` : [];
    });
  const prompter = (budget: number): ReturnType<typeof messagesOf> | undefined => {
    for (let count = excerpts.length; count > 0; count--) {
      const messages = messagesOf(
        TASK,
        `${fenced(excerpts.slice(0, count).join('\n\n'))}\n${problem.message}`,
        scrubberFor(toolchain),
      );
      if (estimateTokens(messages) <= (count > 1 ? Math.min(budget, MOST_TOKENS) : budget)) return messages;
    }
    return undefined;
  };
  const answer = await asker.ask('its start-up', prompter, 0, entry, job.signal);
  if ('reason' in answer) return false;
  const code = codeIn(answer.text);
  job.skeleton.beforeImports = startUpIn(
    job.skeleton.testFile,
    code.includes('vi.hoisted(') ? code : `vi.hoisted(() => {\n${code}\n});`,
  ).filter((fixture) => !toolchain.secrets.findIn(printSetUp(fixture).join('\n')));
  return job.skeleton.beforeImports.length > 0;
}
