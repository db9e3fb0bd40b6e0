import type { FileFacts } from '../../../../shared/facts.ts';
import type { Draft } from '../../../../shared/jobs/search.ts';
import type { PrintScope } from '../../../../shared/print/expressions.ts';
import { printSnapshot } from '../../../../shared/print/literals.ts';
import { explain } from './circumstances.ts';
import { baseFormOf } from '../../../emit/titles.ts';
import { isSuccess, outcomesOf } from './outcomes.ts';
import { predicateOf, purposeOf } from './purpose.ts';

/** Beyond this, inputs that explain nothing are better read in the test. */
const MAX_PLAIN_LENGTH = 80;
/** An outcome that gives a value or an effect, and not what the function is for. */
const VALUE_ONLY = /^(\S+ )?((returns|yields|creates) (?!the )|calls |leaves |does not )/;

const IGNORED: [RegExp, string][] = [
  [/^when (\S+) starts with (an? [a-z ]+)$/, 'ignores $2 at the start of $1'],
  [/^when (\S+) ends with (an? [a-z ]+)$/, 'ignores $2 at the end of $1'],
  [/^when (\S+) has space around it$/, 'ignores space around $1'],
  [/^when (\S+) is in (\w+) case$/, 'accepts $1 in $2 case'],
];

/** Names for a test, best first: what happens, and then when. `doc` is its subject's doc comment. */
export function namesFor(draft: Draft, facts: FileFacts, scope: PrintScope, doc?: string): string[] {
  const { circumstances, isCause, isComplete } = explain(draft, facts, scope);
  // The typical inputs of a main path explain nothing, unless there is no more to say than its result.
  const hasPurpose = !VALUE_ONLY.test(outcomesOf(draft, facts, scope, doc, { isCause, saysWhen: false })[0]!);
  // Of a predicate, `for a plain object` says more than the fields of one.
  const isPredicate = predicateOf(facts.subjects[draft.subject]!) !== undefined && !isOneValue(draft);
  const isTold = isComplete && !isPredicate && (!hasPurpose || /^(after|on) /.test(circumstances[0] ?? ''));
  const saysWhen = circumstances.length > 0 && (!draft.isMainPath || isCause || isTold);
  const outcomes = outcomesOf(draft, facts, scope, doc, { isCause, saysWhen });
  // A value that is cut short tells two tests apart only as a last resort.
  const ranks = [outcomes.filter((what, at) => at === 0 || !what.includes('...')), outcomes];
  const names = [
    ...(isCause ? ignoringOf(draft, circumstances[0]!) : []),
    ...ranks.flatMap((some) => circumstances.flatMap((when) => some.map((what) => `${what} ${when}`))),
    ...outcomes,
  ];
  // A message is its own explanation.
  const isBare = /^returns (true|false|null|undefined)$/.test(outcomes[0]!);
  const isWordy =
    draft.thrown || outcomes[0]!.startsWith('logs "')
      ? !isCause && outcomes[0]!.endsWith('"') && (!isComplete || names[0]!.length > MAX_PLAIN_LENGTH)
      : draft.isMainPath && !draft.condition && !isBare && (!saysWhen || names[0]!.length > MAX_PLAIN_LENGTH);
  return [...new Set(isWordy ? [outcomes[0]!, ...names] : names)].map((name) =>
    name
      .replace(/ when (\w+) has not been called (after calling .*)$/, ' $2 but not $1')
      .replace(/ when (\w+) has not been called$/, ' before $1 is called')
      .replace(/\bthe (\w+) when \1 is (?=['[\d])(?!.* and )/, 'the $1 ')
      .replace(/\bthe (\w+) when \1 /, 'the $1 when it ')
      .replace(/\\\\|\\?'/g, (match, at: number, text: string) => {
        const isApostrophe = /^\p{L}'\p{L}/u.test(text.slice(at - 1, at + 2));
        return match === '\\\\' ? '\\' : isApostrophe ? match : '"';
      }),
  );
}

/** `name` with its function's purpose worked in, such as `refuses to delete the note when no note is found`. */
export function qualified(name: string, draft: Draft, facts: FileFacts): string | undefined {
  const purpose = purposeOf(facts.subjects[draft.subject]!, facts, 'returns');
  if (!purpose || purpose.startsWith('returns') || draft.program.steps.at(-1)!.subject !== draft.subject)
    return undefined;
  const action = purpose.replace(/^\S+/, baseFormOf);
  const [, failure, when] = /^(passes on|throws|rejects)[^"]*?( when .*)$/.exec(name) ?? [];
  if (failure) return `${failure === 'passes on' ? 'fails' : 'refuses'} to ${action}${when}`;
  return /^(returns|calls|leaves) /.test(name) ? `${purpose} and ${name}` : undefined;
}

/** Such as `ignores a slash at the end of path`, for a change to a text that leaves the outcome as on the main path. */
function ignoringOf({ assertions, contrasts, mainResult }: Draft, when: string): string[] {
  const [only, ...others] = assertions;
  const isSame =
    only && mainResult && isSuccess(mainResult) && printSnapshot(only.snapshot) === printSnapshot(mainResult);
  if (!isSame || others.length > 0 || contrasts?.length !== 1) return [];
  const found = IGNORED.find(([pattern]) => pattern.test(when));
  return found ? [when.replace(...found)] : [];
}

function isOneValue({ program }: Draft): boolean {
  const [, input] = program.steps.at(-1)!.expr.items;
  return input?.kind === 'literal';
}
