import { ts } from 'ts-morph';
import type { FileFacts } from '../../../../shared/facts.ts';
import type { Draft } from '../../../../shared/jobs/search.ts';
import { printExpr } from '../../../../shared/print/expressions.ts';
import { isBindable } from '../../../../shared/print/literals.ts';
import type { Expr } from '../../../../shared/program.ts';
import { parse, walk } from '../../../../shared/syntax/nodes.ts';
import type { Cell, Row, TestSteps } from '../../../../shared/test-case.ts';
import { printSteps, setUpOf } from '../../../emit/print-test.ts';
import { leadOf } from './outcomes.ts';
import { purposeOf } from './purpose.ts';
import type { Substitutes, TestBody } from './test-body.ts';

const MAX_ROW_LENGTH = 240;
/** Before the assertion. */
const MAX_STATEMENTS = 3;

/**
 * A test as a row of `it.each`, if it is short and has one plain outcome. Its cells are the plain inputs of its last
 * call. `body` is what wrote `steps`, and `rewrite` writes them again.
 */
export function rowOf(
  draft: Draft,
  facts: FileFacts,
  body: TestBody,
  steps: TestSteps,
  rewrite: (substitutes: Substitutes) => TestSteps,
): Row | undefined {
  const { program, thrown, handlings, needsFreshModules } = draft;
  const { expr } = program.steps.at(-1)!;
  if (expr.kind !== 'call' || steps.isAsync || needsFreshModules || handlings.some(({ as }) => as !== 'value'))
    return undefined;
  const inputs = expr.items.slice(1).flatMap((argument) => plainPartsOf(argument, argument.slot?.name, facts));
  const [expected] = body.plainValues;
  const endsInItsOnlyCheck = body.checkCount === 1 && steps.assertions.length === 1;
  if (!expected || !endsInItsOnlyCheck || inputs.length === 0) return undefined;
  if (setUpOf(steps).length + steps.act.length > MAX_STATEMENTS) return undefined;

  const cells: Cell[] = inputs.map(({ node, name, type }) => ({ name, type, code: printExpr(node, body.scope) }));
  cells.push({ name: 'expected', type: 'any', code: expected.code });
  if (cells.map((cell) => cell.name + cell.code).join().length > MAX_ROW_LENGTH) return undefined;
  const stepsWith = (codes: string[]): TestSteps =>
    rewrite({ inputs: new Map(inputs.map(({ node }, index) => [node, codes[index]!])), expected: codes.at(-1)! });
  const taken = variablesIn(stepsWith(cells.map(() => 'null')));
  const names = cells.map(({ name }) => name);
  const isFree = (name: string): boolean => /^[a-z]\w*$/i.test(name) && !taken.has(name) && isBindable(name);
  if (!names.every(isFree) || new Set(names).size < names.length) return undefined;
  const verb = thrown ? 'throws' : expected.isApproximate ? 'returns about' : 'returns';
  // A runner would cut a list or an object short in a title.
  const purpose =
    /^[[{]/.test(expected.code) &&
    !thrown &&
    (purposeOf(facts.subjects[draft.subject]!, facts, 'returns') ?? 'returns its result');
  return { outcome: leadOf(draft, body.scope) + (purpose || `${verb} $expected`), cells, stepsWith };
}

/** The name gives no reason for the outcome but the values of the inputs, as a table's would. */
export function isToldByValues(name: string): boolean {
  return / when (\S+ is (".+"|[1-9][\d.]*|\[.+\]|[A-Z]\w*)($| and ))+$|^\w+ the \w+ ".+"$/.test(name);
}

/** The names that steps declare or refer to, which a column must not hide. */
function variablesIn(steps: TestSteps): Set<string> {
  const names = new Set<string>();
  walk(parse('steps.ts', printSteps(steps)), (node) => {
    if (!ts.isIdentifier(node)) return;
    const { parent } = node;
    const isMember = (ts.isPropertyAccessExpression(parent) || ts.isPropertyAssignment(parent)) && parent.name === node;
    if (!isMember) names.add(node.text);
  });
  return names;
}

/** The values in an argument that could stand in a table. A tag decides the type of its object, so it cannot. */
function plainPartsOf(node: Expr, name: string | undefined, facts: FileFacts): (Omit<Cell, 'code'> & { node: Expr })[] {
  if (node.kind === 'object') return node.items.flatMap((item, index) => plainPartsOf(item, node.keys[index], facts));
  const isChoice = node.kind === 'literal' && node.slot && facts.shapes[node.slot.shape]!.kind !== 'constant';
  const type =
    openTypeOf(node) ??
    (isChoice && node.value !== undefined ? (typeof node.value === 'boolean' ? 'boolean' : 'literal') : undefined);
  return type && name ? [{ node, name, type }] : [];
}

function openTypeOf(expr: Expr): string | undefined {
  if (expr.kind === 'literal') return expr.isFree ? typeof expr.value : undefined;
  const types = new Set(expr.items.map(openTypeOf));
  return expr.kind === 'array' && expr.item && types.size === 1 && !types.has(undefined)
    ? `${[...types][0]}[]`
    : undefined;
}
