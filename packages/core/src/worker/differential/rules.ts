import { hasNode, type Program } from '../../shared/program.ts';
import type { CatchRule } from '../../shared/reports/catch.ts';
import type { Snapshot } from '../../shared/snapshot.ts';
import { isPermutation, numberOf, textOf, type Difference, type DifferingPart, type Ending } from './differences.ts';

/** Floats that nearly cancel out leave a remainder of about this size, which depends on the order of the sums. */
const ROUNDING = 1e-9;

/** Names the kind of a difference, which decides how confident its catch is. */
export function ruleFor(difference: Difference, program: Program): CatchRule {
  const rule = difference.kind === 'ending' ? ruleForEndings(difference) : ruleForValues(difference, program);
  const hadGuard =
    difference.kind === 'ending' ? difference.before.how === 'threw' : /^(console|error)$/.test(difference.target.on);
  return !hadGuard && hasNode(program, ({ kind }) => kind === 'escape') ? 'ill-typed input' : rule;
}

function ruleForEndings({ before, after }: { before: Ending; after: Ending }): CatchRule {
  if (before.how === 'crashed') return 'fixed crash';
  if (after.how === 'fuel' || after.how === 'hang') return 'never ends';
  if (after.how === 'effect' || after.how === 'stray') return 'new effect';
  if (before.how === 'returned') return 'new throw';
  return after.how === 'returned' ? 'lost throw' : 'changed error';
}

function ruleForValues({ target, before, after, part }: Difference & { kind: 'value' }, program: Program): CatchRule {
  if (target.on === 'identity') return 'changed identity';
  if (target.on === 'error') return 'changed error';
  if (target.on === 'console' && target.method !== 'warn' && target.method !== 'error') return 'logging';
  if (part.isInternal) return 'internal field';
  if (Math.abs(numberOf(part.before) - numberOf(part.after)) < ROUNDING) return 'rounding';
  if (isKeyOrder(holderOf(before, part), holderOf(after, part), program)) return 'key order';
  if (target.on === 'argument') return 'changed argument';
  if (target.on === 'result' || target.on === 'state') return ruleForPart(part);

  const [was, is] = [itemsOf(before), itemsOf(after)];
  if (was.length !== is.length) return was.length === 0 || is.length === 0 ? 'changed call' : 'call count';
  // `list.map(callback)` passes more arguments than a loop does, and a comparator is called as the algorithm sees fit.
  const isExtra = part.path.length === 1 && target.on === 'calls' && startsAlike(part);
  if (isExtra || isPermutation(was, is)) return 'call count';
  return target.on === 'console' ? 'changed call' : was.length === 1 ? 'changed argument' : 'changed call';
}

export function ruleForPart({ before, after }: Pick<DifferingPart, 'before' | 'after'>): CatchRule {
  const [was, is] = [before, after].map((each) => (each.kind === 'primitive' ? each.value : each));
  if (typeof was === 'boolean' && typeof is === 'boolean') return 'flipped boolean';
  if ((is === null || is === undefined || Number.isNaN(is)) && was !== null && was !== undefined) return 'new null';
  const isEmpty = is === '' || ((after.kind === 'array' || after.kind === 'collection') && after.items.length === 0);
  return isEmpty && before.kind === after.kind ? 'emptied collection' : 'changed value';
}

function itemsOf(snapshot: Snapshot | undefined): Snapshot[] {
  return snapshot && 'items' in snapshot ? snapshot.items : [];
}

/** What holds the part that differs. */
export function holderOf(whole: Snapshot, { path }: DifferingPart): Snapshot | undefined {
  return path
    .slice(0, -1)
    .reduce<Snapshot | undefined>(
      (owner, key) => itemsOf(owner)[owner?.kind === 'object' ? owner.keys.indexOf(key as string) : (key as number)],
      whole,
    );
}

/** Both list the keys of an object that went in, in two orders. */
function isKeyOrder(before: Snapshot | undefined, after: Snapshot | undefined, program: Program): boolean {
  const isKey = (item: Snapshot): boolean =>
    hasNode(program, (node) => node.kind === 'object' && node.keys.includes(textOf(item)!));
  return before?.kind === 'array' && before.items.every(isKey) && isPermutation(before.items, itemsOf(after));
}

function startsAlike({ before, after }: DifferingPart): boolean {
  const shared = Math.min(itemsOf(before).length, itemsOf(after).length);
  return shared > 0 && isPermutation(itemsOf(before).slice(0, shared), itemsOf(after).slice(0, shared));
}
