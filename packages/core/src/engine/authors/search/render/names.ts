import type { FileFacts } from '../../../../shared/facts.ts';
import type { Draft } from '../../../../shared/jobs/search.ts';
import type { PrintScope } from '../../../../shared/print/expressions.ts';
import { circumstancesOf, plainInputsOf } from './circumstances.ts';
import { outcomesOf } from './outcomes.ts';

/** Beyond this, the inputs of a main path are better read in the test. */
const MAX_MAIN_LENGTH = 76;
const MAX_MAIN_INPUTS = 2;

/** Names for a test, best first: what happens, and then when. `doc` is its subject's doc comment. */
export function namesFor(draft: Draft, facts: FileFacts, scope: PrintScope, doc?: string): string[] {
  const outcomes = outcomesOf(draft, facts, scope, doc);
  const circumstances = circumstancesOf(draft, facts, scope);
  const withEach = (some: string[]): string[] => some.flatMap((when) => outcomes.map((what) => `${what} ${when}`));
  const names = [...withEach(circumstances), ...outcomes];
  // The typical inputs of a main path explain nothing, unless they are all that there is.
  const isIdle =
    draft.isMainPath &&
    !/^returns (true|false|null|undefined)$/.test(outcomes[0]!) &&
    !circumstances[0]?.startsWith('after ') &&
    plainInputsOf(draft, facts, scope).length > MAX_MAIN_INPUTS;
  const isWordy =
    !draft.condition &&
    (isIdle || ((draft.isMainPath || outcomes[0]!.endsWith('"')) && names[0]!.length > MAX_MAIN_LENGTH));
  return [...new Set(isWordy ? [outcomes[0]!, ...names] : names)].map((name) =>
    name.replace(/\\\\|\\?'/g, (match, at: number) => {
      const isApostrophe = /^\p{L}'\p{L}/u.test(name.slice(at - 1, at + 2));
      return match === '\\\\' ? '\\' : isApostrophe ? match : '"';
    }),
  );
}
