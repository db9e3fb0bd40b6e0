// Chooses the code that an author needs to see, within a number of tokens.
import { ts } from 'ts-morph';
import type { FileFacts } from '../../../shared/facts.ts';
import { estimateTokens } from '../../../shared/model/estimate-tokens.ts';
import { exportsOf } from '../../analysis/exports.ts';
import { importsIn, type TestScope } from '../written/scope.ts';
import { isType, type CodeGraph } from './code-graph.ts';
import { isPublicMember, textOf, type Detail } from './excerpts.ts';
import { holderAt, holderOf, holdersIn } from './holders.ts';
import { aimsOf, type ModelTarget } from './targets.ts';

const DEPTH = 3;
/** No one declaration may take more of the room than this. */
const LARGEST_SHARE = 0.4;
/** Of the room, what the members through which to observe a subject may take before all else. */
const MEMBERS_SHARE = 0.2;
/** Past the first step from the mutants, a longer declaration of another file is rarely worth its tokens. */
const LONGEST_FAR = 100;
const MOST_PRODUCERS = 2;

/**
 * The code with the mutants and the way to it, which is always shown. Then, while there is room: how to construct the
 * subject and its inputs, what it calls, the members through which to observe it, and what those use in turn.
 */
export function selectCode(
  targets: ModelTarget[],
  facts: FileFacts,
  scope: TestScope,
  graph: CodeGraph,
  room: number,
): Map<ts.Node, Detail> {
  const details = new Map<ts.Node, Detail>();
  for (const target of targets) {
    const holders = new Set(target.aims.map((aim) => holderAt(scope.file, aim)));
    for (const holder of holders)
      for (const link of graph.chainFrom(holder, (each) => each === target.holder) ?? [])
        details.set(link, details.get(link) ?? 'whole');
    details.set(target.holder, details.get(target.holder) ?? 'whole');
    for (const holder of holders.size > 0 ? holders : [target.holder]) details.set(holder, 'focus');
  }

  let left = room;
  const offer = (holder: ts.Node, wanted: Detail[], most = room * LARGEST_SHARE): boolean => {
    if (details.has(holder) || !graph.mayShow(holder)) return false;
    for (const detail of wanted) {
      const cost = estimateTokens(textOf(holder, detail));
      if (cost > Math.min(left, most)) continue;
      left -= cost;
      details.set(holder, detail);
      return true;
    }
    return false;
  };
  const core = [...details.keys()];
  const mutated = new Set(aimsOf(targets).map((aim) => holderAt(scope.file, aim)));
  const owners = [...new Set(core.flatMap((holder) => holderOf(holder.parent ?? holder) ?? []))];
  const usesOf = (holders: ts.Node[]): ts.Node[] =>
    holders.flatMap((holder) =>
      details.get(holder) === 'signature' && !isType(holder)
        ? []
        : [...graph.usesOf(holder), ...constructorsOf(holder)],
    );

  const bases = owners.filter(ts.isClassLike).flatMap((owner) => graph.usesOf(owner).filter(ts.isClassLike));
  const members = [...owners, ...bases].flatMap(holdersIn).filter(isPublicMember);
  for (const member of members) offer(member, ['signature'], left - room * (1 - MEMBERS_SHARE));

  let level = [
    ...owners,
    ...owners.flatMap(constructorsOf),
    ...usesOf([...mutated]),
    ...producersFor(targets, facts, scope),
    ...usesOf(core),
  ];
  for (let depth = 1; depth <= DEPTH; depth++) {
    const shown: ts.Node[] = [];
    for (const holder of level) {
      // Far from the mutants, what a function does matters less than what it takes.
      const isNear = depth === 1 || holder.getSourceFile() === scope.file;
      if (!(isNear ? offer(holder, ['whole', 'signature']) : offer(holder, ['signature'], LONGEST_FAR))) continue;
      shown.push(holder, ...constructorsOf(holder).filter((each) => offer(each, ['whole', 'signature'])));
    }
    if (depth === 1) for (const member of members) offer(member, ['signature']);
    level = usesOf(shown);
  }
  return details;
}

function constructorsOf(holder: ts.Node): ts.Node[] {
  return holdersIn(holder).filter((member) => ts.isConstructorDeclaration(member));
}

/** The exports that make the objects on which the targets are called, and those that they take. */
function producersFor(targets: ModelTarget[], { shapes }: FileFacts, { program }: TestScope): ts.Node[] {
  const inputs = targets.flatMap(({ subject }) => [
    ...(subject?.receiver === undefined ? [] : [subject.receiver]),
    ...(subject?.signatures[0]?.parameters.map(({ shape }) => shape) ?? []),
  ]);
  return [...new Set(inputs)]
    .flatMap((id) => {
      const shape = shapes[id];
      return shape?.kind === 'object' ? shape.producers.slice(0, MOST_PRODUCERS) : [];
    })
    .flatMap(({ callee }) => importsIn(callee))
    .flatMap(({ from, name }) => {
      const file = program.getSourceFile(from);
      const exported = file && exportsOf(program.getTypeChecker(), file).find(({ of }) => of.name === name);
      return (exported && holderOf(exported.declaration)) ?? [];
    });
}
