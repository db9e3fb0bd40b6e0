import type { FileFacts } from '../analyse/facts.ts';
import type { Job } from '../gate/author.ts';
import type { Candidate } from '../gate/candidate.ts';
import type { Gate } from '../gate/gate.ts';
import type { Expr } from './program.ts';
import type { Draft } from './refine/refine.ts';
import { printString } from './render/literals.ts';
import { leadOf } from './render/names.ts';
import { rowOf } from './render/row.ts';
import { TestBody } from './render/test-body.ts';
import type { Manner } from './author.ts';

/**
 * The drafts that pass the gate, as candidates. One that is only ill-typed is tried again with looser types, and then,
 * if it sets off a guard, with type escapes.
 */
export async function screen(
  drafts: Draft[],
  write: (draft: Draft, looseName?: string) => Candidate,
  gate: Gate,
): Promise<Map<Draft, Candidate>> {
  const candidates = new Map(drafts.map((draft) => [draft, write(draft)]));
  await gate.screen([...candidates.values()]);
  for (const loosen of [(draft: Draft) => draft, withEscapes]) {
    const loosened: Candidate[] = [];
    for (const [draft, strict] of candidates) {
      const loose = gate.rejections.get(strict)?.stage === 'types' ? write(loosen(draft), strict.name) : strict;
      if (loose.code === strict.code) continue;
      gate.rejections.delete(strict);
      candidates.set(draft, loose);
      loosened.push(loose);
    }
    await gate.screen(loosened);
  }
  return new Map([...candidates].filter(([, candidate]) => !gate.rejections.has(candidate)));
}

function withEscapes(draft: Draft): Draft {
  const { program, thrown, usage } = draft;
  const last = program.steps.at(-1)!;
  if (last.expr.kind !== 'call' || !(thrown || usage.logs.has('warn') || usage.logs.has('error'))) return draft;
  const isData = ({ kind }: Expr): boolean => kind === 'literal' || kind === 'array' || kind === 'object';
  const items = last.expr.items.map((item): Expr => (isData(item) ? { kind: 'escape', items: [item] } : item));
  return {
    ...draft,
    program: { ...program, steps: program.steps.with(-1, { ...last, expr: { ...last.expr, items } }) },
  };
}

/** `naming` is the names taken so far, or the name of a test that is written again with looser types. */
export function candidateOf(
  draft: Draft,
  facts: FileFacts,
  { skeleton }: Job,
  naming: Set<string> | string,
  manner: Manner,
): Candidate {
  const { titles } = facts.subjects[draft.subject]!;
  const body = new TestBody(draft, facts, skeleton, typeof naming === 'string');
  const { paragraphs, names, isAsync: awaits } = manner.word(draft, facts, body);
  const text = textOf(paragraphs);
  const name = typeof naming === 'string' ? naming : claimName(names, titles, naming);
  const isAsync = awaits || draft.needsFreshModules;
  return {
    author: 'search',
    titles,
    name,
    code: `${skeleton.testFunction}(${printString(name)}, ${isAsync ? 'async ' : ''}() => {\n${text}\n});`,
    claims: draft.kills,
    needsMocks:
      draft.usage.edges.size > 0 ||
      draft.program.steps.some(({ subject }) => subject !== undefined && facts.subjects[subject]!.hasEffects),
    row:
      name.includes(' when ') || facts.subjects[draft.subject]!.drive
        ? undefined
        : rowOf(draft, facts, body.scope, leadOf(draft, body.scope), (holes) =>
            textOf(new TestBody(draft, facts, skeleton, typeof naming === 'string', holes).write()),
          ),
  };
}

function textOf(paragraphs: string[][]): string {
  return paragraphs.map((lines) => lines.join('\n')).join('\n\n');
}

function claimName(options: string[], titles: string[], taken: Set<string>): string {
  const keyOf = (name: string): string => [...titles, name].join('\0');
  let name = options.find((option) => !taken.has(keyOf(option)));
  for (let count = 2; name === undefined || taken.has(keyOf(name)); count++) name = `${options[0]} (case ${count})`;
  taken.add(keyOf(name));
  return name;
}
