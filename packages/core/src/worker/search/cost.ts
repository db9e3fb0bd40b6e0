import { ANY, GENERIC } from '../../shared/facts.ts';
import { hasNode, placesOf, rootsOf, type Expr, type Program, type Step } from '../../shared/program.ts';
import { significantDigitsOf, textCost } from './text-cost.ts';
import { REFINE } from './tuning.ts';

/** How hard a program is to read. Every choice between two programs prefers the lower cost. */
export function costOf(program: Program): number {
  const surroundings = Object.keys(program.env ?? {}).length + (program.random === undefined ? 0 : 0.5);
  return (
    rootsOf(program).reduce((sum, root) => sum + REFINE.stepCost + exprCost(root), surroundings) +
    program.steps.filter((step) => step.isDetached || isChained(step, program)).length +
    (mixesGenerics(program) ? 3 : 0)
  );
}

/** A method's result that later steps go on with, which takes one more variable to follow. */
export function isChained({ id, expr }: Step, program: Program): boolean {
  const isOnVariable = expr.kind === 'call' && expr.items[0]!.items[0]?.kind === 'variable';
  return isOnVariable && hasNode(program, (node) => node.kind === 'variable' && node.step === id);
}

/** From an empty list or record TypeScript may infer a type that nothing fits. */
export function countEmpties(program: Program): number {
  return placesOf(program).filter(
    ({ node }) => (node.kind === 'array' || node.kind === 'object') && node.items.length === 0,
  ).length;
}

/** It gives type parameters values of several kinds, which is as a rule a type error. */
export function mixesGenerics(program: Program): boolean {
  let first: string | undefined;
  return hasNode(program, (node) => {
    if (node.slot?.shape !== GENERIC || node.kind === 'parameter' || node.kind === 'operator') return false;
    const kind = node.kind === 'literal' ? typeof node.value : node.kind;
    return (first ??= kind) !== kind;
  });
}

/** How many inputs have the value of an input with another name, such as one text as both prefix and key. */
export function countSharedRoles(program: Program): number {
  const roles = new Map<unknown, Set<string>>();
  for (const { node } of placesOf(program))
    if (node.kind === 'literal' && node.isFree && node.slot && node.value)
      roles.set(node.value, (roles.get(node.value) ?? new Set<string>()).add(node.slot.name));
  return [...roles.values()].reduce((sum, names) => sum + names.size - 1, 0);
}

export function exprCost(expr: Expr): number {
  return expr.items.reduce((sum, item) => sum + exprCost(item), ownCost(expr) + (expr.isAtypical ? 3 : 0));
}

function ownCost(expr: Expr): number {
  switch (expr.kind) {
    case 'literal':
      if (expr.isTypical) return 1;
      if (typeof expr.value === 'number') return expr.isOdd ? numberCost(expr.value) : 1.05;
      if (typeof expr.value === 'string')
        return expr.isOdd ? textCost(expr.value) : (expr.isFree ? 1.4 : 1) + expr.value.length * 0.03;
      // Where any value would do, a flag or nothing is seldom what a person passes.
      return expr.slot?.shape === ANY ? 2 : 1;
    case 'array':
      // TypeScript infers `never[]` from an empty one, and one element reads as well.
      return expr.items.length === 0 ? 2.6 : 1;
    case 'escape':
      return 6;
    case 'snippet':
      return 1 + expr.print.length / 12;
    case 'function':
      return expr.throws ? 3 : expr.slot?.shape === ANY ? 1.5 : expr.isUnused ? 0.5 : 1;
    case 'object':
      return 1 + expr.keys.length * 0.5;
    case 'variable':
      // Where any value would do, a literal is clearer than an earlier result.
      return expr.slot?.shape === ANY ? 2 : 0.5;
    case 'call':
      // Untyped code lets an argument be left out, though it uses it.
      return 1 + (expr.parameters?.slice(expr.items.length - 1).filter(({ isUsed }) => isUsed).length ?? 0) * 1.5;
    case 'parameter':
      return 0.5;
    default:
      return 1;
  }
}

function numberCost(value: number): number {
  if (!Number.isFinite(value)) return 3.5;
  return (
    1.1 +
    significantDigitsOf(String(value)) * 0.3 +
    String(Math.abs(value)).length * 0.1 +
    (String(value).includes('e') ? 1.5 : 0) +
    (value < 0 ? 0.4 : 0) +
    (Number.isInteger(value) ? 0 : 0.8) +
    Math.min(Math.abs(value), 100) / 1000
  );
}
