import type { FileFacts } from '../../../../shared/facts.ts';
import type { Draft } from '../../../../shared/jobs/search.ts';
import { printExpr, type PrintScope } from '../../../../shared/print/expressions.ts';
import { isBindable } from '../../../../shared/print/literals.ts';
import type { Expr } from '../../../../shared/program.ts';
import { holeFor, type Cell, type Row } from '../../../gate/candidate.ts';

const MAX_ROW_LENGTH = 110;
const MAX_STATEMENTS = 4;
const CHECK = /^((?:await )?expect\(.*\)\.(?:rejects\.)?)(?:(toBe|toThrow)\((.+)\)|(toBeCloseTo)\((.+)(, -?\d+)\));$/;

/**
 * A test as a row of `it.each`, if it is short and has one plain outcome. Its cells are the plain inputs of its last
 * call. `write` gives its body with some inputs under other names, and `lead` is what its name says before the outcome.
 */
export function rowOf(
  draft: Draft,
  facts: FileFacts,
  scope: PrintScope,
  lead: string,
  write: (holes: Map<Expr, string>) => string,
): Row | undefined {
  const { program, thrown, handlings, needsFreshModules } = draft;
  const { expr } = program.steps.at(-1)!;
  if (expr.kind !== 'call' || handlings.some(({ as }) => as !== 'value') || needsFreshModules) return undefined;
  if (program.steps.some((step) => step.expr.kind === 'wait')) return undefined;
  const inputs = expr.items.slice(1).flatMap((argument) => plainPartsOf(argument, argument.slot?.name, facts));
  const lines = write(new Map(inputs.map(({ node }, index) => [node, holeFor(index)]))).split('\n');
  const [, opening, exact, value, close, about, digits = ''] = CHECK.exec(lines.pop()!) ?? [];
  const setUp = lines.join('\n');
  if (!opening || inputs.length === 0 || lines.filter(Boolean).length >= MAX_STATEMENTS || setUp.includes('expect('))
    return undefined;

  const cells: Cell[] = inputs.map(({ node, name, type }) => ({ name, type, code: printExpr(node, scope) }));
  cells.push({ name: 'expected', type: 'any', code: (value ?? about)! });
  const body = `${setUp}\n${opening}${exact ?? close}(${holeFor(inputs.length)}${digits});`.trim();
  const code = body.replace(/'(?:\\.|[^'\\])*'|[\w$]+:|\.[\w$]+/g, '');
  const isFree = (name: string): boolean =>
    /^[a-z]\w*$/i.test(name) && !new RegExp(`\\b${name}\\b`).test(code) && isBindable(name);
  const names = cells.map(({ name }) => name);
  if (!names.every(isFree) || new Set(names).size < names.length) return undefined;
  if (cells.map((cell) => cell.name + cell.code).join().length > MAX_ROW_LENGTH) return undefined;
  return { outcome: `${lead}${thrown ? 'throws' : digits ? 'returns about' : 'returns'} $expected`, body, cells };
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
