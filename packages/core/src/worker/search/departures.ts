import type { FileFacts } from '../../shared/facts.ts';
import type { Contrast } from '../../shared/jobs/search.ts';
import {
  copyOf,
  isClosed,
  isSameExpr,
  replaced,
  someNode,
  withoutItem,
  type Expr,
  type ExprOf,
  type Place,
  type Program,
  type Step,
} from '../../shared/program.ts';

/** A contrast, with the way to take it back. */
export interface Departure extends Contrast {
  /** Where `own` stands. */
  place?: Place;
  /** The program with the main path's value here, if that is sure to be well typed. */
  undone?: () => Program;
}

type Kind = Contrast['kind'];

/** The ways in which `program` differs from `main`, those of its last call first. */
export function departuresOf(main: Program, program: Program, facts: FileFacts): Departure[] {
  const found: Departure[] = [];

  function differs(place: Place, usual: Expr, kind: Kind, path: string[]): void {
    const fits = isClosed(usual) && usual.slot?.shape === place.node.slot?.shape;
    const undone = fits ? () => replaced(program, place, copyOf(usual)) : undefined;
    found.push({ kind, path, main: usual, own: place.node, place, undone });
  }

  function visit(place: Place, usual: Expr, kind: Kind, path: string[]): void {
    const { node } = place;
    if (isAlike(node, usual) || (node.kind === 'function' && node.isUnused)) return;
    if (
      node.kind === 'object' &&
      usual.kind === 'object' &&
      ((node.shape ?? usual.shape) === (usual.shape ?? node.shape) || node.keys.join() === usual.keys.join())
    )
      return visitFields(place, node, usual, kind === 'reply' ? kind : 'field', path);
    if ((node.kind === 'call' || node.kind === 'new') && hasSameCallee(node, usual))
      // A built-in such as a date reads as one value.
      return node.parameters ? visitArguments(place, usual, kind, path) : differs(place, usual, kind, path);
    const hasSameParts = isSameHead(node, usual) && node.items.length === usual.items.length;
    if (node.kind === 'function' && !(hasSameParts && node.items.every((item) => isClosed(item))))
      return differs(place, usual, 'reply', path);
    if (!hasSameParts || (node.kind === 'array' && node.items.every(({ items }) => items.length === 0)))
      return differs(place, usual, kind, path);
    for (const [index, item] of usual.items.entries())
      visit(childOf(place, index), item, node.kind === 'function' ? 'reply' : kind, path);
  }

  function visitFields(
    place: Place,
    node: ExprOf<'object'>,
    usual: ExprOf<'object'>,
    kind: Kind,
    path: string[],
  ): void {
    for (const [index, key] of node.keys.entries()) {
      const [child, counterpart] = [childOf(place, index), usual.items[usual.keys.indexOf(key)]];
      const undone = child.node.slot?.isOptional ? () => replaced(program, place, withoutItem(node, index)) : undefined;
      if (counterpart) visit(child, counterpart, kind, [...path, key]);
      else found.push({ kind, path: [...path, key], own: child.node, place: child, undone });
    }
    for (const [index, key] of usual.keys.entries()) {
      const value = usual.items[index]!;
      if (node.keys.includes(key) || isMockMember(place, value)) continue;
      const whole = {
        ...node,
        keys: node.keys.toSpliced(index, 0, key),
        items: node.items.toSpliced(index, 0, copyOf(value)),
      };
      const undone = isClosed(value) ? () => replaced(program, place, whole) : undefined;
      found.push({ kind, path: [...path, key], main: value, undone });
    }
  }

  function visitArguments(place: Place, usual: Expr, kind: Kind, path: string[]): void {
    const { node } = place;
    const isOverload = node.items.some(
      ({ slot }, index) => slot && usual.items[index]?.slot && slot.shape !== usual.items[index].slot.shape,
    );
    for (let index = 1; index < Math.max(node.items.length, usual.items.length); index++) {
      const [own, counterpart] = [node.items[index], usual.items[index]];
      const name = (own ?? counterpart)!.slot?.name ?? `argument ${index}`;
      const isScenario = !place.parent && facts.subjects[program.steps[place.index]!.subject ?? -1]?.drive;
      const inner = isScenario ? path : [...path, name];
      if (own && counterpart) visit(childOf(place, index), counterpart, kind, inner);
      else if (own) found.push({ kind, path: inner, own, place: childOf(place, index) });
      else {
        const isNext = index === node.items.length && !isOverload && isClosed(counterpart!);
        const whole = { ...node, items: [...node.items, copyOf(counterpart!)] };
        found.push({
          kind,
          path: inner,
          main: counterpart,
          undone: isNext ? () => replaced(program, place, whole) : undefined,
        });
      }
    }
  }

  const counterparts = alignedSteps(main.steps, program.steps);
  for (const [index, step] of [...program.steps.entries()].reverse()) {
    const [place, usual] = [{ node: step.expr, index }, counterparts.get(step)?.expr];
    if (!usual) found.push({ kind: 'call', path: [calleeNameOf(step.expr)], own: step.expr, place });
    else if (step.expr.kind === 'call' || step.expr.kind === 'new') visitArguments(place, usual, 'argument', []);
    else visit(place, usual, 'argument', [calleeNameOf(step.expr)]);
  }
  const matched = new Set(counterparts.values());
  // The main path's last call only shows an outcome, so its absence explains nothing.
  for (const step of main.steps.filter((each) => !matched.has(each)))
    found.push({ kind: 'call', path: step === main.steps.at(-1) ? [] : [calleeNameOf(step.expr)], main: step.expr });

  Object.entries(program.stubs ?? {}).forEach(([key, node], position) => {
    const [place, usual] = [{ node, index: program.steps.length + position }, main.stubs?.[Number(key)]];
    const path = [facts.mockTargets[Number(key)]!.name];
    if (usual) visit(place, usual, 'reply', path);
    else if (node.kind === 'function' && node.throws) found.push({ kind: 'reply', path, own: node, place });
  });
  for (const [name, value] of Object.entries(program.env ?? {}))
    if (!main.env || !(name in main.env) || main.env[name] !== value)
      found.push({ kind: 'setting', path: [name], own: { kind: 'literal', value, items: [] } });
  return found;
}

/** A function of a partial mock, which a test holds only if it makes the code call it. */
export function isMockMember({ parent }: Place, member: Expr): boolean {
  const isPartial = parent?.node.kind === 'partial' || parent?.parent?.node.kind === 'partial';
  return isPartial && someNode(member, ({ kind }) => kind === 'function');
}

/** Each step's counterpart in the main path: for the last step first, then for those that have an equal. */
function alignedSteps(usual: Step[], own: Step[]): Map<Step, Step> {
  const counterparts = new Map<Step, Step>();
  const open = new Set(usual.toReversed());
  const pair = (steps: Step[], isMatch: (a: Expr, b: Expr) => boolean): void => {
    for (const step of steps) {
      const other = counterparts.has(step) ? undefined : [...open].find(({ expr }) => isMatch(step.expr, expr));
      if (other && open.delete(other)) counterparts.set(step, other);
    }
  };
  pair(own.slice(-1), hasSameCallee);
  pair(own, isAlike);
  pair(own, hasSameCallee);
  return counterparts;
}

function childOf(parent: Place, index: number): Place {
  return { node: parent.node.items[index]!, parent, index };
}

/** The same code, whichever steps its variables stand for. */
function isAlike(a: Expr, b: Expr): boolean {
  return (
    isSameHead(a, b) && a.items.length === b.items.length && a.items.every((item, at) => isAlike(item, b.items[at]!))
  );
}

function isSameHead(a: Expr, b: Expr): boolean {
  if (a.kind !== b.kind) return false;
  if (a.kind === 'variable') return true;
  const details = ['throws', 'isAsync', 'operator', 'source', 'print'];
  return (
    details.every((key) => (Reflect.get(a, key) || false) === (Reflect.get(b, key) || false)) &&
    isSameExpr({ ...a, items: [] }, { ...b, items: [] })
  );
}

function hasSameCallee(a: Expr, b: Expr): boolean {
  return isSameHead(a, b) && (a.kind === 'wait' || a.items.length === 0 || isAlike(a.items[0]!, b.items[0]!));
}

function calleeNameOf(expr: Expr): string {
  if (expr.kind === 'import') return expr.of.local;
  if (expr.kind === 'get' || expr.kind === 'set') return expr.key;
  return expr.kind === 'call' || expr.kind === 'new'
    ? calleeNameOf(expr.items[0]!)
    : expr.kind === 'wait'
      ? 'wait'
      : 'call';
}
