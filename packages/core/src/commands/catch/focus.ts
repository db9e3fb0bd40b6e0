import { ts } from 'ts-morph';
import { vocabularyOf } from '../../engine/analysis/vocabulary.ts';
import { patternOf } from '../../engine/mutation/instrument/operators/regex.ts';
import { survey } from '../../engine/mutation/instrument/survey.ts';
import type { Vocabulary } from '../../shared/facts.ts';
import type { ChangeFocus, DifferentialInput } from '../../shared/jobs/differential.ts';
import type { ModulePlan } from '../../shared/mutation-plan.ts';
import { lineOf, walk } from '../../shared/syntax/nodes.ts';
import { spread } from './callers.ts';
import type { SourceChange, Version } from './edit.ts';
import { isFunctionUnit, mentions, type Unit } from './units.ts';

export type Guidance = Pick<DifferentialInput, 'before' | 'after' | 'successors' | 'watched' | 'patterns'>;

/** Steers a search at an edit. `plan` is that of the new version. */
export function guidanceFor(edit: SourceChange, plan: ModulePlan): Guidance {
  const former = survey(edit.before.file).plan;
  const successors = former.functions.map(({ start }) => {
    const name = edit.before.units.find(({ node, ...unit }) => unit.name && node.getStart() === start)?.name;
    return functionAt(plan, name === undefined ? undefined : edit.after.units.find((unit) => unit.name === name));
  });
  const [old, now] = [patternsIn(edit.before), patternsIn(edit.after)];
  const comparable = edit.functions.filter(({ before, after }) => before && after);
  return {
    before: aimAt(
      edit.before,
      former,
      edit.functions.flatMap(({ before }) => before ?? []),
    ),
    after: aimAt(
      edit.after,
      plan,
      edit.functions.flatMap(({ after }) => after ?? []),
    ),
    successors,
    watched: comparable.map(({ after }) => functionAt(plan, after)).filter((fn) => fn >= 0),
    patterns: old.flatMap(({ source, flags }, index) =>
      now[index] && now[index].source !== source ? [{ source, variant: now[index].source, flags }] : [],
    ),
  };
}

/** Steers a search at the functions that use a change which cannot be traced itself. */
export function guidanceThrough(functions: Unit[], plan: ModulePlan): Guidance {
  const aim = { plan, near: [], around: mutantsIn(plan, functions) };
  const watched = functions.map((unit) => functionAt(plan, unit)).filter((fn) => fn >= 0);
  return { before: aim, after: aim, successors: plan.functions.map(({ id }) => id), watched, patterns: [] };
}

export function functionAt({ functions }: ModulePlan, unit: Unit | undefined): number {
  return unit ? functions.findIndex(({ start, end }) => start === unit.node.getStart() && end === unit.node.end) : -1;
}

/** Adds the words of both versions, so that a boundary which the change moved is tried where it was, too. */
export function withWordsOf(vocabulary: Vocabulary, { before, after }: SourceChange): Vocabulary {
  const others = [before, after].map(({ file }) => vocabularyOf(file, [], [file]));
  const merged = <Key extends 'numbers' | 'strings' | 'keys' | 'patterns' | 'env'>(key: Key): Vocabulary[Key] =>
    [...new Set([vocabulary, ...others].flatMap((each): unknown[] => each[key]))] as Vocabulary[Key];
  return {
    ...vocabulary,
    numbers: merged('numbers'),
    strings: merged('strings'),
    keys: merged('keys'),
    patterns: merged('patterns'),
    env: merged('env'),
    hasTypeGuards: vocabulary.hasTypeGuards || others.some(({ hasTypeGuards }) => hasTypeGuards),
  };
}

function aimAt({ file, units, lines, changed }: Version, plan: ModulePlan, functions: Unit[]): ChangeFocus {
  const statements = changed.filter((unit) => !isFunctionUnit(unit));
  const constants = spread(
    units.filter((unit) => !isFunctionUnit(unit)),
    statements.flatMap(({ names }) => names),
  ).names;
  const users = units.filter((unit) => isFunctionUnit(unit) && mentions(unit, constants));
  const around = mutantsIn(plan, [...functions, ...statements, ...users]);
  const touches = (id: number): boolean => {
    const { start, end } = plan.mutants[id]!;
    const [first, last] = [lineOf(file, start), lineOf(file, end)];
    return [...lines].some((line) => first <= line && line <= last);
  };
  return { plan, near: mutantsIn(plan, [...functions, ...statements]).filter(touches), around };
}

function mutantsIn({ mutants }: ModulePlan, units: Unit[]): number[] {
  return mutants
    .filter(({ start, end }) => units.some(({ node }) => node.pos <= start && end <= node.end))
    .map(({ id }) => id);
}

function patternsIn({ file, lines }: Version): Vocabulary['patterns'] {
  const patterns: Vocabulary['patterns'] = [];
  walk(file, (node) => {
    const pattern = ts.isSourceFile(node) ? undefined : patternOf(node);
    if (pattern && lines.has(lineOf(file, node.getStart()))) patterns.push(pattern);
  });
  return patterns;
}
