import type { FileFacts } from '../../../shared/facts.ts';
import type { Draft } from '../../../shared/jobs/search.ts';
import type { Looseness } from '../../../shared/print/expressions.ts';
import type { Expr } from '../../../shared/program.ts';
import { printTest } from '../../emit/print-test.ts';
import type { Candidate } from '../../gate/candidate.ts';
import type { Gate } from '../../gate/gate.ts';
import type { FileJob } from '../author.ts';
import type { SearchMode } from './mode.ts';
import { isToldByValues, rowOf } from './render/row.ts';
import { TestBody } from './render/test-body.ts';

/** Plainest first. `escapes` says which of the last call's arguments get a type escape. */
const RETRIES: (Looseness & { escapes?: (position: number) => boolean })[] = [
  { keepsMembers: true },
  { namesTypes: true },
  { isLoose: true },
  { isLoose: true, isUntyped: true },
  { isLoose: true, isUntyped: true, namesTypes: true },
  { escapes: (position) => position === 1 },
  { escapes: (position) => position === 2 },
  { escapes: () => true },
  { isLoose: true, isUntyped: true, escapes: () => true },
];

/**
 * The drafts that pass the gate, as candidates. One that is only ill-typed is tried again with looser types, and then,
 * if it throws or warns, with type escapes. One that fails is tried with all the members of its stubs.
 */
export async function screen(
  drafts: Draft[],
  write: (draft: Draft, looseness?: Looseness) => Candidate,
  gate: Gate,
): Promise<Map<Draft, Candidate>> {
  const candidates = new Map(drafts.map((draft) => [draft, write(draft)]));
  await gate.screen([...candidates.values()]);
  const tried = new Set<string>();
  for (const { escapes, ...looseness } of RETRIES) {
    const loosened: Candidate[] = [];
    for (const [draft, strict] of candidates) {
      const loose =
        gate.rejections.get(strict)?.stage === (looseness.keepsMembers ? 'run' : 'types')
          ? write(escapes ? withEscapes(draft, escapes) : draft, looseness)
          : strict;
      if (tried.add(printTest(strict, 'it')).has(printTest(loose, 'it'))) continue;
      gate.rejections.delete(strict);
      candidates.set(draft, loose);
      loosened.push(loose);
    }
    await gate.screen(loosened);
  }
  return new Map([...candidates].filter(([, candidate]) => !gate.rejections.has(candidate)));
}

function withEscapes(draft: Draft, escapes: (position: number) => boolean): Draft {
  const { program, thrown, usage } = draft;
  const last = program.steps.at(-1)!;
  if (last.expr.kind !== 'call' || !(thrown || usage.logs.has('warn') || usage.logs.has('error'))) return draft;
  const isData = ({ kind }: Expr): boolean => kind === 'literal' || kind === 'array' || kind === 'object';
  const items = last.expr.items.map((item, position): Expr =>
    isData(item) && escapes(position) ? { kind: 'escape', items: [item] } : item,
  );
  return {
    ...draft,
    program: { ...program, steps: program.steps.with(-1, { ...last, expr: { ...last.expr, items } }) },
  };
}

/** `looseness` says how to write a test again that was ill-typed. */
export function candidateOf(
  draft: Draft,
  facts: FileFacts,
  { skeleton, functions = [] }: Pick<FileJob, 'skeleton'> & Partial<Pick<FileJob, 'functions'>>,
  mode: Pick<SearchMode, 'word'>,
  looseness: Looseness = {},
): Candidate {
  const { titles, drive } = facts.subjects[draft.subject]!;
  const body = new TestBody(draft, facts, skeleton, looseness);
  const doc = functions.find(({ name }) => name === titles.join('.'))?.doc;
  const { steps, names, qualifiedName } = mode.word(draft, facts, body, doc);
  return {
    ...steps,
    author: 'search',
    titles,
    name: names[0]!,
    otherNames: names.slice(1),
    qualifiedName,
    claims: draft.kills,
    needsMocks:
      draft.usage.mockTargets.size > 0 ||
      draft.program.steps.some(({ subject }) => subject !== undefined && facts.subjects[subject]!.hasEffects),
    // A table's title has room only for values.
    row:
      draft.isMainPath || drive || !isToldByValues(names[0]!)
        ? undefined
        : rowOf(draft, facts, body, steps, (substitutes) =>
            new TestBody(draft, facts, skeleton, looseness, substitutes).calls(),
          ),
  };
}
