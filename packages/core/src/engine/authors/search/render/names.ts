import type { FileFacts } from '../../../../shared/facts.ts';
import type { Draft } from '../../../../shared/jobs/search.ts';
import type { PrintScope } from '../../../../shared/print/expressions.ts';
import { explain } from './circumstances.ts';
import { outcomesOf } from './outcomes.ts';

/** Beyond this, inputs that explain nothing are better read in the test. */
const MAX_PLAIN_LENGTH = 80;
/** An outcome that gives a value or an effect, and not what the function is for. */
const VALUE_ONLY = /^(\S+ )?((returns|yields|creates) (?!the )|calls |leaves |does not )/;

/** Names for a test, best first: what happens, and then when. `doc` is its subject's doc comment. */
export function namesFor(draft: Draft, facts: FileFacts, scope: PrintScope, doc?: string): string[] {
  const { circumstances, isCause, isComplete } = explain(draft, facts, scope);
  // The typical inputs of a main path explain nothing, unless there is no more to say than its result.
  const hasPurpose = !VALUE_ONLY.test(outcomesOf(draft, facts, scope, doc, { isCause, saysWhen: false })[0]!);
  const isTold = isComplete && (!hasPurpose || circumstances[0]?.startsWith('after ') === true);
  const saysWhen = circumstances.length > 0 && (!draft.isMainPath || isCause || isTold);
  const outcomes = outcomesOf(draft, facts, scope, doc, { isCause, saysWhen });
  const names = [...circumstances.flatMap((when) => outcomes.map((what) => `${what} ${when}`)), ...outcomes];
  // A message is its own explanation.
  const isBare = /^returns (true|false|null|undefined)$/.test(outcomes[0]!);
  const isWordy =
    draft.thrown || outcomes[0]!.startsWith('logs "')
      ? !isCause && outcomes[0]!.endsWith('"') && (!isComplete || names[0]!.length > MAX_PLAIN_LENGTH)
      : draft.isMainPath && !draft.condition && !isBare && (!saysWhen || names[0]!.length > MAX_PLAIN_LENGTH);
  return [...new Set(isWordy ? [outcomes[0]!, ...names] : names)].map((name) =>
    name
      .replace(/\bthe (\w+) when \1 is (?=['[\d])(?!.* and )/, 'the $1 ')
      .replace(/\bthe (\w+) when \1 /, 'the $1 when it ')
      .replace(/\\\\|\\?'/g, (match, at: number, text: string) => {
        const isApostrophe = /^\p{L}'\p{L}/u.test(text.slice(at - 1, at + 2));
        return match === '\\\\' ? '\\' : isApostrophe ? match : '"';
      }),
  );
}
